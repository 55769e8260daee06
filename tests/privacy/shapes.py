"""Reads the shapes in which tools show a secret, and fills each with one that is made up."""

import base64
import hashlib
import random
import re
import string
import uuid
from pathlib import Path
from typing import NamedTuple

from hardwon.capture.events import capture
from hardwon.model.journal.events import Observation, Origin
from hardwon.privacy.redactor import Redactor

DATA = Path(__file__).with_name("data")
_PART = 6  # a secret has leaked if this many characters in a row are left


def _password(chance, length):
    return "".join(chance.choices(string.ascii_letters + string.digits, k=length))


_MAKERS = {
    "p": lambda chance: _password(chance, chance.randint(14, 24)),
    "r": lambda chance: _password(chance, 24),
    "s": lambda chance: "".join(_password(chance, 6) + symbol for symbol in chance.sample("!#%^*@+", 2)) + "x7Kq2w",
    "w": lambda chance: chance.choice(("Marzipan", "tangerine", "Quokka")) + str(chance.randint(10, 9999)),
    "h": lambda chance: chance.randbytes(chance.choice((16, 20, 32))).hex(),
    "b": lambda chance: base64.b64encode(chance.randbytes(32)).decode(),
    "u": lambda chance: str(uuid.UUID(bytes=chance.randbytes(16), version=4)),
    "l": lambda chance: base64.b64encode(chance.randbytes(900)).decode(),
}


class Shape(NamedTuple):
    name: str
    command: str
    output: str

    @property
    def is_kept_aside(self):
        """Whether it is in the quarter that the rules were not tried on while they were written."""
        return hashlib.sha256(self.name.encode()).digest()[0] % 4 == 0

    def is_caught(self, seeds=range(5)):
        """Return whether no part of the secret is stored, for each of several secrets."""
        for seed in seeds:
            marker = re.search("§(.)", self.command + self.output)
            secret = _MAKERS[marker[1]](random.Random(f"{self.name} {seed}"))
            event = stored(
                command=self.command.replace(marker[0], secret), output=self.output.replace(marker[0], secret)
            )
            if holds_part(f"{event.command}\n{event.output}", secret):
                return False
        return True


def stored(kind="command", **fields):
    """Return the event that would be stored for an observation with these fields."""
    observation = Observation(kind, Origin("claude-code", "s", "hook"), 0, "/shop", **{"exit_code": 0, **fields})
    return capture(observation, "/shop", Redactor())


def holds_part(text, secret, length=_PART):
    return any(secret[at : at + length] in text for at in range(len(secret) - length + 1))


def _read():
    for block in (DATA / "shapes.txt").read_text(encoding="utf-8").split("\n=== ")[1:]:
        name, command, output = re.fullmatch(r"(.*)\n\$ (.*(?:\n> .*)*)\n?((?s:.*))", block).groups()
        yield Shape(name, command.replace("\n> ", "\n"), output)


SHAPES = list(_read())
