"""Matches each turn's summary to the commits that took its changes. The match is by content, and is made on reading."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from hardwon.learn.handoffs.file_changes import marks_in, spelled_out
from hardwon.model.errors import NotFound
from hardwon.model.handoffs.footprints import FileMark, held_by, left_after
from hardwon.model.memories.memory import Memory
from hardwon.privacy.text import readable
from hardwon.recall.applicability import is_in_scope, with_applicability
from hardwon.store import knowledge
from hardwon.store.journal import timeline
from hardwon.store.recall import file_links
from hardwon.workflows.core.audit import note_reads
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.handoffs.unfinished import uncommitted
from hardwon.workspace import changes
from hardwon.workspace.history import GitHistory

_MOST_FILES, _MOST_TURNS_AT_A_FILE = 300, 100


class Turn(NamedTuple):
    """One turn of a session: its summary, its decisions and its edits."""

    summary: Memory
    decisions: list[Memory]
    marks: list[FileMark]  # those that the commit took, or that none has yet

    @property
    def files(self) -> list[str]:
        return sorted({mark.path for mark in self.marks})

    def to_json(self) -> dict[str, Any]:
        decisions = [decision.to_json() for decision in self.decisions]
        return {"summary": self.summary.to_json(), "decisions": decisions, "files": self.files}


def checkpoint(ctx: AppContext, name: str) -> tuple[str, list[Turn]]:
    """Return a commit's whole hash, and the turns whose changes it took."""
    history = GitHistory(ctx.checkout)
    if not (commit := history.resolve(readable(name))):
        raise NotFound(f"This repository has no commit {name}.", "Give a hash, a branch or HEAD.")
    return commit, _read(ctx, history, Turns(ctx, history).taken_by(commit))


def drafts(ctx: AppContext) -> list[Turn]:
    """Return the turns whose changes are not committed yet."""
    history = GitHistory(ctx.checkout)
    return _read(ctx, history, Turns(ctx, history).uncommitted())


class Turns:
    """A finder of the turns behind changes, oldest first. Make one for each request: it caches each summary's marks."""

    def __init__(self, ctx: AppContext, history: GitHistory) -> None:
        self.ctx, self.history = ctx, history
        self._summaries: dict[str, Memory] = {}  # by the id of each event that they cite
        self._marks: dict[str, dict[str, list[FileMark]]] = {}

    def taken_by(self, commit: str, only: Collection[str] = ()) -> list[Turn]:
        """Return the turns whose changes a commit took. With `only`, just those paths count."""
        made_at, taken = changes.commit_time(self.history, commit), []
        for path in [file for file in changes.files_in(self.history, commit) if not only or file in only][:_MOST_FILES]:
            if marks := self._marks_at(path, made_at):
                taken += self._taken_at(commit, path, marks)
        return [turn._replace(summary=_naming(turn.summary, commit)) for turn in self._turns(taken)]

    def uncommitted(self) -> list[Turn]:
        """Return the turns whose changes are still uncommitted in this worktree."""
        found = {
            path: [mark for mark in self._marks_at(path, float("inf")) if mark.event.worktree == self.history.root]
            for path in changes.dirty_files(self.history)[:_MOST_FILES]
        }
        return self._turns(uncommitted({path: marks for path, marks in found.items() if marks}, self.history))

    def _taken_at(self, commit: str, path: str, marks: list[FileMark]) -> list[FileMark]:
        """Return the marks that a commit took at one path.

        A line is credited to the first commit that has it, and not to a later one that repeats it.
        """
        if not (commits := changes.changes_up_to(self.history, commit, path, marks[0].event.time - 1)):
            return []
        *earlier, (_, change) = commits
        marks = [spelled_out(mark, change) for mark in marks]
        for made_at, footprint in earlier:
            later = [mark for mark in marks if not _precedes(mark, made_at)]
            marks = [*left_after(footprint, [mark for mark in marks if _precedes(mark, made_at)]), *later]
        # Of an edit whose content is not known, the only proof is that its own session made the commit.
        unknown = (mark for mark in marks if not mark.is_known)
        named = ((mark, self._summaries[mark.event.id].details.get("commit")) for mark in unknown)
        return [*held_by(change, marks), *(mark for mark, name in named if name and commit.startswith(name))]

    def _marks_at(self, path: str, until: float) -> list[FileMark]:
        store = self.ctx.store
        found = self._usable(file_links.anchored_at(store, self.ctx.repository, path), "summary")
        marks = []
        for summary in found[:_MOST_TURNS_AT_A_FILE]:
            if summary.id not in self._marks:
                self._marks[summary.id] = marks_in(timeline.cited_by(store, summary))
                edits = (mark.event.id for in_file in self._marks[summary.id].values() for mark in in_file)
                self._summaries.update(dict.fromkeys(edits, summary))
            marks += self._marks[summary.id].get(path, [])
        return sorted((mark for mark in marks if _precedes(mark, until)), key=lambda mark: mark.event.time)

    def _turns(self, marks: Iterable[FileMark]) -> list[Turn]:
        turns: dict[str, Turn] = {}
        for mark in sorted(marks, key=lambda mark: mark.event.time):
            summary = self._summaries[mark.event.id]
            turns.setdefault(summary.id, Turn(summary, [], [])).marks.append(mark)
        return [turn._replace(decisions=self._decisions(turn)) for turn in turns.values()]

    def _decisions(self, turn: Turn) -> list[Memory]:
        """Return the decisions that rest on the turn's plan or its edits, unless they are about other files."""
        events = turn.summary.cited("event")
        citing = {
            memory.id: memory
            for name in events
            for memory in knowledge.citing(self.ctx.store, self.ctx.repository, name)
        }
        found = self._usable(citing.values(), "decision")
        return [memory for memory in found if not memory.anchors or any(at.path in turn.files for at in memory.anchors)]

    def _usable(self, found: Iterable[Memory], kind: str) -> list[Memory]:
        active = (
            memory for memory in found if memory.kind == kind and memory.status == "active" and not memory.is_indexed
        )
        return [memory for memory in active if is_in_scope(memory, self.ctx.checkout)]


def _precedes(mark: FileMark, made_at: float) -> bool:
    """Return whether an edit came before a commit, with some slack.

    Git keeps whole seconds, and a command that edits and commits is recorded only when it has ended.
    """
    slack = 60 if mark.event.type == "command" and "commit" in mark.event.command else 1
    return mark.event.time < made_at + slack


def _naming(summary: Memory, commit: str) -> Memory:
    """Return the summary with this commit named in it. The one that the session saw may since have been rewritten."""
    text = re.sub(r"\nCommit: \w+$", "", summary.text)
    return summary._replace(text=f"{text}\nCommit: {commit[:10]}", details={**summary.details, "commit": commit})


def _read(ctx: AppContext, history: GitHistory, turns: list[Turn]) -> list[Turn]:
    note_reads(ctx, (memory for turn in turns for memory in (turn.summary, *turn.decisions)))
    store = ctx.store
    return [
        Turn(
            with_applicability(store, summary, history),
            [with_applicability(store, decision, history) for decision in decisions],
            marks,
        )
        for summary, decisions, marks in turns
    ]
