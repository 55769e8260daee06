"""Where Hardwon keeps its files. The key is under `config`, so that a copy of `data` alone is unreadable."""

import os
import sys
from typing import NamedTuple


class Home(NamedTuple):
    data: str
    config: str

    def data_file(self, name: str) -> str:
        return os.path.join(self.data, name)

    def config_file(self, name: str) -> str:
        return os.path.join(self.config, name)


def find_home() -> Home:
    # platformdirs would do this, at the price of pathlib in every hook.
    if chosen := os.environ.get("HARDWON_HOME"):
        base = os.path.abspath(os.path.expanduser(chosen))
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support/hardwon")
    elif sys.platform == "win32":
        base = os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~"), "hardwon")
    else:
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return Home(os.path.join(data, "hardwon"), os.path.join(config, "hardwon"))
    return Home(os.path.join(base, "data"), os.path.join(base, "config"))
