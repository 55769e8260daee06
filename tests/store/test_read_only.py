"""The store from inside a sandbox, where all but the checkout is read-only."""

import subprocess
import sys
from contextlib import nullcontext

import pytest

from hardwon.home.folders import find_home
from hardwon.model.errors import StoreLocked
from hardwon.store.keys import STORE_FILE, key_for
from hardwon.store.opening import open_store
from hardwon.store.read_only import ReadOnlyStore
from support.users import BIN, Agent

NOTE = "Counts are whole units."
MOUNT = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
READER = """
import hardwon, sys
with hardwon.open() as memory:
    for _ in sys.stdin:
        print(len(memory.list()), flush=True)
"""


@pytest.fixture
def sandbox(repo):
    """The words that run a command with the store's folder mounted read-only, as the hosts do on Linux."""
    repo.hardwon("remember", NOTE, "--kind", "constraint", "--file", "stock.py")
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, str(repo.user.store)]
    if sys.platform != "linux" or repo.spawn(*words, "true").returncode:
        pytest.skip("this system makes no mount namespace")
    return words


@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_reads_work_and_a_write_says_to_use_the_mcp_tool(repo, sandbox, is_open_elsewhere):
    [note] = repo.memories()
    Agent(repo).say("Make the stock count right.")
    Agent(repo).run("python -m pytest -q -p no:cacheprovider")
    telling = [("recall", "whole units"), ("show", note["id"]), ("list",), ("why", "stock.py"), ("brief", "units")]
    others = [("resume",), ("log",), ("where", "stock"), ("stats",), ("history", note["id"]), ("task", "list")]
    with open_store(find_home()) if is_open_elsewhere else nullcontext():
        for command in (*telling, ("export",), *others):
            done = repo.spawn(*sandbox, BIN / "hardwon", *command)
            assert (done.returncode, NOTE in done.stdout or command in others) == (0, True), (command, done.stderr)
        for command in (("remember", "Prices are cents."), ("feedback", note["id"], "helpful")):
            done = repo.spawn(*sandbox, BIN / "hardwon", *command)
            assert (done.returncode, "MCP tool" in done.stderr) == (1, True), done.stderr


def test_a_checkout_that_cannot_be_registered_still_reads_its_repositorys_memory(repo, sandbox):
    repo.sh("git clone -q . ../second && git remote add origin https://example.com/shop.git")
    for checkout in (repo, repo.at("second")):
        done = checkout.spawn(*sandbox, BIN / "hardwon", "recall", "whole units")
        assert NOTE in done.stdout, done.stderr


def test_a_reader_sees_what_is_written_after_it_began(repo, sandbox):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*sandbox, sys.executable, "-c", READER], cwd=repo.path, env=repo.user.env, **pipes
    ) as reader:
        counts = []
        for text in ("Prices are cents.", "Shelves hold forty.", "Orders close at noon."):
            print(file=reader.stdin, flush=True)
            counts.append(reader.stdout.readline().strip())
            repo.hardwon("remember", text)
    assert counts == ["1", "2", "3"]


def test_a_read_that_a_write_overtakes_is_refused_and_can_be_repeated(repo):
    repo.hardwon("remember", NOTE)
    home, count = find_home(), "SELECT count(*) FROM memories"
    with ReadOnlyStore(home.data_file(STORE_FILE), key_for(home), timeout=1) as reader:
        reader.run("BEGIN")
        repo.hardwon("remember", "Prices are cents.")
        assert reader.value(count) == 1
        with open_store(home) as writer:
            writer.empty_log()
        with pytest.raises(StoreLocked, match="changed while"):
            reader.value(count)
        reader.connection.execute("ROLLBACK")
        assert reader.value(count) == 2
