"""The MCP server stays where it was started, while the agent moves on."""

import asyncio

import pytest
from mcp.client.stdio import stdio_client

from mcp import ClientSession, StdioServerParameters
from support.users import BIN, Agent


@pytest.mark.parametrize("is_cleared", [False, True])
def test_a_branch_note_is_saved_where_the_agent_now_works(repo, is_cleared):
    repo.sh("git worktree add -q ../topic && git worktree add -q ../other")
    agent, topic = Agent(repo), repo.at("topic")
    agent.send("SessionStart", source="startup")
    told = {"CLAUDE_PROJECT_DIR": str(repo.path), "CLAUDE_CODE_SESSION_ID": agent.identity["session_id"]}
    if is_cleared:
        agent.send("SessionEnd", reason="clear")
        agent = Agent(repo)
        agent.send("SessionStart", source="clear")

    async def talk():
        server = StdioServerParameters(command=str(BIN / "hardwon"), args=["mcp"], env={**repo.user.env, **told})
        async with stdio_client(server) as streams, ClientSession(*streams) as client:
            await client.initialize()
            for checkout, text in ((topic, "Counts are cached here."), (repo, "Webhook times are UTC.")):
                Agent(checkout, **agent.identity).send("PostToolUse", tool_name="EnterWorktree", tool_use_id=text)
                Agent(repo.at("other"), **agent.identity, agent_id="helper").report("ls")
                assert not (await client.call_tool("remember", {"text": text, "scope": "branch"})).is_error

    asyncio.run(talk())
    scopes = {memory["text"]: memory["scope"]["name"] for memory in repo.memories()}
    assert scopes == {"Counts are cached here.": "topic", "Webhook times are UTC.": "main"}
