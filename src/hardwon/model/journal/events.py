"""Defines what happened in a session, first as a host reported it and then as the journal keeps it."""

from typing import Any, Literal

from hardwon.model.journal.run_results import RunResult, Signature
from hardwon.model.record import Record

EventType = Literal[
    "session_start",  # of a subagent too
    "session_end",
    "compaction",  # the agent's context was compacted or cleared
    "prompt",  # `text` is what the person typed
    "command",  # a shell command ran: `command`, `output` and `exit_code`
    "edit",  # `paths` and `changes`
    "read",  # `paths`; `text` is the lines, as `10-49` or `10-`, unless it was the whole file
    "tool",  # any other tool call; `text` is its arguments
    "delegation",  # work went to a subagent; `text` is its short description
    "message",  # a turn ended; `text` is the agent's closing message, or a subagent's report
    "plan",  # `text` is a plan that the person approved
    "rejection",  # the person refused a tool call; `text` is their reason
    "interruption",  # the person stopped the agent
    "guard",  # a command or an edit was about to run; it is recorded if it was hazardous or broke a rule
]
Channel = Literal["hook", "transcript", "export"]
# What was recorded of the dirty files at a check.
# "compared": `changes` holds all that changed since the session's dirty files were last recorded.
Snapshot = Literal["none", "taken", "compared", "incomplete"]
# The hosts of the events that a team's server is told of. It chooses between them by the sender's role.
CI_HOST, HEARSAY_HOST = "api-ci", "api"
ENTIRE_HOST = "entire"  # of the sessions in a repository's git refs, which anyone who can push may have written
UNTRUSTED_HOSTS = (HEARSAY_HOST, ENTIRE_HOST)
RUN_HOST = "run"  # of what `hardwon run` records: a day's commands, and no agent's session
COMPACTOR = "compaction"  # the `agent` of a message that sums up a context as it is compacted
SWITCHED_OFF = "switched-off"  # the `tool` of a call that touched a repository which is not to be recorded
REPORT_TOOL = "report"  # of the event that records a CI run or a review
# The hosts' tools for a to-do list. These two set one item, and the rest give the whole list.
TODO_ITEM_TOOLS = ("TaskCreate", "TaskUpdate")
TODO_TOOLS = (*TODO_ITEM_TOOLS, "TodoWrite", "update_plan", "write_todos", "todowrite", "todo_write", "sql todos")
QUESTION_TOOL = "AskUserQuestion"  # its `answers` are the person's
CONVERSATION_TOOLS = (*TODO_TOOLS, QUESTION_TOOL)  # their arguments are prose, as a message is, and are kept whole


class FileChange(Record):
    path: str
    diff: str = ""  # unified hunks; empty where the content is unknown or withheld
    action: Literal["update", "create", "delete"] = "update"


class Origin(Record):
    """How the host names an event. The journal uses it to record each event once."""

    host: str
    session: str
    channel: Channel
    call: str = ""  # the same in a hook and in the transcript
    delivery: str = ""  # unique within its own channel only
    transcript: str = ""
    owner: str = ""  # if not this machine's user
    row: str = ""  # unique everywhere, and the same in a fork's copy of the transcript


def end_of(start: Origin) -> Origin:
    """Return the origin of a background command's end, which is an event apart from its start."""
    return start._replace(call=f"{start.call}:ended", row=start.row and f"{start.row}:ended")


class Observation(Record):
    """An event in no host's dialect. Not yet redacted, so never written anywhere."""

    type: EventType
    origin: Origin
    time: float
    cwd: str = ""
    agent: str = ""  # a subagent's id
    model: str = ""
    tool: str = ""
    command: str = ""
    output: str = ""
    exit_code: int | None = None
    duration_ms: int | None = None
    text: str = ""
    paths: tuple[str, ...] = ()
    changes: tuple[FileChange, ...] = ()
    branch: str = ""
    commit: str = ""
    tokens: int | None = None
    running: bool = False  # the command went to the background or was interrupted; its result is not known
    ends: str = ""  # the call of the background command whose end this reports; `paths` has its output's file


class Event(Record):
    """A redacted observation. Paths are relative to the worktree."""

    id: str
    type: EventType
    time: float
    host: str
    worktree: str
    session: str = ""
    directory: str = "."
    agent: str = ""
    model: str = ""
    tool: str = ""
    command: str = ""
    output: str = ""
    exit_code: int | None = None
    duration_ms: int | None = None
    text: str = ""
    paths: tuple[str, ...] = ()
    changes: tuple[FileChange, ...] = ()
    branch: str = ""
    commit: str = ""
    platform: str = ""
    tokens: int | None = None
    running: bool = False
    redacted: tuple[str, ...] = ()  # the names of the rules that removed something
    risk: str = ""  # "production" or "destructive"
    snapshot: Snapshot = "none"
    clean: bool = False  # the dirty files were looked for, and there were none
    reading: RunResult | None = None

    @property
    def signatures(self) -> tuple[Signature, ...]:
        """The errors that it showed, if it is a run."""
        return self.reading.signatures if self.reading else ()

    def to_dict(self) -> dict[str, Any]:
        changes = [change._asdict() for change in self.changes]
        return {**self._asdict(), "changes": changes, "reading": self.reading and self.reading.to_dict()}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Event":
        nested = {
            "paths": tuple(data.get("paths", ())),
            "redacted": tuple(data.get("redacted", ())),
            "changes": tuple(FileChange(**change) for change in data.get("changes", ())),
            "reading": RunResult.from_dict(data["reading"]) if data.get("reading") else None,
        }
        return cls(**{**data, **nested})
