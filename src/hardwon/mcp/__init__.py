"""The Model Context Protocol server. It needs the `mcp` extra."""
