import pytest

from learn.scenes import BUG, CURE, fails, learned, mends, offered, passes
from support.users import BUGGY, PYTEST, Agent


def test_a_failure_on_a_clean_checkout_is_known_until_it_is_fixed(repo, agent):
    fails(agent)
    agent.send("Stop", last_assistant_message="One test fails.")
    push = fails(Agent(repo))
    assert "already failing on main" in push
    assert "ignore" not in push.lower()
    mends(Agent(repo))
    assert [hit["kind"] for hit in offered(repo)] == ["fix"]


def test_a_known_failure_ends_when_a_later_run_passes_its_test(repo, agent):
    fails(agent)
    agent.send("Stop", last_assistant_message="One test fails.")
    for run, status in ((f"{PYTEST} test_cart.py", "active"), (PYTEST, "expired")):
        passes(Agent(repo), run)
        repo.hardwon("upkeep")
        assert [note["status"] for note in learned(repo, "failure")] == [status]
    repo.hardwon("upkeep", "--rebuild")
    assert offered(repo) == []


def test_a_failure_that_the_session_caused_is_not_known(repo, agent):
    repo.write("stock.py", BUGGY.replace(BUG, CURE))
    repo.sh("git commit -qam Mend")
    agent.edit("stock.py", CURE, BUG)
    fails(agent)
    agent.send("Stop", last_assistant_message="One test fails.")
    assert learned(repo, "failure") == []


@pytest.mark.parametrize(
    ("line", "is_known"),
    [
        ("git stash && {0}; git stash pop", True),
        ("git stash push -u -m 'my work' && {0}; git stash pop", True),
        ("git stash save my work; {0} | tail -20; git stash pop -q", True),
        ("git stash pop && {0}", False),
        ("git stash list; {0}", False),
        ("git stash && git pull && git stash pop && {0}", False),
        ("{0}; git stash; git status", False),
        ("{0}; git stash; {0}; git stash pop", False),
        ("git stash push -- README.md && {0}; git stash pop", False),
        ("git stash --keep-index && {0}; git stash pop", False),
        ("git -C ../other stash && {0}", False),
    ],
)
def test_a_failure_is_known_by_a_stash_only_if_all_the_work_was_away(repo, agent, line, is_known):
    agent.edit("stock.py", BUG, "* reserved")
    fails(agent, line.format(PYTEST))
    agent.send("Stop", last_assistant_message="One test fails.")
    assert len(learned(repo, "failure")) == is_known


@pytest.mark.parametrize("rerun", [PYTEST, f"DEBUG=1 {PYTEST} --log-cli-level=DEBUG", f"{PYTEST} --reruns=3"])
def test_a_pass_with_nothing_changed_is_flaky(repo, agent, rerun):
    fails(agent)
    passes(agent, rerun)
    assert [(hit["kind"], hit["failure"]) for hit in offered(repo)] == [("failure", "flaky")]


def test_a_pass_after_a_persons_edit_is_not_flaky(repo, agent):
    fails(agent)
    repo.write("stock.py", BUGGY.replace(BUG, CURE))
    passes(agent)
    assert learned(repo, "failure") == []


def test_every_store_notes_the_same_few_of_a_runs_many_errors(repo, agent):
    names = [f"test_shelf_{letter}" for letter in "abcdefghijklmnopqrst"]
    lines = [f"FAILED test_stock.py::{name} - KeyError: '{name}'" for name in reversed(names)]
    agent.report(PYTEST, "\n".join([*lines, "20 failed in 0.01s"]), 1)
    agent.send("Stop", last_assistant_message="Many tests fail.")
    noted = sorted(name for note in learned(repo, "failure") for name in names if name in note["title"])
    assert len(noted) > 1
    assert noted == names[: len(noted)]
