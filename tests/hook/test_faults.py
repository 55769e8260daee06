"""A hook never gets in the agent's way, and loses nothing that it can keep."""

import json
import os
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import apsw
import pytest

from hardwon.home.folders import find_home
from hardwon.store.opening import open_store
from support.users import BIN, PYTEST, Agent


def commands(repo):
    return sorted(event["command"] for event in repo.events("command"))


def findings(repo):
    checks = json.loads(repo.attempt("doctor", "--json").stdout)["checks"]
    return " ".join(check["detail"] for check in checks if check["status"] != "ok")


def start_hook(repo, **options):
    argv = [BIN / "hardwon", "hook", "claude-code"]
    return subprocess.Popen(argv, cwd=repo.path, env=repo.user.env, stdin=subprocess.PIPE, **options)


@pytest.mark.parametrize("stdin", ["", "not json", "[1]", '{"a": ' * 100_000, b"\xff\xfe\0"], ids=range(5))
def test_input_that_is_not_a_json_object_is_noted_for_doctor(repo, stdin):
    done = repo.attempt("hook", "claude-code", stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "not a JSON object" in findings(repo)


@pytest.mark.parametrize("arguments", [(), ("no-such-host",), ("--no-such-flag",)])
def test_a_usage_error_still_exits_zero(repo, arguments):
    assert repo.attempt("hook", *arguments, stdin="{}").returncode == 0


def test_a_locked_store_spools_the_event_and_still_gives_the_fix(repo):
    failure = Agent(repo).fix_stock()
    with open_store(find_home()) as store, store.transaction():
        assert "on_hand - reserved" in Agent(repo).report(PYTEST, failure, 1)
        assert len(list((repo.user.data / "spool").iterdir())) == 1
        assert "locked" in findings(repo)
        assert repo.user.files_holding("test_reserved_units") == []
    assert commands(repo) == [PYTEST] * 3
    assert list((repo.user.data / "spool").iterdir()) == []


def test_a_damaged_store_is_left_alone_and_its_events_wait(repo):
    agent, store = Agent(repo), repo.user.data / "store.db"
    agent.report("make")
    store.write_bytes(b"junk" * 4096)
    agent.report("make install")
    assert "damaged" in findings(repo)
    assert "damaged" in repo.refusal("list")
    assert store.read_bytes() == b"junk" * 4096
    store.rename(repo.user.root / "aside.db")
    assert commands(repo) == ["make install"]


def test_a_read_only_store_is_named_by_doctor(repo):
    agent = Agent(repo)
    agent.report("make")
    (repo.user.data / "store.db").chmod(0o400)
    # Root may write anywhere, unless it gives that up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    hook = repo.spawn(*unprivileged, BIN / "hardwon", "hook", "claude-code", stdin=json.dumps(agent.result("make doc")))
    assert (hook.returncode, hook.stderr) == (0, "")
    assert "cannot be written" in repo.spawn(*unprivileged, BIN / "hardwon", "doctor").stdout
    for file in repo.user.data.glob("store.db*"):
        file.chmod(0o600)
    assert commands(repo) == ["make", "make doc"]


def test_a_disk_that_takes_no_more_costs_only_that_event(repo):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    repo.user.env["PYTHONDONTWRITEBYTECODE"] = "1"  # the limit would leave cut-off bytecode for other tests
    agent = Agent(repo)
    agent.report("make")
    done = repo.attempt("hook", "claude-code", stdin=json.dumps(agent.result("make doc")), preexec_fn=no_room)
    assert (done.returncode, done.stderr) == (0, "")
    assert "free space" in repo.attempt("doctor", preexec_fn=no_room).stdout
    assert "cannot be written" in findings(repo)
    assert commands(repo) == ["make"]


def test_a_store_from_a_newer_version_is_refused_and_its_events_wait(repo):
    Agent(repo).report("make")
    with open_store(find_home()) as store:
        version = store.value("PRAGMA user_version")
        store.run("PRAGMA user_version = 999")
        Agent(repo).report("make doc")
        assert "Upgrade Hardwon" in repo.refusal("list")
        store.run(f"PRAGMA user_version = {version}")
    assert commands(repo) == ["make", "make doc"]


def test_sixteen_first_hooks_make_one_store_with_one_key(repo):
    hooks = [start_hook(repo) for _ in range(16)]
    wanted = sorted(f"make part{number}" for number in range(16))
    for hook, command in zip(hooks, wanted, strict=True):
        hook.stdin.write(json.dumps(Agent(repo).result(command)).encode())
        hook.stdin.close()
    assert [hook.wait() for hook in hooks] == [0] * 16
    assert commands(repo) == wanted
    assert [file.name for file in repo.user.config.iterdir()] == ["store.key"]
    assert len(repo.json("log", "--sessions")["sessions"]) == 16


def test_eight_writers_lose_nothing_when_one_is_killed_after_its_reply(repo):
    failure = Agent(repo).fix_stock()

    def write(number):
        agent = Agent(repo)
        for step in range(3):
            agent.report(f"make writer{number} step{step}")

    def reply_and_die():
        with start_hook(repo, stdout=subprocess.PIPE) as hook:
            hook.stdin.write(json.dumps(Agent(repo).result(f"{PYTEST} --tb=long", failure, 1)).encode())
            hook.stdin.close()
            hook.stdout.read(1)
            hook.kill()

    with ThreadPoolExecutor(8) as pool:
        for job in [pool.submit(reply_and_die), *(pool.submit(write, number) for number in range(7))]:
            job.result()
    assert len(repo.json("log", "--search", "make writer")["events"]) == 21
    assert len(repo.json("log", "--search", "tb=long")["events"]) == 1


def test_an_event_is_never_rewritten(repo):
    Agent(repo).report("make")
    with open_store(find_home()) as store, pytest.raises(apsw.ConstraintError, match="append-only"):
        store.run("UPDATE events SET exit_code = 1")
