"""The transcripts that the Entire CLI keeps in a repository's git refs."""

import json

import pytest

from hardwon.upkeep.distill.backlog import unread
from hardwon.workflows.startup.open_context import open_context
from hosts.transcripts import FAILURE, PROMPT, ClaudeCode, Codex
from support.users import PYTEST, Agent, write

BRANCH = "refs/heads/entire/checkpoints/v1"
ORDER = "From now on, always use tabs in this repository."


def checkpoint(log, place="ab/cdef012345/0", text=None):
    about = json.dumps({"session_id": log.session})
    return {f"{place}/metadata.json": about, f"{place}/full.jsonl": log.text() if text is None else text}


def commit(repo, files, ref=BRANCH):
    source = repo.user.repo("checkpoints", files)
    repo.sh(f"git fetch -q {source.path} HEAD:{ref}")


@pytest.mark.parametrize("ref", [BRANCH, "refs/remotes/origin/entire/checkpoints/v1", "refs/entire/checkpoints/AB/1AB"])
def test_a_fix_from_the_refs_is_pushed_only_once_it_is_approved(cli, repo, ref):
    commit(repo, checkpoint(ClaudeCode("/elsewhere/shop").lesson()), ref)
    assert "untrusted" in cli("import")
    assert cli.json("import", ".")["events"] == 0
    (fix,) = cli.json("list", "--all")["memories"]
    assert (fix["kind"], fix["status"]) == ("fix", "pending")
    assert "on_hand - reserved" not in Agent(repo).report(PYTEST, FAILURE, 1)
    assert repo.at_a_terminal("review", "approve", fix["id"])[0] == 0
    assert "on_hand - reserved" in Agent(repo).report(PYTEST, FAILURE, 1)


def test_their_words_are_nobodys_instruction_and_their_files_are_not_opened(cli, repo, user):
    saved = {"stdout": "start", "persistedOutputPath": str(write(user.root / "tool-results/a.txt", "heliotrope"))}
    log = ClaudeCode(repo.path).prompt(ORDER).tool("Bash", {"command": "make"}, "start", toolUseResult=saved)
    commit(repo, checkpoint(log.run(PYTEST, "2 passed in 0.01s").edit().say("Done.")))
    cli("import")
    assert cli.json("list", "--all")["memories"] == []
    assert {(event["host"], event["worktree"]) for event in cli.events()} == {("entire", "")}
    assert "heliotrope" not in cli("export")
    with open_context() as ctx:
        assert list(unread(ctx.home, ctx.store)) == []
    cli("import", log.save(user.root / "own.jsonl"))  # the same words count once they are the user's own
    assert "tabs" in cli("list")


def test_the_longest_copy_is_read_across_its_parts_and_a_bad_one_is_named(cli, repo):
    log = Codex("/elsewhere").prompt(PROMPT)
    files = checkpoint(log, "ff/0000000000/0")
    first, rest = log.run("make").run("make check").text().split("\n", 1)
    files |= checkpoint(log, text=first) | {"ab/cdef012345/0/full.jsonl.001": rest}
    commit(repo, files | checkpoint(Codex("/elsewhere"), "cc/0000000000/0", "not JSON"))
    assert cli.json("import") == {"sessions": 1, "events": 3, "skipped": 0, "unread_files": 1}
    assert "cc/0000000000/0/full.jsonl" in cli.errors.replace("\n", "")


def test_a_session_that_is_or_was_this_machines_is_passed_over(cli, repo, user):
    log = ClaudeCode(repo.path).lesson()
    cli("import", log.save(user.root / "own.jsonl"))
    commit(repo, checkpoint(log.prompt(ORDER)))
    assert cli.json("import")["events"] == 0
    repo.at_a_terminal("forget", "--session", cli.events()[0]["session"], "--yes")
    assert cli.json("import")["events"] == 0


def test_init_reads_them(repo):
    commit(repo, checkpoint(ClaudeCode("/elsewhere/shop").lesson()))
    assert "Imported 5 events" in repo.hardwon("init", "--host", "claude-code", "--yes")


def test_with_no_path_and_no_refs_it_says_what_to_do(repo):
    assert "entire/checkpoints/v1" in repo.refusal("import")
