"""The real hosts. Opt in with `scripts/test-hosts`, which cuts the network off first."""

import os
import shutil
import socket
from pathlib import Path

import pytest

from real_hosts.drivers import DRIVERS
from real_hosts.scripted_model import ScriptedModel


@pytest.fixture
def bare_model(repo):
    """Every host is set up to talk to it, and none has heard of Hardwon."""
    addresses = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not addresses, f"real hosts run on loopback alone, and this has routes: {socket.if_nameindex()}"
    server = ScriptedModel()
    repo.user.env["PATH"] += f":{os.environ['HARDWON_TEST_HOSTS']}:{Path(shutil.which('node')).parent}"
    del repo.user.env["HARDWON_UPKEEP"], repo.user.env["HARDWON_HOME"]
    # Python trusts a .pyc whose source has the same size and second, and a quick host edits within one.
    repo.user.env["PYTHONDONTWRITEBYTECODE"] = "1"
    for driver in DRIVERS:
        driver.configure(repo, server.url)
    yield server
    server.shutdown()


@pytest.fixture
def model(repo, bare_model):
    repo.hardwon("init", "--yes")
    return bare_model
