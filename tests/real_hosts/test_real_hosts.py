"""The real Claude Code, Codex and Gemini CLI. Opt in with `scripts/test-hosts`, which cuts the network off first."""

import os
import shutil
import socket
from collections import Counter
from pathlib import Path

import pytest

from real_hosts.drivers import DRIVERS, PROMPT
from real_hosts.scripted_model import ScriptedModel
from support import BUGGY, PYTEST

HOSTS_BIN = os.environ.get("HARDWON_TEST_HOSTS")
pytestmark = pytest.mark.skipif(not HOSTS_BIN, reason="opt-in: run scripts/test-hosts")


@pytest.fixture
def model(repo):
    addresses = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not addresses, f"real hosts run on loopback alone, and this has routes: {socket.if_nameindex()}"
    server = ScriptedModel()
    repo.user.env["PATH"] += f":{HOSTS_BIN}:{Path(shutil.which('node')).parent}"
    del repo.user.env["HARDWON_UPKEEP"], repo.user.env["HARDWON_HOME"]
    # Python trusts a .pyc whose source has the same size and second, and a quick host edits within one.
    repo.user.env["PYTHONDONTWRITEBYTECODE"] = "1"
    for driver in DRIVERS:
        driver.configure(repo, server.url)
    repo.hardwon("init", "--yes")
    yield server
    server.shutdown()


def converse(repo, model, driver, turns):
    model.turns, model.requests = list(turns), []
    done = repo.spawn(*driver.argv)
    assert (done.returncode, model.turns) == (0, []), done.stdout + done.stderr
    return model.requests


@pytest.mark.parametrize("teacher", DRIVERS, ids=lambda driver: driver.name)
def test_a_fix_learned_in_one_host_reaches_the_model_in_each_other(repo, model, teacher):
    edit = teacher.edit(repo.path / "stock.py", "    return on_hand + reserved", "    return on_hand - reserved")
    lesson = [*teacher.shell(PYTEST), *edit, *teacher.shell(PYTEST), "available() was adding the reserved units."]
    assert not any("hardwon memory" in request for request in converse(repo, model, teacher, lesson))
    repo.write("stock.py", BUGGY)

    for learner in (driver for driver in DRIVERS if driver is not teacher):
        before, after = converse(repo, model, learner, learner.shell(PYTEST))[:2]
        assert "1 failed" in after
        assert "on_hand - reserved" not in before
        assert "on_hand - reserved" in after
        assert "verified fix" in after

    # The hosts' own transcripts of these sessions add nothing to what their hooks recorded.
    repo.hardwon("init", "--yes")
    counts = Counter(event["type"] for event in repo.events())
    assert (counts["command"], counts["edit"], counts["prompt"], counts["message"]) == (4, 1, 3, 3)
    assert [memory["kind"] for memory in repo.memories()].count("fix") == 1
    checks = {check["name"]: check for check in repo.json("doctor")["checks"]}
    assert [check for check in checks.values() if check["status"] != "ok"] == []


@pytest.mark.parametrize("driver", DRIVERS, ids=lambda driver: driver.name)
def test_the_agent_keeps_working_when_hardwon_is_removed_and_its_hooks_are_not(repo, model, driver):
    for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
        settings = repo.user.home / name
        settings.write_text(settings.read_text().replace("/hardwon hook", "/gone/hardwon hook"))
    converse(repo, model, driver, driver.shell("echo ran > proof"))
    assert (repo.path / "proof").read_text() == "ran\n"
    assert repo.events() == []


@pytest.mark.parametrize("driver", DRIVERS, ids=lambda driver: driver.name)
def test_the_brief_the_mcp_tools_and_the_guard_work_in_each_host(repo, model, driver):
    rule = repo.json("remember", "Never deploy on a Friday.")["id"]
    repo.at_a_terminal("review", "approve", rule)
    repo.hardwon("remember", "Webhook timestamps arrive in UTC.")
    turns = [
        *driver.tool("recall", query="webhook"),
        *driver.tool("remember", text="Stock is counted nightly."),
        *driver.shell(f"touch ran && hardwon forget {rule} --yes"),
    ]
    requests = converse(repo, model, driver, turns)
    assert ("deploy on a Friday" in requests[0], "arrive in UTC" in requests[0]) == (True, False)
    assert "arrive in UTC" in requests[-1]
    assert ("Only a person may" in requests[-1], (repo.path / "ran").exists()) == (True, False)
    assert [hit["authority"] for hit in repo.json("recall", "nightly")["hits"]] == ["agent"]


@pytest.mark.parametrize("driver", DRIVERS, ids=lambda driver: driver.name)
def test_a_trial_has_its_own_store_in_each_host(user, repo, model, driver):
    user.env.update(HARDWON_HOME=str(user.store), GEMINI_CLI_TRUST_WORKSPACE="true")
    repo.hardwon("init", "--yes")  # this writes the real store's path into each hook and server
    repo.hardwon("remember", "Webhook timestamps arrive in UTC.")
    turns = [*driver.tool("recall", query="webhook"), *driver.tool("remember", text="Stock is counted nightly.")]
    model.turns = [*turns, "Done.", *turns, "Done."]
    tasks = user.write("tasks.toml", f"[[task]]\nprompt = '{PROMPT}'\ncheck = 'true'")
    agent = " ".join(driver.argv[:-1]) + " {prompt}"
    report = repo.json("eval", "run", tasks, "--agent", agent, "--repeats", 1, "--logs", user.root)
    assert (model.turns, [bool(each["steps"]) for each in report["trials"]]) == ([], [True, True])
    on, off = model.requests[len(turns)], model.requests[-1]
    assert ("arrive in UTC" in on, "arrive in UTC" in off, "Nothing remembered" in off) == (True, False, True)
    assert (repo.events(), repo.json("recall", "nightly")["hits"]) == ([], [])
