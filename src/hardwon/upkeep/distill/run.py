"""Asks the model about each batch, under the daily cap, and sends what it proposes through the gate."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from hardwon.govern import gate
from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.hook_log import errors_since, log_error, log_fired
from hardwon.learn.distill.answer import ModelProposal, proposals_in
from hardwon.learn.distill.question import question_about
from hardwon.model.clock import DAY, HOUR
from hardwon.model.errors import BadAnswer, BadConfig, ModelFailed, ModelNotRun, StoreLocked
from hardwon.store.connection import Store
from hardwon.store.journal import timeline
from hardwon.store.learning import model_use
from hardwon.store.locks import exclusively
from hardwon.store.memories import instructions, memories
from hardwon.store.opening import open_store
from hardwon.upkeep.distill import backlog, cost
from hardwon.upkeep.distill.backlog import Batch
from hardwon.upkeep.distill.readers import Reader, reader_of
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.rules.keep import keep, propose_check, reverse
from hardwon.workflows.startup.open_context import drain_spool

DISTILL = "distill"  # names its lock, and its entries in the hook log
_MOST_REQUESTS, _MOST_KNOWN = 4, 40
_MOST_FAILURES_A_DAY, _MOST_BAD_ANSWERS_IN_A_RUN = 3, 3


class DistillReport(NamedTuple):
    """What one run of `distill` did."""

    requests: int = 0
    tokens: int = 0
    instructions: int = 0  # kept, or given more weight
    proposals: int = 0  # causes, constraints, decisions and checks, which wait for review
    bad_answers: int = 0
    unread_sessions: int = 0
    at_the_cap: bool = False


def distill(
    home: Home,
    *,
    everything: bool = False,
    patiently: bool = False,
    on_request: Callable[[DistillReport], object] = lambda _: None,
) -> DistillReport:
    """Read the newest unread conversations, or `everything`. A failure is logged for `doctor`, and raised.

    `patiently` leaves a batch that is neither full nor an hour old, as each request has a cost of its own.
    """
    run = _Run(home, reader_of(home, load_settings(home, "")), everything, patiently)
    with open_store(home) as store:
        drain_spool(home, store)
    try:
        with exclusively(home, DISTILL, 1):
            while (everything or run.counts["requests"] < _MOST_REQUESTS) and run.ask_once():
                on_request(run.report)
    except ModelFailed as error:
        log_error(home, DISTILL, error)
        raise
    with open_store(home) as store:
        return run.report._replace(unread_sessions=0 if patiently else sum(1 for _ in backlog.unread(home, store)))


def bad_answer() -> BadAnswer:
    """Return the error for an answer that could not be read."""
    remedy = "Nothing is lost: `hardwon distill --all` tries again. If it keeps happening, try another model."
    return BadAnswer("The model refused, or did not answer in the form asked.", remedy)


def distill_in_upkeep(home: Home, *, in_background: bool) -> None:
    """Distil, and leave any failure to `doctor`. After one, the background holds off for a while."""
    failures = [error.time for error in errors_since(home, time.time() - DAY) if error.where == DISTILL]
    if in_background and failures and (len(failures) >= _MOST_FAILURES_A_DAY or failures[-1] > time.time() - HOUR):
        return
    try:
        with suppress(ModelFailed, StoreLocked):
            distill(home, patiently=in_background)
    except BadConfig as error:  # it may hold only where the hook started, as with a variable that is not set there
        log_error(home, DISTILL, error)


class _Run:
    """One run. The store is closed while the model thinks, which may take minutes."""

    def __init__(self, home: Home, reader: Reader, everything: bool, patiently: bool) -> None:
        self._home, self._reader, self._everything, self._patiently = home, reader, everything, patiently
        self._skipped: set[str] = set()
        self.counts: Counter[str] = Counter()
        self._at_the_cap = False

    @property
    def report(self) -> DistillReport:
        return DistillReport(at_the_cap=self._at_the_cap, **self.counts)

    def ask_once(self) -> bool:
        """Make one request, if there is one to make, and return whether there was."""
        if self.counts["bad_answers"] >= _MOST_BAD_ANSWERS_IN_A_RUN:
            return False
        day, cap = model_use.today(), load_settings(self._home, "").proposals_daily_tokens
        with open_store(self._home) as store:
            room = cap - model_use.spent(store, day)
            if not (batch := self._next_batch(store, min(self._reader.batch_bytes, cost.bytes_for(room)))):
                return False
            known = instructions.weightiest(store, batch.repository, _MOST_KNOWN)
            question = question_about(batch.lines, [memory.text for memory in known if memory.owner == batch.owner])
            if (estimate := cost.at_most(question)) > room:
                self._at_the_cap = True
                return False
            model_use.charge(store, day, estimate)  # first, so that a request which is cut off still counts
        try:
            answer, tokens = self._reader.ask(question, cost.answer_tokens(question))
        except ModelNotRun:
            with open_store(self._home) as store:
                model_use.charge(store, day, -estimate)
            raise
        self.counts.update(requests=1, tokens=tokens or estimate)
        with open_store(self._home) as store, store.transaction():
            model_use.charge(store, day, (tokens or estimate) - estimate)
            self._take(store, batch, answer)
        return True

    def _next_batch(self, store: Store, size: int) -> Batch | None:
        while batch := backlog.next_batch(self._home, store, size, self._skipped, retries=self._everything):
            is_ripe = batch.is_full or min(line.event.time for line in batch.lines) < time.time() - HOUR
            if is_ripe or not self._patiently:
                return batch
            self._skipped.update(batch.read_until)
        return None

    def _take(self, store: Store, batch: Batch, answer: str) -> None:
        found = proposals_in(answer, batch.lines, redactor_of(batch.settings).redact, batch.owner, batch.repository)
        backlog.note_answer(store, batch, is_readable=found is not None)
        if found is None:
            self._skipped.update(batch.read_until)
            self.counts.update(bad_answers=1)
            log_error(self._home, DISTILL, bad_answer())
            return
        log_fired(self._home, DISTILL)
        # What was erased while the model thought may have coloured any part of its answer.
        if timeline.still_has(store, [line.event for line in batch.lines]):
            for proposal in found:
                self.counts.update(_store(store, proposal, batch))


def _store(store: Store, proposal: ModelProposal, batch: Batch) -> dict[str, int]:
    """Store a proposal, and return what to count it as."""
    memory, settings = proposal.memory, batch.settings
    if not memory.quote:
        # A model that says a thing twice has not confirmed it.
        is_new = not memories.by_identity(store, memory.repository, store.digest(memory.fingerprint))
        return {"proposals": int(is_new and gate.admit(store, memory, settings) is not None)}
    if (kept := keep(store, memory, settings)) is None:
        return {}
    reverse(store, kept, proposal.replaces)
    return {"instructions": 1, "proposals": int(propose_check(store, kept, proposal.check, settings) is not None)}
