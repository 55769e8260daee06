"""The team server. It needs the `server` extra."""
