"""Stands in for an agent host in the demo: does what it is told, and reports it to the hook as that host would."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

from hardwon.cli.terminal import say
from hardwon.cli.views.memories import VERDICTS
from hardwon.model.errors import HardwonError
from hardwon.runs.reading import read_run

_HARDWON = (sys.executable, "-P", "-m", "hardwon")
_GIVE_RULE = "import sys, hardwon; hardwon.open('.', actor='user').remember(sys.argv[1], never_run=sys.argv[2:])"


class DemoSandbox:
    """A scratch store and repository."""

    def __init__(self, folder: str, files: dict[str, str]) -> None:
        if not shutil.which("git"):
            raise HardwonError("The demo needs git.", "Install it, then run the demo again.")
        self.checkout = Path(folder, "shop")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("HARDWON_", "GIT_"))},
            **{f"GIT_{role}_NAME": "demo" for role in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{role}_EMAIL": "demo@example.com" for role in ("AUTHOR", "COMMITTER")},
            "HARDWON_HOME": str(Path(folder, "hardwon")),
            "HARDWON_UPKEEP": "0",
            "HARDWON_MODEL": "none",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        self.checkout.mkdir()
        for name, text in files.items():
            (self.checkout / name).write_text(text)
        for arguments in (("init",), ("add", "."), ("commit", "--message", "Start")):
            self.execute("git", *arguments).check_returncode()

    def give_rule(self, reason: str, forbidden: str) -> None:
        """Save a rule as a person would. The command itself would ask for a terminal."""
        say("   ", ("$", "blue"), f' hardwon remember "{reason}" --never-run "{forbidden}"')
        self.execute(sys.executable, "-P", "-c", _GIVE_RULE, reason, forbidden).check_returncode()

    def keep_up(self) -> None:
        """Run the upkeep that a turn's end would start in the background."""
        self.execute(*_HARDWON, "upkeep").check_returncode()

    def execute(self, *argv: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Run a program in the checkout, and capture both its output streams as one."""
        pipes: dict[str, Any] = {"input": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(
            argv, cwd=self.checkout, env=self.environment, encoding="utf-8", errors="replace", **pipes
        )


class DemoAgent:
    """A scripted agent with one session, in Claude Code or Gemini CLI."""

    def __init__(self, sandbox: DemoSandbox, host: str) -> None:
        self.sandbox, self.host, self.session = sandbox, host, str(uuid.uuid4())

    def run(self, command: str) -> str:
        """Run a command unless the hook stops it, show its verdict and report it. Return what the hook said."""
        is_gemini = self.host == "gemini"
        call = {"tool_name": "run_shell_command" if is_gemini else "Bash", "tool_input": {"command": command}}
        if reason := self._hook("BeforeTool" if is_gemini else "PreToolUse", **call).get("reason"):
            say("   ", ("■", "red"), f" {command}")
            return _shown(reason)
        program, *arguments = shlex.split(command)
        done = self.sandbox.execute(*((sys.executable, "-B") if program == "python" else (program,)), *arguments)
        code, output = done.returncode, done.stdout
        result = read_run(command, output, code)
        say("   ", VERDICTS[result.verdict], f" {command}")
        for signature in result.signatures:
            say((f"       {signature.headline}", "red"))
        if is_gemini:
            response = {"llmContent": f"Output: {output}" + (f"\nExit Code: {code}" if code else "")}
            return self._report("AfterTool", **call, tool_response=response)
        if code:
            return self._report("PostToolUseFailure", **call, error=f"Exit code {code}\n{output}")
        return self._report("PostToolUse", **call, tool_response={"stdout": output})

    def edit(self, name: str, old: str, new: str) -> str:
        """Replace some text in a file, and report the edit. Return what the hook said."""
        file = self.sandbox.checkout / name
        original = file.read_text()
        file.write_text(original.replace(old, new))
        say("   ", ("·", "blue"), f" edit {name}: {new}")
        event, tool = ("AfterTool", "replace") if self.host == "gemini" else ("PostToolUse", "Edit")
        arguments = {"file_path": str(file), "old_string": old, "new_string": new}
        return self._report(event, tool_name=tool, tool_input=arguments, tool_response={"originalFile": original})

    def stop(self, message: str) -> None:
        """End the turn with a closing message."""
        self._hook("Stop", last_assistant_message=message)

    def _report(self, event: str, **fields: Any) -> str:
        return _shown(self._hook(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", ""))

    def _hook(self, event: str, **fields: Any) -> dict[str, Any]:
        payload = {"session_id": self.session, "cwd": str(self.sandbox.checkout), "hook_event_name": event, **fields}
        return dict(
            json.loads(self.sandbox.execute(*_HARDWON, "hook", self.host, stdin=json.dumps(payload)).stdout or "{}")
        )


def _shown(said: str) -> str:
    if said:
        say()
        for line in said.splitlines():
            say((f"     {line}", "cyan"))
        say()
    return said
