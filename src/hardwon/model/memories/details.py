"""Declares the keys of `Memory.details`. Modules that a hook loads import this only under `TYPE_CHECKING`."""

from typing import Any, TypedDict


class StatedCause(TypedDict):
    """Why a fix worked, in the agent's own words."""

    text: str
    status: str  # always "likely"


class Basis(TypedDict):
    """The version of the procedure or policy that a decision followed."""

    id: str
    version: int


class Details(TypedDict, total=False):
    """The fields that only some memories have. They are stored, synced and shown under these names."""

    # Fixes and failures
    command: str  # the one that failed; in a fact, the one that it is about
    conditions: dict[str, str]  # where it was seen: host, platform, branch, commit and so on
    imported: bool  # it was learned from a transcript, with no view of the checkout
    hearsay: bool  # a client reported the runs, and nobody who is trusted saw them
    failure: str  # "known" or "flaky"
    remedy: dict[str, Any]  # a `Remedy`; read it through `Memory.remedy`
    grade: str  # "verified", "observed" or "suspect"
    grade_notes: list[str]  # why it is not verified
    precedent: bool  # the patch shows how a lint rule was met elsewhere, and is not for applying
    attempts: list[str]  # what was tried first, and did not help
    cause: StatedCause | None
    machine: bool  # it is about the user's machine, and may serve their other repositories

    # Facts drawn from runs
    job: str  # what the command is for: "test", "lint" and so on
    directory: str  # where it runs
    works: bool
    instead: str  # the command to use, if this one does not work

    # Decisions, procedures and corrections
    intent: str  # what a decision, or a summary's work, was meant to achieve
    alternatives: list[str]  # that were rejected
    tradeoffs: list[str]
    outcome: str  # how it turned out
    based_on: Basis
    steps: list[str]  # of a procedure
    about: str  # the tool call that a person corrected
    quotations: list[str]  # the words that a proposal rests on; they are never synced

    # Procedures drawn from runs. Their `checks` are those of the steps that test, lint or build
    asked: str  # the plainest of the prompts behind it
    cues: list[str]  # each is a term or two; a prompt that holds a whole cue asks for the chore
    seconds: int  # that it usually takes
    pitfalls: list[str]  # how its steps have failed, with the remedy if one is known
    risk: str  # of a step as it really ran

    # Instructions and rules
    quote: str  # whole sentences that the person typed
    gloss_by: str  # who put them into the memory's text: "an agent" or "a model"
    never_run: list[str]  # these four are a `RuleCheck`
    never_edit: list[str]
    never_add: list[str]
    require: list[str]
    would_have_stopped: dict[str, Any]  # worked out for review, and never stored

    # Findings and summaries
    finding: str  # "cause", "warning" or "explanation"
    reason: str  # why a turn's change was needed, in the agent's own words
    actions: list[str]
    failures: list[str]  # met along the way
    checks: list[str]  # how each test, linter and build ended
    commit: str  # that took the work; in an indexed commit message, that commit

    # Indexed from the repository
    indexed: str  # its origin: "adr", "commit", "owners" and so on
    document: str  # the file that says it
    retired: str  # why a decision record no longer stands
    reverts: list[str]  # the commits that this one undoes
    pattern: str  # of a rule in CODEOWNERS
    owners: list[str]
    position: int  # of the rule in its file, where the last match wins

    # Notes that were saved, or read from a host's own memory
    noted_by: str  # the name of that host
    not_found: list[str]  # what it cites that does not exist
    package_folder: str  # whose lock file its dependencies are looked up in
