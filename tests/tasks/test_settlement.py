"""Answers on whether an effect happened: late ones, contradictory ones and corrections."""

import json

import pytest
import typer
from typer.testing import CliRunner

import hardwon
from hardwon.cli.app import app
from hardwon.hosts import actors
from hardwon.model.tasks import Effect
from support.teams import REMOTE

YES, NO = {"happened": True, "result": '{"receipt": 7}'}, {"happened": False}


def hanging(_):
    raise TimeoutError


def never(_):
    pytest.fail("it ran again")


def in_doubt(memory):
    task = memory.tasks.start("Reconcile", key="inv")
    with pytest.raises(TimeoutError):
        task.effect("pay", hanging)
    return task


class Reviewer:
    """A person who settles `pay` over HTTP, by the stamp that they last read."""

    def __init__(self, team, name, task):
        self.member, self.at = team.member("reviewer", name), f"/tasks/{task.id}/effects"
        self.look()

    def look(self):
        self.seen = self.member.get(self.at)["stamps"]["pay"]
        return self

    def says(self, answer, **state):
        self.member.post(f"{self.at}/settlements", key="pay", **answer, **(state or {"seen": self.seen}))


@pytest.fixture
def shared(team):
    """A task on a server, whose effect is in doubt."""
    return in_doubt(hardwon.connect(team.url, team.member("agent").token, repository=REMOTE))


@pytest.fixture
def asha(team, shared):
    return Reviewer(team, "asha", shared)


@pytest.fixture
def ravi(team, shared):
    return Reviewer(team, "ravi", shared)


@pytest.mark.parametrize("state", [{}, {"attempt": 1}], ids=["stamp", "attempt"])
@pytest.mark.parametrize(("first", "second"), [(NO, YES), (YES, NO)])
def test_the_second_of_two_who_disagree_is_told_and_nothing_runs_until_they_agree(
    shared, asha, ravi, first, second, state
):
    asha.says(first, **state)
    with pytest.raises(hardwon.EffectInDoubt, match="Already decided by asha"):
        ravi.says(second, **state)
    with pytest.raises(hardwon.EffectInDoubt, match="disagree"):
        ravi.look().says(second)
    for blocked in (
        lambda: shared.effect("pay", never, recover=lambda _: None),
        lambda: shared.fork(1).effect("pay", never),
        lambda: shared.settle("pay", happened=False),
    ):
        with pytest.raises(hardwon.EffectInDoubt, match="disagree"):
            blocked()
    asha.look().says(second)
    assert shared.effect("pay", lambda _: "ran") == ({"receipt": 7} if second is YES else "ran")


def test_a_third_person_ends_a_dispute_only_once_they_have_seen_it(team, shared, asha, ravi):
    third = Reviewer(team, "mei", shared.fork(1))
    asha.says(NO)
    with pytest.raises(hardwon.EffectInDoubt):
        ravi.says(YES)
    with pytest.raises(hardwon.EffectInDoubt, match="Already decided by ravi: it happened"):
        third.says(NO)
    third.look().says(YES)
    assert shared.effect("pay", never) == {"receipt": 7}


def test_an_answer_on_one_attempt_does_not_settle_the_next(shared, asha, ravi):
    asha.says(NO)
    with pytest.raises(TimeoutError):
        shared.effect("pay", hanging)
    with pytest.raises(hardwon.BadInput, match="Already decided by asha: it did not happen"):
        ravi.says(NO)
    assert shared.effects() == {"pay": "in_doubt"}
    ravi.look().says(YES)
    assert shared.effect("pay", never) == {"receipt": 7}


def test_whoever_answers_too_late_is_told_that_it_may_have_happened_twice(shared, asha, ravi):
    asha.says(NO)
    shared.effect("pay", lambda _: "second")
    with pytest.raises(hardwon.BadInput, match=r"Already decided by asha.*may have happened twice"):
        ravi.says(YES)
    with pytest.raises(hardwon.BadInput, match="done, and not in doubt"):
        ravi.look().says(NO)
    assert shared.effect("pay", never) == "second"


def test_an_attempt_that_is_disputed_while_it_runs_is_the_last(shared, asha, ravi):
    def refused(_):
        with pytest.raises(hardwon.EffectInDoubt, match="running again now"):
            ravi.says(YES)
        raise ConnectionRefusedError

    asha.says(NO)
    with pytest.raises(ConnectionRefusedError):
        shared.effect("pay", refused)
    with pytest.raises(hardwon.EffectInDoubt, match="disagree"):
        shared.effect("pay", never)
    asha.look().says(YES)
    assert shared.effect("pay", never) == {"receipt": 7}


def test_the_audit_log_says_which_way_each_answer_went(team, shared, asha, ravi):
    asha.says(NO)
    with pytest.raises(hardwon.EffectInDoubt):
        ravi.says(YES)
    asha.look().says(YES)
    entries = team.member("admin").request("GET", "/v1/audit")["entries"]
    own = [entry for entry in entries if entry["subject"] == shared.id]
    assert [(entry["actor"], entry["action"], entry["detail"]) for entry in own] == [
        ("asha", "settled an effect", "it did not happen"),
        ("ravi", "disputed an effect", "it happened"),
        ("asha", "settled an effect", "it happened"),
    ]


