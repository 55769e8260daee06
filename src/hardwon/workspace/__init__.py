"""The user's checkout, as git and the file system show it. Nothing here writes to it."""
