import pytest

from learning.past import Past
from support import Agent


@pytest.fixture
def agent(repo):
    return Agent(repo)


@pytest.fixture
def past(repo):
    return Past(repo)
