"""Adds our MCP server to a host's settings, and takes it out, touching nothing else. Bad settings raise ValueError."""

import os
from contextlib import suppress
from typing import Any

from hardwon.home.files import parse_toml, read_text
from hardwon.hosts import json_text
from hardwon.hosts.fields import Json

NAME = "hardwon"


def servers_in(path: str, section: str, text: str) -> Json | None:
    """Return the MCP servers in a settings file's text, or None if it has no such section."""
    is_toml, is_jsonc = path.endswith(".toml"), path.endswith(".jsonc")
    document = parse_toml(text) if is_toml else json_text.load(text, trailing_commas=is_jsonc)
    if not isinstance(servers := document.get(section), dict | None):
        raise ValueError(f"`{section}` is not a table")
    return servers


def spellings_with_ours(path: str, section: str) -> list[str]:
    """Return those of a JSON file's two names, `.json` and `.jsonc`, under which there is a file with our entry."""
    stem, ending = os.path.splitext(path)
    found = []
    for each in (f"{stem}.json", f"{stem}.jsonc") if ending in (".json", ".jsonc") else ():
        with suppress(ValueError, RecursionError, OSError):
            if NAME in (servers_in(each, section, read_text(each) or "") or {}):
                found.append(each)
    return found


def with_server(path: str, section: str, text: str, server: Json | None, *, keep_empty: bool = False) -> str:
    """Return the file's text with our entry set to `server`, or taken out if that is None.

    What the user has added to our entry, such as a timeout, is kept.
    """
    before = servers_in(path, section, text) or {}
    servers = dict(before)
    ours = servers.pop(NAME, None)
    if server is not None:
        servers = {**before, NAME: {**(ours if isinstance(ours, dict) else {}), **server}}
    if servers == before:
        return text
    if path.endswith(".toml"):
        newline = "\r\n" if 0 < text.count("\n") == text.count("\r\n") else "\n"  # tomlkit adds only bare ones
        text = text.replace(newline, "\n")
        edited = _as_a_last_table(text, section, ours, servers)
        return (_in_toml(text, section, servers.get(NAME)) if edited is None else edited).replace("\n", newline)
    return json_text.replace_member(text, section, servers if servers or keep_empty else None)


def _as_a_last_table(text: str, section: str, ours: object, servers: Json) -> str | None:
    """Append our table, or cut out one that was appended, restoring every byte. Return None where that will not do."""
    if ours is None:
        edited = text + ("\n" if text else "") + _in_toml("", section, servers[NAME])
    elif isinstance(ours, dict) and NAME not in servers:
        edited = f"\n{text}".replace("\n" + _in_toml("", section, ours), "", 1).removeprefix("\n")
    else:
        return None
    with suppress(ValueError):
        if {section: {}, **parse_toml(edited)} == {**parse_toml(text), section: servers}:
            return edited
    return None


def _in_toml(text: str, section: str, server: Json | None) -> str:
    import tomlkit

    document: Any = tomlkit.parse(text)
    if server is None:
        del document[section][NAME]
        # The blank line that parted our table from the one before goes with it.
        return (
            tomlkit.dumps(document).rstrip("\r\n") + text[len(text.rstrip("\r\n")) :]
            if tomlkit.dumps(document).strip()
            else ""
        )
    entry = document.setdefault(section, tomlkit.table(is_super_table=True))
    if isinstance(entry, tomlkit.items.InlineTable):
        entry[NAME] = tomlkit.inline_table()
    entry.setdefault(NAME, tomlkit.table())
    for name, value in server.items():
        if isinstance(value, dict):
            value, pairs = tomlkit.inline_table(), value
            value.update(pairs)
        entry[NAME][name] = value
    return tomlkit.dumps(document)
