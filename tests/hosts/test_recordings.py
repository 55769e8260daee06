"""Payloads and transcripts that the real hosts wrote."""

import json
from collections import Counter

import pytest

from hardwon.hosts import HOOKED
from hardwon.hosts.transcript_files import Transcript
from support.paths import SHARED
from support.users import needs_shared, write

pytestmark = needs_shared
FOLDERS = {"claude-code": "claude", "codex": "codex", "gemini": "gemini"}


def observed(host, pattern):
    paths = sorted((SHARED / "hosts/payloads" / FOLDERS[host]).glob(pattern))
    payloads = [json.loads(path.read_text()) for path in paths]
    return list(
        filter(None, (HOOKED[host].hooks().observe(payload["hook_event_name"], payload) for payload in payloads))
    )


def read(pattern):
    found = []
    for path in sorted(SHARED.glob(pattern)):
        transcript = Transcript(str(path))
        found += transcript.identify().transcripts().read(transcript)
        assert transcript.skipped == 0
    return found


@pytest.mark.parametrize(("host", "codes"), [("claude-code", [1, 0]), ("codex", [None, None]), ("gemini", [1, 0])])
def test_a_recorded_session_is_a_prompt_a_failure_an_edit_a_pass_and_a_closing_message(host, codes):
    steps = [each for each in observed(host, "main-*") if each.type in ("prompt", "command", "edit", "message")]
    assert [step.type for step in steps] == ["prompt", "command", "edit", "command", "message"]
    assert [steps[1].exit_code, steps[3].exit_code] == codes
    assert "1 failed" in steps[1].output
    assert "+    return a + b" in steps[2].changes[0].diff


@pytest.mark.parametrize("host", FOLDERS)
def test_every_recorded_payload_names_its_session_and_folder(host):
    found = observed(host, "*-[0-9][0-9]-[A-Z]*")
    assert len(found) > 10
    assert all(each.origin.session != "unnamed" and each.cwd for each in found)


@pytest.mark.parametrize(
    ("pattern", "codes"),
    [
        ("claude/main/*.jsonl", [1, 0]),
        ("claude/edge/*.jsonl", [3, None, 0, 0, None, 0, 1, None, 0, 4, 0]),
        ("codex/main/*.jsonl", [1, 0, 0]),
        ("codex/direct/*.jsonl", [1, 0]),
        ("codex/edge/*.jsonl", [3, 1, 4, 0, 0]),
        ("gemini/main/*.jsonl", [1, 0]),
        ("gemini/edge/*.jsonl", [3, 1]),
    ],
)
def test_a_recorded_transcript_gives_each_command_once_with_its_exit_code(pattern, codes):
    assert [each.exit_code for each in read(f"hosts/transcripts/{pattern}") if each.type == "command"] == codes


@pytest.mark.parametrize("folder", FOLDERS.values())
def test_a_subagents_work_belongs_to_its_parents_session(folder):
    found = read(f"hosts/transcripts/{folder}/edge/**/*.jsonl")
    assert len({each.origin.session for each in found}) == 1
    assert [each.command for each in found if each.agent and each.command] == ["python3 -m pytest -q"]


@pytest.mark.parametrize("folder", FOLDERS.values())
def test_a_fix_is_learned_from_a_recorded_transcript_and_injected_text_is_not_recorded(cli, folder):
    cli("import", SHARED / "hosts/transcripts" / folder / "main", "--repo", ".")
    assert "a + b" in json.dumps(cli.json("list")["memories"])
    assert "MARK_" not in cli("export")


@pytest.mark.parametrize(
    ("pattern", "commands", "edits"),
    [
        ("codex-real/codex/*.xz", 417, 12),
        ("codex-real/claude/*.xz", 12, 1),
        ("gemini-real/*.xz", 6, 3),
        ("mini-swe-agent/*.json", 10, 0),
        ("older-schemas/**/*.jsonl", 5, 0),
    ],
)
def test_public_transcripts_of_older_versions_are_read(pattern, commands, edits):
    counts = Counter(each.type for each in read(f"data/formats/{pattern}"))
    assert (counts["command"], counts["edit"]) == (commands, edits)


@pytest.mark.parametrize(("host", "transcript"), [("copilot", "main"), ("opencode", "export.json")])
def test_recorded_payloads_teach_a_fix_and_their_transcript_adds_no_step_again(cli, repo, user, host, transcript):
    def moved(path):
        return path.read_text().replace("/tmp/demo/app", str(repo.path))

    for path in sorted((SHARED / "hosts/payloads" / host).glob("main-*")):
        repo.hardwon("hook", host, *([path.stem.split("-")[2]] if host == "copilot" else []), stdin=moved(path))
    steps = [event for event in cli.events() if event["type"] in ("command", "edit")]
    assert [(step["type"], step["exit_code"]) for step in steps] == [("command", 1), ("edit", None), ("command", 0)]
    assert "a + b" in json.dumps(cli.json("list")["memories"])
    source = SHARED / "hosts/transcripts" / host / transcript
    cli("import", write(user.root / "past.json", moved(next(source.rglob("*.jsonl"), source))))
    assert [event for event in cli.events() if event["type"] in ("command", "edit")] == steps
    assert [event["text"] for event in cli.events("prompt")].count("Fix the failing test in this repo.") == 1
    assert "MARK_" not in cli("export")


@pytest.mark.parametrize(
    ("name", "commands", "others"),
    [
        ("harbor_openhands", 0, "prompt edit message"),
        ("harbor_terminus2_continuation", 3, "prompt"),
        ("harbor_terminus2_continuation_cont1", 2, "message"),
        ("harbor_terminus2_invalid_json", 1, "prompt message"),
        ("harbor_terminus2_sub_answers", 0, "message"),
        ("harbor_terminus2_sub_questions", 0, "message"),
        ("harbor_terminus2_sub_summary", 0, "message"),
        ("harbor_terminus2_summarization", 5, "prompt message"),
        ("harbor_terminus2_timeout", 3, "prompt"),
        ("multi_tool_trajectory", 0, "prompt tool tool tool tool message"),
        ("multimodal_trajectory", 0, "prompt tool message"),
        ("parallel_tools_mixed_results", 0, "prompt tool tool tool message"),
        ("simple_trajectory", 0, "prompt tool message"),
        ("subagent_trajectories", 0, "prompt delegation message message"),
        ("v17_embedded_subagents", 0, "prompt delegation message compaction message"),
    ],
)
def test_each_public_atif_trajectory_is_one_session_with_no_exit_code_made_up(name, commands, others):
    found = read(f"data/formats/atif/{name}.json")
    assert [each.exit_code for each in found if each.type == "command"] == [None] * commands
    assert [each.type for each in found if each.type != "command"] == others.split()
    assert len({each.origin.session for each in found}) == 1
