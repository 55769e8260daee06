"""Streams the rows of a transcript: JSON Lines or one JSON document, plain or compressed, in any usual encoding."""

import gzip
import io
import json
import lzma
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatch
from itertools import chain, islice
from typing import IO, Any, Protocol

from hardwon.home.files import encoding_of, files_under, shallow, too_deep
from hardwon.hosts import HOSTS, Host
from hardwon.hosts.fields import Json, moment_of, tables
from hardwon.model.errors import BadInput, DamagedTranscript, TooLarge, UnknownFormat

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ENDINGS = (".jsonl", ".json")
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open, b"\x28\xb5\x2f\xfd": zstd.open}
MAX_ROW_CHARACTERS = 256_000_000  # also in a file that is one document
MAX_EXPANSION, ANY_MAY_EXPAND_TO = 500, 4_000_000
_OPENS_A_DOCUMENT = r"[\s\ufeff]*+[\[{][\s\[{]*+"
_ROWS_TO_RECOGNISE = 200
_DECODER, _NOT_BLANK = json.JSONDecoder(), re.compile(r"[^\s\ufeff]")  # `cat` leaves each file's BOM


class _Text(Protocol):
    def readline(self, most: int, /) -> str: ...
    def read(self, most: int, /) -> str: ...


class Transcript:
    """A transcript file, read row by row. Rows that cannot be read are skipped and counted."""

    is_local = True  # the files that it names may be read

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = os.path.basename(path).partition(".")[0]
        self.skipped = 0  # rows that could not be read
        self.now = 0.0
        self._first_fault = ""
        self._begun: Iterator[Json] | None = None  # the rows that `identify` has looked at, and then the rest

    def clock(self, stamp: object) -> float:
        """Set and return the time of the current row. A row with no time of its own comes just after the last."""
        self.now = moment_of(stamp) or (self.now or self.written_at()) + 0.001
        return self.now

    def written_at(self) -> float:
        return os.path.getmtime(self.path)

    def size(self) -> int:
        """Return its size in bytes, as it is stored."""
        return os.path.getsize(self.path)

    def edition(self) -> tuple[str, str]:
        """Return a name unique to this transcript, and a version string that changes whenever it does."""
        about = os.stat(self.path)
        return os.path.realpath(self.path), f"{about.st_size}:{about.st_mtime_ns}"

    def rows(self) -> Iterator[Json]:
        """Return an iterator over the rows.

        A file that is one document is one row. A bare list of messages is given as `{"messages": [...]}`.
        """
        begun, self._begun = self._begun, None
        return begun or self._from_the_start()

    def numbered_rows(self) -> Iterator[tuple[int, Json]]:
        """Return the rows with their numbers, for a reader that calls `between_turns`. Some may be passed over."""
        return enumerate(self.rows())

    def between_turns(self, in_mind: Mapping[str, object], *counts: int) -> tuple[int, ...]:
        """Note that a later reading could begin at the current row, and return the counts to go on with.

        `in_mind` names all else that the reader has kept from earlier rows. See `bookmarks.py`.
        """
        return counts

    def is_plain(self) -> bool:
        """Return whether it is a file of uncompressed UTF-8, in which a row can be found by its offset."""
        with self._noting_damage(), self._open() as file:
            return (
                isinstance(getattr(file, "buffer", None), io.BufferedReader)
                and getattr(file, "encoding", "") == "utf-8"
            )
        return False

    def mentions_early(self, word: str) -> bool:
        """Return whether `word` is near the file's start. It parses nothing, so a large document is cheap too."""
        start = ""
        with self._noting_damage(), self._open() as file:
            start = file.read(2000)
        return word in start

    def _from_the_start(self) -> Iterator[Json]:
        self.skipped = 0
        with self._noting_damage(), self._open() as file:
            yield from self._parse(file)

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError, gzip.BadGzipFile):
            self.skipped += 1  # cut off; the rows before the cut have been read
        except OSError as error:
            raise BadInput(f"{self.path} cannot be read: {error.strerror}.", "Check it and its permissions.") from error

    def identify(self) -> Host:
        """Return the host that wrote this transcript, going by its first rows, or raise UnknownFormat."""
        rows, rest = [], self.rows()
        for row in islice(rest, _ROWS_TO_RECOGNISE):
            rows.append(row)
            if host := next((candidate for candidate in HOSTS if candidate.transcripts().recognises(row)), None):
                self._begun = chain(rows, rest)
                return host
        if rows:
            what = f"in no format that Hardwon knows (its first fields are {', '.join(list(rows[0])[:4])})"
        else:
            what = self._first_fault or ("damaged, or cut off before its first row" if self.skipped else "empty")
        is_damaged = not rows and bool(self._first_fault or self.skipped)
        raise (DamagedTranscript if is_damaged else UnknownFormat)(
            f"{self.path} is {what}.",
            f"Give it a transcript from {', '.join(host.marked(host.title) for host in HOSTS)}.",
        )

    def _open(self) -> IO[str]:
        if not stat.S_ISREG(os.stat(self.path).st_mode):  # it is opened more than once
            raise BadInput(f"{self.path} is a pipe, a device or a folder.", "Save the transcript to a file first.")
        with open(self.path, "rb") as raw:
            magic = raw.read(6)
        opener: Any = next((opener for start, opener in _OPENERS.items() if magic.startswith(start)), open)
        binary = opener(self.path, "rb")
        return io.TextIOWrapper(binary, encoding=encoding_of(binary.peek(4)[:4]), errors="replace")

    def _parse(self, file: _Text, *, is_first: bool = True) -> Iterator[Json]:
        number = 0
        room = max(ANY_MAY_EXPAND_TO, MAX_EXPANSION * self.size())
        while line := file.readline(most := min(room, MAX_ROW_CHARACTERS) + 1):
            number += 1
            if is_first and re.fullmatch(_OPENS_A_DOCUMENT, line):
                line += file.read(most - len(line))
            if len(line) >= most:
                raise self._too_large(number, has_room=len(line) <= room)
            room -= len(line)
            try:
                for value in _values_in(line.rstrip()):
                    for row in _rows_of(value) if is_first and isinstance(value, list) else [value]:
                        if isinstance(row, dict):
                            yield row
                        else:
                            self.skipped += 1
            except (ValueError, RecursionError) as error:
                self.skipped += 1
                self._first_fault = self._first_fault or _fault(error, number)
            is_first = is_first and not _NOT_BLANK.search(line)

    def _too_large(self, line: int, *, has_room: bool) -> TooLarge:
        if has_room:
            cause = f"Line {line} of {self.path} begins a row of over {MAX_ROW_CHARACTERS:,} characters."
            return TooLarge(cause, "Take that row out.")
        cause = f"{self.path} expands to over {MAX_EXPANSION} times its size."
        return TooLarge(cause, "If it really is a transcript, decompress it first.")


