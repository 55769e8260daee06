"""A hook that is late still stores its event, and what it had to say comes with the next one."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from hardwon.home.folders import find_home
from hardwon.home.hook_log import delays_since, log_delay
from hardwon.store.journal import timeline
from hardwon.store.opening import open_store
from support.users import BIN, PYTEST, Agent

pytestmark = pytest.mark.skipif(not Path("/proc/self").exists(), reason="finds processes through /proc")


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")


def finished():
    return [what for _, what in delays_since(find_home(), 0)].count("finished")


def load_check(repo):
    return next(
        check for check in json.loads(repo.attempt("doctor", "--json").stdout)["checks"] if check["name"] == "load"
    )


def start(repo, *argv):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        argv or [BIN / "hardwon", "hook", "claude-code"], cwd=repo.path, env=repo.user.env, **streams
    )


def worker_of(hook):
    return int(until(Path(f"/proc/{hook.pid}/task/{hook.pid}/children").read_text))


@contextmanager
def starved(repo, payload):
    """Gives a hook no processor until its host has gone on, and the block has run."""
    before = finished()
    with start(repo) as hook:
        os.kill(worker := worker_of(hook), signal.SIGSTOP)
        hook.stdin.write(json.dumps(payload).encode())
        hook.stdin.close()
        assert hook.wait(60) == 0
        try:
            yield
        finally:
            os.kill(worker, signal.SIGCONT)
        assert hook.stdout.read() + hook.stderr.read() == b""
    until(lambda: finished() > before)


def test_a_late_hook_stores_its_event_and_its_push_comes_once_with_that_agents_next(repo):
    failure, agent = Agent(repo).fix_stock(), Agent(repo)
    with starved(repo, agent.result(f"{PYTEST} -x", failure, 1)):
        assert len(repo.events("command")) == 2
    assert len(repo.events("command")) == 3
    assert repo.user.files_holding("on_hand - reserved") == []
    assert Agent(repo).report("ls") + Agent(repo, **agent.identity, agent_id="child").report("ls") == ""
    agent.stop()
    told = agent.report("ls")
    assert ("Held over" in told, "on_hand - reserved" in told, agent.report("ls")) == (True, True, "")
    check = load_check(repo)
    assert (check["status"], "1 hook late, 1 push held over" in check["detail"]) == ("ok", True)


def test_an_erasure_takes_the_pushes_that_are_held(repo, person):
    failure, agent = Agent(repo).fix_stock(), Agent(repo)
    with starved(repo, agent.result(PYTEST, failure, 1)):
        pass
    person.forget(matching="on_hand - reserved")
    assert agent.report("ls") == ""


def test_a_held_push_is_dropped_once_its_memory_is_rejected(repo, person):
    failure, agent = Agent(repo).fix_stock(), Agent(repo)
    with starved(repo, agent.result(PYTEST, failure, 1)):
        pass
    [fix] = [memory for memory in person.list() if memory.kind == "fix"]
    assert repo.at_a_terminal("feedback", fix.id, "wrong")[0] == 0
    assert agent.report("ls") == ""


def test_a_held_push_waits_for_a_hook_whose_reply_is_awaited(repo):
    failure, agent = Agent(repo).fix_stock(), Agent(repo)
    with starved(repo, agent.result(PYTEST, failure, 1)):
        pass
    assert agent.send("PostToolUse", tool_name="Grep", tool_input={"pattern": "stock"}, tool_use_id="grep") == ""
    assert "on_hand - reserved" in agent.report("ls")


def test_an_event_that_was_overtaken_is_learned_in_its_true_place(repo):
    failure, agent = repo.sh(PYTEST, check=False).stdout, Agent(repo)
    with starved(repo, agent.result(PYTEST, failure, 1)):
        agent.edit("stock.py", "+ reserved", "- reserved")
        agent.run()
    repo.hardwon("upkeep")
    assert [event["exit_code"] for event in repo.events("command")] == [1, 0]
    assert [memory["kind"] for memory in repo.memories()].count("fix") == 1


def test_files_changed_after_the_host_went_on_are_not_taken_for_those_that_the_run_saw(repo):
    failure = repo.sh(PYTEST, check=False).stdout
    with starved(repo, Agent(repo).result(PYTEST, failure, 1)):
        time.sleep(0.05)  # a file's time is coarser than the clock
        repo.write("stock.py", "")
    with open_store(find_home()) as store:
        assert timeline.get(store, repo.events("command")[0]["id"]).snapshot == "incomplete"


def test_a_stop_that_came_too_late_is_told_afterwards_and_counted(repo, person):
    person.remember("The hooks are our only lint.", never_run=["git commit --no-verify"])
    agent = Agent(repo)
    with starved(repo, agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git commit --no-verify"})):
        pass
    assert "too late to stop it" in agent.report("git commit --no-verify")
    assert (load_check(repo)["status"], "1 call not stopped" in load_check(repo)["detail"]) == ("warning", True)


def test_a_host_that_kills_the_hook_loses_nothing(repo):
    with start(repo) as hook:
        worker_of(hook)
        hook.kill()
        hook.stdin.write(json.dumps(Agent(repo).result("make")).encode())
    until(lambda: repo.events("command"))


def test_a_hook_whose_work_is_killed_is_a_problem_for_doctor(repo):
    with start(repo) as hook:
        os.kill(worker_of(hook), signal.SIGKILL)
        assert hook.wait(60) == 0
    log_delay(find_home(), "late", time.time() - 300)  # and never finished
    assert (load_check(repo)["status"], "2 events lost" in load_check(repo)["detail"]) == ("problem", True)
    assert repo.attempt("doctor").returncode == 1


def test_without_fork_a_late_hook_hands_its_event_to_another_process(repo):
    stuck = """if True:
        import os, sys, time
        from hardwon.__main__ import main
        from hardwon.workflows.live import observe

        def fork():
            raise BlockingIOError

        os.fork, observe.record, sys.argv[1:] = fork, lambda *_: time.sleep(600), ["hook", "claude-code"]
        main()
    """
    with start(repo, sys.executable, "-c", stuck) as hook:
        assert hook.communicate(json.dumps(Agent(repo).result("make")).encode(), 60) == (b"", b"")
    until(finished)
    assert [event["command"] for event in repo.events()] == ["make"]


def test_a_held_push_stays_in_its_checkout_and_goes_at_a_compaction(user, repo):
    failure, agent = Agent(repo).fix_stock(), Agent(repo)
    with starved(repo, agent.result(PYTEST, failure, 1)):
        pass
    assert Agent(user.repo("other"), **agent.identity).report("ls") == ""
    assert "Held over" not in agent.send("SessionStart", source="compact") + agent.report("ls")


def test_an_erasure_waits_for_a_late_hook_that_holds_its_text(repo, person):
    Agent(repo).say("Ship it to Zanzibar.")
    with start(repo) as hook:
        assert hook.wait(60) == 0
        until(lambda: delays_since(find_home(), 0))
        payload = json.dumps(Agent(repo).payload("UserPromptSubmit", prompt="Zanzibar again.")).encode()
        threading.Timer(0.5, lambda: (hook.stdin.write(payload), hook.stdin.close())).start()
        person.forget(matching="Zanzibar")
    assert (finished(), "Zanzibar" in repo.hardwon("export")) == (1, False)
