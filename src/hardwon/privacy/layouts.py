"""Finds the value that belongs to a secret's name, in each of the ways that tools lay the two out.

Each layout is tried at a name and looks only a bounded way from it, but for the rest of a value that is taken. Names
inside such a value are skipped, so the cost is linear.
"""

import re
from collections.abc import Iterator, Sequence

from hardwon.model.wording import MASK_OPENING
from hardwon.privacy import validators
from hardwon.privacy.names import SecretName, strength_of

Span = tuple[int, int]

_NEAR = 300  # how far a value may begin from its name
_CLOSING = r"""(?:\\{0,3}["'`]|\*\*)?\]?"""
_TYPE = r"(?:(?::[ &]{0,2}| )(?:'static )?[sS]tr(?:ing)?(?= ?=)| \[[^\]\n]{0,30}\](?=:)| \d(?=:))?"
_SIGN = r"(?P<sign>[ \t]{0,80}(?::=|\?=|=>|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,80})"
_LEAD = (  # what may stand between the sign and the value
    r"""\$\{\w+:?-|(?<=:)-"""  # a shell's default
    r"""|"[^"\n]*" -> """  # the old value, in a plan
    r"""|\[(?=")|[bru](?=["'])|(?<==)\{(?=[^\s}]+\};)"""  # a list's bracket, a string's prefix, ODBC's brace
    r"""|(?:\(\s+|\s+string\(\d+\) |(?<==)\s+)(?=["'])"""  # the way to a string on the next line
)
_MARGIN = r"(?:[^\s:]{1,200}[:-]\d{1,6}[:-]| {0,6}\d{1,6}[\t:→-]|[+-](?=\s\s))?"  # what grep, `cat -n` or a diff adds
_FIELD = r"""(?i:(?:parameter)?value|default|string)["']?(?:[ \t]{0,40}[:=][ \t]{0,40}|>)"""
_NAME_FIELD = r"""(?i:name|key|variable|type)["']?(?:[ \t]{0,40}[:=]?[ \t]{0,40}|>)["']?"""


def secrets_named(text: str, names: Sequence[SecretName]) -> Iterator[tuple[int, int, str]]:
    """Yield the start and end of each value of these names that is a secret, and the name of its mask."""
    taken = range(0)
    for name in names:
        if name.start in taken:
            continue
        rule = "password" if name.text.startswith("--") else "secret"
        for layout in (_assigned, _in_a_block, _in_a_manifest, _in_an_element, _in_a_sibling, _beside, _in_a_column):
            if spans := list(layout(text, name)):
                yield from ((start, end, rule) for start, end in spans)
                taken = range(*spans[-1])
                break


def _assigned(text: str, name: SecretName) -> Iterator[Span]:
    """Find `name = value`, `name: value` and their like, however they are aligned."""
    if not (sign := _at(_CLOSING + _TYPE + _SIGN, text, name.end)):
        return
    at = sign.end()
    if text.endswith("${", 0, name.start) and not text.startswith((":-", ":=", "="), name.end):
        return
    if sign["sign"] == ":" and _at(r"[a-z]+: ", text, at):  # a log's prefix, as in `api-key:build: `
        return
    if skipped := _at(_LEAD, text, at):
        at = skipped.end()
    is_variable = sign["sign"] == "=" and name.is_variable
    if span := _secret_at(text, at, name, is_code_possible=not is_variable):
        is_phrase = name.text.endswith("phrase") and text[span[0] - 1] == " "
        yield (span[0], _end_of(r"\n", text, span[1])) if is_phrase else span


def _in_a_block(text: str, name: SecretName) -> Iterator[Span]:
    """Find the lines under a name: a YAML block or list, a long string, or an answer to a prompt."""
    opening = _at(
        r"""["']?(?: ?[:=] ?(?P<block>[|>][+-]?|\"{3}|'{3})?|(?P<prose> [a-z ]{1,60}:\n)) *\n""", text, name.end
    )
    if not opening:
        return
    at = opening.end()
    indent = name.start - text.rfind("\n", max(name.start - _NEAR, 0), name.start) - 1
    is_yaml = (opening["block"] or "").startswith(("|", ">"))
    while line := _at(r"( *)(?:- )?[\"']?(?=[^\s\"'])", text, at):
        end = _end_of(r"[\n\"']", text, line.end())
        value = text[line.end() : end]
        if is_yaml and name.strength != "hint":
            if len(line[1]) <= indent or value.startswith(MASK_OPENING):
                return
        elif not _could_be(value, name):
            return
        yield line.end(), end
        at = _end_of(r"\n", text, end) + 1


