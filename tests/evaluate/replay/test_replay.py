import json
import random
import re
import tempfile

import pytest

from hardwon.evaluate.replay.event_stream import read_transcripts
from hardwon.evaluate.replay.runner import replay
from hardwon.home.folders import find_home
from hosts.transcripts import FAILURE, SUCCESS, ClaudeCode, Codex
from support.users import PYTEST, TOKEN

START = 1_750_000_000
MISSING = "Traceback (most recent call last):\n  File \"build.py\", line 1\nModuleNotFoundError: No module named 'yaml'"
INSTALL, BUILD = "pip install pyyaml", "python build.py"


class Session(ClaudeCode):
    def at(self, seconds):
        self.now = START + seconds
        return self

    def fail(self):
        return self.run(BUILD, MISSING, 1)

    def cure(self, command=INSTALL):
        return self.run(command, "done").run(BUILD, "built")

    def change(self, path, old="a", new="b"):
        return self.tool("Edit", {"file_path": f"{self.folder}/{path}", "old_string": old, "new_string": new}, "Done.")

    def find_the_runner(self):
        return self.run("pytest", "bash: pytest: command not found", 127).run("uv run pytest", SUCCESS).say("Done.")


@pytest.fixture
def session(repo):
    return lambda seconds: Session(repo.path).at(seconds).prompt("Build it.")


@pytest.fixture
def saved(user):
    return lambda *logs: [str(log.save(user.root / "past" / f"{log.session}.jsonl")) for log in logs]


@pytest.fixture
def replayed(saved):
    return lambda *logs: replay(read_transcripts(find_home(), saved(*logs)).entries).to_json()


def test_a_fix_from_one_session_helps_the_next(session, replayed):
    second = session(100).fail().cure()
    report = replayed(second, session(0).fail().cure())
    counts = [report[name] for name in ("sessions", "failures", "repeats", "pushed", "helpful", "wrong", "unjudged")]
    assert counts == [2, 2, 1, 1, 1, 0, 0]
    [case] = report["cases"]
    assert (case["session"], case["command"], case["from_another_session"]) == (second.session, BUILD, True)
    assert case["remedy"]["commands"] == case["got_past_by"]["commands"] == (INSTALL,)
    assert "yaml" in case["error"]
    assert INSTALL in case["pushed"]
    spent = report["tokens_by_moment"]
    assert report["tokens"] == spent["start"] + spent["failure"] > spent["failure"] > 0


@pytest.mark.parametrize(
    ("then", "verdict", "reason"),
    [
        (lambda log: log.run(INSTALL, "done").fail(), "wrong", "the error stayed"),
        (lambda log: log.change("build.py").run(BUILD, "built"), "wrong", "an edit instead"),
        (lambda log: log.cure("uv sync"), "unjudged", "another way"),
        (lambda log: log.run(INSTALL, "done"), "unjudged", "never seen to get past"),
        (lambda log: log.run(BUILD, "built"), "unjudged", "not clear why"),
    ],
)
def test_a_push_is_held_against_what_the_session_did_next(session, replayed, then, verdict, reason):
    [case] = replayed(session(0).fail().cure(), then(session(100).fail()))["cases"]
    assert (case["verdict"], reason in case["reason"]) == (verdict, True)


@pytest.mark.parametrize(
    ("then", "verdict"),
    [
        (lambda log: log.edit(), "helpful"),
        (lambda log: log.change("reserved.py"), "wrong"),
        (lambda log: log, "wrong"),
        (lambda log: log.change("stock.py", "on_hand + reserved", "max(on_hand - reserved, 0)"), "unjudged"),
        (lambda log: log.change("test_stock.py", "assert available(10, 3) == 7", "pass"), "unjudged"),
    ],
)
def test_a_patch_helps_only_if_it_is_the_one_that_was_made(session, replayed, then, verdict):
    second = then(session(100).run(PYTEST, FAILURE, 1)).run(PYTEST, SUCCESS)
    assert [case["verdict"] for case in replayed(session(0).lesson(), second)["cases"]] == [verdict]


def test_a_session_that_teaches_itself_is_told_apart(session, replayed):
    report = replayed(session(0).fail().cure().fail().cure())
    assert (report["helpful"], report["helpful_across_sessions"], report["repeats"]) == (1, 0, 0)


