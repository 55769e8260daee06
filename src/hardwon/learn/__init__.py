"""From sessions, documents and commits to candidate memories. Nothing here reads or writes the store."""
