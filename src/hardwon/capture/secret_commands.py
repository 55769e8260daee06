"""Redacts by origin: what is handed to a command that takes a secret, and what is printed by one that shows it.

Such a command is known by its own words, as in `gh secret set` or `gcloud auth print-access-token`, so most tools need
no entry here.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hardwon.model.wording import word_set
from hardwon.privacy import validators
from hardwon.privacy.names import strength_of
from hardwon.privacy.redactor import mask
from hardwon.runs.commands import shell
from hardwon.runs.commands.parser import Invocation, parse_stages
from hardwon.runs.commands.programs import CHECKS, PROGRAMS, base_name

_NOUNS = word_set(
    "secret secrets password passwords passwd token credential credentials keys vault keyvault keyring keychain "
    "decrypt decryption securestring authtoken chpasswd htpasswd"
)
_STORES = word_set("op pass gopass bw sops")  # whose name says nothing
_SHOWING = word_set(
    "get show read access print view reveal lookup find decrypt decryption export fill generate list create "
    "initial reset join output"
)
_TAKING = word_set(
    "set put add create update insert store edit login unseal encrypt import chpasswd htpasswd convertto"
)
_SIGNING_IN = word_set("auth config configure push publish upload connect register")
_BEFORE_NAMES = word_set("show view list logs pr issue deploy deployment model component")
_PRINTING = (
    r"(?:openssl rand|wg gen(?:key|psk)|oc whoami (?:-t|--show-token)|(?:gpg2?|age|sops) (?:.* )?-d|pwgen"
    r"|\S+ artisan key:generate)(?: |$)"
)
_ACCEPTING = r"sudo (?:-\w+ )*-S |ssh-keygen .*-[NP] |(?:sudo )?\S+ (?:add_user|change_password|alias set) "
_VALUE_FLAGS = ("--body", "-b", "--value", "-w", "--from-literal", "--secret-string", "--plaintext")
_MOUNTS = ("/run/secrets/", "/var/run/secrets/")  # where containers are given theirs
_MOST_WORDS, _SHORTEST_RANDOM = 60, 14


def without_secrets(command: str, output: str, exit_code: int | None, found: set[str]) -> tuple[str, str]:
    """Return the command and its output, less the secrets that it was given or was run to print."""
    calls = parse_stages(command)
    given = set(filter(validators.is_literal, _given(calls)))
    # One that was typed with escapes is not in the command as it is.
    given |= {word.raw for call in calls for word in call.typed if word.value in given and word.value not in command}
    for value in sorted(given, key=len, reverse=True)[:_MOST_WORDS]:
        if value in command:
            alone = rf"(?:(?<![^\s'\"=<:])|(?<= -b)){re.escape(value)}(?![^\s'\"|;&)])"
            command, count = re.subn(alone, mask("input"), command)
            output = re.sub(alone, mask("input"), output) if count else output
            found.update(["input"] if count else [])
    showing = [call for call in calls if _shows_a_secret(call) and _reaches_the_output(call, calls)]
    if not showing or not output.strip():
        return command, output
    if not exit_code and all(call in showing or call.is_filter for call in calls):
        shown = mask("output")
    else:  # an error, or another command's output, is worth keeping
        shown = re.sub(r"""[^\s"',]{8,}""", _masked_if_a_credential, output)
    if shown != output:
        found.add("output")
    return command, shown


def _masked_if_a_credential(word: re.Match[str]) -> str:
    name, sign, value = word[0].partition("=")
    if value.strip("=") and validators.is_credential(value):
        return name + sign + mask("output")
    return mask("output") if validators.is_credential(word[0]) else word[0]


def _given(calls: Sequence[Invocation]) -> Iterator[str]:
    """Yield what is handed to each call that takes a secret, in its arguments or on standard input."""
    for at, call in enumerate(calls):
        if not _takes_a_secret(call):
            yield from _random_arguments(call)
            continue
        yield from _secret_arguments(call)
        yield from _on_standard_input(call)
        for feeder in reversed(calls[:at] if call.before else ()):
            yield from _on_standard_input(feeder)
            if feeder.name in ("echo", "printf"):
                yield from (word for word in feeder.arguments if not re.fullmatch(r"-[neE]+|(?:%s|\\n)+", word))
            if not feeder.before:
                break


def _random_arguments(call: Invocation) -> Iterator[str]:
    """Yield the random words given to a command that signs in, configures or publishes, whatever flag they follow."""
    values = (word.rpartition(":")[2] for word in call.arguments[:_MOST_WORDS])
    found = [value for value in values if len(value) >= _SHORTEST_RANDOM and value.isalnum()]
    if found and not call.name.startswith("git ") and not _SIGNING_IN.isdisjoint(call.words[:_MOST_WORDS]):
        yield from (value for value in found if validators.is_random(value) and not validators.is_digest(value))


def _on_standard_input(call: Invocation) -> Iterator[str]:
    yield call.here_document
    if "<<<" in call.after:
        yield from (text for part in shell.split(call.after) for sign, text in part.redirects if sign == "<<<")