@pytest.mark.parametrize(("fails_at", "pushes"), [(40, 0), (50.02, 0), (60, 1)])
def test_an_overlapping_session_teaches_only_once_it_has_found_the_fix(session, replayed, fails_at, pushes):
    teacher = session(0).fail().at(50).cure()
    pupil = session(10).at(fails_at).fail()  # at 50.02, in the very instant in which the teacher's build passes
    assert replayed(teacher, pupil)["pushed"] == pushes


def test_cutting_off_the_future_changes_no_earlier_push(session, replayed):
    chance, logs = random.Random(7), []
    deeds = [Session.fail, Session.fail, Session.cure, lambda log: log.cure("uv sync"), Session.find_the_runner]
    for _ in range(6):
        logs.append(log := session(now := chance.uniform(0, 300)))
        for _ in range(6):
            chance.choice(deeds)(log.at(now := now + chance.uniform(1, 60)))

    def pushes(report):
        told = [(case["time"], case["session"], re.sub(r"m_\w+", "", case["pushed"])) for case in report["cases"]]
        return sorted(told)

    whole = pushes(replayed(*logs))
    assert len(whole) > 5
    for cut, *_ in whole[::-2]:
        for log in logs:
            log.rows = [row for row in log.rows if row["timestamp"][:19] <= cut[:19]]
        assert pushes(replayed(*logs)) == [each for each in whole if each[0] <= cut]


def test_todays_files_are_not_consulted(repo, session, replayed):
    repo.write("stock.py", "def available(on_hand, reserved):\n    return on_hand - reserved\n")
    assert replayed(session(0).lesson(), session(100).lesson())["helpful"] == 1


def test_a_repeat_is_preventable_only_if_the_brief_already_knew(session, replayed):
    began_too_early, began_later = session(0).at(200).find_the_runner(), session(100).find_the_runner()
    report = replayed(session(10).find_the_runner(), began_too_early, began_later)
    assert (report["repeats"], report["preventable"]) == (2, 1)
    [case] = report["preventable_cases"]
    assert (case["session"], "uv run pytest" in case["brief"]) == (began_later.session, True)
    assert report["tokens"] > report["tokens_by_moment"]["start"] > 0


def test_a_transcript_that_is_given_twice_counts_once(user, session, saved):
    first, second = session(0).fail().cure(), session(100).fail().cure()
    files = [*saved(first, second), str(second.save(user.root / "copy.jsonl"))]
    report = replay(read_transcripts(find_home(), files).entries).to_json()
    assert (report["sessions"], report["failures"], report["pushed"]) == (2, 2, 1)


def test_with_no_path_it_replays_this_repository_and_writes_nothing(user, repo, session, monkeypatch):
    assert "No transcript was found" in repo.refusal("eval", "replay")
    slug = re.sub(r"\W|_", "-", str(repo.path))
    session(0).fail().cure().save(user.home / ".claude/projects" / slug / "a.jsonl")
    for name, folder in (("here", repo.path), ("elsewhere", user.repo("other").path)):
        Codex(folder, START + 100).run(BUILD, MISSING, 1).save(user.home / f".codex/sessions/{name}.jsonl")
    (scratch := user.root / "scratch").mkdir()
    user.env["TMPDIR"] = str(scratch)
    monkeypatch.setattr(tempfile, "tempdir", None)  # a forked command would keep this process's
    report = repo.json("eval", "replay")
    assert (report["sessions"], report["pushed"], report["estimate"]) == (2, 1, True)
    assert (user.store.exists(), list(scratch.iterdir())) == (False, [])


def test_the_listing_is_redacted_text_and_the_mode_does_not_hide_pushes(user, repo, session, saved):
    user.configure("mode = 'observe'\nredaction.patterns = ['MRN-\\d+']")
    failing = f"{BUILD} [red]{TOKEN} MRN-77 \x1b[2J"
    files = saved(session(0).fail().cure(), session(100).run(failing, MISSING, 1))
    shown = repo.hardwon("eval", "replay", *files)
    assert [each for each in ("unjudged", INSTALL, "[red]", "an estimate") if each not in shown] == []
    assert [each for each in (TOKEN, "MRN-77", "\x1b") if each in shown] == []


def test_files_that_cannot_be_read_are_named(user, repo, session, saved):
    notes = user.write("notes.json", "{oops")
    assert "not valid JSON" in repo.refusal("eval", "replay", notes)
    assert "does not exist" in repo.refusal("eval", "replay", "nowhere")
    done = repo.attempt("eval", "replay", notes, *saved(session(0).fail()), "--json")
    assert ("notes.json" in done.stderr, json.loads(done.stdout)["unread_files"]) == (True, 1)
