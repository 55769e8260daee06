"""A scratch user with scratch repositories, and a scripted agent that reports to the real hook."""

import json
import os
import pty
import select
import subprocess
import sys
import termios
import uuid
from pathlib import Path
from threading import current_thread, main_thread

import pytest

from hardwon.home.folders import find_home
from hardwon.store.opening import open_store
from support.forking import run_forked
from support.paths import SHARED

BIN = Path(sys.executable).parent
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public transcripts in ../shared are not here")

PYTEST = "python -m pytest -q -p no:cacheprovider"
BUGGY = "def available(on_hand, reserved):\n    return on_hand + reserved\n"
TESTS = """from stock import available


def test_reserved_units_are_not_available():
    assert available(10, 3) == 7


def test_nothing_reserved():
    assert available(4, 0) == 4
"""
TOKEN = "ghp_" + "Zq81LmVx4TnB" * 3


class User:
    def __init__(self, root):
        self.root, self.home, self.store = root, root / "home", root / "store"
        self.data, self.config = self.store / "data", self.store / "config"
        self.env = {
            "PATH": f"{BIN}:/usr/local/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "HARDWON_HOME": str(self.store),
            "HARDWON_UPKEEP": "0",
            "HARDWON_MODEL": "none",
            "HARDWON_USER": "asha",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        self.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")

    def write(self, name, text):
        return write(self.home / name, text)

    def configure(self, text):
        write(self.config / "config.toml", text)

    def repo(self, name="shop", files=None):
        repo = Repo(self, self.root / name)
        for path, text in ({"stock.py": BUGGY, "test_stock.py": TESTS} if files is None else files).items():
            repo.write(path, text)
        repo.path.mkdir(parents=True, exist_ok=True)
        repo.sh(f"git init -q && git add . && git commit -q --allow-empty -m 'Start {name}'")
        return repo

    def files_holding(self, text):
        return [path for path in self.store.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


class Repo:
    def __init__(self, user, path):
        self.user, self.path = user, path

    def at(self, name):
        return Repo(self.user, self.user.root / name)

    def write(self, name, text):
        return write(self.path / name, text)

    def spawn(self, *argv, stdin="", **options):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        argv, env = list(map(str, argv)), self.user.env
        done = subprocess.run(argv, cwd=self.path, env=env, input=data, capture_output=True, timeout=200, **options)
        done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        return done

    def sh(self, command, check=True):
        done = self.spawn("bash", "-c", f"export PYTHONDONTWRITEBYTECODE=1; exec 2>&1; {command}")
        assert done.returncode == 0 or not check, done.stdout
        return done

    def attempt(self, *arguments, stdin="", **options):
        argv = [str(BIN / "hardwon"), *map(str, arguments)]
        return (
            self.spawn(*argv, stdin=stdin, **options)
            if options or current_thread() is not main_thread()
            else run_forked(argv, self.path, self.user.env, stdin)
        )

    def hardwon(self, *arguments, stdin=""):
        done = self.attempt(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def refusal(self, *arguments, stdin=""):
        done = self.attempt(*arguments, stdin=stdin)
        assert (done.returncode != 0, "Traceback" in done.stderr) == (True, False), done.stdout + done.stderr
        return done.stderr

    def at_a_terminal(self, *arguments, keys=("y\n",), **environment):
        """Types each of `keys` when the program next waits for one. Returns its exit code and all that it showed."""
        screen, terminal = pty.openpty()
        argv, env, shown, keys = (
            [BIN / "hardwon", *map(str, arguments)],
            {**self.user.env, **environment},
            "",
            list(keys),
        )
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        with subprocess.Popen(argv, cwd=self.path, env={"TERM": "dumb", **env}, **streams) as process:
            while process.poll() is None or select.select([screen], [], [], 0)[0]:
                if select.select([screen], [], [], 0.02)[0]:
                    shown += os.read(screen, 65536).decode(errors="replace")
                # A single key is read in raw mode, and entering that drops what was typed ahead.
                elif keys and (shown.endswith(": ") or not termios.tcgetattr(terminal)[3] & termios.ICANON):
                    os.write(screen, keys.pop(0).encode())
                    shown += os.read(screen, 65536).decode(errors="replace")
        os.close(screen)
        os.close(terminal)
        return process.returncode, shown.replace("\r\n", "\n")

    def json(self, *arguments, stdin=""):
        return json.loads(self.hardwon(*arguments, "--json", stdin=stdin))

    def events(self, kind=None):
        records = map(json.loads, self.hardwon("export").splitlines())
        return [record for record in records if record["record"] == "event" and kind in (None, record["type"])]

    def memories(self):
        return self.json("list", "--all")["memories"]

    def hook(self, host, payload):
        reply = self.hardwon("hook", host, stdin=json.dumps({"cwd": str(self.path), **payload}))
        return json.loads(reply) if reply else None


class Agent:
    """Runs commands and edits files for real, and tells the hook as Claude Code does. Returns what was pushed."""

    def __init__(self, repo, **identity):
        self.repo, self.output = repo, ""
        self.identity = {"session_id": str(uuid.uuid4()), **identity}

    def payload(self, event, **fields):
        return {"cwd": str(self.repo.path), **self.identity, "hook_event_name": event, **fields}

    def send(self, event, **fields):
        reply = self.repo.hook("claude-code", self.payload(event, **fields))
        return (reply or {}).get("hookSpecificOutput", {}).get("additionalContext", "")

    def say(self, prompt):
        """Returns what the agent is told, and what the person is shown."""
        reply = self.repo.hook("claude-code", self.payload("UserPromptSubmit", prompt=prompt)) or {}
        return reply.get("hookSpecificOutput", {}).get("additionalContext", ""), reply.get("systemMessage", "")

    def stopped(self, tool="Bash", **arguments):
        """Returns why the call may not run, or nothing if it may."""
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": uuid.uuid4().hex}
        reply = (self.repo.hook("claude-code", self.payload("PreToolUse", **call)) or {}).get("hookSpecificOutput", {})
        return reply["permissionDecisionReason"] if reply.get("permissionDecision") == "deny" else ""

    def result(self, command, output="", code=0):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": uuid.uuid4().hex}
        if code:
            return self.payload("PostToolUseFailure", **call, error=f"Exit code {code}\n{output}")
        return self.payload("PostToolUse", **call, tool_response={"stdout": output})

    def report(self, command, output="", code=0):
        payload = self.result(command, output, code)
        return self.send(payload.pop("hook_event_name"), **payload)

    def run(self, command=PYTEST):
        done = self.repo.sh(command, check=False)
        self.output = done.stdout
        return self.report(command, done.stdout, done.returncode)

    def edit(self, name, old, new):
        file = self.repo.path / name
        original = file.read_text()
        assert old in original
        file.write_text(original.replace(old, new, 1))
        arguments = {"file_path": str(file), "old_string": old, "new_string": new}
        call = {"tool_name": "Edit", "tool_input": arguments, "tool_use_id": uuid.uuid4().hex}
        return self.send("PostToolUse", **call, tool_response={"originalFile": original})

    def stop(self, message="Done."):
        self.send("Stop", last_assistant_message=message)

    def read(self, name, **lines):
        call = {"tool_name": "Read", "tool_input": {"file_path": str(self.repo.path / name), **lines}}
        return self.send("PostToolUse", **call, tool_use_id=uuid.uuid4().hex, tool_response={})

    def fix_stock(self):
        """Fails, edits, passes, and then puts the bug back. Returns the failure's output."""
        self.run()
        failure = self.output
        self.edit("stock.py", "+ reserved", "- reserved")
        self.run()
        self.repo.write("stock.py", BUGGY)
        return failure


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def ids(memories):
    return [memory.id for memory in memories]


def teach_setup(repo, command="pip install pyyaml", module="yaml"):
    """A session in which one command cures a missing module. Returns the failure's output."""
    agent = Agent(repo)
    error = f"ModuleNotFoundError: No module named '{module}'"
    failure = f'Traceback (most recent call last):\n  File "build.py", line 1\n{error}'
    agent.report("python build.py", failure, 1)
    agent.report(command, "done")
    agent.report("python build.py", "built")
    return failure


def decrypted_pages():
    with open_store(find_home()) as store:
        return store.connection.serialize("main")


def imported_by(repo, *arguments, stdin=""):
    """Returns the modules that Python imports, in the process that is started and in any that it forks."""
    log = write(repo.user.root / "spy/imports", "")
    noting = "os.write(log, f'{about[0]} '.encode())"
    spy = f"log = os.open({str(log)!r}, os.O_WRONLY | os.O_APPEND)\n"
    spy += f"sys.addaudithook(lambda event, about: event == 'import' and {noting})"
    write(log.with_name("sitecustomize.py"), f"import os, sys\n{spy}")
    repo.spawn("env", f"PYTHONPATH={log.parent}", sys.executable, *arguments, stdin=stdin)
    return set(log.read_text().split())
