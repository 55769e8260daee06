"""Takes answers on whether an effect happened. Where they contradict each other, nothing runs until they agree."""

import re

from hardwon.model.errors import BadInput, EffectInDoubt, HardwonError
from hardwon.model.tasks import DISPUTED, Effect, EffectAnswer, EffectCase, TaskRecord
from hardwon.store.admin import audit, people
from hardwon.tasks import effects
from hardwon.workflows.core.as_seen import Standing
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.tasks.operations import find


def settle(
    ctx: AppContext, name: str, key: str, result: str | None, attempt: int | None = None, seen: str = ""
) -> None:
    """Settle an effect: with a result, in exact form, it happened, and with None it may run again.

    `seen` is the stamp that it had when it was looked into; a program gives the `attempt` instead. Only a person who
    names the present stamp corrects a settlement. Raises EffectInDoubt if the answer leaves the effect disputed.
    """
    if seen:
        if not (parts := re.fullmatch(r"(\d{1,9})\..+", seen)):
            raise BadInput("That is not an effect's stamp.", "Give its `stamp`, as `hardwon task show --json` has it.")
        attempt = int(parts[1])
    with ctx.store.transaction():
        task = find(ctx, name)
        settlement = _Settlement(ctx, task, effects.case_of(ctx.home, ctx.store, task, key), result, attempt, seen)
        refusal = settlement.on_time() if settlement.is_on_time else settlement.late()
    if refusal:  # only now, so that a dispute is not rolled back
        raise refusal


def who_said_what(ctx: AppContext, case: EffectCase) -> list[tuple[str, str]]:
    """Return each answer on an effect, oldest first, as a name and what they said."""
    return [(people.behind(ctx.store, answer.actor), _in_words(answer.happened)) for answer in case.answers]


class _Settlement:
    """One answer, weighed against the effect as it stands. Its methods return the error to raise, if any."""

    def __init__(
        self, ctx: AppContext, task: TaskRecord, case: EffectCase, result: str | None, attempt: int | None, seen: str
    ) -> None:
        self.ctx, self.task, self.case, self.effect = ctx, task, case, case.effect
        self.result, self.happened, self.attempt, self.seen = result, result is not None, attempt, seen
        self.actor = people.label(ctx.store, ctx.actor)

    @property
    def is_on_time(self) -> bool:
        """Whether the effect is as its answerer saw it, and open to their answer."""
        if self.seen:
            may_correct = self.case.is_settled and self.ctx.actor.is_person
            return self.seen == self.case.stamp and (self.effect.is_open or may_correct)
        return self.effect.is_open and self.attempt in (None, self.effect.attempts)

    def on_time(self) -> HardwonError | None:
        effect = self.effect
        is_witnessed = effect.status == "done" and bool(effect.claim)
        if is_witnessed and not self.happened:
            return BadInput(f"The effect `{effect.key}` ran: its worker saw it end.", "Only its result can be given.")
        if effect.is_disputed and not self.ctx.actor.is_person:
            return self._disputed()
        if not self._is_agreed():
            return self._dispute(self.case.attempt_in_question)
        settled = Effect(effect.key, "done" if self.happened else "failed", effect.attempts, result=self.result or "")
        settled = settled._replace(claim=effect.claim) if is_witnessed else settled
        self._write("settled", settled, self.case.attempt_in_question)
        return None

    def late(self) -> HardwonError | None:
        effect, case = self.effect, self.case
        attempt = case.attempt_in_question if self.attempt is None else self.attempt
        # Workers that race to recover an effect are often late, and need not be told.
        is_considered = bool(self.seen) or (
            self.ctx.actor.is_person and self.attempt is not None and any(self._of_others(attempt))
        )
        is_overtaken = is_considered and attempt < effect.attempts
        if effect.is_disputed:
            return self._disputed() if effect.status == "in_doubt" or is_considered else None
        if self._contradicts(is_considered, is_overtaken):
            return self._dispute(attempt)
        if self.happened and is_overtaken and effect.status == "done":
            self._write("disputed", effect, attempt)
            cause = f"{self._standing(attempt).news} It has run again since, so it may have happened twice."
            return BadInput(cause, "Look in the outside service, and undo one there.")
        is_repeat = (effect.status, effect.result) == ("done" if self.happened else "failed", self.result or "")
        if self.seen == case.stamp or (self.attempt is None and not is_repeat):
            remedy = "A person corrects it by naming its stamp." if case.is_settled else "There is nothing to settle."
            told = f" {self._standing(attempt).news}" if case.is_settled and case.answers else ""
            return BadInput(f"The effect `{effect.key}` is {effect.status}, and not in doubt.{told}", remedy)
        return self._standing(attempt).refusal() if self.seen or (is_considered and not is_repeat) else None

    def _contradicts(self, is_considered: bool, is_overtaken: bool) -> bool:
        """Return whether a late answer must hold the effect: it could run again, or a person's word is against it."""
        effect = self.effect
        if not self.happened:
            return is_considered and self.ctx.actor.is_person and effect.status == "done" and not effect.claim
        if effect.status == "failed":
            return self.case.is_settled or (is_considered and self.seen != self.case.stamp)
        return is_overtaken and effect.status != "done"

    def _is_agreed(self) -> bool:
        """Return whether no other person says otherwise or, if the answerer has seen that, another is with them."""
        others = {answer.actor: answer for answer in self._of_others(self.case.attempt_in_question) if answer.by_person}
        agreeing = [answer.happened == self.happened for answer in others.values()]
        return all(agreeing) or (bool(self.seen) and any(agreeing))

    def _of_others(self, attempt: int) -> list[EffectAnswer]:
        return [answer for answer in self.case.answers if answer.attempt == attempt and answer.actor != self.actor]

    def _dispute(self, attempt: int) -> HardwonError:
        held = self.effect._replace(error=DISPUTED, result=self.result or self.effect.result)
        if held.status == "running":
            self._write("disputed", held, attempt)
            cause = f"{self._standing(attempt).news} It is running again now, so it may happen twice."
            return EffectInDoubt(cause, "Look in the outside service. If this attempt fails, no other is made.")
        self._write("disputed", held._replace(status="in_doubt", claim="", leased_until=0.0), attempt)
        return self._disputed(attempt)

    def _disputed(self, attempt: int | None = None) -> HardwonError:
        news = self._standing(self.case.attempt_in_question if attempt is None else attempt).news
        return EffectInDoubt(
            f"{news} The answers on `{self.effect.key}` disagree, so nothing runs until they agree.",
            "Look in the outside service again. One of you changes their answer, or a third person sides with one.",
        )

    def _standing(self, attempt: int) -> Standing:
        """Return the effect's standing, with the answer that this answerer most needs to hear of."""
        standing = Standing(f"The effect `{self.effect.key}`", self.case.stamp)
        latest = {answer.actor: answer for answer in self.case.answers if answer.attempt == attempt}
        if not latest:
            return standing
        answer = max(latest.values(), key=lambda each: (each.happened != self.happened, each.number))
        return standing._replace(
            decided_by=people.behind(self.ctx.store, answer.actor), outcome=_in_words(answer.happened)
        )

    def _write(self, deed: str, effect: Effect, attempt: int) -> None:
        answer = EffectAnswer(len(self.case.answers) + 1, attempt, self.happened, self.actor)
        effects.answer(self.ctx.store, self.task, effect, answer, self.ctx.actor)
        audit.append(self.ctx.store, self.ctx.actor, f"{deed} an effect", self.task.id, _in_words(self.happened))


def _in_words(happened: bool) -> str:
    return "it happened" if happened else "it did not happen"
