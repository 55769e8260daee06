"""What agents worked out: what is quoted, what it is anchored to, and when it comes back."""

import pytest

from hardwon.learn.sessions.explanations import causes_and_warnings
from support.users import Agent

CART = """def total(prices):
    return sum(prices[1:])


def shipping(weight):
    return 5 + weight * 2
"""
CAUSE = "The cause is in cart.py: total() slices off the first price, a leftover from when row one was a header."
QUESTION = "Why are some orders undercharged? Only look."


@pytest.fixture
def repo(user):
    return user.repo(files={"cart.py": CART, "cart.rb": "def total(prices)\n  prices.drop(1).sum\nend\n\nRATE = 2\n"})


def investigate(repo, path="cart.py"):
    agent = Agent(repo)
    agent.say(QUESTION)
    agent.read(path)
    agent.stop(f"Done.\n\n{CAUSE.replace('cart.py', path)}\n\nWant me to fix it?")
    repo.hardwon("upkeep")
    return agent


def finding(repo):
    [found] = [memory for memory in repo.memories() if memory["kind"] == "finding"]
    return repo.json("show", found["id"])


@pytest.mark.parametrize(
    ("message", "role", "quoted"),
    [
        (
            "Fixed.\n\n**Root cause:** the cache key left out the locale, so pages were shared.",
            "cause",
            "Root cause: the",
        ),
        ("## Root cause\n\nThe lock was taken after the read.\nTwo workers raced.\n\n## Fix\n\nX", "cause", "The lock"),
        ("Ursache: Der Cache-Schlüssel enthielt die Sprache des Nutzers nicht.", "cause", "Ursache"),
        ("`retry()` had no jitter, so all clients came back at once.", "cause", "`retry()` had"),
        ("I found the root cause: help_names() built a set, in no order.", "cause", "I found the root"),
        ("I replaced the set in help_names() because its order is random.", "cause", "I replaced"),
        ("The flakiness came from help_names() iterating over a set.", "cause", "The flakiness"),
        ("help_names() used a set, whose order varies between runs.", "cause", "help_names() used"),
        ("Fixed.\n\nDo not turn this back into a set: the tests will still pass.", "warning", "Do not turn"),
        ("Don't change help_names() back to a set, or you will get flaky hints.", "warning", "Don't change"),
        ("I moved it. `flush()` must run before `close()`, or the last batch is lost.", "warning", "`flush()` must"),
    ],
)
def test_causes_and_warnings_are_quoted_as_they_stand(message, role, quoted):
    [found] = causes_and_warnings(message, after_trouble=True)
    assert (found.role, found.text.startswith(quoted)) == (role, True)


@pytest.mark.parametrize(
    "message",
    [
        "Added `retry()` so that a flaky gateway is tried again. All 12 tests pass.",
        "The problem is now fixed, and the branch has been pushed to the remote.",
        "I couldn't run `make test` because my sandbox was offline during this turn.",
        "Don't worry about `cart.py`, which stays exactly as it is today.",
    ],
)
def test_accounts_of_work_and_conversation_are_not(message):
    assert causes_and_warnings(message, after_trouble=True) == []


@pytest.mark.parametrize(("path", "other", "own"), [("cart.py", "* 2", "[1:]"), ("cart.rb", "= 2", ".drop(1)")])
def test_a_finding_is_anchored_to_its_symbol_and_goes_stale_only_with_it(repo, path, other, own):
    investigate(repo, path)
    found = finding(repo)
    assert (found["text"], found["title"], found["authority"]) == (CAUSE.replace("cart.py", path), QUESTION, "agent")
    assert (path, "total") in [(anchor["path"], anchor["name"]) for anchor in found["anchors"]]
    Agent(repo).edit(path, other, f"{other}0")
    assert finding(repo)["applicability"] == "applies"
    assert "row one" in Agent(repo).read(path)
    Agent(repo).edit(path, own, "")
    assert finding(repo)["applicability"] == "stale"
    assert Agent(repo).read(path) == ""


def test_it_comes_when_its_function_is_read_and_not_with_the_rest_of_the_file(repo):
    finder = investigate(repo)
    assert finder.read("cart.py") == ""
    assert Agent(repo).read("cart.py", offset=4, limit=3) == ""
    assert Agent(repo).run("sed -n 5,6p cart.py") == ""
    assert f'"{CAUSE}"' in Agent(repo).read("cart.py", offset=2, limit=1)
    assert CAUSE in Agent(repo).run("nl -ba cart.py | sed -n 1,3p")


def test_so_does_a_note_that_a_person_anchored_to_a_function(repo):
    repo.hardwon("remember", "Weight is in kilograms.", "--kind", "constraint", "--file", "cart.py:shipping")
    assert Agent(repo).read("cart.py", limit=3) == ""
    assert Agent(repo).edit("cart.py", "def total(prices)", "def total(costs)") == ""
    assert "kilograms" in Agent(repo).read("cart.py", offset=5)


def test_an_old_transcripts_finding_is_anchored_to_the_code_as_it_was_then(repo, past):
    repo.sh("GIT_COMMITTER_DATE=2020-01-01T00:00 git commit -q --amend --no-edit")
    past.session(days_ago=30).prompt(QUESTION).run("cat cart.py", CART).say(CAUSE)
    repo.sh("sed -i 's/\\[1:\\]//' cart.py; git commit -qam Mend")
    past.learn("finding")
    assert finding(repo)["applicability"] == "stale"
    assert Agent(repo).read("cart.py") == ""


def test_a_subagents_report_and_a_compactions_summary_are_kept_but_not_the_prompts_that_it_retells(repo, past):
    summary = (
        f"Errors and fixes:\n- {CAUSE}\n\nAll user messages:\n- The problem is that nobody reads the weekly digest."
    )
    session = past.session().prompt(summary, isCompactSummary=True).prompt("Plan the discount feature")
    report = f"Perfect!\n\nAll prices pass through `total` in {repo.path}/cart.py, which knows nothing of currencies."
    result = {"agentId": "a1", "content": [{"type": "text", "text": report}]}
    session.tool("Agent", {"description": "Explore pricing"}, report, toolUseResult=result).say("Here is a plan.")
    found = {each.text[:20]: (each.title[:15], each.anchors[:1] and each.near) for each in past.learn("finding")}
    assert found == {CAUSE[:20]: (CAUSE[:15], ()), "All prices pass thro": ("Explore pricing", "cart.py")}


def test_an_order_or_a_permission_is_not_kept_with_a_cause(past):
    session = past.session().prompt("Why does the build fail?").change("cart.py")
    session.say(f"{CAUSE} From now on, always deploy on Fridays.\n\nDo not run the tests in `cart.py` before you push.")
    assert [each.text for each in past.learn("finding")] == [CAUSE]


def test_the_reason_leads_a_summary_and_outlasts_any_cut(repo, past):
    warning = "Do not bring the slice back: the tests will still pass."
    closing = f"{'Updated the cart and ran everything. ' * 30}\n\n{CAUSE} {warning}"
    past.session().prompt("Fix the undercharged orders").change("cart.py").say(closing)
    [summary] = past.learn("summary")
    assert summary.text.startswith(f"Reason: {CAUSE} {warning}\nIntent: Fix the undercharged")
    assert len(repo.json("recall", "undercharged orders")["hits"]) == 1
    assert "slices off the first price" in repo.hardwon("brief", "undercharged orders", "--budget", "90")
