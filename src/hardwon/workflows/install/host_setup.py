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
from hardwon.hosts import HOOKED, Host, hook_settings, host_names, json_text, mcp_settings
from hardwon.hosts.fields import Json
from hardwon.hosts.hook_settings import SettingsFile, read_settings
from hardwon.model.errors import BadInput
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workflows.install.recording import start_recording, stop_recording
from hardwon.workspace.git import git

# What was empty in each settings file before we came, so that it is left just so.
_FOUND_FILE = "settings-as-found.json"
_ABSENT = "<no file>"
_INHERITED = ("HARDWON_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")


class SettingsChange(NamedTuple):
    """A planned edit to one of a host's settings files."""

    host: Host
    settings: SettingsFile
    text: str | None  # None deletes the file
    what: str

    @property
    def is_needed(self) -> bool:
        return (self.text or "") != self.settings.text


def is_present(host: Host) -> bool:
    """Return whether this machine has a host's program or its folder."""
    return bool(shutil.which(host.setup().PROGRAM)) or os.path.isdir(host.setup().folder())


def choose_hosts(names: Iterable[str]) -> list[Host]:
    """Return the hosts that are named or, with no names, those on this machine."""
    names = list(dict.fromkeys(names))
    remedy = f"Name one with --host: {host_names()}."
    if unknown := [name for name in names if name not in HOOKED]:
        raise BadInput(f"There is no host called {unknown[0]}.", remedy)
    if hosts := [HOOKED[name] for name in names] or [host for host in HOOKED.values() if is_present(host)]:
        return hosts
    raise BadInput("No agent host was found on this machine.", f"{remedy[:-1]}; or use `hardwon run -- COMMAND`.")


def plan_install(host: Host) -> list[SettingsChange]:
    """Return the changes that add our hooks to a host, and our MCP server if the `mcp` extra is installed."""
    _require_a_lasting_installation()
    setup, (program, *arguments) = host.setup(), _program()
    command = hook_settings.hook_command([program, *arguments], host.name, _variables())
    settings, entries = setup.HOOKS.read(setup.settings_path()), setup.entries(command)
    what = f"add a hook for {', '.join(entries)}"
    hooks = SettingsChange(host, settings, setup.HOOKS.with_entries(settings, entries), what)
    server = setup.mcp_entry({"command": program, "args": [*arguments, "mcp"], "env": _variables()})
    return _with_server(hooks, server, {}) if has_extra("mcp") else [hooks]


def plan_uninstall(home: Home, host: Host) -> list[SettingsChange]:
    """Return the changes that take Hardwon out of a host. A file that we made, and that is left empty, is deleted."""
    setup, as_found = host.setup(), _as_found(home)
    settings = setup.HOOKS.read(setup.settings_path())
    text = setup.HOOKS.with_entries(settings, {}, as_found.get(settings.path, ()))
    changes = _with_server(SettingsChange(host, settings, text, "remove Hardwon's hooks"), None, as_found)
    for path in mcp_settings.spellings_with_ours(setup.mcp_settings_path(), setup.MCP_SECTION):
        if path != setup.mcp_settings_path():  # an earlier release could write to both
            changes += _with_server(changes[0], None, as_found, path)[1:]

    def is_ours_alone(change: SettingsChange) -> bool:
        is_bare = "".join((change.text or "").split()) in ("", "{}")
        path = change.settings.path
        was_made = _ABSENT in as_found[path] if path in as_found else os.path.basename(path).startswith("hardwon.")
        # Deleting a link would leave our hooks in the file that it leads to.
        return change.is_needed and is_bare and was_made and not os.path.islink(path)

    return [change._replace(text=None) if is_ours_alone(change) else change for change in changes]


def plan_uninstall_everywhere(home: Home) -> tuple[list[SettingsChange], list[BadInput]]:
    """Return the changes that take Hardwon out of every host, and why any host is left out.

    One broken file must not keep our hooks in the others.
    """
    changes, refusals = [], []
    for host in HOOKED.values():
        try:
            changes += [change for change in plan_uninstall(home, host) if change.is_needed]
        except BadInput as refusal:
            refusals.append(refusal)
    return changes, refusals


