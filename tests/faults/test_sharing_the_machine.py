"""A full disk, other writers, a newer version, and being switched off."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import pytest

import hardwon
from hardwon.home.folders import find_home
from hardwon.model.errors import StoreVersion
from hardwon.store import migrations
from hardwon.store.journal import spool
from hardwon.store.opening import open_store
from support.forking import FORKS, run_forked
from support.killed_command import run_doomed
from support.service_fixtures import scratch_database
from support.users import Agent

from .scenes import PRIVATE, SCALE, Saved, check_sound, contents, furnish, rows, transcripts


@pytest.fixture
def room_for(user):
    """Leaves that many bytes free on a small file system or, where none may be mounted, limits each file to them."""
    user.store.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "small", user.store]
    is_mounted = bool(shutil.which("mount")) and subprocess.run(mount, capture_output=True).returncode == 0
    print("a real file system" if is_mounted else "RLIMIT_FSIZE")

    @contextmanager
    def leaving(size):
        if is_mounted:
            (user.store / "filler").write_bytes(bytes(shutil.disk_usage(user.store).free - size))
        yield {} if is_mounted else {"largest_file": size + 1}
        (user.store / "filler").unlink(missing_ok=True)

    yield leaving
    if is_mounted:
        subprocess.run(["umount", "--lazy", user.store], check=True)


@pytest.mark.parametrize("job", ["import", "forget", "hook", *["rotate-key", "doctor"] * (SCALE > 1)])
def test_a_full_disk_is_named_and_the_job_can_be_run_again(room_for, repo, job):
    furnish(repo, sessions=1)
    arguments = {
        "import": [transcripts(repo, sessions=2)],
        "forget": ["--matching", "zanzibar", "--yes"],
        "doctor": ["--repair"],
        "hook": ["claude-code"],
    }.get(job, [])
    if job == "doctor":
        with (repo.user.data / "store.db").open("r+b") as file:
            file.write(bytes(4096))
    run = {"arguments": [job, *arguments], "stdin": json.dumps(Agent(repo).result("make", "made"))}
    start, chance, refused = Saved(repo.user), random.Random(job), 0
    run_doomed(repo, **run)
    check_sound(repo)
    unbroken = contents()
    for _ in range(SCALE):
        start.restore()
        with room_for(room := int(2 ** chance.uniform(12, 19))) as limit:
            done, _ = run_doomed(repo, **run, **limit)
        assert done.returncode == 0 or "space" in done.stdout + done.stderr, (room, done)
        refused += bool(done.returncode)
        run_doomed(repo, **run)
        check_sound(repo)
        after = contents()
        assert (after[0].total(), after[1:]) == (unbroken[0].total(), unbroken[1:]), room
    print(f"{job}: refused {refused} of {SCALE} times")


def write_in_turns(folder, environment, writer, turns):
    os.environ.update(environment)
    with hardwon.open(folder) as memory:
        for turn in range(turns):
            memory.session(f"writer {writer}").ran(f"make w{writer}t{turn}", "", 0)
            memory.remember(f"Shelf w{writer}t{turn} is in aisle {writer}.")


def test_sixteen_writers_lose_and_double_nothing_while_the_store_is_repaired(repo):
    turns = 2 * SCALE
    writers = [FORKS.Process(target=write_in_turns, args=(repo.path, repo.user.env, at, turns)) for at in range(16)]
    for writer in writers:
        writer.start()
    repo.hardwon("upkeep")
    repo.hardwon("doctor", "--repair")
    assert [writer.join() or writer.exitcode for writer in writers] == [0] * 16
    check_sound(repo)
    names = Counter(f"w{writer}t{turn}" for writer in range(16) for turn in range(turns))
    assert Counter(command.split()[1] for (command,) in rows("SELECT command FROM payloads")) == names
    notes = rows("SELECT text FROM memory_versions WHERE text LIKE 'Shelf%'")
    assert Counter(text.split()[1] for (text,) in notes) == names


def test_once_a_newer_version_has_migrated_an_open_store_takes_no_write(repo, agent):
    note, session = agent.remember("Times are in UTC."), agent.session()
    task = agent.tasks.start("Pay", key="one", plan=["pay"])
    with open_store(find_home()) as older, open_store(find_home()) as newer:
        newer.run(f"PRAGMA user_version = {migrations.LATEST + 1}")
        for write in (
            lambda: agent.remember(PRIVATE),
            lambda: agent.edit(note.id, PRIVATE),
            lambda: task.complete("pay"),
            lambda: older.run("DELETE FROM memories"),  # outside any transaction
        ):
            with pytest.raises(StoreVersion, match="Upgrade Hardwon"):
                write()
        session.ran("make", "", 0)
        assert (len(spool.waiting(find_home())), older.rows("SELECT 1 FROM events")) == (1, [])
        newer.run(f"PRAGMA user_version = {migrations.LATEST}")
    assert ([each.text for each in agent.list()], rows("SELECT command FROM payloads")) == ([note.text], [("make",)])


def test_nor_does_a_replica_of_the_older_version():
    import psycopg

    from hardwon.store.postgres import Database
    from support.teams import Team, serving

    with scratch_database() as url, Database(url, environment={}) as database:
        database.migrate()
        with serving(database) as server:
            member = (team := Team(server)).member("admin")
            member.remember("Times are in UTC.")
            with psycopg.connect(url) as connection:
                connection.execute("INSERT INTO hardwon.migrations VALUES (99)")
            with pytest.raises(hardwon.HardwonError, match="store_version"):
                member.remember(PRIVATE)
            with team.store() as store:
                with pytest.raises(StoreVersion):
                    store.run("DELETE FROM memories WHERE tenant = :tenant")
                assert store.value("SELECT count(*) FROM memories") == 1


class Watch:
    """Notes each program that is started, folder that is listed and file that is opened, the store included."""

    def __init__(self, path):
        self.path = path

    def __call__(self):
        import apsw

        log = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        watched = ("subprocess.Popen", "os.posix_spawn", "os.scandir", "os.listdir", "open")
        sys.addaudithook(lambda event, about: event in watched and os.write(log, f"{event} {about[:1]}\n".encode()))
        apsw.connection_hooks.append(lambda _: os.write(log, b"store\n"))


def test_switched_off_a_hook_does_nothing_that_grows_with_the_repository(repo):
    def deeds():
        (log := repo.user.root / "deeds").unlink(missing_ok=True)
        for payload in (
            agent.payload("SessionStart"),
            agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force"}),
            agent.result("pytest", "FAILED test_stock.py::test_it - assert 1 == 2\n1 failed in 0.1s", 1),
            agent.payload("Stop", last_assistant_message="Done."),
        ):
            run_forked(["hardwon", "hook", "claude-code"], repo.path, repo.user.env, json.dumps(payload), Watch(log))
        # Python lists its own folders as it imports.
        return [line for line in log.read_text().splitlines() if "listdir" not in line or str(repo.path) in line]

    agent = Agent(repo)
    assert {"store", "subprocess.Popen"} <= {deed.split()[0] for deed in deeds()}
    repo.user.env["HARDWON_UPKEEP"] = "1"
    for configuration, command in (("enabled = false", ""), ("", "off")):
        repo.write(".hardwon.toml", configuration)
        if command:
            repo.hardwon(command)
        done = deeds()
        assert [each for each in done if not each.startswith("open")] == []
        assert [each for each in done if str(repo.path) in each and "/.git" not in each and "toml" not in each] == []
