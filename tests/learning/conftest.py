import pytest

from support import Agent


@pytest.fixture
def agent(repo):
    return Agent(repo)