def _in_a_manifest(text: str, name: SecretName) -> Iterator[Span]:
    """Find every value under the `data` of a Kubernetes Secret, whatever it is called."""
    if name.text != "Secret" or not text.endswith(("kind: ", '"kind": "'), 0, name.start):
        return
    start, end = max(name.start - 20_000, 0), name.end + 20_000
    start = max(start, text.rfind("\n---", start, name.start), text.rfind("kind", start, name.start - 10))
    end = min(
        found for found in (end, text.find("\n---", name.end, end), text.find("kind", name.end, end)) if found >= 0
    )
    for block in re.compile(r'(?m)^([+-]? *)"?(?:data|stringData)"?:(?: \{)?((?:\n\1 .*)+)').finditer(text, start, end):
        for entry in re.compile(r'(?m)^[+-]? +(?:"?[\w.-]+"?: +"?)?(.*?)"?,?$').finditer(text, *block.span(2)):
            if validators.is_literal(entry[1]):
                yield entry.span(1)


def _in_an_element(text: str, name: SecretName) -> Iterator[Span]:
    """Find the text of an XML element that has the name as its tag or in an attribute."""
    if (bracket := text.rfind("<", max(name.start - 100, 0), name.start)) < 0:
        return
    if not re.fullmatch(r"""(?:\w+:)?|\w+ [^<>]*(?:name|key)=["']""", text[bracket + 1 : name.start]):
        return
    if opening := _at(r"""["']?(?: [^<>]*)?(?<!/)>\s*(?:<!\[CDATA\[)?""", text, name.end):
        end = _end_of(r"\]\]>|<|\n", text, opening.end())
        if _at(r"(?:\]\]>)?\s*</", text, end) and _is_secret(text[opening.end() : end], name, is_quoted=True):
            yield opening.end(), end


def _in_a_sibling(text: str, name: SecretName) -> Iterator[Span]:
    """Find the `value` field of a record that has the name in another field, or as its key."""
    before = text[max(name.start - 100, 0) : name.start]
    is_flag = name.text == "sensitive" and _at(r"\"? *[:=] *true", text, name.end)
    if not (is_flag or _at(r"""["']:? ?\{""", text, name.end) or re.search(_NAME_FIELD + r"[\w/]*\Z", before)):
        return
    name = name._replace(strength="password") if is_flag else name
    # The next record begins with a bracket, a dash or another name.
    between = rf"""(?:(?!\}}|/>|\n{_MARGIN} *- \S|\b(?i:name|key)["']? ?[:=])[\s\S])*?(?<![\w/-])"""
    if field := _at(between + _FIELD, text, name.end):
        yield from filter(None, [_secret_at(text, field.end(), name, stops="<")])
        # A diff shows the old value and the new.
        line_end = text.find("\n", field.end(), field.end() + _NEAR)
        if line_end > 0 and (again := _at(rf"\n\+ +\"?{_FIELD}", text, line_end)):
            yield from filter(None, [_secret_at(text, again.end(), name)])
    elif field := re.search(rf"""(?:- |\{{\s*"){_FIELD}(?=[^\n{{}}]*\n? *"?{_NAME_FIELD}\Z)""", before):
        yield from filter(None, [_secret_at(text, name.start - len(before) + field.end(), name)])


def _beside(text: str, name: SecretName) -> Iterator[Span]:
    """Find a value that only follows its name: as an argument, a fallback, a table's next cell or the next word."""
    if name.text.startswith("--") and name.strength != "hint":
        if space := _at(r" +(?![-<]|[A-Z_]+\b)", text, name.end):
            yield from filter(None, [_secret_at(text, space.end(), name)])
        return
    if text.endswith("$", 0, name.start):
        return
    gap = r"""(?:["']\)?, *|\(|["']?[)\]]? (?:\|\||\?\?|or) )(?=["'])|["']?(?:[ \t]*[|│][ \t]*| is:? |[ \t]+)"""
    if (found := _at(gap, text, name.end)) and (value := _value_at(text, found.end())):
        start, end = value
        # Where only a space parts them, the name may be a word of prose and the value a commit.
        is_prose = name.text.isalpha() and found[0] == " " and validators.is_digest(text[start:end])
        if not is_prose and _could_be(text[start:end], name):
            yield start, _whole(text, start, end)


