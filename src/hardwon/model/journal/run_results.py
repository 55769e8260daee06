"""Defines what Hardwon concluded from one run. It is derived from the event, and rebuilt when the algorithm changes."""

from typing import Any, Literal

from hardwon.model.record import Record

# Raise this when readers, signatures or episodes change: upkeep then learns every session again.
ALGORITHM_VERSION = 3

Verdict = Literal["passed", "failed", "unknown"]
_PROSE = r"(?:\b[^\W\d_]+[,.:;]? +){6}|[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]{8}"
Category = Literal["assertion", "exception", "compile", "lint", "format", "environment", "usage", "other"]


class ResultCounts(Record):
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    @property
    def ran(self) -> int:
        return self.passed + self.failed


class Signature(Record):
    """One failure, in a form that is the same the next time it happens."""

    tool: str
    category: Category
    code: str
    message: str
    exact: str  # this error in this place; a patch is filed under it
    broad: str  # this error anywhere; a command that cures it is filed under it
    vague: bool = False
    test: str = ""
    file: str = ""
    line: int = 0
    source: str = ""  # what was at fault, where the output shows it: a line of code, or a word of the command
    subject: str = ""  # the module, program, file or flag that an environment or usage error names
    files: tuple[str, ...] = ()  # other files that the output names

    @property
    def headline(self) -> str:
        """The error as it is shown, behind its test's name where that matters."""
        error = self.message if self.code in self.message or self.subject else f"{self.code}: {self.message}"
        return f"{self.test}: {error}" if self.test and self.category != "environment" else error

    @property
    def without_prose(self) -> str:
        """The `headline`, for a session that has not seen the error. A message in sentences could be meant for it."""
        import re

        if not re.search(_PROSE, self.message):
            return self.headline
        name = ": ".join(filter(None, (self.test or self.file, self.code, self.subject))) or "an error"
        return f"{name} (its message is left out)"

    @property
    def culprit(self) -> str:
        """The word of the command that the error names, if any."""
        return self.source if self.is_about_the_command else ""

    @property
    def is_about_the_command(self) -> bool:
        """Whether it comes from no place in the project's code."""
        is_a_hooks_refusal = self.tool == "pre-commit" and self.category == "lint"
        return not (self.file or self.test) and (
            self.category in ("usage", "environment", "other") or is_a_hooks_refusal
        )

    def is_same_as(self, other: "Signature") -> bool:
        """Return whether both are the same error in the same place."""
        return self.exact == other.exact and self.may_be_on_the_line_of(other)

    def may_be_on_the_line_of(self, other: "Signature") -> bool:
        """Return whether both may come from one line. Two assertions in one test can fail with the same values."""
        return self.category != "assertion" or not (self.source and other.source) or self.source == other.source

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Signature":
        return cls(**{**data, "files": tuple(data["files"])})


class RunResult(Record):
    """The verdict on one run, with its errors and its counts of tests."""

    verdict: Verdict
    signatures: tuple[Signature, ...] = ()
    tests: ResultCounts = ResultCounts()
    cleared: tuple[str, ...] = ()  # tools that printed their own all-clear

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "signatures": [s._asdict() for s in self.signatures], "tests": self.tests._asdict()}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "RunResult":
        signatures = tuple(map(Signature.from_dict, data["signatures"]))
        return cls(data["verdict"], signatures, ResultCounts(**data["tests"]), tuple(data["cleared"]))


class FailureOccurrence(Record):
    """One time that a signature was seen."""

    event: str
    session: str
    signature: Signature
    words: tuple[str, ...]  # of the command that failed
    despite: tuple[str, ...] = ()  # set-up commands that had just run, and so did not help
