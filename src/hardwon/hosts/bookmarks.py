"""Reads a growing transcript on from where the last reading stopped.

A bookmark holds no text, only places in the file. What a reader had in mind, such as a command that is still running,
is brought back by reading again the turns that it came from.
"""

import sys
import zlib
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple

from hardwon.hosts.fields import Json
from hardwon.hosts.transcript_files import Transcript

_CHUNK = 1 << 18


class RowStart(NamedTuple):
    """The start of a row, with what had been counted before it."""

    offset: int = 0
    checksum: int = 0  # of all the bytes before it
    number: int = 0
    now: float = 0.0
    skipped: int = 0
    counts: tuple[int, ...] = ()  # the reader's own


Stretches = set[tuple[RowStart, int]]


class Bookmark(NamedTuple):
    """Where to read on, and the earlier stretches that began something which is still open there."""

    place: RowStart = RowStart()
    earlier: tuple[tuple[RowStart, int], ...] = ()  # each with the offset at which it ends

    @classmethod
    def from_lists(cls, place: list[Any], earlier: list[Any]) -> "Bookmark":
        """Build one from what JSON makes of its fields."""
        return cls(_place(*place), tuple((_place(*start), end) for start, end in earlier))


def _place(*fields: Any) -> RowStart:
    return RowStart(*fields)._replace(counts=tuple(fields[-1]))


class _Lines:
    """A stretch of a UTF-8 file, read as text, which knows where its latest line began."""

    def __init__(self, file: IO[bytes], start: RowStart, end: int) -> None:
        self._file, self._end, self._next = file, end, (start.offset, start.checksum)
        self.start: tuple[int, int] | None = None  # its offset and checksum, until a row has been taken from it
        file.seek(start.offset)

    def readline(self, most: int) -> str:
        self.start = self._next
        return "" if self._next[0] >= self._end else self._text(self._file.readline(most))

    def read(self, most: int) -> str:
        return self._text(self._file.read(most))

    def _text(self, data: bytes) -> str:
        self._next = self._next[0] + len(data), zlib.crc32(data, self._next[1])
        return data.decode(errors="replace")


class GrowingTranscript(Transcript):
    """A plain transcript that is read from a bookmark, or from its start if it has changed before that place.

    `bookmark` moves on as it is read. Nothing that is found while it `is_recalling` is news.
    """

    def __init__(self, path: str, bookmark: Bookmark) -> None:
        super().__init__(path)
        self.bookmark = bookmark if _checksum(path, bookmark.place.offset) == bookmark.place.checksum else Bookmark()
        self.is_recalling = False
        self._row: RowStart | None = None  # the current one, if it begins a line
        self._turn, self._gap = RowStart(), sys.maxsize  # where the current turn began, and where rows were passed over
        self._in_mind: dict[str, tuple[object, Stretches]] = {}  # each thing with the turns that made it so

    def numbered_rows(self) -> Iterator[tuple[int, Json]]:
        last = self.bookmark.place
        with self._noting_damage(), open(self.path, "rb") as file:
            for start, end in (*self.bookmark.earlier, (last, sys.maxsize)):
                lines, self.now, self.skipped = _Lines(file, start, end), start.now, start.skipped
                for number, row in enumerate(self._parse(lines, is_first=not start.offset), start.number):
                    counts = start.counts if number == start.number else ()
                    self._row = lines.start and RowStart(*lines.start, number, self.now, self.skipped, counts)
                    self.is_recalling = bool(last.offset) and number <= last.number
                    lines.start = None
                    yield number, row
                self._gap = min(self._gap, end)
        self.is_recalling = False

    def between_turns(self, in_mind: Mapping[str, object], *counts: int) -> tuple[int, ...]:
        if not (self._row and self._row.offset):
            return counts
        self._note_changes(in_mind, {(self._turn, min(self._row.offset, self._gap))})
        self._turn, self._gap = self._row._replace(counts=self._row.counts or counts), sys.maxsize
        if self._turn.offset >= self.bookmark.place.offset:
            earlier = {stretch for _, stretches in self._in_mind.values() for stretch in stretches}
            self.bookmark, self.is_recalling = Bookmark(self._turn, tuple(sorted(earlier))), False
        return self._turn.counts

    def _note_changes(self, in_mind: Mapping[str, object], causes: Stretches) -> None:
        # What has gone may have turned into what is new, as a call does into the process that it started.
        for name in self._in_mind.keys() - in_mind.keys():
            causes |= self._in_mind.pop(name)[1]
        for name, thing in in_mind.items():
            before, stretches = self._in_mind.get(name, (None, set()))
            if thing != before:
                self._in_mind[name] = thing, stretches | causes


def _checksum(path: str, size: int) -> int | None:
    """Return the checksum of a file's first bytes, or None if it is shorter."""
    checksum = 0
    with open(path, "rb") as file:
        while size and (chunk := file.read(min(size, _CHUNK))):
            checksum, size = zlib.crc32(chunk, checksum), size - len(chunk)
    return None if size else checksum
