"""`init`, `uninstall`, and what `doctor` says of the hosts."""

import json
import os
import pty
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from hardwon.home.folders import find_home
from hardwon.hosts import HOOKED, json_text
from hardwon.model.errors import BadInput
from hardwon.upkeep.doctor.hooks import check_host
from hosts.transcripts import ClaudeCode, Codex, Gemini
from support.users import BIN, Agent, write

EVERY_HOST = [word for name in HOOKED for word in ("--host", name)]
JSON_HOSTS = [name for name in HOOKED if name != "opencode"]
THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo 'héllo // there'"}]}
THEIR_HOOKS = {"SessionStart": [THEIR_HOOK], "Notification": [THEIR_HOOK], "SessionEnd": []}
THEIR_SETTINGS = {
    "indented": json.dumps({"theme": "dark", "hooks": THEIR_HOOKS, "x": [1.50]}, indent=4, ensure_ascii=False) + "\n",
    "comments": '// Mine\n{\n  "url": "http://localhost", // for now\n  /* "hooks": {} */\n  "last": 1 // end\n}\n',
    "windows": '\ufeff{\r\n\t"theme": "dark"\r\n}',
    "one line": '{"theme":"dark"}',
    "no hooks yet": '{\n  "hooks": {}\n}\n',
    "compact hooks": f'{{\n  "hooks": {json.dumps(THEIR_HOOKS)}\n}}\n',
    "comments among hooks": f"""{{
  "hooks": {{
    // Greets me
    "SessionStart": [
      {json.dumps(THEIR_HOOK)} // on Mondays too
    ],
    "SessionEnd": [ /* none yet */ ]
    // "Stop": []
  }}
}}
""",
    "empty object": "{}",
}


def settings_of(host):
    return Path(HOOKED[host].setup().settings_path())


def commands_of(host):
    layout = HOOKED[host].setup().HOOKS
    return {event: [command] for event, command in layout.commands(layout.read(str(settings_of(host)))).items()}


def at_a_terminal(repo, *arguments, answers):
    ours, theirs = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([BIN / "hardwon", *arguments], cwd=repo.path, env=repo.user.env, **ends)
    os.close(theirs)
    os.write(ours, "".join(f"{answer}\n" for answer in answers).encode())
    shown = b""
    try:
        while data := os.read(ours, 4096):
            shown += data
    except OSError:
        pass  # how Linux says that the other end has closed
    os.close(ours)
    return process.wait(), shown.decode()


@pytest.mark.parametrize("style", THEIR_SETTINGS)
def test_init_twice_and_then_uninstall_changes_only_our_entries(cli, style):
    original = THEIR_SETTINGS[style]
    files = [write(settings_of(host), original) for host in JSON_HOSTS]
    cli("init", "--yes")
    installed = [file.read_bytes() for file in files]
    before = json_text.load(original.lstrip("\ufeff"))
    ours = dict.fromkeys(("hooks", "mcpServers", "version"))
    for host, data in zip(JSON_HOSTS, installed, strict=True):
        after = json_text.load(data.decode("utf-8-sig"))
        assert {**after, **ours} == {**before, **ours}
        assert all(after["hooks"][event][: len(groups)] == groups for event, groups in before.get("hooks", {}).items())
        assert set(commands_of(host)) == set(HOOKED[host].setup().entries(""))
    assert "already registered" in cli("init", "--yes")
    assert [file.read_bytes() for file in files] == installed
    cli("uninstall", "--yes")
    assert [file.read_bytes().decode() for file in files] == [original] * len(files)


def test_an_empty_settings_file_is_taken_as_having_no_settings(cli):
    write(settings_of("gemini"), "")
    cli("init", "--yes", "--host", "gemini")
    assert commands_of("gemini")


def test_uninstall_removes_the_files_that_init_made_and_stops_open_sessions_recording(cli, repo):
    cli("init", "--yes", *EVERY_HOST)
    cli("uninstall", "--yes")
    Agent(repo).report("ls")
    assert [path.name for path in repo.user.home.rglob("*") if path.is_file()] == [".gitconfig"]
    assert cli.events() == []
    assert cli("uninstall", "--yes") == "No host has Hardwon's hooks.\n"


