import asyncio
import json
import subprocess

import pytest
from mcp_types import version

from hardwon.mcp import stdio
from hardwon.mcp.listing import listed_tools
from mcp import Client, StdioServerParameters
from support.mcp_tools import as_the_sdk_lists_them
from support.users import BIN

STATELESS = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}}


def request(number, method, **parameters):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": parameters})


def replies_to(repo, *lines):
    done = repo.spawn(BIN / "hardwon", "mcp", stdin="\n".join(lines) + "\n")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_listing_and_the_versions_are_the_sdks():
    assert listed_tools() == as_the_sdk_lists_them(), "run scripts/write-bundles"
    assert set(stdio.HANDSHAKE_VERSIONS) == set(version.HANDSHAKE_PROTOCOL_VERSIONS)
    assert set(stdio.STATELESS_VERSIONS) <= set(version.MODERN_PROTOCOL_VERSIONS)


def test_an_impatient_host_is_greeted_both_ways_and_given_the_tools_while_the_sdk_is_still_loading(repo, tmp_path):
    (tmp_path / "slow").mkdir()
    for name in ("mcp", "pydantic", "apsw"):
        (tmp_path / "slow" / f"{name}.py").write_text("import threading\nthreading.Event().wait()\n")
    lines = [
        request(1, "server/discover", **STATELESS),
        request(2, "initialize", protocolVersion="2025-06-18"),
        request(3, "tools/list"),
        request(4, "ping"),
    ]
    environment = {**repo.user.env, "PYTHONPATH": str(tmp_path / "slow")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "hardwon", "mcp"], cwd=repo.path, env=environment, **pipes) as server:
        try:
            print(*lines, sep="\n", file=server.stdin, flush=True)
            found, greeted, listed, _ = (json.loads(server.stdout.readline())["result"] for _ in lines)
        finally:
            server.kill()
    assert (found["supportedVersions"], greeted["protocolVersion"]) == (["2026-07-28"], "2025-06-18")
    assert listed["tools"] == listed_tools()


@pytest.mark.parametrize(("mode", "agreed"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_calls_a_tool_with_or_without_a_handshake(repo, mode, agreed):
    async def talk():
        server = StdioServerParameters(command=str(BIN / "hardwon"), args=["mcp"], env=repo.user.env, cwd=repo.path)
        async with Client(server, mode=mode) as client:
            listed, saved = await client.list_tools(), await client.call_tool("remember", {"text": "Units are whole."})
            return client.protocol_version, listed.tools[0].name, saved.content[0].text[:5], saved.is_error

    assert asyncio.run(talk()) == (agreed, "recall", "Saved", False)


def test_a_bad_request_is_refused_and_the_next_is_answered(repo):
    future = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
    bad = ["{", "[]", '{"id": 1, "method": 2}', request(2, "sing"), request(3, "ping", **future)]
    calls = [request(4, "tools/call"), request(5, "tools/call", name="recall"), request(6, "tools/call", name="sing")]
    replies = replies_to(repo, *bad, '{"method": "notifications/initialized"}', *calls)
    assert [reply["error"]["code"] for reply in replies[:5]] == [-32700, -32600, -32600, -32601, -32022]
    nameless, incomplete, unknown = sorted(replies[5:], key=lambda reply: reply["id"])
    assert (nameless["error"]["code"], incomplete["result"]["isError"], unknown["result"]["isError"]) == (
        -32602,
        True,
        True,
    )


def test_a_cancelled_call_gets_no_reply_and_one_that_had_not_begun_does_not_run(repo):
    calls = [request(name, "tools/call", name="remember", arguments={"text": f"Sell {name}."}) for name in ("figs", 2)]
    cancellations = [
        json.dumps({"method": "notifications/cancelled", "params": parameters})
        for parameters in ({"requestId": "figs"}, {"requestId": "2"}, {"requestId": []}, {}, None)
    ]
    assert [reply["id"] for reply in replies_to(repo, *calls, *cancellations)] == [2]
    assert [memory["text"] for memory in repo.memories()] == ["Sell 2."]
