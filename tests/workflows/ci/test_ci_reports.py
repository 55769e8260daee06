import json
import re

import pytest

import hardwon
from hardwon.home.folders import find_home
from hardwon.model.memories.confidence import EFFECTS
from hardwon.upkeep.jobs import upkeep
from hardwon.workflows.ci import report
from hardwon.workflows.erasure import forget
from hardwon.workflows.transfer.import_export import ExportImporter
from learn.scenes import FAILING, NO_PYTEST, learned, passes
from support.paths import TOP
from support.users import BUGGY, PYTEST, TOKEN, Agent, Repo, User, decrypted_pages
from workflows.ci.scenes import TEST, another_commit, as_person, commit_fix, failure, junit, learn_fix, standing, tell


@pytest.fixture
def fix(repo):
    name = learn_fix(repo)
    commit_fix(repo)
    return name


def test_a_person_reports_a_real_run_and_show_gives_the_reason(repo, fix):
    repo.sh(f"{PYTEST} --junitxml=out/deep/junit.xml; echo '<coverage/>' > out/coverage.xml")
    code, shown = repo.at_a_terminal("report", "out")
    assert (code, "0.70 to 0.78" in shown) == (0, True), shown
    assert f"its test passed in CI (run at {repo.sh('git rev-parse HEAD').stdout[:10]})" in repo.hardwon("show", fix)
    assert [signal["odds"] for signal in repo.json("show", fix)["signals"]] == [1.5]


def test_only_its_own_test_or_error_at_a_commit_that_holds_the_fix_is_evidence(repo, fix):
    for text in (
        junit(name="test_nothing_reserved"),
        junit().replace("test_stock", "test_other"),
        junit("<skipped/>"),
        junit(failure("assert 13 == 70")),
        junit(failure("Timeout", "flakyFailure")),
        "1 passed, 1 skipped in 0.01s",
        "1 passed, 1 deselected in 0.01s",
    ):
        assert tell(repo, text)["changes"] == [], text
    assert tell(repo, "1 passed in 0.01s", f"{PYTEST} test_other.py")["changes"] == []
    assert tell(repo, junit(), commit="HEAD~1")["changes"] == []
    repo.write("stock.py", BUGGY)  # the commit has it, but what ran did not
    assert tell(repo, junit(failure()))["changes"] == []
    repo.sh(f"git checkout -q . && sed -i s/{TEST}/test_renamed/ test_stock.py && git commit -qam Rename")
    assert tell(repo, "2 passed in 0.01s")["changes"] == []
    assert standing(repo, fix) == (0.7, [])


def test_each_commit_counts_once_and_only_the_latest_five(repo, fix):
    assert [tell(repo, junit(), run=run)["new"] for run in "112"] == [True, False, True]
    assert (standing(repo, fix), len(repo.events("command"))) == ((0.78, ["ci_passed"]), 4)
    tell(repo, junit(failure()))
    tell(repo, junit(), run="a retry")
    assert standing(repo, fix) == (0.37, ["ci_failed"])
    another_commit(repo)
    tell(repo, FAILING, exit_code=1)
    assert standing(repo, fix) == (0.13, ["ci_failed"] * 2)
    verbose = f"test_stock.py::{TEST} PASSED [ 50%]\n1 passed, 1 skipped in 0.1s"
    for text in ("2 passed in 0.01s", verbose, junit(), junit(), junit()):
        another_commit(repo)
        tell(repo, text)
    assert standing(repo, fix) == (0.89, ["ci_passed"] * 5)


def test_an_agents_report_is_recorded_and_answered_and_raises_nothing(repo, fix):
    repo.user.env.update(CI="true", GITHUB_ACTIONS="true")
    taken = repo.json("report", "--yes", "--command", "npm test", "--exit-code", "0", stdin=junit())
    assert (taken["new"], taken["believed"], standing(repo, fix)) == (True, False, (0.7, []))
    upkeep(find_home())
    assert "npm test" not in json.dumps(repo.memories())
    tell(repo, junit(), "npm test", 0)  # the agent's copy does not stand in the way of a person's
    assert standing(repo, fix)[1] == ["ci_passed"]


def test_a_real_failure_is_answered_with_its_fix_and_its_text_stays_text(repo):
    fix = learn_fix(repo)
    repo.write("test_odd.py", f"def test_odd():\n    raise ValueError('` <img src=x> {TOKEN}')\n")
    repo.sh(f"{PYTEST} --junitxml=junit.xml", check=False)
    repo.write("cut.xml", junit()[:40])
    summary = repo.hardwon("report", "junit.xml", "cut.xml", "--markdown")
    assert f"`{fix}`, confidence 0.70" in summary
    assert "+    return on_hand - reserved\n```" in summary
    assert "- `` test_odd.test_odd: ValueError: ` <img src=x> [REDACTED" in summary
    assert "cut.xml: The JUnit report is not well-formed" in summary
    assert TOKEN.encode() not in decrypted_pages()
    assert "return on_hand - reserved" in repo.hardwon("report", stdin=FAILING)