def test_what_the_user_adds_after_init_survives_uninstall(cli):
    cli("init", "--yes", "--host", "codex")
    settings = json.loads(settings_of("codex").read_text())
    settings["hooks"]["Stop"][0]["hooks"] += THEIR_HOOK["hooks"]
    settings["hooks"]["SessionStart"].append(THEIR_HOOK)
    write(settings_of("codex"), json.dumps(settings))
    cli("uninstall", "--yes")
    hooks = {"SessionStart": [THEIR_HOOK], "Stop": [{"hooks": THEIR_HOOK["hooks"]}]}
    assert json.loads(settings_of("codex").read_text()) == {"hooks": hooks}


def test_a_hook_from_an_earlier_install_is_replaced_where_it_stands(cli):
    # Codex remembers each approval by the hook's position.
    stale = {"hooks": [{"type": "command", "command": "/old/bin/hardwon hook codex"}]}
    write(settings_of("codex"), json.dumps({"hooks": {"Stop": [stale, THEIR_HOOK], "Retired": [stale]}}))
    cli("init", "--yes", "--host", "codex")
    hooks = json.loads(settings_of("codex").read_text())["hooks"]
    assert (hooks["Stop"][1:], "Retired" in hooks) == ([THEIR_HOOK], False)
    assert str(BIN) in hooks["Stop"][0]["hooks"][0]["command"]


def test_a_settings_file_keeps_its_link_and_its_permissions(cli, user):
    target = user.write("dotfiles/claude.json", "{}")
    target.chmod(0o640)
    settings_of("claude-code").parent.mkdir()
    settings_of("claude-code").symlink_to(target)
    cli("init", "--yes", "--host", "claude-code")
    assert "hook claude-code" in target.read_text()
    assert (settings_of("claude-code").is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)


def test_uninstall_reaches_a_file_that_init_made_and_the_user_moved_to_their_dotfiles(cli, user):
    cli("init", "--yes", "--host", "claude-code")
    target = settings_of("claude-code").rename(user.root / "dotfile.json")
    settings_of("claude-code").symlink_to(target)
    cli("uninstall", "--yes")
    assert (settings_of("claude-code").is_symlink(), json.loads(target.read_text())) == (True, {})


@pytest.mark.parametrize(("cache", "environment"), [("uv", "archive-v0/zw_o9Q4Z"), ("pipx", "4a8b8795")])
def test_init_refuses_to_register_a_program_in_a_cache(cli, user, monkeypatch, cache, environment):
    tag = user.write(f".cache/{cache}/CACHEDIR.TAG", "")
    monkeypatch.setattr("sys.prefix", str(write(tag.parent / environment / tag.name, "").parent))
    with pytest.raises(BadInput, match="uv tool install"):
        cli("init", "--yes", "--host", "claude-code")
    assert not settings_of("claude-code").exists()
    tag.unlink()  # an installed tool's environment has only its own
    cli("init", "--yes", "--host", "claude-code")
    assert commands_of("claude-code")


@pytest.mark.parametrize("text", ['{"theme": ', "[]", '{"hooks": []}', '{"hooks": {"SessionStart": {}}}'])
def test_a_broken_settings_file_is_named_and_no_file_is_changed(cli, text):
    file = write(settings_of("gemini"), text)
    with pytest.raises(BadInput, match=re.escape(str(file))):
        cli("init", "--yes", *EVERY_HOST)
    assert (file.read_text(), settings_of("codex").exists()) == (text, False)


def test_one_broken_settings_file_does_not_keep_our_hooks_in_the_others(cli):
    cli("init", "--yes", *EVERY_HOST)
    write(settings_of("claude-code"), "{")
    with pytest.raises(BadInput):
        cli("uninstall", "--yes")
    assert (commands_of("codex"), commands_of("gemini")) == ({}, {})


@pytest.mark.parametrize(
    ("host", "variable"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR"),
        ("codex", "CODEX_HOME"),
        ("gemini", "GEMINI_CLI_HOME"),
        ("copilot", "COPILOT_HOME"),
    ],
)
def test_init_follows_a_host_whose_folder_has_been_moved(cli, user, monkeypatch, host, variable):
    monkeypatch.setenv(variable, str(user.root / "moved"))
    cli("init", "--yes", "--host", host)
    assert any(f"hook {host}" in file.read_text() for file in (user.root / "moved").rglob("*.json"))


@pytest.mark.parametrize(("flags", "recorded"), [((), ["echo shop"]), (("--all-repos",), ["echo shop", "echo other"])])
def test_init_records_only_its_own_repository_unless_told_all(cli, repo, user, flags, recorded):
    cli("init", "--yes", "--host", "claude-code", *flags)
    for each in (repo, user.repo("other")):
        Agent(each).report(f"echo {each.path.name}")
    assert [event["command"] for event in cli.events()] == recorded


