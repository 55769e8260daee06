"""The `hardwon` program. A hook branches off here, before the command line's libraries are imported."""

import gc
import sys

from hardwon.home.bytecode import keep_bytecode


def main() -> None:
    keep_bytecode()
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        gc.disable()  # it ends before there is anything to collect
        from hardwon.hook.main import main as run_hook

        run_hook(arguments[1:])
    else:
        gc.set_threshold(50_000)  # imports make little garbage
        from hardwon.cli.app import main as run_cli

        try:
            run_cli()
        finally:
            gc.freeze()  # spares the last collection, on the way out


if __name__ == "__main__":
    main()
