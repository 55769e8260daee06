"""Registers our hooks and MCP server with the hosts, and takes them out. Each change is planned first, to be shown."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from hardwon.home.extras import has_extra
from hardwon.home.files import read_text, remove, write_file
from hardwon.home.folders import Home
from hardwon.home.recording import Recording, load_recording, save_recording
from hardwon.hosts import HOOKED, Host, hook_settings, json_text, mcp_settings
from hardwon.hosts.fields import Json
from hardwon.hosts.hook_settings import SettingsFile, our_handlers, read_settings, with_entries
from hardwon.model.checkouts import Checkout
from hardwon.model.errors import BadInput
from hardwon.workspace.git import git
from hardwon.workspace.locate import marks_of

# What was empty in each settings file before we came, so that it is left just so.
_FOUND_FILE = "settings-as-found.json"
_ABSENT = "<no file>"
_INHERITED = ("HARDWON_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")


class Change(NamedTuple):
    host: Host
    settings: SettingsFile
    text: str | None  # None deletes the file
    what: str

    @property
    def is_needed(self) -> bool:
        return (self.text or "") != self.settings.text


def is_present(host: Host) -> bool:
    return bool(shutil.which(host.setup().PROGRAM)) or os.path.isdir(os.path.dirname(host.setup().settings_path()))


def choose_hosts(names: Iterable[str]) -> list[Host]:
    """Those named or, with none, those on this machine."""
    names = list(dict.fromkeys(names))
    remedy = f"Name one with --host: {', '.join(HOOKED)}."
    if unknown := [name for name in names if name not in HOOKED]:
        raise BadInput(f"There is no host called {unknown[0]}.", remedy)
    if hosts := [HOOKED[name] for name in names] or [host for host in HOOKED.values() if is_present(host)]:
        return hosts
    raise BadInput("No agent host was found on this machine.", f"{remedy[:-1]}; or use `hardwon run -- COMMAND`.")


def our_command(host: Host) -> str:
    return hook_settings.hook_command(_program(), host.name, _variables())


def plan_install(host: Host) -> list[Change]:
    setup, (program, *arguments) = host.setup(), _program()
    settings, entries = read_settings(setup.settings_path()), setup.entries(our_command(host))
    hooks = Change(host, settings, with_entries(settings, entries), f"add a hook for {', '.join(entries)}")
    server = setup.mcp_entry({"command": program, "args": [*arguments, "mcp"], "env": _variables()})
    return _with_server(hooks, server, {}) if has_extra("mcp") else [hooks]


def plan_uninstall(home: Home, host: Host) -> list[Change]:
    settings, as_found = read_settings(host.setup().settings_path()), _as_found(home)
    text = with_entries(settings, {}, keep_empty=tuple(as_found.get(settings.path, ())))
    changes = _with_server(Change(host, settings, text, "remove Hardwon's hooks"), None, as_found)

    def is_ours_alone(change: Change) -> bool:
        is_bare = "".join((change.text or "").split()) in ("", "{}")
        return change.is_needed and is_bare and _ABSENT in as_found.get(change.settings.path, ())

    return [change._replace(text=None) if is_ours_alone(change) else change for change in changes]


def _with_server(hooks: Change, server: Json | None, as_found: dict[str, list[str]]) -> list[Change]:
    """Some hosts keep their MCP servers in the file that has their hooks, and some in another."""
    path, what = hooks.host.setup().mcp_settings_path(), f"{'add' if server else 'remove'} Hardwon's MCP server"
    if is_shared := path == hooks.settings.path:
        change = hooks._replace(what=f"{hooks.what}; {what}")
    else:
        change = Change(hooks.host, settings := read_settings(path, holds_hooks=False), settings.text, what)
    try:
        keep_empty = mcp_settings.section_of(path) in as_found.get(path, ())
        change = change._replace(text=mcp_settings.with_server(path, change.text or "", server, keep_empty=keep_empty))
    except (ValueError, RecursionError) as error:
        raise hook_settings.refusal(path, error) from error
    return [change] if is_shared else [hooks, change]


def apply(home: Home, change: Change) -> None:
    settings = change.settings
    if read_settings(settings.path, holds_hooks=False).text != settings.text:
        raise BadInput(f"{settings.path} changed while you were being asked.", "Run this again.")
    try:
        if not our_handlers(settings) and mcp_settings.NAME not in (_servers(settings) or {}):
            _remember_as_found(home, settings)
        if change.text is None:
            remove(settings.path)
        else:
            write_file(settings.path, settings.encode(change.text))
    except OSError as error:
        raise BadInput(f"{settings.path} cannot be written: {error.strerror}.", "Check its permissions.") from error


def start_recording(home: Home, checkout: Checkout, *, everywhere: bool) -> None:
    current = load_recording(home) or Recording(everywhere=False)
    save_recording(home, current.switched(marks_of(checkout), on=True)._replace(everywhere=everywhere))


def switch(home: Home, checkout: Checkout, *, on: bool) -> None:
    save_recording(home, (load_recording(home) or Recording(everywhere=True)).switched(marks_of(checkout), on=on))


def stop_recording(home: Home) -> None:
    """A session that is still open keeps its hooks, and they must now record nothing."""
    save_recording(home, (load_recording(home) or Recording(False))._replace(everywhere=False, marks=()))


def past_transcripts(checkout: Checkout, hosts: Iterable[Host]) -> list[str]:
    listing = os.fsdecode(git(checkout.root, "worktree", "list", "--porcelain", seconds=10) or b"").splitlines()
    roots = [checkout.root, *(line.removeprefix("worktree ") for line in listing if line.startswith("worktree "))]
    return [path for host in hosts for path in host.setup().transcripts_of(roots)]


def _program() -> list[str]:
    """The installed script, by the name on PATH if that is this one: it outlives an upgrade."""
    beside = shutil.which("hardwon", path=os.path.dirname(sys.executable))
    for script in (shutil.which("hardwon"), beside):
        with suppress(OSError):
            if script and os.path.samefile(script, beside or sys.argv[0]):
                return [os.path.abspath(script)]
    return [sys.executable, "-P", "-m", "hardwon"]


def _variables() -> dict[str, str]:
    """A host may give its hooks less of the environment than the shell has, and they must find the same store."""
    return {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in _INHERITED if os.environ.get(name)}


def _servers(settings: SettingsFile) -> Json | None:
    with suppress(ValueError):
        return mcp_settings.servers_in(settings.path, settings.text)
    return None


def _as_found(home: Home) -> dict[str, list[str]]:
    with suppress(ValueError):
        return json_text.load(read_text(home.config_file(_FOUND_FILE)) or "")
    return {}


def _remember_as_found(home: Home, settings: SettingsFile) -> None:
    empty = [event for event, groups in settings.hooks.items() if not groups]
    empty += ["hooks"] if settings.path.endswith(".json") and "hooks" in json_text.load(settings.text) else []
    empty += [] if _servers(settings) is None else [mcp_settings.section_of(settings.path)]
    empty += [] if os.path.exists(settings.path) else [_ABSENT]
    write_file(home.config_file(_FOUND_FILE), json.dumps({**_as_found(home), settings.path: empty}).encode())