def _in_a_column(text: str, name: SecretName) -> Iterator[Span]:
    """Find the cells below a name that heads a column of a table or a CSV file."""
    line_start = text.rfind("\n", max(name.start - _NEAR, 0), name.start) + 1
    line_end = text.find("\n", name.end, name.end + _NEAR)
    if line_end < 0 or name.start - line_start > _NEAR or name.strength == "hint":
        return
    header = text[line_start:line_end]
    separator = next((sign for sign in "|│\t," if sign in header), "")
    if not separator or not re.fullmatch(r"[\w |│\t,\"-]+", header):
        return
    column, width, at = text.count(separator, line_start, name.start), header.count(separator), line_end + 1
    misses = 0
    while misses < 3 and (row := re.compile(r".{1,5000}").match(text, at)):
        cells, misses = row[0].split(separator), misses + 1
        if len(cells) == width + 1 and validators.is_credential(value := cells[column].strip(' "')):
            start, misses = at + sum(len(cell) + 1 for cell in cells[:column]) + cells[column].index(value), 0
            yield start, start + len(value)
        if len(cells) == width + 1 and strength_of(cells[column].strip()[:_NEAR]):  # the next table's header
            return
        at = row.end() + 1


def _secret_at(text: str, at: int, name: SecretName, *, is_code_possible: bool = True, stops: str = "") -> Span | None:
    """Return the span of the value that begins here, if it is a secret."""
    if not (span := _value_at(text, at, stops)):
        return None
    is_quoted, value = span[0] > at, text[slice(*span)]
    if not is_quoted and (validators.is_code(value) if is_code_possible else value.startswith(("os.", "process.env"))):
        return None
    return (span[0], _whole(text, *span)) if _is_secret(value, name, is_quoted=is_quoted) else None


def _value_at(text: str, at: int, stops: str = "") -> Span | None:
    """Return the span of a quoted string's content or of a bare word, cut short if it is very long."""
    if quote := _at(r"""\\{0,3}["'`]""", text, at):
        value = _at(rf"(?:(?!{re.escape(quote[0])})(?:\\.|.))+", text, quote.end())
    else:
        value = _at(rf"""(?:(?!&\w+=)[^\s"'`,;)}}\\{stops}])+""", text, at)
    return value.span() if value else None


def _whole(text: str, start: int, end: int) -> int:
    """Return where a value really ends, if it was cut short."""
    if end - start < _NEAR - 1:
        return end
    quote = text[start - 1]
    return _end_of(rf"\\*{quote}|\n" if quote in "\"'`" else r"""[\s"'`,;<\\]""", text, end)


def _is_secret(value: str, name: SecretName, *, is_quoted: bool) -> bool:
    """Judge a value that is certainly this name's."""
    if not validators.is_literal(value):
        return False
    if name.strength == "password":
        return True
    if name.strength == "token":
        shortest = 5 if name.is_variable and not (value.isalpha() or value.isdigit()) else 8
        return (
            len(value) >= shortest
            and not validators.is_place(value)
            and not _is_wording(value, name, is_quoted=is_quoted)
        )
    return _could_be(value, name)


def _is_wording(value: str, name: SecretName, *, is_quoted: bool) -> bool:
    """Return whether a token's value is words, as a parser's token or a description is."""
    if " " in value:  # a salt may have spaces among its symbols
        return not name.is_variable or len(re.findall(r"[^\w\s]", value)) < 8
    bare = r"[A-Z][a-z]+" if name.is_variable else r"[A-Za-z]{1,19}"
    return bool(re.fullmatch(r"[a-z]+(?:[_.-][a-z]+)+" if is_quoted else bare, value)) and not validators.is_random(
        value
    )


def _could_be(value: str, name: SecretName) -> bool:
    """Judge a value that may be this name's, or whose name only hints at a secret."""
    if not validators.is_credential(value):
        return False
    if name.strength != "hint":
        return True
    # A cache's key or a session is often a commit or a UUID, and a signature or a list of tokens never is.
    may_be_an_id = not name.text.lower().endswith(("sig", "signature", "tokens", "secrets", "passwords"))
    return len(value) >= 14 and validators.is_random(value) and not (may_be_an_id and validators.is_digest(value))


def _at(pattern: str, text: str, at: int) -> re.Match[str] | None:
    return re.compile(pattern).match(text, at, at + _NEAR)


def _end_of(pattern: str, text: str, at: int) -> int:
    found = re.compile(pattern).search(text, at)
    return found.start() if found else len(text)
