"""Starts each real host in a scratch home, with a dummy key, against the scripted model."""

import json
import os

import pytest

PROMPT = "Make the tests pass."
opt_in = pytest.mark.skipif(not os.environ.get("HARDWON_TEST_HOSTS"), reason="opt-in: run scripts/test-hosts")


def for_each(*drivers):
    return pytest.mark.parametrize("driver", drivers, ids=lambda driver: driver.name)


def converse(repo, model, driver, turns, *arguments):
    """Returns the model's requests."""
    model.turns, model.requests = list(turns), []
    done = repo.spawn(*driver.argv, *arguments)
    assert (done.returncode, model.turns) == (0, []), done.stdout + done.stderr
    return model.requests


class ClaudeCode:
    name = "claude-code"
    argv = ("claude", "-p", PROMPT)

    def configure(self, repo, url):
        permissions = {
            "defaultMode": "acceptEdits",
            "allow": ["Bash", "Edit", "Read", "mcp__hardwon", "mcp__plugin_hardwon_hardwon"],
        }
        repo.user.write(".claude/settings.json", json.dumps({"permissions": permissions}))
        repo.user.write(".claude.json", json.dumps({"hasCompletedOnboarding": True}))
        quiet = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
        repo.user.env.update(dict.fromkeys(quiet, "1"), ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY="dummy-key")

    def shell(self, command):
        return [("Bash", {"command": command})]

    def edit(self, file, old, new):
        path = {"file_path": str(file)}
        return [("Read", path), ("Edit", {**path, "old_string": old, "new_string": new})]

    def tool(self, name, **arguments):
        return [(f"mcp__hardwon__{name}", arguments)]

    def todo(self, text):
        return [("ToolSearch", {"query": "select:TaskCreate"}), ("TaskCreate", {"subject": text, "description": "."})]


class Codex:
    name = "codex"
    # The vendor's flag for automation stands in for the person who approves each hook.
    argv = ("codex", "exec", "--dangerously-bypass-hook-trust", PROMPT)

    def configure(self, repo, url):
        settings = f"""
            model_provider = "scripted"
            approval_policy = "never"
            sandbox_mode = "danger-full-access"
            check_for_update_on_startup = false
            analytics.enabled = false
            features.daemon_updates = false
            [model_providers.scripted]
            name = "scripted"
            base_url = "{url}/v1"
            env_key = "SCRIPTED_KEY"
            wire_api = "responses"
        """
        repo.user.write(".codex/config.toml", settings)
        repo.user.env["SCRIPTED_KEY"] = "dummy-key"

    def shell(self, command):
        return self.call("exec_command", {"cmd": command, "login": False})

    def edit(self, file, old, new):
        patch = f"*** Begin Patch\n*** Update File: {file.name}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return self.call("apply_patch", patch)

    def tool(self, name, **arguments):
        # Its first turn does not wait for a server to start.
        return [*self.shell("sleep 4"), *self.call(f"mcp__hardwon__{name}", arguments)]

    def todo(self, text):
        return self.call("update_plan", {"plan": [{"step": text, "status": "pending"}]})

    def call(self, tool, argument):
        return [("exec", f"text(await tools.{tool}({json.dumps(argument)}));")]


class Gemini:
    name = "gemini"
    argv = ("gemini", "--approval-mode", "yolo", "-p", PROMPT)

    def configure(self, repo, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        repo.user.write(".gemini/settings.json", json.dumps(settings))
        repo.user.write(".gemini/trustedFolders.json", json.dumps({str(repo.path): "TRUST_FOLDER"}))
        repo.user.env.update(GOOGLE_GEMINI_BASE_URL=url, GEMINI_API_KEY="dummy-key")

    def shell(self, command):
        return [("run_shell_command", {"command": command})]

    def edit(self, file, old, new):
        return [("replace", {"file_path": str(file), "instruction": "Fix it", "old_string": old, "new_string": new})]

    def tool(self, name, **arguments):
        return [(f"mcp_hardwon_{name}", arguments)]

    def todo(self, text):
        return [("write_todos", {"todos": [{"description": text, "status": "pending"}]})]


class Copilot:
    name = "copilot"
    argv = ("copilot", "--allow-all-tools", "-p", PROMPT)

    def configure(self, repo, url):
        provider = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": "dummy-key"}
        repo.user.env.update(provider, COPILOT_OFFLINE="true", COPILOT_AUTO_UPDATE="false", COPILOT_MODEL="scripted")

    def shell(self, command):
        return [("bash", {"command": command, "description": "Run it"})]

    def edit(self, file, old, new):
        return [("edit", {"path": str(file), "old_str": old, "new_str": new})]

    def tool(self, name, **arguments):
        return [(f"hardwon-{name}", arguments)]

    def todo(self, text):
        return [("sql", {"description": "Plan", "query": f"INSERT INTO todos (id, title) VALUES ('one', '{text}')"})]

    def delegate(self):
        return [
            (
                "task",
                {
                    "agent_type": "general-purpose",
                    "name": "check",
                    "description": "Check",
                    "prompt": "Check it",
                    "mode": "sync",
                },
            )
        ]


class OpenCode:
    name = "opencode"
    argv = ("opencode", "run", PROMPT)

    def configure(self, repo, url):
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy-key"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}}}
        settings = {"share": "disabled", "model": "local/scripted", "provider": {"local": provider}}
        repo.user.write(".config/opencode/opencode.json", json.dumps(settings))
        quiet = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        repo.user.env.update({f"OPENCODE_DISABLE_{name}": "1" for name in quiet}, npm_config_offline="true")

    def shell(self, command):
        return [("bash", {"command": command, "description": "Run it"})]

    def edit(self, file, old, new):
        path = {"filePath": str(file)}
        return [("read", path), ("edit", {**path, "oldString": old, "newString": new})]

    def tool(self, name, **arguments):
        return [(f"hardwon_{name}", arguments)]

    def todo(self, text):
        return [("todowrite", {"todos": [{"content": text, "status": "pending", "priority": "high"}]})]

    def delegate(self):
        return [("task", {"subagent_type": "general", "description": "Check", "prompt": "Check it"})]


DRIVERS = CLAUDE_CODE, CODEX, GEMINI, COPILOT, OPENCODE = ClaudeCode(), Codex(), Gemini(), Copilot(), OpenCode()
