"""A session that upkeep follows turn by turn: it costs what is new, and ends as one whole import would."""

import gzip
import re
import time

import pytest

from hardwon.home.folders import find_home
from hardwon.hosts import transcript_files
from hardwon.store.journal import sessions, timeline
from hardwon.store.learning import chore_requests, command_outcomes, episodes, occurrences
from hardwon.store.memories import memories
from hardwon.store.opening import open_store
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter
from hardwon.workspace.locate import locate
from hosts.transcripts import FAILURE, SUCCESS, Codex, OldCodex
from support.past import Session
from support.users import PYTEST

PLAN = "# Store\n\n## Decisions\n\n- Keep the counts in ledger.py rather than in a database, because it is small."
CAUSE = "The root cause was that `load()` in ledger.py never closed its file, so the second read failed."


class Rollout(Codex):
    tool = OldCodex.tool


@pytest.fixture
def follow(repo):
    """Does what upkeep does with a hooked session's transcript, and returns how many events were new."""
    path = repo.user.root / "live.jsonl"

    def follow(log=None):
        if log:
            log.save(path)
        with open_store(home := find_home()) as store:
            importer = TranscriptImporter(home, store, only=locate(str(repo.path)), hooked=True)
            importer.import_file(str(path))
            catch_up(home, store)
            reflect(home, store)
        return importer.events

    follow.path = path
    return follow


def everything():
    """Returns what the store holds, in words that are the same in another store."""
    with open_store(find_home()) as store:
        known = [session.id for session in sessions.everywhere(store)]
        events = [event for name in known for event in timeline.of_session(store, name, outputs=True)]
        names = {event.id: f"{event.type}@{event.time}" for event in events} | dict.fromkeys(known, "session")
        found = [*events, *(episode for _, episode in episodes.everywhere(store))]
        found += chore_requests.of_sessions(store, known)
        for name in known:
            found += [*command_outcomes.of_session(store, name), *occurrences.still_open(store, name)]
        for memory in memories.everywhere(store):
            cited = memory.sources[0].id  # the rest include whatever an earlier draft cited
            found += [(memory.kind, memory.content, memory.anchors, cited)] if memory.status != "superseded" else []
    return sorted(re.sub("|".join(names), lambda name: names[name[0]], repr(each)) for each in found)


def claude_turns(log):
    started = {"backgroundTaskId": "b1", "stdout": ""}
    ended = "<task-notification><task-id>b1</task-id><summary>failed with exit code 2</summary></task-notification>"
    yield log.prompt("Look at the ledger.").tool("Read", {"file_path": f"{log.folder}/app/ledger.py"}, "x").say("Seen.")
    yield (
        log.prompt("Plan the store.")
        .approve(PLAN)
        .change("stock.py")
        .run("tox", "tox: command not found", 127)
        .say("A.")
    )
    yield log.prompt("Run the tests.").run(PYTEST, FAILURE, 1).say("One fails.")
    yield log.prompt("Serve the docs.").tool("Bash", {"command": "make docs"}, "", toolUseResult=started).say("Up.")
    yield log.prompt("Check the style.").run("./lint.sh", "ok").run("ruff check", "All checks passed!").say("Clean.")
    yield log.prompt("Fix the stock bug.").edit().run(PYTEST, SUCCESS).say("available() was adding the reserved units.")
    yield log.prompt("Why did loading break?").run("cat README.md", "x").say(CAUSE)
    yield log.prompt("Write the ledger.").change("app/ledger.py").say("The ledger is written.")
    yield log.prompt("Tidy the names.").reject("Never use abbreviations in names.").interrupt()
    yield log.prompt("go ahead").change("lint.sh").say("The script is tidy.")
    yield log.prompt(ended).say("The docs stopped.")
    yield log.prompt("Commit the work.").run("git commit -am Ledger", "[main 1a2b3c4] Ledger").say("Committed.")
    yield log.prompt("Rename the total.").change("total.py").say("The total has its new name.")
    yield log.prompt("Publish the release.").run("gh release create v1", "done").say("Published.")
    yield log.prompt("Commit the rest.").run("git commit -am Total", "[main 5d6e7f8] Total").say("Committed too.")