def test_init_learns_from_this_repositorys_past_transcripts_and_no_others(cli, repo, user):
    for folder in (repo.path, user.repo("shop-two").path):
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(folder))
        ClaudeCode(folder).lesson().save(user.home / f".claude/projects/{slug}/a.jsonl")
        Codex(folder).lesson().save(user.home / f".codex/sessions/2025/06/15/rollout-{folder.name}.jsonl")
        Gemini(folder).lesson().save(user.home / f".gemini/tmp/{folder.name}/chats/session-a.jsonl")
        user.write(f".gemini/tmp/{folder.name}/.project_root", str(folder))
    said = cli("init", "--yes")
    assert "Imported 15 events from 3 sessions." in said
    assert "Learned 1 fix" in said
    assert "approve Hardwon's hooks" in said
    assert {event["worktree"] for event in cli.events()} == {str(repo.path)}


def test_at_a_terminal_init_shows_the_change_and_by_default_records_this_repository(repo):
    code, shown = at_a_terminal(repo, "init", "--host", "codex", answers=["", "", ""])
    assert code == 0
    assert shown.index("hardwon hook codex") < shown.index("Make these changes?")
    assert commands_of("codex")
    assert json.loads((repo.user.config / "recording.json").read_text())["everywhere"] is False


def test_init_asks_once_about_lessons_for_other_repositories_and_keeps_the_users_settings(repo):
    repo.user.configure("# Mine\n[review]\nper_week = 3\n")
    repo.hardwon("init", "--host", "codex", "--yes")
    assert "machine_lessons" not in (repo.user.config / "config.toml").read_text()
    asked = [
        "lessons about this machine" in at_a_terminal(repo, "init", "--host", "codex", answers=["", "n"])[1]
        for _ in range(2)
    ]
    assert asked == [True, False]
    repo.hardwon("init", "--host", "codex", "--yes", "--machine-lessons")
    saved = (repo.user.config / "config.toml").read_text()
    assert ("# Mine" in saved, tomllib.loads(saved)) == (True, {"machine_lessons": True, "review": {"per_week": 3}})


def test_the_answer_is_not_written_into_a_configuration_that_is_not_valid(repo):
    repo.user.configure("mode auto")
    done = repo.attempt("init", "--host", "codex", "--yes", "--machine-lessons")
    assert (done.returncode, "config.toml is not valid" in done.stderr) == (1, True)
    assert "machine_lessons" not in (repo.user.config / "config.toml").read_text()


def test_declining_at_the_terminal_changes_nothing(repo):
    code, shown = at_a_terminal(repo, "init", "--host", "codex", answers=["y", "n"])
    assert (code, "Nothing was changed." in shown) == (1, True)
    assert (settings_of("codex").exists(), repo.user.store.exists()) == (False, False)


def test_without_a_terminal_init_asks_for_yes(cli):
    with pytest.raises(BadInput, match="--yes"):
        cli("init", "--host", "codex")
    assert not settings_of("codex").exists()


def test_an_unknown_host_is_refused_with_the_known_ones(cli):
    with pytest.raises(BadInput, match="claude-code, codex, gemini"):
        cli("init", "--yes", "--host", "clippy")


def test_registered_commands_exit_0_in_silence_once_hardwon_is_removed(cli, repo):
    cli("init", "--yes", *EVERY_HOST)
    for command in {command for host in HOOKED for found in commands_of(host).values() for command in found}:
        assert str(BIN) in command
        done = repo.spawn("sh", "-c", command.replace(str(BIN), "/gone"), stdin="{}")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_doctor_says_when_each_host_last_fired(cli, repo):
    cli("init", "--yes", *EVERY_HOST)
    del repo.user.env["HARDWON_HOME"]  # the registered command must find the same store by itself
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(repo.path)})
    repo.spawn("sh", "-c", commands_of("gemini")["SessionStart"][0], stdin=payload)
    checks = {check["name"]: check for check in cli.json("doctor")["checks"]}
    assert (checks["gemini"]["status"], "last fired" in checks["gemini"]["detail"]) == ("ok", True)
    assert (checks["codex"]["last_fired"], "never fired" in checks["codex"]["detail"]) == (None, True)
    assert "approve" in checks["codex"]["remedy"]


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("~/bin/hardwon hook codex", "warning"),  # only that it has never fired
        ('"$HOME/bin/hardwon" hook codex # don\'t move', "warning"),
        ("~/gone/hardwon hook codex", "problem"),
        ("hardwon hook codex 'oops", "problem"),
    ],
)
@pytest.mark.parametrize("event", ["SessionStart", "Stop"])
def test_doctor_reads_a_hook_that_was_edited_by_hand(user, command, status, event):
    (user.home / "bin").symlink_to(BIN)
    entries = HOOKED["codex"].setup().entries
    hooks = {**entries(f"{BIN}/hardwon hook codex"), event: entries(command)[event]}
    write(settings_of("codex"), json.dumps({"hooks": hooks}))
    assert check_host(find_home(), HOOKED["codex"]).status == status


