import pytest

from support import User


@pytest.fixture
def user(tmp_path):
    return User(tmp_path.resolve())


@pytest.fixture
def repo(user):
    return user.repo()


@pytest.fixture(autouse=True)
def never_the_real_home(user, monkeypatch):
    """Code that is called in this process must find the scratch folders too."""
    for name in ("HOME", "HARDWON_HOME", "HARDWON_UPKEEP"):
        monkeypatch.setenv(name, user.env[name])
    for name in ("HARDWON_KEY", "HARDWON_ENCRYPT", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
