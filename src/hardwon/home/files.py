"""Reads text as people save it, and writes files so that no reader ever sees half of one."""

import codecs
import errno
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from hardwon.home import system
from hardwon.model.errors import BadInput, TooLarge

MAX_FILE_BYTES, MAX_NESTING = 100_000_000, 100
BOM = "\ufeff"
_WESTERN = (b"iso-8859-1", b"windows-1252")
_MARKED = ((codecs.BOM_UTF32_LE, "utf-32-le"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


def encoding_of(start: bytes) -> str:
    """Return a file's encoding, going by its first bytes.

    The encoding leaves any byte order mark in the text, so that the file can be written back as it was.
    """
    if len(start) >= 4 and start[0] and start[2] and start[1] == start[3] == 0:
        return "utf-16-le"
    return next((encoding for mark, encoding in _MARKED if start.startswith(mark)), "utf-8")


def decode(data: bytes) -> str:
    """Decode a file's bytes, dropping any byte order mark and replacing what is invalid."""
    text = data.decode(encoding_of(data[:4]), errors="replace").removeprefix(BOM)
    # Java's test runners write XML in the platform's encoding, and say so.
    if data.startswith(b"<?xml") and "\ufffd" in text and any(name in data[:80].lower() for name in _WESTERN):
        text = data.decode("cp1252", errors="replace")
    # Among line feeds, a lone carriage return redraws a line. With none, it is how this file ends its lines.
    return text if "\n" in text else text.replace("\r", "\n")


def read_at_most(file: IO[bytes], limit: int, name: str) -> bytes:
    """Read a file to its end, or raise TooLarge past `limit`. A pipe or a device has no size, and may have no end."""
    chunks, size = [], 0
    while chunk := file.read(1 << 18):
        if (size := size + len(chunk)) > limit:
            raise TooLarge(f"{name} is over the limit of {limit:,} bytes.", "Make it smaller; see docs/reference.md.")
        chunks.append(chunk)
    return b"".join(chunks)


def read_bytes(path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """Return a file's bytes, or None if there is no such file. A broken link is an error: a file was meant to exist."""
    try:
        with open(path, "rb") as file:
            return read_at_most(file, limit, path)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            raise OSError(errno.ENOENT, "It is a symbolic link to a file that is missing", path) from None
        return None


def read_text(path: str, limit: int = MAX_FILE_BYTES) -> str | None:
    """Return a file's decoded text, or None if there is no such file."""
    return None if (data := read_bytes(path, limit)) is None else decode(data)


def shallow(value: Any) -> Any:
    """Return parsed JSON or TOML as it is, or raise ValueError if it is too deep for code that recurses."""
    level = [value] if isinstance(value, (dict, list)) else []
    for _ in range(MAX_NESTING + 1):
        if not level:
            return value
        level = [
            inner
            for container in level
            for inner in (container.values() if isinstance(container, dict) else container)
            if isinstance(inner, (dict, list))
        ]
    raise too_deep()


def too_deep() -> ValueError:
    """Return the error for a document that is nested too deeply."""
    return ValueError(f"it is nested more than {MAX_NESTING} levels deep")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Raise ValueError if it is invalid or nested too deeply."""
    import re
    import tomllib

    # The parser's time and memory grow with the square of a dotted key's length.
    part = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
    if text.count(".") > MAX_NESTING and re.search(f"(?:{part}){{{MAX_NESTING}}}", text):
        raise too_deep()
    try:
        return dict(shallow(tomllib.loads(text)))
    except RecursionError:
        raise too_deep() from None


def require_utf8(path: str, remedy: str) -> None:
    """Raise BadInput if a path is not valid UTF-8. Neither SQLite nor a host's JSON can spell such a path."""
    if path.encode(errors="replace").decode() != path:
        shown = os.fsencode(path).decode(errors="backslashreplace")
        raise BadInput(f"The path {shown} is not valid UTF-8.", remedy)


def names_in(folder: str) -> list[str]:
    """Return the sorted names in a folder. A folder that is not there has none."""
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def files_under(folder: str) -> Iterator[str]:
    """Yield the files under a folder, following symbolic links. Each comes once, however many links lead to it."""
    seen = {os.path.realpath(folder)}

    def is_new(path: str) -> bool:
        known = len(seen)
        seen.add(os.path.realpath(path))
        return len(seen) > known

    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in sorted(folders) if is_new(os.path.join(parent, name))]
        yield from filter(is_new, (os.path.join(parent, name) for name in sorted(names)))


def make_folder(path: str) -> None:
    """Make a private folder, and any missing parents, unless it exists."""
    os.makedirs(path, mode=0o700, exist_ok=True)


def temporary_name(path: str) -> str:
    """Return a random name beside `path`, for a file that is still being written."""
    return f"{path}.{os.urandom(6).hex()}.tmp"


def is_temporary(name: str) -> bool:
    """Return whether a name looks like one from `temporary_name`, or like a file that SQLite keeps beside one."""
    stem, _, ending = name.rpartition(".")
    return ending in ("tmp", "tmp-journal", "tmp-wal", "tmp-shm") and len(stem.rpartition(".")[2]) == 12


def remove(path: str) -> None:
    """Delete a file, if it exists."""
    with suppress(FileNotFoundError):
        os.unlink(path)


def sync_folder(path: str) -> None:
    """Flush a folder, to make a new name in it durable. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            system.flush(descriptor)
        finally:
            os.close(descriptor)


def link_into_place(temporary: str, path: str) -> None:
    """Give a finished file its name, unless a racing process got there first."""
    with suppress(FileExistsError):
        os.link(temporary, path)
    sync_folder(os.path.dirname(path))


def write_file(path: str, data: bytes, *, replace: bool = True) -> None:
    """Write a file atomically, through any symbolic link, keeping its permissions. A new file is private.

    Without `replace`, a file that already exists is left as it is.
    """
    path = os.path.realpath(path)
    make_folder(os.path.dirname(path))
    temporary = temporary_name(path)
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            system.flush(file.fileno())
        if not replace:
            link_into_place(temporary, path)
            return
        with suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(path).st_mode & 0o7777)
        os.replace(temporary, path)
    finally:
        remove(temporary)