def test_cursors_own_hooks_and_version_are_kept_and_it_is_said_to_be_untried(cli):
    original = json.dumps({"version": 1, "hooks": {"stop": [{"command": "./chime.sh"}]}}, indent=2)
    file = write(settings_of("cursor"), original)
    assert "Cursor (untried)" in cli("init", "--yes")
    assert [each["command"].split()[-1] for each in json.loads(file.read_text())["hooks"]["stop"]] == [
        "./chime.sh",
        "true",
    ]
    checks = {check["name"]: check for check in cli.json("doctor")["checks"]}
    assert ("(untried)" in checks["cursor"]["detail"], checks["copilot"]["status"]) == (True, "ok")
    cli("uninstall", "--yes")
    assert file.read_text() == original


def test_opencode_gets_a_plugin_and_a_server_in_the_settings_file_that_the_user_has(cli, user):
    original = '{\n  // Mine\n  "mcp": {}\n}\n'
    file = user.write(".config/opencode/opencode.jsonc", original)
    cli("init", "--yes")
    assert json_text.load(file.read_text())["mcp"]["hardwon"]["command"] == [str(BIN / "hardwon"), "mcp"]
    assert "already registered" in cli("init", "--yes")
    cli("uninstall", "--yes")
    assert (file.read_text(), settings_of("opencode").exists()) == (original, False)


def test_someone_elses_plugin_with_our_name_is_left_alone(cli):
    file = write(settings_of("opencode"), "export const Mine = async () => ({})")
    with pytest.raises(BadInput, match="did not write"):
        cli("init", "--yes")
    cli("uninstall", "--yes")
    assert "Mine" in file.read_text()


def test_each_of_claude_codes_tools_has_one_hook_and_only_an_idle_one_is_not_awaited():
    def in_the_background(tool):
        groups = HOOKED["claude-code"].setup().entries("")["PostToolUse"]
        return [group["hooks"][0].get("async", False) for group in groups if re.search(group["matcher"], tool)]

    awaited = ("Bash", "PowerShell", "Read", "Edit", "Write", "ExitPlanMode", "Task", "Agent", "mcp__x__Grep", "GetIt")
    idle = ("Glob", "Grep", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch")
    assert [in_the_background(tool) for tool in awaited] == [[False]] * len(awaited)
    assert [in_the_background(tool) for tool in idle] == [[True]] * len(idle)


def test_an_install_from_before_asynchronous_hooks_is_sound_and_init_brings_it_up_to_date(cli, repo):
    cli("init", "--yes", "--host", "claude-code")
    current = json.loads(settings_of("claude-code").read_text())
    earlier = {**current["hooks"], "PostToolUse": current["hooks"]["Stop"]}
    write(settings_of("claude-code"), json.dumps({"hooks": earlier}))
    Agent(repo).report("ls")
    assert [check["status"] for check in cli.json("doctor")["checks"] if check["name"] == "claude-code"] == ["ok"]
    cli("init", "--yes", "--host", "claude-code")
    assert json.loads(settings_of("claude-code").read_text()) == current


@pytest.mark.parametrize("is_in_both", [False, True])
def test_opencodes_server_is_found_after_a_second_settings_file_appears(cli, user, is_in_both):
    first = user.write(".config/opencode/opencode.jsonc", "{\n  // Mine\n}\n")
    cli("init", "--yes")
    theirs = {"theme": "dark", **(json_text.load(first.read_text()) if is_in_both else {})}
    second = user.write(".config/opencode/opencode.json", json.dumps(theirs))
    assert "already registered" in cli("init", "--yes")
    cli("uninstall", "--yes")
    assert (json_text.load(first.read_text()), json.loads(second.read_text())) == ({}, {"theme": "dark"})
