"""A command's peak memory. A child's starts at its parent's, so a small process starts it and reports."""

import subprocess
import sys
from typing import Any

_REPORTER = """
import os, subprocess, sys
print(os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)[2].ru_maxrss)
"""


def peak_megabytes(command: list[str], **options: Any) -> float:
    reported = subprocess.run(
        [sys.executable, "-c", _REPORTER, *command], stdout=subprocess.PIPE, check=True, **options
    )
    return int(reported.stdout) / (1e6 if sys.platform == "darwin" else 1e3)
