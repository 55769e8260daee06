"""A fork repeats its parent's rows under a new id."""

import copy
import time
import uuid

import pytest

from hosts.transcripts import CLOSING, FAILURE, PROMPT, SUCCESS, ClaudeCode, Codex, OldCodex
from support.users import PYTEST, Agent


def fork_of(parent):
    fork = copy.deepcopy(parent)
    fork.session, fork.now = str(uuid.uuid4()), parent.now + 60
    if isinstance(parent, ClaudeCode):
        fork.rows = [{**row, "sessionId": fork.session} for row in parent.rows]
    else:
        fork.rows = []
        fork.add("session_meta", id=fork.session, forked_from_id=parent.session, cwd=fork.folder)
        fork.rows += [{**row, "timestamp": fork.stamp()} for row in parent.rows]
    return fork


def fixes(cli):
    return [memory for memory in cli.json("list")["memories"] if memory["kind"] == "fix"]


@pytest.mark.parametrize("kind", [ClaudeCode, Codex, OldCodex])
@pytest.mark.parametrize("order", [1, -1])
def test_a_fix_that_a_fork_finishes_is_learned_whichever_is_imported_first(cli, repo, user, kind, order):
    parent = kind(repo.path).prompt(PROMPT).run(PYTEST, FAILURE, 1).say("It adds them.")
    fork = fork_of(parent).prompt("Put that right.").edit().run(PYTEST, SUCCESS).say(CLOSING)
    for log in (parent, fork)[::order]:
        cli("import", log.save(user.root / f"{log.session}.jsonl"))
    assert [event["text"] for event in cli.events("prompt")] == [PROMPT, "Put that right."]
    assert len({event["session"] for event in cli.events()}) == len(fixes(cli)) == 1


def test_forks_that_do_nothing_confirm_nothing_even_with_short_call_ids(cli, repo, user):
    parent = ClaudeCode(repo.path).prompt(PROMPT).run(PYTEST, FAILURE, 1, "toolu_1").edit()
    parent.run(PYTEST, SUCCESS, 0, "toolu_2").say(CLOSING)
    cli("import", parent.save(user.root / "parent.jsonl"))
    (before,) = fixes(cli)
    for name in "ab":
        fork = fork_of(parent).prompt(f"Say {name}.").say(name)
        assert cli.json("import", fork.save(user.root / f"{name}.jsonl"))["events"] == 2
    (after,) = fixes(cli)
    assert (after["confidence"], len(cli.events("command"))) == (before["confidence"], 2)
    assert "1 session" in cli("show", after["id"])


def test_a_fork_that_hooks_saw_keeps_its_own_events_and_gains_no_copies(cli, repo, user):
    parent = ClaudeCode(repo.path).prompt(PROMPT).run(PYTEST, FAILURE, 1, "toolu_1").say("It adds them.")
    cli("import", parent.save(user.root / "parent.jsonl"))
    fork = fork_of(parent)
    Agent(repo, session_id=fork.session).say("Now the docs.")
    fork.now = time.time()
    assert cli.json("import", fork.prompt("Now the docs.").save(user.root / "fork.jsonl"))["events"] == 0


def test_unrelated_sessions_with_the_same_words_stay_apart(cli, repo, user):
    for number, kind in enumerate([ClaudeCode, ClaudeCode, Codex, Codex]):
        kind(repo.path).lesson().save(user.root / f"past/{number}.jsonl")
    assert cli.json("import", user.root / "past")["sessions"] == 4
