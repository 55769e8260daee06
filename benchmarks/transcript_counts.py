"""Counts the commands and prompts that the readers find in the field set, beside those that its own reader finds.

Usage: FIELD_CLONES=DIR python benchmarks/transcript_counts.py ../shared/accept ../shared/data/field/*.json

Each difference is put down to a cause, and the script fails if over 1% of either count is left without one.
"""

import importlib
import sys
import tempfile
from collections import Counter
from pathlib import Path

from hardwon.hosts.transcript_files import Transcript
from hardwon.model.errors import BadInput
from hardwon.model.journal.events import Observation

UNEXPLAINED = "unexplained"


def observations_in(raw: bytes) -> list[Observation]:
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "session.jsonl")).write_bytes(raw)
        transcript = Transcript(str(path))
        return list(transcript.identify().transcripts().read(transcript))


def compare_commands(theirs: list, ours: list[Observation], raw: bytes, counts: Counter) -> None:
    by_call = {each.origin.call.removesuffix(":started"): each for each in ours}
    known = {step.id for step in theirs}
    for step in theirs:
        found = by_call.get(step.id)
        if found is None:
            cause = "- no result in the transcript" if step.code is None and not step.output else f"- {UNEXPLAINED}"
        elif found.type in ("rejection", "interruption", "tool") and step.code is None:
            cause = "- refused or stopped before it ran"
        elif found.type == "edit":
            cause = "- a patch, kept as an edit"
        else:
            cause = "both" if found.type == "command" else f"- {UNEXPLAINED}"
        counts["commands", cause] += 1
    for call, found in by_call.items():
        if call and found.type == "command" and call not in known:
            counts["commands", f"+ {why_only_ours(found, raw)}"] += 1
    counts["commands", "+ inside Codex's exec tool"] += sum(o.type == "command" and not o.origin.call for o in ours)


def why_only_ours(found: Observation, raw: bytes) -> str:
    call = found.origin.call
    if call.endswith(":ended"):
        return "the end of a background command"
    if found.agent:
        return "a subagent's"
    if call.startswith("exec-") or call.count(":") == 2:
        return "inside Codex's exec tool"
    is_other_shell = found.origin.host == "codex" and b'"name":"shell' in raw
    return "another shell tool" if is_other_shell or found.tool != "Bash" else UNEXPLAINED


def compare_prompts(theirs: list, ours: list[Observation], raw: bytes, counts: Counter) -> None:
    left = [each for each in ours if each.type == "prompt"]
    for step in theirs:
        found = next((each for each in left if each.text == step.text), None)
        found = found or next((each for each in left if step.text.endswith(each.text) and step.text[0] == "#"), None)
        if found:
            left.remove(found)
        counts["prompts", "both" if found else "- empty" if not step.text else f"- {UNEXPLAINED}"] += 1
    for found in left:
        at = raw.find(f'"uuid":"{found.origin.delivery}"'.encode())
        row = raw[raw.rfind(b"\n", 0, at) + 1 : raw.find(b"\n", at)] if at >= 0 else b""
        if b'"queued_command"' in row:
            cause = "typed in mid-turn"
        elif b"<command-args>" in row:
            cause = "a slash command's arguments"
        elif b'":"<' in row:
            cause = "begins with a tag or a preamble"
        else:
            cause = UNEXPLAINED
        counts["prompts", f"+ {cause}"] += 1


def main(accept: str, *files: str) -> int:
    sys.path.insert(0, accept)
    corpus, counts = importlib.import_module("corpus"), Counter()
    for history in map(corpus.History, files):
        for number in range(len(history.spec["sessions"])):
            steps = corpus.steps_of(raw := history.raw(number))
            try:
                ours = observations_in(raw)
            except BadInput as refusal:
                print(history.name, number, refusal.cause)
                ours = []
            counts["sessions", "both" if ours or not steps else f"- {UNEXPLAINED}"] += 1
            commands = {step.id: step for step in steps if step.kind == "command"}
            compare_commands(list(commands.values()), ours, raw, counts)
            compare_prompts([step for step in steps if step.kind == "prompt"], ours, raw, counts)
    for (kind, cause), count in sorted(counts.items()):
        print(kind, cause, count, sep=" | ")
    gaps = {kind: counts[kind, f"+ {UNEXPLAINED}"] + counts[kind, f"- {UNEXPLAINED}"] for kind, _ in counts}
    return any(gap > counts[kind, "both"] / 100 for kind, gap in gaps.items())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
