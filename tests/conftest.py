import os
import shutil
import time
from pathlib import Path

import pytest

import hardwon
from hardwon.embedding.files import find_model
from hardwon.model.errors import ModelMissing
from hardwon.model.settings import Settings
from support.past import Past
from support.users import User

pytest_plugins = ["support.service_fixtures"]


@pytest.fixture
def user(tmp_path):
    return User(tmp_path.resolve())


@pytest.fixture
def repo(user):
    return user.repo()


@pytest.fixture
def agent(repo):
    """The Python API, as an agent's program has it."""
    with hardwon.open(repo.path) as memory:
        yield memory


@pytest.fixture
def person(repo):
    with hardwon.open(repo.path, actor="user") as memory:
        yield memory


@pytest.fixture
def past(repo):
    return Past(repo)


@pytest.fixture
def later(monkeypatch):
    """Moves this process's clock forward by some days."""

    def move(days):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + days * 86400)

    return move


@pytest.fixture(autouse=True)
def never_the_real_home(user, monkeypatch):
    """Code that is called in this process must find the scratch folders too."""
    for name in ("HOME", "HARDWON_HOME", "HARDWON_UPKEEP", "HARDWON_USER", "HARDWON_MODEL"):
        monkeypatch.setenv(name, user.env[name])
    for name in ("HARDWON_KEY", "HARDWON_ENCRYPT", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("COPILOT_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HARDWON_S3_URL", "HARDWON_S3_AUDIT_URL", "HARDWON_S3_CREDENTIALS", "HARDWON_SERVER_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture
def model(user, monkeypatch):
    """A folder that holds the default model."""
    monkeypatch.setenv("HOME", os.path.expanduser(f"~{Path(__file__).owner()}"))
    try:
        files = find_model(Settings().search_model, may_download=True)
    except ModelMissing as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(error.cause)
    monkeypatch.setenv("HOME", str(user.home))
    folder = user.root / "a model"
    folder.mkdir()
    (folder / "model.onnx").symlink_to(files.weights)
    shutil.copy(files.tokenizer, folder)
    user.configure(f"search.model = '{folder}'")
    monkeypatch.delenv("HARDWON_MODEL")
    del user.env["HARDWON_MODEL"]
    return folder
