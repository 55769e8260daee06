"""Finds a text however a tool has escaped, normalised or encoded it."""

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from hardwon.home.files import decode, encoding_of

_MOST_LAYERS = 4  # as in a URL, in a page, in JSON, in a tool's arguments
_FEWEST_INTACT = 5  # letters that must be left of a text whose others were lost, or it would match by chance
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_BACKSLASHED = re.compile(
    r"(?P<bytes>(?:\\x[0-9a-fA-F]{2}|\\[0-3][0-7]{2})+)"
    r"|\\(?:u(?P<unit>[0-9a-fA-F]{4})|U(?P<long>[0-9a-fA-F]{8})|[ux]\{(?P<braced>[0-9a-fA-F]{1,6})\}"
    r"|N\{(?P<name>[A-Za-z0-9 -]{1,90})\}|(?P<other>[\Wnrtfv]))"
)
_PERCENTS = re.compile(r"(?:%[0-9a-fA-F]{2})+")
_ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};)")
# How Python holds a byte that is not UTF-8, and what that byte is in Windows-1252.
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_LEGACY_ENCODINGS = (
    *(f"cp{page}" for page in (*range(1250, 1259), 437, 850, 866, 874, 932, 949, 950)),
    *("iso8859-2", "iso8859-15", "koi8-r", "mac-roman", "euc-jp", "gb18030"),
)


def folded(text: str) -> str:
    """Return a form that is equal for texts that differ only in case, spacing or Unicode's normal form."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold())
        text = text.replace("i\u0307", "i").replace("\u0131", "i")  # Turkish pairs its capitals otherwise
    return " ".join(text.lower().split())


def is_searchable(data: bytes) -> bool:
    """Return whether a file is text. An archive, a PDF or an image can hold words that its bytes do not show."""
    return encoding_of(data[:4]) != "utf-8" or not (b"\0" in data or data.startswith(b"%PDF-"))


class TextMatcher:
    """Tells whether a text or a file holds any of the wanted texts, which are taken as they were typed."""

    def __init__(self, *wanted: str) -> None:
        self._wanted = [unicodedata.normalize("NFC", text) for text in wanted]
        self._forms = {form for text in self._wanted for form in map(folded, _forms_of(text)) if form}
        self._encodings = _encodings_for("".join(self._wanted))

    def __call__(self, text: str) -> bool:
        return any(map(self._is_plainly_in, _readings_of(text)))

    def in_file(self, data: bytes) -> bool:
        """Return whether a file holds the text. One that is not UTF-8 is read in each encoding that could spell it."""
        if not is_searchable(data):
            return self._in_binary(data)
        text = decode(data)
        encodings = self._encodings if "\ufffd" in text else []
        return self(text) or any(self._is_plainly_in(data.decode(encoding, "replace")) for encoding in encodings)

    def _is_plainly_in(self, text: str) -> bool:
        text = folded(text)
        return any(form in text for form in self._forms)

    def _in_binary(self, data: bytes) -> bool:
        """Look only for the text's plain bytes: normalising and unescaping noise would take minutes."""
        plain, lowered = " ".join(data.decode(errors="replace").casefold().split()), data.lower()
        if any(form in plain for form in self._forms):
            return True
        cased = {case(text) for text in self._wanted for case in (str, str.lower, str.upper, str.title)}
        encodings = ("utf-16-le", "utf-16-be", *self._encodings)
        return any(text.encode(name, "replace").lower() in lowered for text in cased for name in encodings)


def _forms_of(text: str) -> Iterator[str]:
    """Yield the text, and what is left of it in a form's query or after being read in the wrong encoding."""
    yield text
    yield "+".join(text.split())
    if not text.isascii():
        yield text.encode(errors="replace").decode("cp1252", "replace")
        if len(re.findall("[A-Za-z0-9]", text)) >= _FEWEST_INTACT:
            yield re.sub(r"[^\x00-\x7f]", "\ufffd", text)


def _encodings_for(text: str) -> list[str]:
    """Return one legacy encoding for each different way in which they spell the text."""
    spellings: dict[bytes, str] = {}
    for encoding in () if text.isascii() else _LEGACY_ENCODINGS:
        with suppress(UnicodeEncodeError):
            spelling = text.encode(encoding) + text.swapcase().encode(encoding, "replace")
            spellings.setdefault(spelling, encoding)
    return list(spellings.values())


def _readings_of(text: str) -> Iterator[str]:
    """Yield the text, and then each that comes of undoing its escapes in any order.

    Those in between count too, as the wanted text may itself hold what looks like an escape.
    """
    yield text
    seen, layer = {text}, {text}
    for _ in range(_MOST_LAYERS):
        layer = {undo(each) for each in layer for cue, undo in _DECODERS if cue in each} - seen
        seen |= layer
        yield from layer


def _without_backslashes(text: str) -> str:
    """Undo the escapes of JSON, Python, JavaScript, C, Rust, a shell and git's quoted paths."""
    text = _BACKSLASHED.sub(_unescaped, text)
    if re.search("[\ud800-\udfff]", text):
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return re.sub("[\udc80-\udcff]+", lambda run: _from_bytes(run[0].encode(errors="surrogateescape")), paired)
    return text


def _unescaped(escape: re.Match[str]) -> str:
    if escape["bytes"]:
        codes = escape["bytes"].split("\\")[1:]
        return _from_bytes(bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes))
    if escape["other"]:
        return " " if escape["other"].isalpha() else escape["other"]
    with suppress(KeyError, ValueError, OverflowError):
        if escape["name"]:
            return unicodedata.lookup(escape["name"])
        return chr(int(escape["unit"] or escape["long"] or escape["braced"], 16))
    return escape[0]


def _without_percents(text: str) -> str:
    return _PERCENTS.sub(lambda run: _from_bytes(bytes.fromhex(run[0].replace("%", ""))), text)


def _without_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _from_bytes(data: bytes) -> str:
    return data.decode(errors="surrogateescape").translate(_STRAY_BYTES)


_DECODERS = (("\\", _without_backslashes), ("%", _without_percents), ("&", _without_entities))
