"""Checks a call before it runs: is it for people only, against a rule, hazardous, or heading for a known failure?"""

import os
import time
from typing import TYPE_CHECKING, TypeAlias

from hardwon.govern import guard
from hardwon.govern.guard import GuardDecision
from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.model.clock import DAY, age
from hardwon.model.journal.events import Observation
from hardwon.model.settings import Settings
from hardwon.model.workspace.checkouts import Checkout
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.risk.rating import Risk

if TYPE_CHECKING:
    from hardwon.recall.push import Push

__all__ = ["GuardDecision", "Ruling", "check_call", "strictest"]

Ruling: TypeAlias = "GuardDecision | Push | None"  # a stop or a notice, the rules to mention, or nothing

_STORE_TIMEOUT = 0.2  # seconds: a command is not kept waiting for the sake of advice


def check_call(home: Home, intent: Observation, checkout: Checkout, *, is_recorded: bool) -> Ruling:
    """Return the guard's decision on a command or an edit, or the rules to mention, or None. "record" is a notice."""
    if guard.is_for_people_only(intent.command):
        return guard.OWN_COMMAND
    if not is_recorded or not (settings := load_settings(home, checkout.root)).enabled:
        return None
    hazards = guard.hazards_under(settings, intent.command)
    try:
        found = _from_memory(home, intent, checkout, settings, advises=not hazards)
    except Exception as error:
        log_error(home, "guard", error)
        found = None
    if found or not hazards:
        return found
    try:
        decision, is_repeat = _record(home, intent, checkout, settings, hazards)
    except Exception as error:  # what the user has forbidden stays forbidden, whatever has become of the store
        log_error(home, "guard", error)
        decision, is_repeat = guard.decide(hazards, "", settings), False
    return decision if decision.answer != "record" or (is_repeat and settings.pushes) else None


def strictest(rulings: list[Ruling]) -> Ruling:
    """Return the ruling that holds where several repositories have a say: a refusal, then a question, then any."""
    stops = [
        each
        for answer in ("deny", "ask")
        for each in rulings
        if isinstance(each, GuardDecision) and each.answer == answer
    ]
    return next(filter(None, (*stops, *rulings)), None)


def _from_memory(home: Home, intent: Observation, checkout: Checkout, settings: Settings, *, advises: bool) -> Ruling:
    """Hold the call against the rules' checks and then, if it `advises`, against what else is remembered."""
    # A command that only inspects is quick and changes nothing, and is most of what agents run.
    advises = advises and settings.pushes and home.has_advice()
    advises = advises and any(call.job != "inspect" for call in parse_command(intent.command))
    if not (advises or home.has_checks()):
        return None
    from hardwon.store.keys import STORE_FILE

    if not os.path.exists(home.data_file(STORE_FILE)):
        return None
    from hardwon.hosts import actors
    from hardwon.store.opening import open_store
    from hardwon.workflows.core.context import AppContext
    from hardwon.workflows.core.repository import repository_of

    with open_store(home, timeout=_STORE_TIMEOUT, may_migrate=False) as store:
        repository = repository_of(store, checkout, create=False, git_seconds=_STORE_TIMEOUT)
        ctx = AppContext(home, store, checkout, repository, settings, actors.agent())
        if home.has_checks():
            from hardwon.workflows.live.enforce import reason_to_refuse

            if reason := reason_to_refuse(ctx, intent):
                return GuardDecision("deny", reason)
        if not advises:
            return None
        from hardwon.workflows.live.forewarn import forewarn

        return forewarn(ctx, intent)


def _record(
    home: Home, intent: Observation, checkout: Checkout, settings: Settings, hazards: list[Risk]
) -> tuple[GuardDecision, bool]:
    from hardwon.store.journal import journal, timeline
    from hardwon.store.opening import open_store
    from hardwon.workflows.core.redaction import redacted, redactor_of
    from hardwon.workflows.core.repository import repository_of
    from hardwon.workflows.live.observe import GIT_SECONDS, STORE_TIMEOUT

    intent = intent._replace(branch=checkout.branch, commit=checkout.commit)
    event = redacted(home, intent, checkout.root, redactor_of(settings))
    with open_store(home, timeout=STORE_TIMEOUT, may_migrate=False) as store:
        repository = repository_of(store, checkout, git_seconds=GIT_SECONDS, can_wait=True)
        as_a_run = journal.digest_of_input(store, event._replace(type="command"))
        earlier = timeline.hazardous_runs(store, repository, as_a_run, time.time() - DAY)
        # Trying again what failed is no repeat.
        done = next((run for run in earlier if not run.exit_code), None)
        decision = guard.decide(hazards, f"{age(done.time)}, in session {done.session}" if done else "", settings)
        outcome = guard.OUTCOMES[decision.answer]
        with store.transaction():
            journal.append(
                store,
                repository,
                intent.origin,
                event._replace(risk=hazards[0].level, text=f"{outcome} {decision.reason}"),
            )
    return decision, done is not None
