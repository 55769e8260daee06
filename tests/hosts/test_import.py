"""What `import` takes from each format."""

import gzip
import lzma

import pytest

from hardwon.hosts.transcript_files import zstd
from hosts.transcripts import (
    CLOSING,
    CURRENT,
    FAILURE,
    FORMATS,
    PROMPT,
    SUCCESS,
    ClaudeCode,
    Codex,
    Copilot,
    Gemini,
    OldCodex,
    OpenCode,
)
from support.users import PYTEST, TOKEN, write

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
HOSTS_NOTE = "\n\nNote: The user's next message may contain a correction or preference. Pay close attention."


@pytest.fixture
def path(user):
    return user.root / "session.jsonl"


@pytest.mark.parametrize("kind", FORMATS)
def test_a_fix_is_learned_from_each_format(cli, repo, path, kind):
    counts = cli.json("import", kind(repo.path).lesson().save(path))
    assert counts == {"sessions": 1, "events": 5, "skipped": 0, "unread_files": 0}
    prompt, failure, _, success, closing = cli.events()
    assert (prompt["type"], prompt["text"], closing["type"], closing["text"]) == ("prompt", PROMPT, "message", CLOSING)
    assert (failure["host"], failure["command"], failure["exit_code"]) == (kind.host, PYTEST, 1)
    assert (failure["output"], success["output"], success["exit_code"]) == (FAILURE, SUCCESS, 0)
    (memory,) = fixes(cli.json("list")["memories"])
    assert "on_hand - reserved" in cli("show", memory["id"])


@pytest.mark.parametrize(("ending", "compress"), [("gz", gzip.compress), ("xz", lzma.compress), ("zst", zstd.compress)])
def test_compressed_transcripts_are_found_in_a_folder_and_read(cli, repo, user, ending, compress):
    for kind in CURRENT:
        write(user.root / f"past/{kind.host}/log.jsonl.{ending}", compress(kind(repo.path).lesson().text().encode()))
    assert cli.json("import", user.root / "past") == {"sessions": 7, "events": 35, "skipped": 0, "unread_files": 0}


def test_every_file_that_cannot_be_read_is_counted_and_named(cli, repo, user):
    ClaudeCode(repo.path).lesson().save(user.root / "past/good.jsonl")
    for number in range(7):
        write(user.root / f"past/bad{number}.jsonl.zst", zstd.compress(b"{}")[:6] + b"damaged")
    assert "Left out 7 files." in cli("import", user.root / "past")
    assert all(f"bad{number}.jsonl.zst" in cli.errors.replace("\n", "") for number in range(7))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_transcript_that_has_grown_gives_only_what_is_new(cli, repo, path, kind):
    log = kind(repo.path).prompt(PROMPT).run("make", "no rule", 2)
    assert [cli.json("import", log.save(path))["events"] for _ in range(2)] == [2, 0]
    assert cli.json("import", log.run("make", "no rule", 2).save(path))["events"] == 1
    assert len(cli.events()) == 3


def test_a_result_that_was_half_written_at_one_import_arrives_with_the_next(cli, repo, path):
    text = ClaudeCode(repo.path).prompt(PROMPT).run("make").text()
    assert cli.json("import", write(path, text[:-20]))["events"] == 1
    assert cli.json("import", write(path, text))["events"] == 1


@pytest.mark.parametrize("kind", CURRENT)
def test_a_copy_of_a_transcript_adds_nothing(cli, repo, path, kind):
    log = kind(repo.path).lesson()
    cli("import", log.save(path))
    assert cli("import", log.save(path.with_name("copy.jsonl"))) == "Nothing new to import.\n"


@pytest.mark.parametrize(
    ("kind", "refuse", "reason"),
    [
        (ClaudeCode, lambda log: log.tool("Bash", {"command": "make"}, f"{REFUSED}Use just.", True), "Use just."),
        (ClaudeCode, lambda log: log.tool("Bash", {"command": "make"}, f"{REFUSED}No.{HOSTS_NOTE}", True), "No."),
        (Codex, lambda log: log.item("CommandExecution", command="make", status="declined", exit_code=-1), ""),
        (OldCodex, lambda log: log.tool("exec_command", {"cmd": "make"}, "exec command rejected by user"), ""),
        (Gemini, lambda log: log.tool("run_shell_command", {"command": "make"}, "User denied it", "cancelled"), ""),
        (
            Copilot,
            lambda log: log.tool(
                "bash", {"command": "make"}, "The user rejected this tool call. User feedback: No.", False
            ),
            "No.",
        ),
        (
            OpenCode,
            lambda log: log.tool(
                "bash", {"command": "make"}, error="The user rejected it with the following feedback: No."
            ),
            "No.",
        ),
    ],
)
def test_a_persons_rejection_is_recorded_with_its_reason_and_is_not_a_failure(cli, repo, path, kind, refuse, reason):
    cli("import", refuse(kind(repo.path)).save(path))
    (event,) = cli.events()
    assert (event["type"], event["command"], event["text"], event["exit_code"]) == ("rejection", "make", reason, None)
    assert cli.json("log", "--failed")["events"] == []


