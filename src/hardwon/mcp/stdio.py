"""Serves MCP on standard input and output, and answers a host's opening requests before anything heavy is loaded.

The SDK takes seconds to import on a busy machine, and hosts drop a server that is slow to greet them. So it is loaded
in the background, and only calls of tools wait for it.
"""

import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any, BinaryIO
from weakref import WeakValueDictionary

from hardwon import __version__
from hardwon.mcp.listing import INSTRUCTIONS, listed_tools

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer

Message = dict[str, Any]

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSIONS = ("2026-07-28",)  # each request names its version, and there is no handshake
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "hardwon", "version": __version__}
_GREETING = {"capabilities": {"tools": {"listChanged": False}}, "instructions": INSTRUCTIONS}
_EMPTY_LISTS = {
    "prompts/list": "prompts",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}
_NOT_JSON, _NOT_A_REQUEST, _NO_METHOD, _BAD_PARAMETERS, _INTERNAL, _BAD_VERSION = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32603,
    -32022,
)


def serve(build: Callable[[], "MCPServer"]) -> None:
    """Answer requests until the input ends. `build` makes the server that runs the tools."""
    requests, replies = _take_standard_streams()
    with requests, replies, ThreadPoolExecutor() as pool:
        connection = _StdioConnection(replies, pool, build)
        for line in requests:
            if line.strip():
                connection.receive(line)


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return the host's streams, and turn everyone else away from them: a stray line would break the protocol."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


class _StdioConnection:
    """One host's requests. Either kind of opening is answered at any time, since an impatient host sends both."""

    def __init__(self, replies: BinaryIO, pool: ThreadPoolExecutor, build: Callable[[], "MCPServer"]) -> None:
        self._replies, self._pool, self._build = replies, pool, build
        self._loading: Future[MCPServer] | None = None
        self._writing = threading.Lock()
        # Each call in progress, by its id as JSON, with the flag that cancels it. It goes when the call has ended.
        self._calls: WeakValueDictionary[str, threading.Event] = WeakValueDictionary()

    def receive(self, line: bytes) -> None:
        try:
            request = json.loads(line.decode(errors="replace"))
        except (ValueError, RecursionError):
            return self._refuse({}, _NOT_JSON, "That line is not JSON.")
        if not isinstance(request, dict):
            return self._refuse({}, _NOT_A_REQUEST, "A request is a JSON object.")
        if request.get("method") == "notifications/cancelled" and isinstance(request.get("params"), dict):
            self._calls.get(json.dumps(request["params"].get("requestId")), threading.Event()).set()
        if "id" not in request or "method" not in request:
            return None  # a notification or a response
        request["params"] = request.get("params") or {}
        if not isinstance(request["method"], str) or not isinstance(request["params"], dict):
            return self._refuse(request, _NOT_A_REQUEST, "`method` is a string, and `params` an object.")
        if (version := _version_of(request)) not in (None, *STATELESS_VERSIONS):
            versions = {"supported": STATELESS_VERSIONS, "requested": version}
            return self._refuse(request, _BAD_VERSION, "Unsupported protocol version", data=versions)
        return self._dispatch(request)

    def _dispatch(self, request: Message) -> None:
        method = request["method"]
        if method == "initialize":
            asked = request["params"].get("protocolVersion")
            agreed = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
            self._answer(request, {**_GREETING, "protocolVersion": agreed, "serverInfo": _SERVER})
        elif method == "server/discover":
            self._answer(request, {**_GREETING, "supportedVersions": STATELESS_VERSIONS}, is_listing=True)
        elif method == "tools/list":
            self._answer(request, {"tools": listed_tools()}, is_listing=True)
            self._server()
        elif method == "tools/call":
            self._start_call(request)
        elif method in _EMPTY_LISTS:
            self._answer(request, {_EMPTY_LISTS[method]: []}, is_listing=True)
        elif method == "ping":
            self._answer(request, {})
        else:
            self._refuse(request, _NO_METHOD, "Method not found")

    def _server(self) -> "Future[MCPServer]":
        self._loading = self._loading or self._pool.submit(self._build)
        return self._loading

    def _start_call(self, request: Message) -> None:
        name, arguments = request["params"].get("name"), request["params"].get("arguments") or {}
        if not isinstance(name, str) or not isinstance(arguments, dict):
            return self._refuse(request, _BAD_PARAMETERS, "`name` is a string, and `arguments` an object.")
        cancelled = self._calls[json.dumps(request["id"])] = threading.Event()
        self._pool.submit(self._call, request, self._server(), cancelled)
        return None

    def _call(self, request: Message, loading: "Future[MCPServer]", cancelled: threading.Event) -> None:
        """Run a tool and reply. A cancelled call gets no reply, and does not run unless it has begun."""
        name, arguments = request["params"]["name"], request["params"].get("arguments") or {}
        try:
            server = loading.result()
            result = {} if cancelled.is_set() else _run_tool(server, name, arguments)
        except Exception as error:  # the host would wait for ever
            if not cancelled.is_set():
                self._refuse(request, _INTERNAL, f"Hardwon failed ({type(error).__name__}). Run `hardwon doctor`.")
        else:
            if not cancelled.is_set():
                self._answer(request, result)

    def _answer(self, request: Message, result: Message, *, is_listing: bool = False) -> None:
        if _version_of(request):
            caching = {"cacheScope": "private", "ttlMs": 0} if is_listing else {}
            result = {**result, **caching, "resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}
        self._send({"id": request["id"], "result": result})

    def _refuse(self, request: Message, code: int, message: str, **more: Any) -> None:
        self._send({"id": request.get("id"), "error": {"code": code, "message": message, **more}})

    def _send(self, reply: Message) -> None:
        with self._writing, suppress(BrokenPipeError):  # the host has gone, and the input ends next
            self._replies.write(json.dumps({"jsonrpc": "2.0", **reply}).encode() + b"\n")
            self._replies.flush()


def _version_of(request: Message) -> Any:
    """Return the version that a stateless request names, or None for any other."""
    meta = request["params"].get("_meta")
    return meta.get(f"{_META}protocolVersion") if isinstance(meta, dict) and request["method"] != "initialize" else None


def _run_tool(server: "MCPServer", name: str, arguments: Message) -> Message:
    import asyncio
    import logging

    from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError

    try:
        result = asyncio.run(server.call_tool(name, arguments))
    except ToolError as error:
        if isinstance(error, UnexpectedToolError):
            logging.getLogger(__name__).exception("The tool %r failed", name)
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    return result.model_dump(mode="json", by_alias=True, exclude_none=True, include={"content", "is_error"})
