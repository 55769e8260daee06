"""Two people, or one with two tabs, decide on the same things in headless Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import hardwon
from support.teams import REMOTE

expect.set_options(timeout=30_000)


@pytest.fixture
def open_as(team, browser):
    """Opens a page of the team's repository, as a reviewer with a browser of their own."""
    contexts = []

    def open_page(name, path):
        member = team.member("reviewer", name)
        contexts.append(browser.new_context(extra_http_headers={"Authorization": f"Bearer {member.token}"}))
        page = contexts[-1].new_page()
        page.goto(f"{team.url}/ui/r/{member.repository()}/{path}")
        return page

    yield open_page
    for context in contexts:
        context.close()


def click(scope, name):
    scope.get_by_role("button", name=name).click()


def say_it_happened(page, result):
    page.get_by_label("Its result").fill(result)
    click(page, "It happened")


def put_in_doubt(memory):
    """Returns the task, and the idempotency key of each attempt."""
    task, keys = memory.tasks.start("Reconcile", key="inv"), []

    def pay(key):
        keys.append(key)
        raise TimeoutError

    with pytest.raises(TimeoutError):
        task.effect("pay", pay)
    return task, keys


def test_two_people_who_disagree_on_an_effect_hold_it_until_they_agree(team, open_as):
    task, keys = put_in_doubt(hardwon.connect(team.url, team.member("agent").token, repository=REMOTE))
    asha, ravi = open_as("asha", "tasks/inv"), open_as("ravi", "tasks/inv")
    click(asha, "Let it run again")
    expect(asha.get_by_role("status")).to_contain_text("settled")
    say_it_happened(ravi, '{"receipt": 7}')
    expect(ravi.get_by_role("alert")).to_contain_text("Already decided by asha: it did not happen.")
    assert Axe().run(ravi).response["violations"] == []
    with pytest.raises(hardwon.EffectInDoubt):
        task.effect("pay", keys.append)

    asha.reload()
    expect(asha.locator(".asking")).to_contain_text("ravi said that it happened.")
    expect(asha.locator(".asking")).to_contain_text('{"receipt": 7}')
    say_it_happened(asha, '{"receipt": 7}')
    expect(asha.get_by_text("Correct the settlement of pay")).to_be_visible()
    assert (task.effect("pay", keys.append), len(keys)) == ({"receipt": 7}, 1)


def test_the_page_shows_the_key_asks_for_the_result_and_takes_a_correction(site, page, agent):
    task, keys = put_in_doubt(agent)
    page.goto(site.link)
    page.goto(f"{site.url}tasks/inv")
    expect(page.locator(".asking")).to_contain_text(keys[0])
    click(page, "It happened")
    expect(page.locator("input:invalid")).to_be_focused()
    say_it_happened(page, " ")
    expect(page.get_by_role("alert")).to_contain_text("result is missing")
    assert task.effects() == {"pay": "in_doubt"}

    say_it_happened(page, "null")
    page.get_by_text("Correct the settlement of pay").click()
    assert task.effect("pay", keys.append) is None
    with page.expect_navigation():
        say_it_happened(page, '{"receipt": 7}')
    assert (task.effect("pay", keys.append), len(keys)) == ({"receipt": 7}, 1)


@pytest.mark.parametrize("path", ["review", "memories/{id}"])
def test_a_reviewer_with_an_older_page_does_not_reverse_a_decision(team, open_as, path):
    agent = team.member("agent")
    proposal = agent.remember("Always rebase before a push")
    asha, ravi = (open_as(name, path.format(**proposal)) for name in ("asha", "ravi"))
    click(asha, "Approve")
    expect(asha.get_by_role("status")).to_contain_text("Approved")
    click(ravi, "Reject")
    expect(ravi.get_by_role("heading", level=1)).to_contain_text("Already decided by asha")
    assert agent.get(f"/memories/{proposal['id']}")["status"] == "active"


def test_a_conflict_s_card_decides_only_its_own_pair(site, page, agent):
    for tool in ("npm", "pnpm", "yarn"):
        agent.remember(f"Packages are installed with {tool}.")
    page.goto(site.link)
    page.goto(f"{site.url}review")
    cases = page.locator(".case")
    expect(cases).to_have_count(3)
    click(cases.filter(has_not_text="yarn"), "Both are true")
    expect(cases).to_have_count(2)
    click(cases.filter(has_not_text="pnpm").locator(".pair > div", has_text="yarn"), "Keep this one")
    expect(cases).to_have_count(1)
    assert sorted(memory.text.split()[-1] for memory in agent.list()) == ["pnpm.", "yarn."]


@pytest.mark.parametrize("path", ["review", "memories/{id}"])
def test_a_proposal_s_card_shows_the_memory_that_it_would_retire(site, page, agent, path):
    order = agent.remember("Always install packages with pnpm.")
    page.goto(site.link)
    page.goto(address := site.url + path.format(id=order.id))
    fact = agent.remember("Packages are installed with npm.")
    click(page, "Approve")
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"would retire {fact.id}")

    page.goto(address)
    expect(page.locator(".asking", has_text="retires")).to_contain_text(fact.text)
    assert Axe().run(page).response["violations"] == []
    click(page, "Approve")
    expect(page.get_by_role("status")).to_contain_text("Approved")
    assert agent.show(fact.id).status == "superseded"