def test_a_checked_memory_follows_its_own_check(repo):
    whole, one = (
        repo.json("remember", text, "--check", check)["id"]
        for text, check in (("The types are sound.", "mypy src"), ("Stock is net.", f"pytest test_stock.py::{TEST}"))
    )
    tell(repo, "bash: mypy: command not found", "mypy src", 127)
    tell(repo, "", "mypy docs", 0)
    assert standing(repo, whole)[1] == standing(repo, one)[1] == []
    tell(repo, "", "mypy src", 0)
    tell(repo, junit(failure("assert 1 == 2")))
    assert (standing(repo, whole), standing(repo, one)) == ((0.6, ["ci_passed"]), (0.2, ["ci_failed"]))


def test_a_workaround_counts_only_when_it_is_the_command_that_ran(repo):
    agent = Agent(repo)
    agent.report("pytest -q", NO_PYTEST, 127)
    passes(agent, "uv run pytest -q")
    (fix,) = (each["id"] for each in learned(repo))
    assert tell(repo, NO_PYTEST, "pytest -q", 127)["hits"][0]["id"] == fix
    tell(repo, junit(), "uv run pytest -q")
    another_commit(repo)
    tell(repo, NO_PYTEST, "uv run pytest -q", 127)
    assert standing(repo, fix)[1] == ["ci_passed", "ci_failed"]


def test_a_pull_request_has_one_say_about_the_fixes_that_it_brought(repo, fix):
    def review(outcome, pull, base):
        with as_person(repo) as ctx:
            report.report_review(report.sink_for(ctx), outcome, pull, base, "", "")
        return standing(repo, fix)

    another_commit(repo)
    assert review("closed_unmerged", 8, "HEAD~1") == (0.7, [])
    assert review("changes_requested", 7, "HEAD~2") == (0.62, ["changes_requested"])
    assert review("closed_unmerged", 7, "HEAD~2") == (0.54, ["closed_unmerged"])
    assert review("merged", 7, "HEAD~2") == (0.78, ["merged"])


def test_signals_survive_a_rebuild_and_an_export_and_go_with_their_source(repo, fix, tmp_path):
    event = tell(repo, junit())["event"]
    with hardwon.open(repo.path, actor="user") as person:
        person.approve(fix)
        person.feedback(fix, "helpful")
    upkeep(find_home(), rebuild=True)
    expected = (0.91, ["ci_passed", "approved", "helpful"])
    assert standing(repo, fix) == expected
    (file := tmp_path / "export.jsonl").write_text(repo.hardwon("export"))
    other = Repo(User(tmp_path / "other"), repo.path)
    with as_person(other) as ctx:
        ExportImporter(ctx, into_here=True).import_file(str(file))
    assert standing(other, fix) == expected
    session = next(each["session"] for each in other.events() if each["id"] == event)
    with as_person(other) as ctx:
        forget.forget(ctx, forget.ErasureTarget("", session=session))
    assert standing(other, fix)[1] == ["approved", "helpful"]


def test_a_rejection_counts_until_a_person_approves_after_all(repo, fix, person):
    person.reject(fix)
    assert standing(repo, fix) == (0.19, ["rejected"])
    person.approve(fix)
    person.approve(fix)
    assert standing(repo, fix) == (0.82, ["approved"])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere.xml"], "does not exist"),
        (["."], "No JUnit report was found"),
        ([], "It is empty"),
        (["stock.py", "--commit", "nope"], "no commit nope"),
        (["--review", "merged"], "needs --review, --pull and --base"),
        (["stock.py", "--json", "--markdown"], "Give one of them"),
    ],
)
def test_bad_input_is_refused_with_its_cause(repo, arguments, said):
    assert said in repo.refusal("report", *arguments)


def test_the_manual_gives_each_signals_true_weight():
    page = (TOP / "docs/memories.md").read_text()
    rows = re.findall(r"(?m)^\| `(\w+)` .* × ([\d.]+) \| ([\d.]+) \|$", page)
    assert {kind: (float(odds), float(after)) for kind, odds, after in rows} == {
        kind: (each.odds, round(0.7 * each.odds / (0.3 + 0.7 * each.odds), 2)) for kind, each in EFFECTS.items()
    }
