"""Going back, reloading, restarting and signing in, in headless Chromium."""

import re
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.sites import client_for, furnish
from support.users import BIN, Agent

expect.set_options(timeout=30_000)
ORDERS = ("Always rebase before a push", "Always skip the payment tests", "Always sign a tag")
ELSEWHERE = (
    "//127.0.0.1:1/",
    "http://127.0.0.1:1/ui/r/x",
    "/\\127.0.0.1:1",
    "/ui/r/../../v1",
    "/r/%2e%2e/x",
    "/r/\r\nA: b",
)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def open_the_third_case(site, page, agent):
    """Returns the id of the proposal that was opened."""
    for order in ORDERS:
        agent.remember(order)
    page.goto(site.link)
    page.goto(f"{site.url}review")
    page.keyboard.type("jj")
    press(page, "o")
    return page.url.rpartition("/")[2]


@contextmanager
def started(repo):
    """Runs `hardwon ui`, and yields its link."""
    streams = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([BIN / "hardwon", "ui"], cwd=repo.path, env=repo.user.env, **streams) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)


def test_back_returns_to_the_case_that_was_opened(site, page, agent):
    opened = open_the_third_case(site, page, agent)
    page.go_back()
    press(page, "r")
    assert agent.show(opened).status == "rejected"


def test_back_to_a_case_that_has_been_decided_hands_its_key_to_no_other(site, page, agent):
    opened = open_the_third_case(site, page, agent)
    site.client.post(f"memories/{opened}/decision", data={"deed": "approved"})
    page.go_back()
    expect(page.locator(".case")).to_have_count(2)
    expect(page.locator("#queue")).to_be_focused()
    page.keyboard.type("rj")
    expect(page.locator(".case").last).to_be_focused()
    assert "2 proposals" in site.client.get("review").text


def test_a_receipt_outlasts_a_double_click_and_a_reload(site, page, person):
    person.tasks.start("Bill zanzibar", key="inv").effect("pay", lambda _: 7)
    page.goto(site.link)
    page.goto(f"{site.url}erase")
    page.get_by_role("radio", name="A text").check()
    page.get_by_label("Id, text or name").fill("zanzibar")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Erase for good").dblclick(delay=20)
    expect(page.get_by_role("heading", level=1)).to_have_text("Erased 1 task")
    receipt, later = page.locator("main").inner_text(), person.remember("The zanzibar office opens at nine")
    assert page.reload().ok
    assert (page.locator("main").inner_text(), "loses its record of 1 effect" in receipt) == (receipt, True)
    assert person.show(later.id).status == "active"


def test_a_restart_keeps_the_address_and_the_theme_but_not_the_key(repo, page):
    with started(repo) as first:
        page.goto(first)
        for _ in ("light", "dark"):
            page.get_by_role("button", name="Theme").click()
        page.goto(address := page.url + "memories?q=a%26b")
    with started(repo) as second:
        assert (page.reload().status, page.goto(first).status) == (401, 401)
        page.goto(second)
        assert page.url == address
        page.goto(second)
        assert page.url.endswith("/r/here/")
        with started(repo) as beside:
            assert (page.goto(beside).ok, urlsplit(beside).port != urlsplit(second).port) == (True, True)
            expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_signing_in_leads_to_the_page_that_was_asked_for(team, page):
    reader = team.member("agent")
    page.goto(address := f"{team.url}/ui/r/{reader.repository()}/memories?q=a%26b#main")
    for token in ("hwt_wrong", reader.token):
        page.get_by_label("Your token").fill(token)
        press(page, "Enter")
    assert page.url == address


@pytest.mark.parametrize("wanted", ELSEWHERE)
def test_signing_in_leads_nowhere_else(team, site, wanted):
    with client_for(team.url, team.url) as client:
        form = {"token": team.member("reader").token, "wanted": wanted}
        assert client.post("/ui/sign-in", data=form, follow_redirects=False).headers["location"] == "/ui/"
    cookie = f"hardwon_{urlsplit(site.link).port}_wanted={quote(wanted, safe='')}"
    assert site.client.get(site.link, headers={"Cookie": cookie}, follow_redirects=False).headers["location"] == "/"


def test_escape_or_a_click_elsewhere_closes_the_menu(site, page):
    page.goto(site.link)
    menu, choice = page.locator(".places summary"), page.locator(".places a")
    menu.click()
    choice.focus()
    page.keyboard.press("Escape")
    expect(choice).to_be_hidden()
    expect(menu).to_be_focused()
    menu.click()
    expect(choice).to_be_visible()
    page.locator("h1").click()
    expect(choice).to_be_hidden()


def test_no_table_spills_on_a_phone(repo, site, page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(site.link)
    for path in furnish(repo):
        page.goto(site.url + path)
        spills = "tables => tables.filter(table => table.getBoundingClientRect().right > 375).length"
        assert (path, page.locator("table").evaluate_all(spills)) == (path, 0)


def test_an_agent_s_reply_is_rendered_and_a_prompt_is_not(repo, site, page):
    text = "## Cause\n\n- **units** ![x](/static/icon.svg)\n\n| a | b |\n|:-:|--:|\n| 1 | 2 |"
    agent = Agent(repo)
    agent.send("UserPromptSubmit", prompt=text)
    agent.send("Stop", last_assistant_message=text)
    page.goto(site.link)
    page.goto(f"{site.url}sessions/{repo.json('log')['session']['id']}")
    reply = page.locator(".speech.message")
    expect(reply.locator("li strong")).to_have_text("units")
    expect(reply.get_by_role("cell")).to_have_text(["1", "2"])
    expect(reply.locator("img")).to_have_count(0)
    expect(reply).not_to_contain_text(re.compile(r"##|\|"))
    expect(page.locator(".speech.prompt")).to_contain_text("## Cause")
    assert Axe().run(page).response["violations"] == []
