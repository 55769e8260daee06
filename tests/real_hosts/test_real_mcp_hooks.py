"""Why hooks are processes, and not calls of the MCP server's: what the real hosts do with an `mcp_tool` hook."""

import json
import sys

from real_hosts.drivers import CLAUDE_CODE, CODEX, converse, for_each, opt_in

pytestmark = opt_in
SERVER = """
import json, sys, time
state, log = sys.argv[1:]
time.sleep(8 * (state == "starting"))
for line in sys.stdin:
    request = json.loads(line)
    method, reply = request.get("method"), {"error": {"code": -32601, "message": "Method not found"}}
    if method == "initialize":
        version = request["params"]["protocolVersion"]
        about = {"name": "probe", "version": "1"}
        reply = {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}}
    elif method == "tools/list":
        reply = {"result": {"tools": [{"name": "other", "inputSchema": {"type": "object"}}]}}
    elif method == "tools/call":
        print(json.dumps(request["params"]), file=open(log, "a"), flush=True)
        reply = {"result": {"content": [{"type": "text", "text": "{}"}]}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
    if method == "tools/call" and state == "dying":
        break
"""


def calls_that_arrive(repo, model, driver, state):
    script, log = repo.user.write("probe.py", SERVER), repo.user.write("calls", "")
    server = {"command": sys.executable, "args": [str(script), state, str(log)]}
    handler = {"type": "mcp_tool", "server": "probe", "tool": "hook", "input": {"command": "${tool_input.command}"}}
    hooks = {"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{**handler, "timeout": 3}]}]}}
    if driver is CODEX:
        repo.user.write(".codex/hooks.json", json.dumps(hooks))
        with (repo.user.home / ".codex/config.toml").open("a") as settings:
            settings.write(f"[mcp_servers.probe]\ncommand = {server['command']!r}\nargs = {server['args']!r}\n")
    else:
        for name, more in ((".claude/settings.json", hooks), (".claude.json", {"mcpServers": {"probe": server}})):
            repo.user.write(name, json.dumps(json.loads((repo.user.home / name).read_text()) | more))
    first = "echo 1" if state == "starting" else "sleep 2; echo 1"
    converse(repo, model, driver, [*driver.shell(first), *driver.shell("echo 2"), *driver.shell("sleep 9; echo 3")])
    return [json.loads(line)["arguments"]["command"][-1] for line in log.read_text().splitlines()]


@for_each(CLAUDE_CODE, CODEX)
def test_a_hook_can_call_a_tool_that_the_model_is_not_shown(repo, bare_model, driver):
    assert calls_that_arrive(repo, bare_model, driver, "running") == ["1", "2", "3"]


@for_each(CLAUDE_CODE, CODEX)
def test_events_are_dropped_while_the_server_starts(repo, bare_model, driver):
    arrived = calls_that_arrive(repo, bare_model, driver, "starting")
    assert ("1" in arrived, "3" in arrived) == (False, True)


def test_codex_drops_every_event_after_the_server_has_died(repo, bare_model):
    assert calls_that_arrive(repo, bare_model, CODEX, "dying") == ["1"]
