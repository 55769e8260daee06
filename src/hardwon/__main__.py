"""The `hardwon` program. A hook branches off here, before the command line's libraries are imported."""

import gc
import os
import sys


def main() -> None:
    _keep_bytecode()
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        if arguments[-2:-1] == ["--home"]:  # for a host that can give its hook no variable
            os.environ["HARDWON_HOME"], arguments = arguments[-1], arguments[:-2]
        gc.disable()  # it ends before there is anything to collect
        from hardwon.home import pace
        from hardwon.hook.deadline import WaitingHost

        waiting = WaitingHost(arguments[1:])  # first, since on a busy machine even the imports are slow
        with pace.measuring():
            from hardwon.hook.main import main as run_hook

        run_hook(arguments[1:], waiting)
    elif not arguments and "CLAUDE_PROJECT_DIR" in os.environ and not os.isatty(0):
        # Claude Code sets that for hooks. The status of a usage error, 2, would block the tool call.
        sys.exit("Hardwon's hook was started without its arguments, and recorded nothing. Update Claude Code.")
    else:
        gc.set_threshold(50_000)  # imports make little garbage
        from hardwon.cli.app import main as run_cli

        try:
            run_cli()
        finally:
            gc.freeze()  # spares the last collection, on the way out


def _keep_bytecode() -> None:
    """Has modules compiled once. uv installs no bytecode, and compiling costs more than a hook's work."""
    sys.dont_write_bytecode = False  # PYTHONDONTWRITEBYTECODE is meant for the user's own code
    is_compiled = __spec__ and os.path.exists(__spec__.cached or "")
    if is_compiled or os.access(os.path.dirname(__file__), os.W_OK) or sys.pycache_prefix:
        return
    # The installation is read-only. Not beside the store, to which an agent's sandbox may be allowed to write.
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if os.path.isabs(cache):
        sys.pycache_prefix = os.path.join(cache, "hardwon", "bytecode")


if __name__ == "__main__":
    main()
