"""Reading text as people save it, and writing files so that no reader ever sees half of one."""

import codecs
import os
from contextlib import suppress


def encoding_of(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) >= 4 and start[0] and start[2] and start[1] == start[3] == 0:
        return "utf-16-le"
    return "utf-8-sig" if start.startswith(codecs.BOM_UTF8) else "utf-8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data[:4]), errors="replace")


def read_text(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return decode(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None


def make_folder(path: str) -> None:
    os.makedirs(path, mode=0o700, exist_ok=True)


def temporary_name(path: str) -> str:
    return f"{path}.{os.urandom(6).hex()}.tmp"


def is_temporary(name: str) -> bool:
    """Also for the files that SQLite keeps beside one."""
    stem, _, ending = name.rpartition(".")
    return ending in ("tmp", "tmp-journal", "tmp-wal", "tmp-shm") and len(stem.rpartition(".")[2]) == 12


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def sync_folder(path: str) -> None:
    """Makes a new name durable. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def link_into_place(temporary: str, path: str) -> None:
    """Gives a finished file its name, unless a racing process got there first."""
    with suppress(FileExistsError):
        os.link(temporary, path)
    sync_folder(os.path.dirname(path))


def write_file(path: str, data: bytes, *, replace: bool = True) -> None:
    """Writes atomically, through a symbolic link, keeping the permissions. A new file is private."""
    path = os.path.realpath(path)
    make_folder(os.path.dirname(path))
    temporary = temporary_name(path)
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            link_into_place(temporary, path)
            return
        with suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(path).st_mode & 0o7777)
        os.replace(temporary, path)
    finally:
        remove(temporary)
