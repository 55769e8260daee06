"""Sees to it that modules are compiled once. uv installs no bytecode, and compiling costs more than a hook's work."""

import os
import sys


def keep_bytecode() -> None:
    """For the program alone: a library must leave these settings to whoever imports it."""
    sys.dont_write_bytecode = False  # PYTHONDONTWRITEBYTECODE is meant for the user's own code
    if os.path.exists(__spec__.cached or "") or os.access(os.path.dirname(__file__), os.W_OK) or sys.pycache_prefix:
        return
    # The installation is read-only. Not beside the store, to which an agent's sandbox may be allowed to write.
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if os.path.isabs(cache):
        sys.pycache_prefix = os.path.join(cache, "hardwon", "bytecode")
