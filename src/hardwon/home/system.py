"""Holds what differs between Linux, macOS and Windows: folders, paths, flushing to disk and starting programs.

Each function asks for the system when it is called, so a test on any one of them can take every branch.
"""

import os
import sys

_CREATE_NEW_PROCESS_GROUP, _CREATE_NO_WINDOW = 0x200, 0x08000000
_F_FULLFSYNC = 51
_THIS_PROCESS, _BELOW_NORMAL_PRIORITY_CLASS, _NICENESS = -1, 0x4000, 10


def name() -> str:
    """Return the system's name, as `sys.platform` spells it."""
    return sys.platform


def is_windows() -> bool:
    return name() == "win32"


def application_folder() -> str:
    """Return the folder in which macOS or Windows keeps a user's application data. Other systems have none."""
    if is_windows():
        return os.environ.get("LOCALAPPDATA") or os.path.expanduser("~")
    return os.path.expanduser("~/Library/Application Support") if name() == "darwin" else ""


def comparable(path: str) -> str:
    """Return a path in a form to compare. Windows ignores case, and takes either slash."""
    return path.lower().replace("\\", "/") if is_windows() else path


def path_of_url(url: str) -> str:
    """Return the path that a `file://` URL names, or any other text as it is. A drive's letter comes first."""
    if not url.startswith("file://"):
        return url
    path = url.removeprefix("file://")
    path = path.removeprefix("localhost") if path.startswith("localhost/") else path
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return path[1:] if path[1:2].isalpha() and path[2:4] in (":", ":/", ":\\") else path


def flush(descriptor: int) -> None:
    """Have what was written survive a power cut. On macOS, `fsync` leaves it in the drive's cache."""
    if sys.platform != "win32" and name() == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, _F_FULLFSYNC)
        except OSError:
            pass  # not every file system has it
        else:
            return
    os.fsync(descriptor)


def background_flags() -> int:
    """Return the `creationflags` of a process that outlives its parent unseen.

    It gets a hidden console. With none, as under DETACHED_PROCESS, each program that it starts would open a window.
    """
    return _CREATE_NO_WINDOW | _CREATE_NEW_PROCESS_GROUP if is_windows() else 0


def lower_priority() -> None:
    """Let other programs have the processor before this one and what it starts. It cannot be undone."""
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(_THIS_PROCESS), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


def startable(argv: list[str]) -> list[str]:
    """Return a command as the system can start it. Windows finds `npm.cmd` only by its whole name."""
    if not is_windows() or os.path.dirname(argv[0]):
        return argv
    import shutil

    endings = os.environ.get("PATHEXT", ".EXE;.BAT;.CMD").lower().split(";")
    found = (shutil.which(argv[0] + ending) for ending in endings)
    return [next(filter(None, found), argv[0]), *argv[1:]]


def shell() -> list[str]:
    """Return the words that have the system's shell run the line that follows them."""
    return ["cmd", "/c"] if is_windows() else ["sh", "-c"]
