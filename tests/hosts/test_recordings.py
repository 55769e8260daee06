"""Payloads and transcripts that the real hosts wrote."""

import json
from collections import Counter

import pytest

from hardwon.hosts import HOOKED
from hardwon.hosts.transcript_files import Transcript, find_transcripts
from hardwon.model.errors import UnknownFormat
from support import SHARED, needs_shared

pytestmark = needs_shared
FOLDERS = {"claude-code": "claude", "codex": "codex", "gemini": "gemini"}


def observed(host, pattern):
    paths = sorted((SHARED / "hosts/payloads" / FOLDERS[host]).glob(pattern))
    payloads = [json.loads(path.read_text()) for path in paths]
    return list(filter(None, (HOOKED[host].hooks().observe(each["hook_event_name"], each) for each in payloads)))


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
    assert [each.type for each in steps] == ["prompt", "command", "edit", "command", "message"]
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
        ("claude/edge/*.jsonl", [3, None, 0, 0, None, 0, 1, None, 0]),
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
        ("codex-real/codex/*.xz", 416, 12),
        ("codex-real/claude/*.xz", 12, 1),
        ("gemini-real/*.xz", 6, 3),
        ("mini-swe-agent/*.json", 10, 0),
        ("older-schemas/**/*.jsonl", 5, 0),
    ],
)
def test_public_transcripts_of_older_versions_are_read(pattern, commands, edits):
    counts = Counter(each.type for each in read(f"data/formats/{pattern}"))
    assert (counts["command"], counts["edit"]) == (commands, edits)


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("data/formats/atif", "ATIF"),
        ("hosts/transcripts/copilot", "Copilot"),
        ("hosts/transcripts/opencode", "OpenCode"),
    ],
)
def test_other_tools_transcripts_are_refused_by_name(folder, name):
    causes = []
    for path in find_transcripts(str(SHARED / folder)):
        with pytest.raises(UnknownFormat) as refusal:
            Transcript(path).identify()
        causes.append(refusal.value.cause)
    assert any(name in cause for cause in causes)
