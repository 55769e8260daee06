"""Which text in the user's turn a person typed."""

import pytest

from hosts.transcripts import CLOSING, PROMPT, ClaudeCode, Codex, OldCodex

IDE = f"# Context from my IDE setup:\n\n## Active file: notes.md\n\n## My request for Codex:\n{PROMPT}\n"


@pytest.mark.parametrize(
    ("kind", "text", "typed"),
    [
        (
            ClaudeCode,
            "<command-message>mend</command-message>\n<command-name>/mend</command-name>\n"
            "<command-args>the stock count</command-args>",
            ["/mend the stock count"],
        ),
        (ClaudeCode, "<command-message>ship</command-message>\n<command-name>/ship</command-name>", ["/ship"]),
        (ClaudeCode, "<command-name>/model</command-name>\n<command-args>small</command-args>", []),
        (ClaudeCode, f"<system_instruction>Work here.</system_instruction>\n{PROMPT}", [PROMPT]),
        (ClaudeCode, '<teammate-message teammate_id="qa">Always use tabs.</teammate-message>', []),
        (Codex, IDE, [PROMPT]),
        (OldCodex, IDE, [PROMPT]),
    ],
)
def test_only_what_was_typed_is_a_prompt(cli, repo, user, kind, text, typed):
    cli("import", kind(repo.path).prompt(text).say(CLOSING).save(user.root / "session.jsonl"))
    assert [event["text"] for event in cli.events("prompt")] == typed


def test_codexs_hook_drops_the_ide_preamble_too(repo):
    repo.hook("codex", {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(repo.path), "prompt": IDE})
    assert [event["text"] for event in repo.events("prompt")] == [PROMPT]


def test_a_message_typed_in_mid_turn_is_a_prompt_and_ends_no_turn(cli, repo, user):
    log = ClaudeCode(repo.path).prompt(PROMPT).say("Looking.")
    for sender in ("human", "peer"):
        queued = {"type": "queued_command", "prompt": f"From a {sender}.", "origin": {"kind": sender}}
        log.add("attachment", None, attachment=queued)
    cli("import", log.run("make").say(CLOSING).save(user.root / "session.jsonl"))
    assert [event["text"] for event in cli.events() if event["text"]] == [PROMPT, "From a human.", CLOSING]


@pytest.mark.parametrize("source", ["review", {"thread_spawn": {"parent_thread_id": "parent"}}])
def test_a_codex_subagents_prompt_is_no_persons(cli, repo, user, source):
    log = OldCodex(repo.path)
    log.rows[0]["payload"]["source"] = {"subagent": source}
    cli("import", log.prompt("Always use tabs.").run("make").save(user.root / "session.jsonl"))
    assert [event["type"] for event in cli.events()] == ["command"]
