"""Redaction comes before any write. The store is unencrypted here, so that its bytes can be searched."""

import json

import pytest

from hardwon.home.folders import find_home
from hardwon.store.opening import open_store
from support.users import BUGGY, PYTEST, TOKEN, Agent


@pytest.fixture(autouse=True)
def unencrypted(user):
    user.env["HARDWON_ENCRYPT"] = "0"


def is_stored(repo, text):
    return bool(repo.user.files_holding(text)) or text in repo.hardwon("export")


def test_a_token_in_a_prompt_a_command_its_output_and_a_diff_is_in_no_file(repo):
    agent = Agent(repo)
    agent.send("UserPromptSubmit", prompt=f"Use {TOKEN} to deploy")
    agent.run(f"echo {TOKEN}")
    agent.run()
    agent.edit("stock.py", "+ reserved", f"- reserved  # {TOKEN}")
    agent.run(f"echo '# {TOKEN}' >> stock.py")
    agent.run()
    repo.hardwon("hook", "claude-code", stdin=f"broken {TOKEN}")
    with open_store(find_home()) as store, store.transaction():
        agent.report(f"spooled {TOKEN}")
    assert repo.user.files_holding("spooled [REDACTED:token]")
    assert not is_stored(repo, TOKEN)
    assert "- reserved  # [REDACTED:token]" in repo.memories()[0]["remedy"]["diff"]


@pytest.mark.parametrize(
    "command",
    [
        "cat .env",
        "grep -r SHOP . --exclude-dir=.git",
        "grep -rh SHOP . --exclude-dir=.git",
        "grep -rn -A1 '^# Settings' . --exclude-dir=.git",
        "grep -r -A1 '^# Settings' . --exclude-dir=.git",
        'for f in .env*; do echo "== $f"; cat "$f"; done',
        'while read -r line; do echo "$line"; done < .env',
        "find . -name '.env*' -exec cat {} +",
        "ls .env* | xargs cat",
        "cat $(ls .env*)",
        "git add .env && git diff --cached",
        "echo X=zanzibar | tee -a .env",
        "echo X=zanzibar >> .env; echo zanzibar",
    ],
)
def test_nothing_comes_from_a_file_such_as_dot_env(repo, command):
    repo.write(".env", "# Settings\nSHOP=zanzibar\n")
    agent = Agent(repo)
    agent.run(command)
    assert "zanzibar" in agent.output
    agent.edit(".env", "zanzibar", "zanzibar2")
    assert len(repo.events()) == 2
    assert not is_stored(repo, "zanzibar")


@pytest.mark.parametrize(("old", "new"), [(".env", ".env.local"), (".env", "settings.txt"), ("settings.txt", ".env")])
def test_nothing_comes_from_the_diff_of_such_a_file_that_was_renamed(repo, old, new):
    settings = "".join(f"SHELF_{number}=north\n" for number in range(20))
    repo.write(old, settings)
    repo.sh(f"git add -f {old} && git commit -qm Settings && git mv {old} {new}")
    repo.write(new, settings + "SHOP=zanzibar\n")
    repo.write("stock.py", "# visible\n")
    Agent(repo).run("git diff HEAD")
    assert (is_stored(repo, "zanzibar"), is_stored(repo, "+# visible")) == (False, True)


@pytest.mark.parametrize("host", ["copilot", "opencode"])
@pytest.mark.parametrize(("path", "is_kept"), [(".env", False), ("shop.ini", True)])
def test_a_failed_patch_does_not_quote_such_a_file(repo, host, path, is_kept):
    patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-SHOP=zanzibar\n+SHOP=pemba\n*** End Patch"
    error = f"Failed to find expected lines in {path}:\nSHOP=zanzibar"
    if host == "copilot":
        call = {"sessionId": "one", "cwd": str(repo.path), "toolName": "apply_patch", "toolArgs": patch, "error": error}
        repo.hardwon("hook", host, "postToolUseFailure", stdin=json.dumps(call))
    else:
        state = {"status": "error", "input": {"patchText": patch}, "error": error}
        part = {"tool": "apply_patch", "callID": "1", "state": state}
        repo.hook(host, {"type": "message.part.updated", "properties": {"sessionID": "one", "part": part}})
    [event] = repo.events()
    assert (is_stored(repo, "zanzibar"), event["redacted"]) == (is_kept, [] if is_kept else ["file"])


@pytest.mark.parametrize(
    ("setting", "shown"), [("SECRET_KEY=test", "SECRET_KEY=test"), (f"SECRET_KEY={TOKEN}", "masked")]
)
def test_a_remedy_keeps_its_placeholder_or_says_that_it_was_masked(repo, setting, shown):
    agent = Agent(repo)
    agent.run()
    failure = agent.output
    agent.edit("stock.py", "+ reserved", f"- reserved  # {setting}")
    agent.run()
    repo.write("stock.py", BUGGY)
    pushed = Agent(repo).report(PYTEST, failure, 1)
    assert shown in pushed
    assert ("[REDACTED" in pushed) == ("masked" in pushed)


def test_users_and_repositories_add_their_own_patterns_and_files(repo):
    repo.user.configure("[redaction]\npatterns = ['MRN-\\d+']\n")
    repo.write(".hardwon.toml", "[redaction]\nfiles = ['patients/*']\n")
    agent = Agent(repo)
    agent.report("make report", "admitted MRN-20931")
    agent.report("cat patients/list.csv", "zanzibar")
    assert [event["output"] for event in repo.events()] == ["admitted [REDACTED:custom]", "[REDACTED:file]"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("[redaction]\npatterns = ['(']", "pattern in the configuration is not valid"),
        ("[redaction]\npatern = ['x']", "no setting `redaction.patern`"),
        ("[redaction", "is not valid"),
    ],
)
def test_when_redaction_cannot_run_the_event_is_kept_without_its_content(repo, config, cause):
    repo.user.configure(config)
    Agent(repo).report("make zanzibar", "zanzibar", 2)
    assert cause in repo.attempt("doctor").stdout
    repo.user.configure("")
    [event] = repo.events()
    assert (event["exit_code"], event["redacted"]) == (2, ["redaction-failed"])
    assert not is_stored(repo, "zanzibar")
