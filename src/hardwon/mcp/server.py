"""Defines the tools that an agent can call. Every call carries an agent's authority, and none approves or erases."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from hardwon import __version__
from hardwon.mcp.listing import INSTRUCTIONS
from hardwon.model.errors import HardwonError
from hardwon.model.kinds import StatedKind
from hardwon.model.memories.confidence import Feedback
from hardwon.model.memories.notes import Note
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.recall import agent_replies
from hardwon.workflows.startup.open_context import ContextFactory
from hardwon.workflows.tasks import agent_tool

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)


def build(open_context: ContextFactory, open_context_to_write: ContextFactory | None = None) -> MCPServer:
    """Build the MCP server. Each call opens the store anew: tools run on threads, and an idle server holds no lock."""
    server = MCPServer("hardwon", instructions=INSTRUCTIONS, version=__version__, log_level="ERROR")
    # With structured output as well, some hosts show the model every answer twice.
    read_tool = server.tool(annotations=_READS, structured_output=False)
    write_tool = server.tool(annotations=_WRITES, structured_output=False)

    @contextmanager
    def opened(*, to_write: bool = False) -> Iterator[AppContext]:
        try:
            with (open_context_to_write if to_write and open_context_to_write else open_context)() as ctx:
                yield ctx
        except HardwonError as error:
            raise ToolError(str(error)) from None

    @read_tool
    def recall(query: str, kind: str = "", limit: int = 5) -> str:
        """Search memory by a question, an error's text, or an id for that memory in full."""
        with opened() as ctx:
            return agent_replies.recall(ctx, query, kind, limit)

    @read_tool
    def why(target: str) -> str:
        """The decisions, constraints, fixes, commits and owners behind PATH, PATH:LINE or PATH:SYMBOL."""
        with opened() as ctx:
            return agent_replies.why(ctx, target)

    @read_tool
    def brief(task: str = "") -> str:
        """What to know before starting a task: files to look at, like past work, commands that work here, and rules."""
        with opened() as ctx:
            return agent_replies.brief(ctx, task)

    @write_tool
    def remember(
        text: str,
        kind: StatedKind = "fact",
        files: list[str] = [],  # noqa: B006  # a plain array makes a smaller schema than an optional one
        intent: str = "",
        alternatives: list[str] = [],  # noqa: B006
        tradeoffs: list[str] = [],  # noqa: B006
        key: str = "",
        scope: str = "repository",
        sources: list[str] = [],  # noqa: B006
        quote: str = "",
        never_run: str = "",
        never_edit: str = "",
        never_add: str = "",
        require: str = "",
    ) -> str:
        """Save one lasting statement. files: PATH or PATH:SYMBOL that it is about. intent, alternatives (rejected)
        and tradeoffs: for a decision. key: names its subject. scope: repository, branch or path:DIR.
        sources: commit:HASH, or the URL if you read it on the web.
        quote: the user's exact words, for an instruction; without them a rule waits for their approval.
        Checks, which act once they approve: never_run (program and words), never_edit (glob), never_add (regex),
        require (a command that must pass before a commit)."""
        note = Note(text, kind, key=key, scope=scope, files=files, sources=sources)
        note = note._replace(intent=intent, alternatives=alternatives, tradeoffs=tradeoffs, quote=quote)
        checks = {"never_run": never_run, "never_edit": never_edit, "never_add": never_add, "require": require}
        note = note._replace(**{name: [value] for name, value in checks.items() if value})  # type: ignore[arg-type]
        with opened(to_write=True) as ctx:
            return agent_replies.remember(ctx, note)

    @write_tool
    def feedback(memory_id: str, verdict: Feedback) -> str:
        """Report that a memory helped, was wrong, or had worked only by accident."""
        with opened(to_write=True) as ctx:
            return agent_replies.feedback(ctx, memory_id, verdict)

    @write_tool
    def task(
        action: agent_tool.Action,
        task: str = "",
        text: str = "",
        name: str = "",
        source: str = "",
        plan: list[str] = [],  # noqa: B006
        revision: int = 0,
    ) -> str:
        """Keep the state of long work, to resume it in any session. task: its key or id. start: text is the objective.
        complete: name is the step. fact (checked; needs source) and belief: name and text. error, next, finish: text.
        revision: refuse the change if another worker has moved past it."""
        with opened(to_write=action not in ("list", "show")) as ctx:
            return agent_tool.act(ctx, action, task, text, name, source, plan, revision)

    return server
