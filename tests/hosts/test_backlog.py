"""Many past transcripts: `init` begins with the newest, upkeep finishes, and a helper process shares the work."""

import os
import re
import sys
import time
from functools import partial

import pytest

from hardwon.home.folders import find_home
from hardwon.store.locks import exclusively
from hardwon.upkeep import launch
from hardwon.upkeep.doctor.repository import check_backlog
from hardwon.upkeep.jobs import upkeep
from hardwon.workflows.core.second_core import shared_out
from hardwon.workflows.learning import session_pass
from hardwon.workflows.transfer import backlog, import_transcripts
from hardwon.workspace.locate import locate
from hosts.transcripts import FAILURE, ClaudeCode
from support.users import PYTEST

INIT = ("init", "--yes", "--host", "claude-code")
needs_two_cores = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="there is one core")


@pytest.fixture
def history(repo, user):
    """The folder of four sessions, a day apart."""
    folder = user.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.path))
    logs = [ClaudeCode(repo.path, time.time() - days * 86400) for days in (4, 3, 2, 1)]
    logs[0].prompt("Run the tests.").run(PYTEST, FAILURE, 1).say("One fails.")
    logs[1].prompt("Never push to the main branch.").say("Noted.").lesson()
    logs[2].lesson()
    logs[3].prompt("From now on, never push to the main branch, please.").say("Noted.")
    logs[3].prompt("Run the tests again.").run(PYTEST, FAILURE, 1).say("One fails.")
    for name, log in zip("cadb", logs, strict=True):
        os.utime(log.save(folder / f"{name}.jsonl"), (log.now, log.now))
    return folder


@pytest.fixture
def hurried(monkeypatch):
    """Leaves `init` time for one transcript, and has it believe that upkeep has started."""
    monkeypatch.setattr(backlog, "FIRST_SECONDS", 0)
    monkeypatch.setattr(launch, "start_upkeep", lambda home: True)


def learned(cli):
    found = cli.json("list", "--all")["memories"]
    return sorted((each["kind"], each["status"], each["text"]) for each in found if each["status"] != "superseded")


def imported_whole(cli, history, monkeypatch):
    monkeypatch.setenv("HARDWON_HOME", str(history.parent / "whole"))
    cli("import", history)
    return learned(cli)


def left(repo):
    return "".join(check.detail for check in check_backlog(find_home(), locate(str(repo.path))))


def test_init_says_what_repeats_cost(cli, repo, history):
    said = cli(*INIT)
    assert "3 of 4 failed runs repeated an error from an earlier session." in said
    assert re.search(r"6 steps in 4\s+sessions; the fix is known", said)
    assert "background" not in said
    assert not left(repo)


def test_init_takes_the_newest_first_and_upkeep_ends_as_one_import_does(cli, repo, history, hurried, monkeypatch):
    assert "Not read yet: 3 older transcripts" in cli(*INIT)
    assert "Run the tests again." in [event["text"] for event in cli.events("prompt")]
    assert "3 older transcripts" in left(repo)
    assert cli.json("upkeep")["from_transcripts"] == 15
    assert not left(repo)
    assert learned(cli) == imported_whole(cli, history, monkeypatch)


@pytest.mark.parametrize("stage", ["read_all", "learn"])
def test_a_backlog_outlasts_an_interruption(cli, repo, history, hurried, monkeypatch, stage):
    def interrupt(*_):
        raise KeyboardInterrupt

    cli(*INIT)
    with monkeypatch.context() as broken:
        broken.setattr(backlog, stage, interrupt)
        with pytest.raises(KeyboardInterrupt):
            upkeep(find_home())
    assert ("Not read yet" if stage == "read_all" else "Not learned from yet: 4 past sessions") in left(repo)
    upkeep(find_home())
    assert learned(cli) == imported_whole(cli, history, monkeypatch)


def test_a_hooks_upkeep_leaves_the_backlog_to_the_one_that_is_at_it(cli, repo, history, hurried):
    cli(*INIT)
    with exclusively(find_home(), "backlog", 0):
        assert upkeep(find_home(), in_background=True).from_transcripts == 0
    assert left(repo)


def test_without_background_upkeep_init_finishes_by_itself(cli, repo, history, monkeypatch):
    monkeypatch.setattr(backlog, "FIRST_SECONDS", 0)
    monkeypatch.setenv("HARDWON_UPKEEP", "0")
    assert "Imported 15 more events." in cli(*INIT)
    assert not left(repo)


def test_a_long_transcript_is_broken_off_and_finished_later(cli, repo, history, hurried):
    log = ClaudeCode(repo.path, time.time() - 60)
    for number in range(150):
        log.run(f"echo {number}")
    log.save(history / "long.jsonl")
    assert "Imported 100 events" in cli(*INIT)
    assert cli.json("upkeep")["from_transcripts"] == 70


def test_a_backlog_with_a_bad_configuration_waits_and_holds_up_nothing(cli, repo, history, hurried):
    cli(*INIT)
    (repo.path / ".hardwon.toml").write_text("mode = [")
    assert upkeep(find_home()).from_transcripts == 0
    (repo.path / ".hardwon.toml").unlink()
    assert "learned from 4 sessions" in " ".join(cli("upkeep").split())


def test_a_backlog_outlasts_the_worktree_in_which_init_ran(cli, repo, history, hurried, monkeypatch):
    repo.sh("git worktree add -q ../second")
    monkeypatch.chdir(repo.path.parent / "second")
    assert "Not read yet: 3 older transcripts" in cli(*INIT)
    monkeypatch.chdir(repo.path)
    repo.sh("git worktree remove --force ../second")
    cli("upkeep")
    assert len(cli.json("log", "--sessions")["sessions"]) == 4


def test_doctor_names_a_damaged_transcript_of_the_backlog(cli, repo, history, hurried):
    cli(*INIT)
    (history / "c.jsonl").write_text("{damaged")
    cli("upkeep")
    assert "c.jsonl" in repo.spawn("hardwon", "doctor", "--json").stdout


def test_the_backlog_of_a_repository_that_was_switched_off_is_dropped(cli, repo, history, hurried):
    cli(*INIT)
    repo.hardwon("off")
    assert upkeep(find_home()).from_transcripts == 0
    assert not left(repo)


@needs_two_cores
def test_an_import_with_a_helper_gives_the_same(cli, history, monkeypatch):
    rows = (history / "d.jsonl").read_text()
    (history / "fork.jsonl").write_text(re.sub(r'"sessionId": "[^"]+"', '"sessionId": "fork"', rows) + "{cut\n")
    (history / "other.json").write_text('{"theme": "dark"}')
    alone = cli.json("import", history), learned(cli)
    monkeypatch.setattr(import_transcripts, "_WORTH_A_HELPER", 0)
    monkeypatch.setattr(session_pass, "_WORTH_A_HELPER", 0)
    monkeypatch.setenv("HARDWON_HOME", str(history.parent / "helped"))
    assert (cli.json("import", history), learned(cli)) == alone
    assert alone[0] == {"sessions": 4, "events": 20, "skipped": 1, "unread_files": 1}


@needs_two_cores
def test_the_helper_works_in_order_and_what_it_fails_at_is_done_here(monkeypatch):
    results = shared_out([os.getpid, partial(int, "x"), *(partial(abs, -n) for n in range(20))], is_large=True)
    assert next(results)() != os.getpid()
    with pytest.raises(ValueError, match="invalid literal"):
        next(results)()
    assert [result() for result in results] == list(range(20))
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert [result() for result in shared_out([os.getpid], is_large=True)] == [os.getpid()]