def test_only_a_plan_that_was_approved_is_recorded_as_one(cli, repo, path):
    log = ClaudeCode(repo.path).tool("ExitPlanMode", {"plan": "Delete the test."}, f"{REFUSED}Keep it.", True)
    cli("import", log.tool("ExitPlanMode", {"plan": "Subtract."}, "User has approved your plan.").save(path))
    assert [(event["type"], event["text"]) for event in cli.events()] == [
        ("rejection", "Keep it."),
        ("plan", "Subtract."),
    ]


def test_what_subagents_and_compactions_report_is_recorded_as_theirs(cli, repo, path):
    log = ClaudeCode(repo.path).prompt("So far...", isCompactSummary=True)
    log.tool("Agent", {"description": "Find the cart"}, "It is in cart.py.")
    log.rows[-1]["toolUseResult"] = {"agentId": "a1", "content": [{"type": "text", "text": "It is in cart.py."}]}
    log.prompt("<task-notification>\n<task-id>a2</task-id>\n<result>Stock is fine.</result>\n</task-notification>")
    cli("import", log.save(path))
    assert [(event["agent"], event["text"]) for event in cli.events() if event["type"] == "message"] == [
        ("compaction", "So far..."),
        ("a1", "It is in cart.py."),
        ("a2", "Stock is fine."),
    ]
    assert "prompt" not in [event["type"] for event in cli.events()]


def test_what_the_host_says_in_the_models_place_is_not_a_closing_message(cli, repo, path):
    log = ClaudeCode(repo.path).prompt(PROMPT).say(CLOSING).say("No response requested.")
    log.rows[-1]["message"]["model"] = "<synthetic>"
    cli("import", log.save(path))
    assert [event["text"] for event in cli.events("message")] == [CLOSING]


def test_words_before_a_call_that_is_not_written_yet_are_no_closing_message(cli, repo, path):
    claude = ClaudeCode(repo.path).prompt(PROMPT).say("Let me run the tests again.")
    claude.rows[-1]["message"]["stop_reason"] = "tool_use"
    codex = Codex(repo.path).prompt(PROMPT)
    codex.item("AgentMessage", content=[{"type": "Text", "text": "Let me run the tests again."}], phase="commentary")
    for log in (claude, codex):
        assert cli.json("import", log.save(path))["events"] == 1


def test_the_hosts_own_chatter_and_words_before_a_tool_call_are_not_recorded(cli, repo, path):
    log = ClaudeCode(repo.path).prompt("<command-name>/clear</command-name>").prompt("Skill text", isMeta=True)
    log.prompt(PROMPT).say("Let me look.").run("ls").say(CLOSING)
    log.rows.append({**log.rows[2], "type": "api-request-blob", "uuid": "again"})
    cli("import", log.save(path))
    assert [event["text"] or event["command"] for event in cli.events()] == [PROMPT, "ls", CLOSING]


def test_a_codex_command_that_is_polled_to_its_end_is_one_run(cli, repo, path):
    log = OldCodex(repo.path).tool("exec_command", {"cmd": "make"}, "Process running with session ID 7\nOutput:\none\n")
    cli("import", log.tool("write_stdin", {"session_id": 7}, "Process exited with code 2\nOutput:\ntwo").save(path))
    assert [(event["command"], event["output"], event["exit_code"]) for event in cli.events()] == [
        ("make", "one\ntwo", 2)
    ]


def test_a_token_in_a_transcript_is_not_stored(cli, repo, path):
    cli("import", Codex(repo.path).prompt(f"Use {TOKEN}").run(f"echo {TOKEN}", TOKEN).say(TOKEN).save(path))
    assert len(cli.events()) == 3
    assert TOKEN not in cli("export")


def test_a_transcript_belongs_to_the_repository_that_it_ran_in(cli, user, path):
    other = user.repo("other")
    cli("import", ClaudeCode(other.path).lesson().save(path))
    assert (len(cli.json("list")["memories"]), len(fixes(other.memories()))) == (0, 1)


def test_a_transcript_from_another_machine_can_be_given_to_a_checkout_here(cli, path):
    cli("import", ClaudeCode("/elsewhere/shop").lesson().save(path))
    assert "--repo" in cli.errors
    cli("import", path, "--repo", ".")
    assert "stock.py" in cli("list")


def fixes(memories):
    return [memory for memory in memories if memory["kind"] == "fix"]
