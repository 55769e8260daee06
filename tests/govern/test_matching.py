"""The spellings in which an erasure finds a text. Real encoders make them wherever there is one."""

import html
import json
import shlex
import unicodedata
from urllib.parse import quote, quote_plus

import pytest

from hardwon.govern.erasure.matching import TextMatcher

TEXTS = ["Zoé Müllerholt", "O'Brien & Søn", "Ольга Жукова", "𠮷田 太郎", "अनीता शर्मा", r'CORP\nina "5%41" &lt']
SPELLINGS = {
    "upper case": str.upper,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "wrapped": lambda text: text.replace(" ", "\n    "),
    "no-break space": lambda text: text.replace(" ", "\u00a0"),
    "soft hyphens": "\u00ad".join,
    "JSON": json.dumps,
    "JSON thrice": lambda text: json.dumps(json.dumps(json.dumps(text))),
    "wrapped, in JSON": lambda text: json.dumps(text.replace(" ", "\r\n")),
    "decomposed capitals in JSON": lambda text: json.dumps(unicodedata.normalize("NFD", text.upper())),
    "ascii()": ascii,
    "bytes": lambda text: repr(text.encode()),
    "surrogate escapes": lambda text: ascii(text.encode().decode("ascii", "surrogateescape")),
    "names": lambda text: text.replace("\\", "\\\\").encode("ascii", "namereplace").decode(),
    "braces": lambda text: "".join(f"\\u{{{ord(letter):x}}}" for letter in text),
    "URL": quote,
    "URL twice": lambda text: quote(quote(text)),
    "form": quote_plus,
    "HTML": lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    "HTML in JSON in a URL": lambda text: quote(json.dumps(html.escape(text))),
    "JSON in HTML": lambda text: html.escape(json.dumps(text)),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("text", TEXTS)
def test_a_text_is_found_in_each_spelling_and_another_is_not(text, spelling):
    assert TextMatcher(text)(SPELLINGS[spelling](f"to {text}, today"))
    assert not TextMatcher(text)(SPELLINGS[spelling](f"to {text[:-1]}, today"))


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Zoé Müllerholt", "Zo&eacute; M&uuml;llerholt"),
        ("Zoé Müllerholt", "Zo&#xE9;&nbsp;M&#252llerholt"),
        ("Zoé Müllerholt", "Zo%E9%20M%FCllerholt"),
        ("Zoé Müllerholt", "Zoé Müllerholt".encode().decode("cp1252")),
        ("Zoé Müllerholt", "Zoé Müllerholt".encode("cp1252").decode(errors="replace")),
        ("Zoe\u0301 Mu\u0308llerholt", "Zoé Müllerholt"),
        ("Straße 12", "STRASSE 12"),
        ("İsmail Işık", "İSMAİL IŞIK"),
        ("Fiona 12", "\ufb01ona \uff11\uff12"),
    ],
)
def test_other_spellings(text, spelled):
    assert TextMatcher(text)(spelled)


@pytest.mark.parametrize("command", ["git status --short", "printf %q {}", "LC_ALL=C ls -b", "LC_ALL=C printf %q {}"])
def test_a_file_s_name_is_found_as_git_and_the_shell_quote_it(repo, command):
    repo.write(name := TEXTS[0], "")
    shown = repo.sh(command.format(shlex.quote(name))).stdout
    assert (name in shown, TextMatcher(name)(shown)) == (False, True)


@pytest.mark.parametrize(("text", "other"), [("Zoé", "Zoe"), ("Zoe", "Zoe\u0301"), ("Ольга", "\ufffd" * 5)])
def test_other_letters_do_not_match(text, other):
    assert not TextMatcher(text)(other)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_a_text_that_lies_plainly_in_a_binary_file_is_found(encoding):
    assert TextMatcher(TEXTS[0].lower()).in_file(b"\x89\0\xff" + TEXTS[0].encode(encoding) + b"\0\xfe")


def test_broken_escapes_hide_nothing():
    broken = rf"\U99999999 \u{{ffffff}} \ud800 \udc00 \N{{NO SUCH NAME}} %ff%zz &#{'9' * 5000}; &#xD800; \x8 \777"
    assert TextMatcher("Zoé")(f"{broken} Zo\\u00e9 \\")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((TEXTS[0], name) for name in ("utf-8-sig", "cp1252", "cp850", "mac-roman", "utf-16", "utf-16-be", "utf-32")),
        ("Ольга Жукова", "cp1251"),
        ("Łukasz Wąs", "iso8859-2"),
        ("山田 太郎", "shift_jis"),
    ],
)
def test_a_file_is_read_in_its_own_encoding(text, encoding):
    assert TextMatcher(text).in_file(f"id;name\r\n7;{text.upper()}\r\n".encode(encoding))
    assert not TextMatcher(text).in_file(f"id;name\r\n7;{text[:-1]}\r\n".encode(encoding))
