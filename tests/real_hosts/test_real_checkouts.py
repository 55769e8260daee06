"""A real host that works away from the folder in which it was started."""

from real_hosts.drivers import CLAUDE_CODE, CODEX, converse, for_each, opt_in
from support.users import BUGGY, PYTEST, Agent

pytestmark = opt_in


def test_the_mcp_server_follows_claude_code_into_a_worktree(repo, model):
    note = CLAUDE_CODE.tool("remember", text="Counts are cached here.", scope="branch")
    converse(repo, model, CLAUDE_CODE, [("EnterWorktree", {"name": "topic"}), *note])
    [branch] = [memory["scope"]["name"] for memory in repo.memories() if "cached" in memory["text"]]
    assert branch.endswith("topic")


@for_each(CLAUDE_CODE, CODEX)
def test_a_fix_made_from_the_folder_above_is_the_repositorys(user, bare_model, driver):
    billing = user.repo("work/billing")
    billing.hardwon("init", "--yes")
    steps = (PYTEST, "sed -i 's/+ reserved/- reserved/' stock.py", PYTEST)
    turns = [turn for step in steps for turn in driver.shell(f"cd {billing.path} && {step}")]
    converse(billing.at("work"), bare_model, driver, turns, *["--skip-git-repo-check"] * (driver is CODEX))
    billing.write("stock.py", BUGGY)
    assert "on_hand - reserved" in Agent(billing).run()
