"""Sets Hardwon up on whichever system this is. It uses no fixture of ours, since those need a POSIX system."""

import json
import os
import subprocess
import sys


def test_the_hook_that_init_registers_records_a_command_and_is_removed(tmp_path):
    home, shop = tmp_path.resolve() / "a home", tmp_path.resolve() / "shop"
    home.mkdir()
    subprocess.run(["git", "init", "-q", shop], check=True)
    scratch = dict.fromkeys(("HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR"), str(home))
    scratch |= {"HARDWON_HOME": str(home / "store"), "HARDWON_UPKEEP": "0", "HARDWON_MODEL": "none"}

    def run(command, stdin=""):
        options = {"cwd": shop, "env": os.environ | scratch, "shell": isinstance(command, str), "input": stdin}
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    hardwon, settings = [sys.executable, "-m", "hardwon"], home / "settings.json"
    for _ in range(2):
        run([*hardwon, "init", "--host", "claude-code", "--yes"])
    [group] = json.loads(settings.read_bytes())["hooks"]["Stop"]
    [hook] = group["hooks"]
    call = {"tool_name": "Bash", "tool_input": {"command": "make plums"}, "tool_response": {"stdout": "done"}}
    payload = json.dumps({"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(shop), **call})
    run([hook["command"], *hook["args"]] if "args" in hook else hook["command"], payload)
    assert "make plums" in run([*hardwon, "log", "--json"])
    run([*hardwon, "uninstall", "--yes"])
    assert not settings.exists()
