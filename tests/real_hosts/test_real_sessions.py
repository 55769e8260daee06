"""Forks and background commands, as the real Claude Code reports them."""

from real_hosts.drivers import CLAUDE_CODE, converse, opt_in
from support.users import PYTEST

pytestmark = opt_in
WRONG, RIGHT = "on_hand + reserved", "on_hand - reserved"


def fixes_after_import(repo):
    repo.hardwon("import", f"{repo.user.env['HOME']}/.claude/projects")
    return [memory for memory in repo.json("list")["memories"] if memory["kind"] == "fix"]


def test_forks_that_do_nothing_add_no_run_and_no_confirmation(repo, model):
    check = CLAUDE_CODE.shell(PYTEST)
    converse(repo, model, CLAUDE_CODE, [*check, *CLAUDE_CODE.edit(repo.path / "stock.py", WRONG, RIGHT), *check])
    for _ in range(2):
        converse(repo, model, CLAUDE_CODE, [], "--continue", "--fork-session")
    (fix,) = fixes_after_import(repo)
    assert "from 1 session" in repo.hardwon("show", fix["id"])
    assert (len(repo.events("command")), len(repo.events("prompt"))) == (2, 3)


def test_a_background_command_that_fails_and_later_passes_teaches_its_fix(repo, model):
    # The second call keeps the turn open until the first has ended.
    check = [("Bash", {"command": PYTEST, "run_in_background": True}), *CLAUDE_CODE.shell("true; sleep 8")]
    converse(repo, model, CLAUDE_CODE, [*check, *CLAUDE_CODE.edit(repo.path / "stock.py", WRONG, RIGHT), *check])
    (fix,) = fixes_after_import(repo)
    assert RIGHT in repo.hardwon("show", fix["id"])
    assert [event["exit_code"] for event in repo.events("command") if event["command"] == PYTEST] == [None, 1, None, 0]
