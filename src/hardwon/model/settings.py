"""Defines everything that can be configured, with its defaults. docs/reference.md is the user's view of this."""

import os
from typing import Literal

from hardwon.model.clock import DAY
from hardwon.model.kinds import KINDS, rules_of
from hardwon.model.record import Record

Mode = Literal["auto", "suggest", "observe"]
HeadlessHost = Literal["claude-code", "codex", "gemini"]  # each has a `headless` module
Answer = Literal["record", "ask", "deny"]  # from the mildest

NEVER = float("inf")
TASK_RETENTION = 180 * DAY
START_BUDGET = 600  # tokens: of the brief that a session begins with, and of any other unless one is given


class Settings(Record):
    """The configuration in force."""

    enabled: bool = True
    modes: tuple[Mode, ...] = ()  # the user's and the repository's: both hold
    holdout: float = 0.0  # the share of sessions that get no pushes
    redaction_patterns: tuple[str, ...] = ()
    redaction_files: tuple[str, ...] = ()
    search_model: str = "Xenova/all-MiniLM-L6-v2"
    search_floor: float = 0.35
    review_per_week: int = 5
    review_lapse: float = 30 * DAY
    expiry: tuple[tuple[str, float], ...] = ()  # where it differs from the default
    retention_output: float = 30 * DAY
    retention_conversation: float = 180 * DAY
    retention_activity: float = 180 * DAY
    retention_tasks: float | None = None  # None: `TASK_RETENTION`, and an earlier release's tasks stay
    retention_recalls: float = NEVER
    retention_max_size: int = 2 * 10**9
    guard_destructive: Answer = "record"
    guard_production: Answer = "record"
    guard_repeated: Answer = "record"
    guard_production_patterns: tuple[str, ...] = ()
    guard_known_failures: bool = True
    host_notes: bool = True  # whether what the hosts remember by themselves is read
    machine_lessons: bool | None = None  # whether they serve other repositories; None until the user has been asked
    proposals_host: str | None = None  # None until the user has been asked, and "" if they said no
    proposals_command: tuple[str, ...] = ()
    proposals_url: str = ""
    proposals_model: str = ""
    proposals_key_variable: str = ""
    proposals_daily_tokens: int = 100_000
    proposals_timeout: float = 300.0
    agents_kinds: tuple[str, ...] = tuple(KINDS)
    agents_paths: tuple[tuple[str, ...], ...] = ()  # a path must match a glob in each of these

    @property
    def reviews_everything(self) -> bool:
        return "suggest" in self.modes

    @property
    def distills(self) -> bool:
        """Whether the user has chosen a model to read their conversations."""
        return bool(self.proposals_host or self.proposals_command or self.proposals_url)

    @property
    def retention_mark(self) -> float:
        """The size that a full store is trimmed to: under its cap, or it would be trimmed again at every event."""
        return 0.9 * self.retention_max_size

    @property
    def embedding_model(self) -> str:
        """The model for semantic search. Empty if only keyword search is to be used."""
        model = os.environ.get("HARDWON_MODEL") or self.search_model
        return "" if model == "none" else model

    @property
    def pushes(self) -> bool:
        return "observe" not in self.modes

    def lifetime(self, kind: str) -> float:
        """Return how many seconds a memory of this kind lasts, which may be `NEVER`."""
        return dict(self.expiry).get(kind, rules_of(kind).lifetime_days * DAY)