def _fault(error: Exception, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return f"not read at line {line}, where {too_deep() if isinstance(error, RecursionError) else error}"
    is_cut_off = error.pos >= len(error.doc) or error.msg.startswith("Unterminated")
    return f"{'cut off' if is_cut_off else 'not valid JSON'} at line {line + error.lineno - 1}"


def _values_in(text: str) -> Iterator[Any]:
    """Yield the JSON values in a text. There are several where JSON Lines have been pretty-printed."""
    position = 0
    while found := _NOT_BLANK.search(text, position):
        value, position = _DECODER.raw_decode(text, found.start())
        yield shallow(value)


def _rows_of(items: list[Any]) -> list[Any]:
    """Return the rows in a top-level list, which is one conversation's messages or JSON Lines gathered up."""
    return [{"messages": items}] if all("role" in item for item in tables(items)) else items


def transcripts_at(path: str) -> Iterator[Transcript]:
    """Return the transcripts in a file: just one, unless the file is a host's database."""
    host = _host_of(path)
    return host.stored_sessions().sessions_in(path) if host else iter([Transcript(path)])


def is_database(path: str) -> bool:
    """Return whether a file is named like a host's database of sessions."""
    return _host_of(path) is not None


def _host_of(path: str) -> Host | None:
    return next((host for host in HOSTS if host.database and fnmatch(os.path.basename(path), host.database)), None)


def find_transcripts(folder: str) -> list[str]:
    """Return the sorted paths under a folder that are named like transcripts or like a host's database."""
    named = ((path, re.sub(r"\.(?:gz|xz|zst)\Z", "", path.lower())) for path in files_under(folder))
    return sorted(
        path for path, name in named if _host_of(path) or (name.endswith(_ENDINGS) and not name.endswith(".meta.json"))
    )
