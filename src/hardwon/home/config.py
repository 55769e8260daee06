"""The user's `config.toml`, and a repository's `.hardwon.toml`, which can only tighten it."""

import os

from hardwon.home.files import read_text
from hardwon.home.folders import Home
from hardwon.model.errors import BadConfig
from hardwon.model.settings import Settings

USER_FILE, REPOSITORY_FILE = "config.toml", ".hardwon.toml"


def load_settings(home: Home, root: str) -> Settings:
    """With no `root`, the user's settings alone."""
    settings = _with_file(Settings(), home.config_file(USER_FILE), trusted=True)
    return _with_file(settings, os.path.join(root, REPOSITORY_FILE), trusted=False) if root else settings


def _with_file(settings: Settings, path: str, *, trusted: bool) -> Settings:
    try:
        text = read_text(path)
    except OSError as error:
        raise BadConfig(f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from error
    if text is None:
        return settings
    import tomllib

    from hardwon.home import config_schema

    try:
        given = config_schema.parse(tomllib.loads(text))
        return settings._replace(**given) if trusted else config_schema.tightened(settings, given)
    except (ValueError, RecursionError) as error:
        remedy = "Correct it; docs/configuration.md shows the settings."
        raise BadConfig(f"{path} is not valid: {error}.", remedy) from error
