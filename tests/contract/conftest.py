"""Runs the real engine, through its Python API, on each database in turn."""

from contextlib import ExitStack

import pytest

import hardwon
from hardwon.api import client
from hardwon.home.folders import find_home
from hardwon.store.opening import open_store
from hardwon.upkeep import chores, embedding
from hardwon.workflows import observe


class Lent:
    """A pooled store, which closes as a file's does."""

    def __init__(self, database, tenant):
        self._stack = ExitStack()
        self._store = self._stack.enter_context(database.open(tenant))

    def __getattr__(self, name):
        return getattr(self._store, name)

    def __enter__(self):
        return self._store

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._stack.close()


@pytest.fixture(params=["sqlite", "postgres"])
def opener(request, monkeypatch, tenant):
    """Opens another connection to the store under test."""
    if request.param == "sqlite":
        return lambda: open_store(find_home())
    pooled = request.getfixturevalue("database")
    for module in (client, observe, chores, embedding):
        monkeypatch.setattr(module, "open_store", lambda *_, **__: Lent(pooled, tenant))
    return lambda: Lent(pooled, tenant)


@pytest.fixture
def store(opener):
    with opener() as opened:
        yield opened


@pytest.fixture
def agent(opener, repo):
    with hardwon.open(repo.path) as memory:
        yield memory


@pytest.fixture
def person(opener, repo):
    with hardwon.open(repo.path, actor="user") as memory:
        yield memory