def _secret_arguments(call: Invocation) -> Iterator[str]:
    words, previous = call.words[len(call.launcher) :][:_MOST_WORDS], ""
    stores_secrets = not {"secret", "secrets", "kv"}.isdisjoint(_verbs(call)[0])
    for word in words:
        flag, sign, value = word.partition("=")
        if previous in _VALUE_FLAGS and not word.startswith("-"):
            yield value if previous == "--from-literal" else word
        elif flag in _VALUE_FLAGS and sign:
            yield value.partition("=")[2] if flag == "--from-literal" else value
        elif word.startswith("-b") and validators.is_credential(word[2:]):
            yield word[2:]
        elif value.strip("=") and not word.startswith("-"):
            if validators.is_credential(value) or (stores_secrets and not value.startswith("@")):
                yield value
        elif validators.is_credential(word) and (not previous.startswith("--") or validators.is_random(word)):
            yield word
        previous = word


def _takes_a_secret(call: Invocation) -> bool:
    if re.match(_ACCEPTING, " ".join(call.words[:_MOST_WORDS])):
        return True
    words, flags = _verbs(call)
    if "login" in words or (words and any(_speaks_of_a_secret(flag) and "stdin" in flag for flag in call.words)):
        return True
    return not _TAKING.isdisjoint(words) and _is_about_a_secret(call, words, flags)


def _shows_a_secret(call: Invocation, nesting: int = 0) -> bool:
    if call.name in ("echo", "printf"):
        text = " ".join(word.raw for word in call.typed if not word.raw.startswith("'"))
        inner = (each for line in shell.substitutions(text) for each in parse_stages(line)) if not nesting else ()
        variables = re.findall(r"\$(?:env:)?\{?(\w+)(?![\w]|:?\+|:\d)", re.sub(r"\$\(.*", "", text))
        return any(name.isupper() and _speaks_of_a_secret(name) for name in variables) or any(
            _shows_a_secret(each, 1) for each in inner
        )
    if any(word.startswith(_MOUNTS) for word in call.words) and "cat" in call.words:
        return True
    if call.name == "printenv":
        return any(map(_speaks_of_a_secret, call.arguments))
    if re.match(_PRINTING, " ".join(call.words[len(call.launcher) - 1 :][:_MOST_WORDS])):
        return True
    words, flags = _verbs(call)
    if not words or not _is_about_a_secret(call, words, flags) or {"--help", "-h"} & set(call.words):
        return False
    if words[0] in ("kubectl", "oc") and "get" in words:  # which lists only names, unless it is given a format
        return bool(re.search(r" (?:(?:-o|--output)[ =]?+(?!name|wide)|--template)", call.text))
    if "list" in words:  # most tools list only the names
        return not {"keys", "user"}.isdisjoint(words)
    if "create" in words:
        return "token" in words
    is_asked_for = words[-1] in ("token", "secret", "password") or not {"decrypt", "show", "reveal"}.isdisjoint(flags)
    return _TAKING.isdisjoint(set(words) - {"login"}) and (is_asked_for or not _SHOWING.isdisjoint(words))


def _reaches_the_output(call: Invocation, calls: Sequence[Invocation]) -> bool:
    """Return whether what it prints is neither sent to a file nor handed to a program that uses it."""
    later = takewhile(lambda each: each.before, calls[calls.index(call) + 1 :])
    return call.view != "hidden" and all(each.job == "inspect" and each.name != "wc" for each in later)


def _verbs(call: Invocation) -> tuple[list[str], list[str]]:
    """Return the words of the program's name and subcommands, and those of its long flags.

    A check, or a program that works on files, has none: `grep secret` and `pytest secrets` handle no secret.
    """
    program, rest = base_name(call.launcher[-1]), call.words[len(call.launcher) :][:_MOST_WORDS]
    if (program in PROGRAMS and PROGRAMS[program] != "setup") or call.job in CHECKS or call.name.endswith(" inline"):
        return [], []
    if program == "git" and rest[:1] != ("credential",):
        return [], []
    flagged = {at + 1 for at, word in enumerate(rest) if word.startswith("-") and "=" not in word}
    plain = [word for at, word in enumerate(rest) if at not in flagged and not word.startswith("-")]
    verbs = list(takewhile(lambda word: re.fullmatch(r"[a-z]+(?:[:_-][a-z]+)*", word), plain))[:4]
    # From such a word on, the rest only name things, as in `pip show keyring` or `gh pr view fix-token`.
    verbs = verbs[: next((at + 1 for at, word in enumerate(verbs) if word in _BEFORE_NAMES), None)]
    flags = [word.partition("=")[0] for word in rest if word.startswith("--")]
    return re.findall(r"[a-z]+", " ".join((program, *verbs)).lower()), re.findall(r"[a-z]+", " ".join(flags))


def _is_about_a_secret(call: Invocation, words: Sequence[str], flags: Sequence[str]) -> bool:
    if (
        words[0] in _STORES
        or not _NOUNS.isdisjoint(words)
        or {"secret", "secrets", "decrypt", "decryption"} & set(flags)
    ):
        return True
    if words[-1] in _BEFORE_NAMES:
        return False
    # A name in lower case alone, such as `jsonwebtoken`, is more often a package's.
    names = (word for word in call.words[len(call.launcher) :][:_MOST_WORDS] if "_" in word or not word.islower())
    return any(map(_speaks_of_a_secret, names))


def _speaks_of_a_secret(word: str) -> bool:
    name = word.removesuffix("-stdin")
    return bool(re.fullmatch(r"(?:--)?\w[\w.:/-]{0,100}", name)) and strength_of(name) in ("password", "token")
