"""Loads the user's `config.toml`, and a repository's `.hardwon.toml`, which can only tighten it."""

import os

from hardwon.home.files import parse_toml, read_text, write_file
from hardwon.home.folders import Home
from hardwon.model.errors import BadConfig, TooLarge
from hardwon.model.settings import Settings

USER_FILE, REPOSITORY_FILE = "config.toml", ".hardwon.toml"
MAX_CONFIG_BYTES = 1_000_000


def load_settings(home: Home, root: str) -> Settings:
    """Return the user's settings, tightened by the repository's at `root`. With no `root`, return the user's alone."""
    settings = _with_file(Settings(), home.config_file(USER_FILE), trusted=True)
    return _with_file(settings, os.path.join(root, REPOSITORY_FILE), trusted=False) if root else settings


def set_user_setting(home: Home, name: str, value: bool | str) -> None:
    """Write one setting, such as `proposals.host`, into the user's file, and leave the rest of it as it is."""
    import tomlkit

    load_settings(home, "")  # says what is wrong with a file that is not valid
    path = home.config_file(USER_FILE)
    document = tomlkit.parse(read_text(path, MAX_CONFIG_BYTES) or "")
    section, _, key = name.rpartition(".")
    (document.setdefault(section, {}) if section else document)[key] = value
    write_file(path, tomlkit.dumps(document).encode())


def _with_file(settings: Settings, path: str, *, trusted: bool) -> Settings:
    try:
        text = read_text(path, MAX_CONFIG_BYTES)
    except OSError as error:
        raise BadConfig(f"{path} cannot be read: {error.strerror}.", "Check the path and its permissions.") from error
    except TooLarge as error:
        raise BadConfig(error.cause, error.remedy) from error
    if text is None:
        return settings
    from hardwon.home import config_schema

    try:
        given = config_schema.parse(parse_toml(text))
        return settings._replace(**given) if trusted else config_schema.tightened(settings, given)
    except ValueError as error:
        remedy = "Correct it; docs/reference.md shows the settings."
        raise BadConfig(f"{path} is not valid: {error}.", remedy) from error
