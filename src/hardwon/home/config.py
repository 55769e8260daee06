"""The user's `config.toml`, and a repository's `.hardwon.toml`, which can only add to what is redacted."""

import os
from typing import Any, NamedTuple

from hardwon.home.files import read_text
from hardwon.home.folders import Home
from hardwon.model.errors import BadConfig

REPOSITORY_FILE = ".hardwon.toml"


class Config(NamedTuple):
    patterns: tuple[str, ...] = ()
    files: tuple[str, ...] = ()


def load_config(home: Home, root: str) -> Config:
    user, repository = _read(home.config_file("config.toml")), _read(os.path.join(root, REPOSITORY_FILE))
    return Config(user.patterns + repository.patterns, user.files + repository.files)


def _read(path: str) -> Config:
    try:
        text = read_text(path)
    except OSError as error:
        raise BadConfig(f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from error
    if text is None:
        return Config()
    import tomllib

    try:
        return _validate(tomllib.loads(text))
    except ValueError as error:
        raise BadConfig(f"{path} is not valid: {error}.", "Correct it; docs/privacy.md shows the settings.") from error


def _validate(document: dict[str, Any]) -> Config:
    section = document.pop("redaction", {})
    if not isinstance(section, dict):
        raise ValueError("`redaction` must be a table")
    # A misspelt setting would silently leave a secret in.
    if unknown := [*document, *(f"redaction.{name}" for name in section if name not in Config._fields)]:
        raise ValueError(f"there is no setting `{unknown[0]}`")
    for name, value in section.items():
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise ValueError(f"`redaction.{name}` must be a list of strings")
    return Config(**{name: tuple(value) for name, value in section.items()})