def test_a_program_cannot_overrule_a_person_and_a_released_client_still_reads_effects(team, shared, asha):
    asha.says(YES)
    program = team.member("agent")
    listed = program.get(asha.at)
    with pytest.raises(hardwon.BadInput, match="not in doubt"):
        program.post(f"{asha.at}/settlements", key="pay", seen=listed["stamps"]["pay"], **NO)
    with pytest.raises(hardwon.BadInput, match="not an effect's stamp"):
        asha.says(NO, seen="latest")
    assert program.post(f"{asha.at}/settlements", key="pay", attempt=1, **NO) == {}
    assert [Effect(**effect).status for effect in program.get(asha.at)["effects"]] == ["done"]


def test_a_worker_that_was_taken_for_dead_still_records_its_success(team, shared, asha, later):
    worker = {"key": "mail", "worker": "ab" * 8}
    asha.member.post(f"{asha.at}/claims", **worker)
    later(0.01)
    shared.settle("mail", happened=False)
    asha.member.post(f"{asha.at}/outcomes", **worker, status="done", detail='"sent"')
    assert shared.effect("mail", never) == "sent"


def test_a_callback_that_contradicts_a_person_holds_the_effect_for_them(agent, person):
    task = in_doubt(agent)
    person.tasks.get("inv").settle("pay", happened=False)
    for blocked in (lambda: task.settle("pay", "receipt"), lambda: task.effect("pay", never)):
        with pytest.raises(hardwon.EffectInDoubt, match="disagree"):
            blocked()
    person.tasks.get("inv").settle("pay", "receipt")
    assert task.effect("pay", never) == "receipt"


def test_a_wrong_settlement_is_corrected_at_the_command_line_by_whoever_has_seen_it(repo, agent):
    task, settle = in_doubt(agent), ("task", "settle", "inv", "pay")
    assert "give the program null?" in repo.at_a_terminal(*settle, "--happened")[1]
    assert "not in doubt" in repo.at_a_terminal(*settle, "--did-not-happen", "--yes")[1]
    code, screen = repo.at_a_terminal(*settle, "--happened", "--result", "[7]")
    assert (code, "said that it happened" in screen, task.effect("pay", never)) == (0, True, [7])
    stamp = repo.json("task", "show", "inv")["effects"]["pay"]["stamp"]
    assert repo.at_a_terminal(*settle, "--did-not-happen", "--yes", "--seen", stamp)[0] == 0
    assert f"Idempotency key: {task.effect('pay', str)}" in screen


def test_a_settlement_made_while_the_command_line_asks_is_not_overruled(repo, agent, monkeypatch):
    task = in_doubt(agent)
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(actors, "at_the_command_line", actors.person)
    monkeypatch.setattr(typer, "confirm", lambda *_, **__: task.settle("pay", "receipt") or True)
    refusal = CliRunner().invoke(app, ["task", "settle", "inv", "pay", "--did-not-happen"]).exception
    assert ("Already decided by an agent" in str(refusal), task.effects()) == (True, {"pay": "in_doubt"})


@pytest.mark.parametrize("supply", ["settle", "recover", "person"])
def test_an_effect_whose_result_cannot_be_stored_is_done_and_can_be_given_one(repo, agent, supply):
    task = agent.tasks.start("Reconcile", key="inv")
    with pytest.raises(hardwon.BadInput, match=r"is done and will not run again.*object cannot be stored"):
        task.effect("pay", lambda _: object())
    assert task.effects() == {"pay": "done"}
    for refused in (
        lambda: task.effect("pay", never),
        lambda: task.effect("pay", never, recover=lambda _: None),
        lambda: task.settle("pay", happened=False),
    ):
        with pytest.raises(hardwon.BadInput, match="result"):
            refused()
    if supply == "settle":
        task.settle("pay", 7)
    elif supply == "recover":
        task.effect("pay", never, recover=lambda _: 7)
    else:
        repo.at_a_terminal("task", "settle", "inv", "pay", "--happened", "--result", json.dumps(7))
    assert "its worker saw it end" in repo.at_a_terminal("task", "settle", "inv", "pay", "--did-not-happen")[1]
    assert task.effect("pay", never) == 7


@pytest.mark.parametrize("result", [object, lambda: "x" * 5_000_000], ids=["no such type", "too large"])
def test_a_server_records_an_effect_as_done_whatever_it_returns(shared, result):
    with pytest.raises(hardwon.BadInput, match="is done and will not run again"):
        shared.effect("mail", lambda _: result())
    assert shared.effects()["mail"] == "done"


def test_the_second_answer_to_an_approval_is_told_of_the_first(team):
    task = hardwon.connect(team.url, team.member("agent").token, repository=REMOTE).tasks.start("Reconcile")
    with pytest.raises(hardwon.ApprovalPending):
        task.approval("ok", "Pay?")
    asked = {"approval": "ok", "question": "Pay?"}
    team.member("reviewer", "asha").post(f"/tasks/{task.id}/decisions", **asked, approved=False)
    with pytest.raises(hardwon.BadInput, match="Already decided by asha: `ok` is denied"):
        team.member("reviewer", "ravi").post(f"/tasks/{task.id}/decisions", **asked, approved=True)
