import pytest

from hardwon.store.postgres import Database
from teams import Team, serving


@pytest.fixture(scope="session")
def server(database_url):
    with Database(database_url, environment={}) as database, serving(database) as running:
        yield running


@pytest.fixture
def team(server):
    return Team(server)
