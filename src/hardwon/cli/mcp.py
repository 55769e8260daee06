"""`hardwon mcp` serves memory over the Model Context Protocol."""

from typing import TYPE_CHECKING

from hardwon.home.extras import require_extra

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer


def mcp() -> None:
    """Serve memory to an agent over the Model Context Protocol, on standard input and output. `init` registers this."""
    require_extra("mcp")
    from hardwon.mcp.stdio import serve

    serve(_build)


def _build() -> "MCPServer":
    from hardwon.hosts import actors
    from hardwon.mcp.server import build
    from hardwon.workflows.startup.follow_agent import open_agents_context

    folder = actors.project_folder()
    return build(lambda: open_agents_context(folder))