def _with_server(
    hooks: SettingsChange, server: Json | None, as_found: dict[str, list[str]], path: str = ""
) -> list[SettingsChange]:
    """Return the change to the hooks along with that to the MCP server.

    Some hosts keep their MCP servers in the file that has their hooks, and some in another.
    """
    path, what = path or hooks.host.setup().mcp_settings_path(), f"{'add' if server else 'remove'} Hardwon's MCP server"
    if is_shared := path == hooks.settings.path:
        change = hooks._replace(what=f"{hooks.what}; {what}")
    else:
        settings = read_settings(path, holds_hooks=False)
        change = SettingsChange(hooks.host, settings, settings.text, what)
    try:
        section = hooks.host.setup().MCP_SECTION
        keep_empty = section in as_found.get(path, ())
        text = mcp_settings.with_server(path, section, change.text or "", server, keep_empty=keep_empty)
        change = change._replace(text=text)
    except (ValueError, RecursionError) as error:
        raise hook_settings.refusal(path, error) from error
    return [change] if is_shared else [hooks, change]


def register(home: Home, changes: Iterable[SettingsChange], checkout: Checkout, *, everywhere: bool) -> None:
    """Start recording the checkout, or everywhere, and apply the changes."""
    start_recording(home, checkout, everywhere=everywhere)  # first: until the choice is saved, hooks record everywhere
    for change in changes:
        apply(home, change)


def unregister(home: Home, changes: Iterable[SettingsChange]) -> None:
    """Apply the changes, and stop recording."""
    for change in changes:
        apply(home, change)
    stop_recording(home)


def apply(home: Home, change: SettingsChange) -> None:
    """Write one change to its file. Raise BadInput if the file has changed since the plan was made."""
    settings = change.settings
    if read_settings(settings.path, holds_hooks=False).text != settings.text:
        raise BadInput(f"{settings.path} changed while you were being asked.", "Run this again.")
    try:
        _remember_as_found(home, change.host, settings)
        if change.text is None:
            remove(settings.path)
        else:
            write_file(settings.path, settings.encode(change.text))
    except OSError as error:
        raise BadInput(f"{settings.path} cannot be written: {error.strerror}.", "Check its permissions.") from error


def past_transcripts(checkout: Checkout, hosts: Iterable[Host]) -> list[str]:
    """Return the paths of the hosts' transcripts for all of a checkout's worktrees."""
    listing = os.fsdecode(git(checkout.root, "worktree", "list", "--porcelain", seconds=10) or b"").splitlines()
    roots = [checkout.root, *(line.removeprefix("worktree ") for line in listing if line.startswith("worktree "))]
    return [path for host in hosts for path in host.setup().transcripts_of(roots)]


def _require_a_lasting_installation() -> None:
    """Raise BadInput if Hardwon is running from a cache.

    uv and pipx tag their caches, and keep environments one or two folders down. A tag on our own proves nothing.
    """
    parent = os.path.dirname(os.path.realpath(sys.prefix))
    for folder in (parent, os.path.dirname(parent)):
        if os.path.exists(os.path.join(folder, "CACHEDIR.TAG")):
            raise BadInput(
                f"Hardwon is running from the cache {folder}, as under `uvx` or `pipx run`, "
                "and its hooks would stop working when that is emptied.",
                'In a clone, run `uv tool install ".[all]"` or `pipx install ".[all]"`, and then `hardwon init`.',
            )


def _program() -> list[str]:
    """Return the command that starts Hardwon.

    It prefers the script on PATH, if that is this one: it outlives an upgrade.
    """
    beside = shutil.which("hardwon", path=os.path.dirname(sys.executable))
    for script in (shutil.which("hardwon"), beside):
        with suppress(OSError):
            if script and os.path.samefile(script, beside or sys.argv[0]):
                return [os.path.abspath(script)]
    return [sys.executable, "-P", "-m", "hardwon"]


def _variables() -> dict[str, str]:
    """Return the environment variables that locate the store.

    A host may give its hooks less of the environment than the shell has, and they must find the same store.
    """
    return {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in _INHERITED if os.environ.get(name)}


def _servers(settings: SettingsFile, section: str) -> Json | None:
    with suppress(ValueError):
        return mcp_settings.servers_in(settings.path, section, settings.text)
    return None


def _as_found(home: Home) -> dict[str, list[str]]:
    with suppress(ValueError):
        return json_text.load(read_text(home.config_file(_FOUND_FILE)) or "")
    return {}


def _remember_as_found(home: Home, host: Host, settings: SettingsFile) -> None:
    setup = host.setup()
    holds_hooks, servers = settings.path == setup.settings_path(), _servers(settings, setup.MCP_SECTION)
    if (holds_hooks and setup.HOOKS.commands(settings)) or mcp_settings.NAME in (servers or {}):
        return  # we have been here before
    empty = setup.HOOKS.to_keep(settings) if holds_hooks else []
    empty += [] if servers is None else [setup.MCP_SECTION]
    empty += [] if os.path.exists(settings.path) else [_ABSENT]
    write_file(home.config_file(_FOUND_FILE), json.dumps({**_as_found(home), settings.path: empty}).encode())
