"""The branches for macOS and Windows, taken on this system as far as they can be."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from hardwon.home import system
from hardwon.home.extras import require_extra
from hardwon.home.files import write_file
from hardwon.home.folders import find_home
from hardwon.hosts import HOOKED
from hardwon.hosts.codex.items import with_execution
from hardwon.hosts.hook_settings import hook_command
from hardwon.model.errors import HardwonError
from hardwon.model.journal.events import Observation, Origin
from hardwon.store.opening import open_store
from hardwon.upkeep.doctor.hooks import check_host
from hardwon.upkeep.launch import start_upkeep
from hardwon.workspace.locate import canonical_remote
from support.paths import TOP
from support.users import BIN, Agent, teach_setup, write

HOSTS = ["claude-code", "codex", "gemini", "copilot", "cursor"]
RELEASED = r'cmd /c "set HARDWON_HOME=C:\h&& "C:\my tools\hardwon.EXE" hook {} 2>nul || exit 0"'
needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(system, "name", lambda: "win32")


@pytest.fixture
def macos(monkeypatch):
    monkeypatch.setattr(system, "name", lambda: "darwin")


@pytest.fixture
def program(user):
    """Our program, named as Windows finds it, in a folder that needs quotes."""
    path = user.root / "Asha's $tools" / "hardwon.EXE"
    path.parent.mkdir()
    path.symlink_to(BIN / "hardwon")
    return str(path)


def register(host, entries):
    setup = HOOKED[host].setup()
    text = setup.HOOKS.with_entries(setup.HOOKS.read(setup.settings_path()), entries)
    write_file(setup.settings_path(), text.encode())
    return text


def entries(host, program, user):
    return HOOKED[host].setup().entries(hook_command([program], host, {"HARDWON_HOME": str(user.store)}))


def fire(repo, *argv):
    """Run a hook as a host would that knows nothing of where the store is."""
    call = {"tool_name": "Bash", "tool_input": {"command": "make plüms"}, "tool_response": {"stdout": "done"}}
    payload = json.dumps(Agent(repo).payload("PostToolUse", **call), ensure_ascii=False).encode()
    environment = {name: value for name, value in (os.environ | repo.user.env).items() if name != "HARDWON_HOME"}
    return subprocess.run(argv, input=payload, env=environment, cwd=repo.path, capture_output=True).returncode


@pytest.mark.parametrize("host", HOSTS)
def test_windows_hooks_replace_a_released_version_s_once_and_are_removed(user, program, host, monkeypatch):
    register(host, HOOKED[host].setup().entries(RELEASED.format(host)))
    monkeypatch.setattr(system, "name", lambda: "win32")
    assert "another shell" in check_host(find_home(), HOOKED[host]).detail
    text = register(host, entries(host, program, user))
    assert "cmd /c" not in text
    assert register(host, entries(host, program, user)) == text
    assert "Hooks registered" in check_host(find_home(), HOOKED[host]).detail
    os.unlink(program)
    assert f"{program}, which is gone" in check_host(find_home(), HOOKED[host]).detail
    assert "hardwon" not in register(host, {})


def test_claude_code_s_hook_needs_no_shell_on_windows(repo, program, windows):
    [hook] = entries("claude-code", program, repo.user)["Stop"][0]["hooks"]
    assert fire(repo, hook["command"], *hook["args"]) == 0
    assert [event["command"] for event in repo.events("command")] == ["make plüms"]


def test_the_plugin_stands_down_for_that_hook(repo, program, windows):
    plugin = json.loads((TOP / "bundles/claude-code/hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]
    line = f"HARDWON_HOME='{repo.user.store}'; export HARDWON_HOME; {plugin['command']}"
    register("claude-code", entries("claude-code", program, repo.user))
    fire(repo, "sh", "-c", line)
    assert repo.events("command") == []
    register("claude-code", {})
    fire(repo, "sh", "-c", line)
    assert len(repo.events("command")) == 1


@needs_powershell
def test_powershell_runs_the_hook_and_exits_0_once_the_program_is_gone(repo, program, windows):
    command = hook_command([program], "claude-code", {"HARDWON_HOME": str(repo.user.store)})
    argv = (shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command", command)
    assert fire(repo, *argv) == 0
    assert [event["command"] for event in repo.events("command")] == ["make plüms"]
    os.unlink(program)
    assert fire(repo, *argv) == 0


def test_upkeep_gets_a_hidden_console_on_windows(windows, monkeypatch):
    monkeypatch.delenv("HARDWON_UPKEEP")
    monkeypatch.setattr(subprocess, "Popen", start := Mock(return_value=Mock(stdin=None)))
    start_upkeep(find_home())
    no_window, detached = 0x08000000, 0x8  # the second would cancel the first
    assert start.call_args.kwargs["creationflags"] & (no_window | detached) == no_window


@pytest.mark.parametrize(
    ("url", "path"),
    [("file:///C:/my%20repo", "C:/my repo"), ("file:///c%3A/repo", "c:/repo"), ("file://localhost/srv/a", "/srv/a")],
)
def test_a_file_url_is_read_as_its_path(url, path):
    assert with_execution(Observation("command", Origin("codex", "one", "hook"), 0), {"cwd": url}).cwd == path
    assert canonical_remote(url, "/shop") == canonical_remote(os.path.join("/shop", path), "/shop")


def test_gemini_s_lower_cased_root_is_found_on_windows(user, windows):
    for name, root in (("shop", r"c:\users\asha\shop"), ("other", r"c:\users\asha\shopping")):
        user.write(f".gemini/tmp/{name}/.project_root", root)
    found = HOOKED["gemini"].setup().projects_of(["C:/Users/Asha/Shop"])
    assert [os.path.basename(path) for path in found] == ["shop"]


def test_a_program_is_found_by_its_ending_on_windows(tmp_path, windows, monkeypatch):
    for name in ("npm", "npm.cmd"):  # Node installs both, and Windows cannot start the first
        write(tmp_path / name, "")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert system.startable(["npm", "test"]) == [str(tmp_path / "npm.cmd"), "test"]
    assert system.startable(["missing"]) == ["missing"]


@pytest.mark.parametrize(("name", "folder"), [("darwin", "Library/Application Support"), ("win32", "Local")])
def test_the_store_is_where_the_system_keeps_such_things(user, monkeypatch, name, folder):
    monkeypatch.setattr(system, "name", lambda: name)
    monkeypatch.delenv("HARDWON_HOME")
    monkeypatch.setenv("LOCALAPPDATA", str(user.home / "Local"))
    assert find_home().data == str(user.home / folder / "hardwon/data")


def test_macos_is_asked_to_empty_the_drive_s_cache(repo, macos, monkeypatch):
    repo.hardwon("remember", "Counts are whole units.")
    with open_store(find_home()) as store:
        assert store.connection.pragma("fullfsync") == 1
    asked = []
    with monkeypatch.context() as patched:
        patched.setattr(fcntl, "fcntl", lambda _, request: asked.append(request))
        write_file(str(repo.path / "key"), b"one")
    assert asked == [getattr(fcntl, "F_FULLFSYNC", 51)]
    write_file(str(repo.path / "key"), b"two")  # Linux refuses the request, as some of macOS's file systems do
    assert (repo.path / "key").read_bytes() == b"two"


@pytest.mark.parametrize(
    ("machine", "release", "python", "said"),
    [
        ("x86_64", "24.1.0", (3, 14), "no wheel"),
        ("arm64", "22.6.0", (3, 14), "no wheel"),
        ("arm64", "24.1.0", (3, 14), "not installed"),
        ("x86_64", "22.6.0", (3, 13), "not installed"),
    ],
)
def test_a_mac_without_a_wheel_is_not_told_to_install_the_extra_again(monkeypatch, machine, release, python, said):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr("hardwon.home.system.name", lambda: "darwin")
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("platform.release", lambda: release)
    monkeypatch.setattr("hardwon.home.extras.sys", SimpleNamespace(version_info=python))
    with pytest.raises(HardwonError, match=said):
        require_extra("semantic")


def test_a_hook_that_lost_its_arguments_blocks_nothing(repo):
    assert repo.attempt(stdin="{}").returncode == 2
    repo.user.env["CLAUDE_PROJECT_DIR"] = str(repo.path)
    done = repo.spawn(BIN / "hardwon", stdin='{"hook_event_name": "PreToolUse"}')
    assert (done.returncode, done.stdout, "without its arguments" in done.stderr) == (1, "", True)
    assert "Usage" in repo.at_a_terminal(keys=())[1]


def test_without_onnxruntime_search_goes_by_words(repo):
    teach_setup(repo)
    del repo.user.env["HARDWON_MODEL"]
    without = "import sys; sys.modules['onnxruntime'] = None; from hardwon.__main__ import main; main()"
    assert "pip install pyyaml" in repo.spawn(sys.executable, "-c", without, "recall", "yaml").stdout
    assert repo.spawn(sys.executable, "-c", without, "upkeep").returncode == 0


@pytest.mark.parametrize(
    "line",
    [
        r"Get-Content -Path .\config\.env -Raw",
        r"type config\.env",
        r'cat "C:\shop\.env"',
        "@'\nSHOP=plumtree\n'@ | Set-Content .env",
        "gc .env | Select-Object -First 3",
        "sls SHOP .env",
        "(Get-Content .env) -join ' '",
        "Select-String -Path .env -Pattern SHOP",
        "[IO.File]::ReadAllText('.env')",
        "Set-Content -Path .env -Value 'SHOP=plumtree'",
        "'SHOP=plumtree' | Out-File .env",
        "$env:SHOP_TOKEN",
        "Get-Item env:SHOP_TOKEN",
    ],
)
def test_a_secret_that_powershell_shows_or_writes_is_not_stored(repo, line):
    for command, output in ((line, "" if "plumtree" in line else "plumtree"), ("Get-Content a.txt", "peartree")):
        call = {"tool_name": "PowerShell", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
        Agent(repo).send("PostToolUse", **call)
    stored = json.dumps(repo.events("command"))
    assert "peartree" in stored
    assert "plumtree" not in stored
