"""Removes secrets and personal data from text. Everything that is stored has been through here."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from hardwon.model.recall import fence
from hardwon.model.wording import MASK_OPENING
from hardwon.privacy.cues import Cues
from hardwon.privacy.files import is_secret_file
from hardwon.privacy.names import names_in
from hardwon.privacy.patterns import compile_pattern
from hardwon.privacy.rules import RULES, Rule
from hardwon.privacy.text import clip, readable

# How the lines of one file's diff begin: its hunks, and git's headers.
_IN_A_DIFF = (*" +-@\\", "index", "new ", "old ", "deleted", "similarity", "dissimilarity", "rename ", "copy ")
MAX_CHARACTERS = 200_000
_SECRET_VARIABLE_WORDS = frozenset(("TOKEN", "SECRET", "PASS", "KEY", "APIKEY", "CREDENTIALS", "PAT", "DSN", "AUTH"))
_SHORTEST_VARIABLE_VALUE = 8


def mask(name: str) -> str:
    """Return the placeholder that stands for what the rule with this name removed."""
    return f"{MASK_OPENING}{name}]"


class Redactor:
    """The built-in rules, together with the user's own patterns and files and the environment's secret values."""

    def __init__(
        self, patterns: Iterable[str] = (), files: Iterable[str] = (), environment: Mapping[str, str] | None = None
    ) -> None:
        self._patterns = [compile_pattern(pattern, "redaction") for pattern in patterns]
        self._files = tuple(files)
        self._values = _secret_values(environment or {})

    def withholds(self, path: str) -> bool:
        """Return whether this file's content must never be stored."""
        return is_secret_file(path, self._files)

    def redact(self, text: str, found: set[str] | None = None, limit: int = MAX_CHARACTERS) -> str:
        """Return the text readable, redacted and cut to about `limit`, and add the rules that matched to `found`."""
        if not text:
            return ""
        found = set() if found is None else found
        # Private blocks go before any cut, which could part one from its opening tag.
        text = clip(_drop_private_blocks(fence.strip(text), found), 4 * limit)
        text = self._drop_secret_files(clip(readable(text), limit), found)
        for value in self._values:
            if value in text:
                text = text.replace(value, mask("environment"))
                found.add("environment")
        for pattern in self._patterns:
            text, count = pattern.subn(mask("custom"), text)
            if count:
                found.add("custom")
        return _without_named_secrets(_under_the_rules(text, found), found)

    def _drop_secret_files(self, text: str, found: set[str]) -> str:
        """Withhold a secret file's lines where `git diff` or `grep -r` shows them among others."""
        if ":" not in text and "-" not in text:
            return text
        kept, inside_diff = [], False
        for line in text.split("\n"):
            if line.startswith("diff --git "):
                before, _, after = line.replace('"', "").removeprefix("diff --git a/").rpartition(" b/")
                if inside_diff := self.withholds(after) or self.withholds(before):
                    line = f"{line}\n{mask('file')}"
                    found.add("file")
            elif inside_diff and (not line or line.startswith(_IN_A_DIFF)):
                continue
            else:
                inside_diff = False
                if path := self._secret_file_heading(line[:300]):
                    line = f"{path}:{mask('file')}"
                    found.add("file")
            kept.append(line)
        return "\n".join(kept)

    def _secret_file_heading(self, line: str) -> str:
        """Return the secret file that grep names before a line: `path:` at a match, `path-7-` beside one."""
        word = line.partition(" ")[0]
        if "." not in word:
            return ""
        beside = re.match(r"([^:=]+?)-(?:\d+-|\w+=|export$)", word) if "-" in word else None
        paths = [*([beside[1]] if beside else []), *([word.partition(":")[0]] if ":" in word else [])]
        return next((path for path in paths if "." in path and self.withholds(path)), "")


def _under_the_rules(text: str, found: set[str]) -> str:
    cues = Cues(text)
    for rule in RULES if cues.present else ():
        if cues.present.isdisjoint(rule.cues):
            continue
        replace = partial(re.compile(rule.pattern).sub, partial(_replace, rule, found))
        if rule.spans_lines:
            text = replace(text)
            cues = Cues(text)
        else:
            lines = text.split("\n")
            for number in cues.lines_holding(rule.cues):
                lines[number] = replace(lines[number])
            text = "\n".join(lines)
    return text


def _without_named_secrets(text: str, found: set[str]) -> str:
    if not (names := names_in(text)):
        return text
    from hardwon.privacy.layouts import secrets_named

    kept, position = [], 0
    for start, end, rule in sorted(secrets_named(text, names)):
        if start >= position:
            kept += [text[position:start], mask(rule)]
            found.add(rule)
        position = max(position, end)
    return "".join(kept) + text[position:]


def _replace(rule: Rule, found: set[str], match: re.Match[str]) -> str:
    if rule.confirm and not rule.confirm(match):
        return match[0]
    found.add(rule.name)
    start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
    return match.string[match.start() : start] + mask(rule.name) + match.string[end : match.end()]


def _drop_private_blocks(text: str, found: set[str]) -> str:
    if "<private>" not in text.lower():
        return text
    kept, position, depth = [], 0, 0
    # `List<Private>` is a type, and taken for a tag it would swallow the rest of a build log.
    for tag in re.finditer(r"(?!(?<=\w)<Private>)<(/?)(?i:private)>", text):
        if tag[0] == "<Private>" and re.search(r"\[REDACTED:[a-z-]+\]\Z", text[max(tag.start() - 30, 0) : tag.start()]):
            continue  # the word before it has been masked
        if not tag[1]:
            if not depth:
                kept += [text[position : tag.start()], mask("private")]
            depth += 1
        elif depth:
            depth, position = depth - 1, tag.end()
    if kept:
        found.add("private")
    return "".join(kept) + ("" if depth else text[position:])


def _secret_values(environment: Mapping[str, str]) -> list[str]:
    def is_secret(name: str, value: str) -> bool:
        words = name.upper().split("_")
        named = "PASSW" in name.upper() or "SECRET" in words or words[-1] in _SECRET_VARIABLE_WORDS
        is_path = value.startswith(("/", "~/")) and words[-1] in ("FILE", "PATH", "DIR", "CREDENTIALS", "KEY")
        return named and len(value) >= _SHORTEST_VARIABLE_VALUE and not is_path

    return sorted({value for name, value in environment.items() if is_secret(name, value)}, key=len, reverse=True)
