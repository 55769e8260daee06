"""The user's checkout, as git and the file system show it. Only `stash` writes to it."""
