"""What a hook loads, and what it leaves behind."""

import inspect
import json
import time
from importlib import import_module
from pathlib import Path

import apsw
import pytest

from hardwon.govern.records import record
from hardwon.home.folders import ADVICE_FLAG
from hardwon.model.memories.memory import Anchor, Memory
from hardwon.workflows.startup.open_context import open_context
from hosts.transcripts import FAILURE
from support.users import PYTEST, Agent, imported_by, teach_setup

# Each of these costs a hook a good part of a bare interpreter's start, or several times that.
HEAVY = {
    *("typer", "click", "rich", "pydantic", "numpy", "re2", "stdnum", "tomllib", "tree_sitter"),
    *("dataclasses", "inspect", "logging", "hashlib", "datetime", "subprocess", "tempfile", "uuid", "asyncio"),
}


def test_capturing_a_command_imports_little(repo):
    agent = Agent(repo)
    agent.report("ls")
    payload = json.dumps(agent.result("git log -5", "a line\n" * 50))
    loaded = imported_by(repo, "-m", "hardwon", "hook", "claude-code", stdin=payload) - imported_by(repo, "-c", "")
    assert "hardwon.store.journal.journal" in loaded
    assert loaded & HEAVY == set()
    assert [name for name in loaded if name.startswith(("hardwon.cli", "hardwon.learn", "hardwon.recall"))] == []
    sources = {name: inspect.getsource(import_module(name)) for name in loaded if name.startswith("hardwon.")}
    assert [name for name, source in sources.items() if "(NamedTuple):" in source] == []


def test_looking_around_after_a_failure_does_not_load_the_learner(repo):
    def loaded(command):
        return imported_by(repo, "-m", "hardwon", "hook", "claude-code", stdin=json.dumps(agent.result(command, "")))

    agent = Agent(repo)
    agent.report(PYTEST, FAILURE, 1)
    assert "hardwon.learn" not in loaded("git log -5")
    assert "hardwon.learn" in loaded(PYTEST)


def test_the_hook_before_a_command_opens_the_store_only_if_it_may_have_something_to_say(repo, person):
    def loaded():
        payload = Agent(repo).payload("PreToolUse", tool_name="Bash", tool_input={"command": "make test"})
        return imported_by(repo, "-m", "hardwon", "hook", "claude-code", stdin=json.dumps(payload))

    person.remember("Webhook times are UTC.")
    person.upkeep()
    assert "apsw" not in loaded()
    teach_setup(repo)
    assert {"apsw", "hardwon.recall.fixes"} & loaded() == {"apsw"}
    (repo.user.data / ADVICE_FLAG).unlink()  # as in an earlier release's store
    person.upkeep()
    assert "apsw" in loaded()


def test_importing_the_package_does_nothing(repo):
    assert {name for name in imported_by(repo, "-c", "import hardwon") if "hardwon" in name} == {"hardwon"}
    assert not repo.user.store.exists()


def test_a_repeated_delivery_is_one_event_and_a_rerun_is_two(repo):
    agent = Agent(repo)
    payload = agent.result("make")
    for _ in range(2):
        repo.hook("claude-code", payload)
    assert len(repo.events()) == 1
    agent.report("make")
    assert len(repo.events()) == 2


def test_awkward_output_is_recorded_readably(repo):
    output = "a\0b \x1b[31mred\x1b[0m\n10%\r50%\r100%\nlone \ud800 \x1b]0;title\x07end"
    payload = json.dumps(Agent(repo).result("make", output)).encode().replace(b"end", b"\xff end")
    repo.hardwon("hook", "claude-code", stdin=payload)
    assert repo.events()[0]["output"] == "ab red\n100%\nlone ? \ufffd end"


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="finds processes through /proc")
def test_a_session_leaves_the_repository_as_it_was_and_no_process(repo):
    def git_files():
        return {file: file.stat().st_mtime_ns for file in (repo.path / ".git").rglob("*")}

    def our_processes():
        found = []
        for file in Path("/proc").glob("[0-9]*/environ"):
            try:
                found += [file] * (f"={repo.user.store}\0".encode() in file.read_bytes())
            except OSError:
                continue
        return found

    del repo.user.env["HARDWON_UPKEEP"]
    before, agent = git_files(), Agent(repo)
    agent.send("SessionStart", source="startup")
    agent.fix_stock()
    agent.send("Stop", last_assistant_message="Done.")
    agent.send("SessionEnd", reason="other")
    for _ in range(1200):
        if not our_processes():
            break
        time.sleep(0.1)
    assert our_processes() == []
    assert (repo.user.data / "upkeep.lock").exists()
    assert git_files() == before
    assert repo.sh("git status --porcelain --ignored").stdout == ""


def test_no_hook_reads_more_of_a_larger_store(repo, agent, monkeypatch):
    """Counts the steps of SQLite's virtual machine, which a scan would multiply."""

    def steps_of_a_session():
        counted, session = [], agent.session()
        counting = [lambda connection: connection.set_progress_handler(lambda: bool(counted.append(1)), 10)]
        monkeypatch.setattr(apsw, "connection_hooks", counting)
        session.start(), session.prompt("Mend stock.py"), session.ran("ls", "", 0), session.read("stock.py")
        session.ran("python build.py", failure, 1), session.said("Done")
        return len(counted)

    failure = teach_setup(repo)
    fill(repo, 0, 600)
    few = steps_of_a_session()
    fill(repo, 600, 1800)
    assert 0 < steps_of_a_session() < 1.2 * few


def fill(repo, first, last):
    with open_context(str(repo.path)) as ctx, ctx.store.transaction():
        for number in range(first, last):
            kind, anchors = ("fact", "constraint", "fix")[number % 3], (Anchor("file", f"src/part{number}.rs"),)
            memory = Memory(kind, "Crate", f"Crate x{number} is blue", "agent", {}, f"m_{number}", ctx.repository)
            record(ctx.store, memory._replace(identity=memory.id, anchors=anchors), None, ctx.actor)
