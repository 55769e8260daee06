"""Writes the list of MCP tools that `hardwon mcp` answers with before it has loaded the SDK."""

import asyncio
import json
from pathlib import Path

from hardwon.mcp.listing import TOOLS_FILE
from hardwon.mcp.server import build
from hardwon.workflows.startup.open_context import open_context


def as_the_sdk_lists_them():
    tools = asyncio.run(build(open_context).list_tools())
    listed = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
    # Python 3.13 strips a docstring's indentation, and earlier ones keep it.
    return [{**tool, "description": " ".join(tool["description"].split())} for tool in listed]


if __name__ == "__main__":
    Path(TOOLS_FILE).write_text(json.dumps(as_the_sdk_lists_them(), indent=2) + "\n")