def codex_turns(log):
    yield log.prompt("Run the tests.").run(PYTEST, FAILURE, 1).say("One fails.")
    running = "Process running with session ID 7\nOutput:\n{}\n".format
    yield log.prompt("Serve the docs.").tool("exec_command", {"cmd": "make docs"}, running("one")).say("Up.")
    yield log.add("turn_context", model="another").prompt("Name the files.").run("ls", "stock.py").say("Just one.")
    yield log.prompt("See the server.").tool("write_stdin", {"session_id": 7}, running("two")).say("Still up.")
    yield log.prompt("Fix the stock bug.").edit().run(PYTEST, SUCCESS).say("available() was adding the reserved units.")
    yield log.prompt("Name the files.").run("ls", "stock.py").say("Just one.")
    stopped = "Process exited with code 2\nOutput:\nthree"
    yield log.prompt("Stop the server.").tool("write_stdin", {"session_id": 7}, stopped).say("Stopped.")


@pytest.mark.parametrize(
    ("kind", "turns", "expected"),
    [
        (Session, claude_turns, ["('decision'", "('finding'", "('correction'", "('fix'", "1a2b3c4", "exit_code=2"]),
        (Rollout, codex_turns, ["('fix'", r"one\ntwo\nthree", "model='another'"]),
    ],
)
def test_turn_by_turn_ends_as_all_at_once(repo, follow, monkeypatch, tmp_path, kind, turns, expected):
    log = kind(repo.path, time.time() - 3600)
    for number, _ in enumerate(turns(log)):
        follow(log)
        by_turn = everything()
        with monkeypatch.context() as other:
            other.setenv("HARDWON_HOME", str(tmp_path / f"whole{number}"))
            follow()
            assert by_turn == everything(), number
    assert [words for words in expected if words not in "".join(by_turn)] == []


@pytest.mark.parametrize("kind", [Session, Codex])
def test_one_more_turn_reads_no_more_of_a_longer_session(repo, follow, monkeypatch, kind):
    log, read, costs = kind(repo.path, time.time() - 3600), [], []
    for module, name in ((transcript_files, "_values_in"), (timeline, "_event")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real: read.append(1) or real(*given))
    for turns in (45, 90):
        for _ in range(turns):
            log.lesson()
        follow(log)
        read.clear()
        assert follow(log.lesson()) == 5
        costs.append(len(read))
    assert costs[1] <= costs[0]


@pytest.mark.parametrize("change", ["rewritten", "truncated", "compressed"])
def test_a_transcript_that_changed_before_its_bookmark_is_read_again(repo, follow, change):
    log = Session(repo.path, time.time() - 3600).lesson().lesson().lesson()
    follow(log)
    other = Session(repo.path, time.time() - 1800).lesson()
    if change != "truncated":
        other.lesson().lesson().lesson()
    text = other.text().encode()
    follow.path.write_bytes(gzip.compress(text) if change == "compressed" else text)
    assert follow() == (5 if change == "truncated" else 20)


def test_a_row_that_was_half_written_is_read_once_it_is_whole(repo, follow):
    log = Session(repo.path, time.time() - 3600).lesson().lesson()
    follow.path.write_text(log.text()[:-30])
    assert (follow(), follow(log)) == (9, 1)


def test_an_erased_prompt_is_not_quoted_by_later_passes_and_no_bookmark_holds_text(cli, repo, person, follow):
    log = Session(repo.path, time.time() - 3600).lesson().prompt("Plan the zebra.").approve(PLAN + " Zebra.")
    follow(log.change("stock.py").say("Begun.").lesson())
    for event in cli.events():
        if "ebra" in event["text"]:
            person.forget(event["id"])
    follow(log.prompt("Write the ledger.").change("ledger.py").say("The ledger is written."))
    assert "ebra" not in "".join(everything())
    assert "The ledger is written" in "".join(everything())
    with open_store(find_home()) as store:
        marks = store.rows("SELECT state FROM imports UNION ALL SELECT state FROM index_marks")
    assert not re.search(r"(?i)zebra|ledger|stock|pytest", str(marks))
