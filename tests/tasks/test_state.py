from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path, PurePosixPath, PureWindowsPath
from uuid import UUID

import pytest

import hardwon
from support.users import TOKEN, decrypted_pages

VALUES = [
    {"$": "tuple", "value": [1]},
    {1: (2, 3.0), None: {True}, (4,): frozenset("a")},
    [b"\0\xff", Decimal("1.10"), UUID(int=7), 10**30, float("inf"), "\ud800\0"],
    [datetime(2026, 1, 5, tzinfo=UTC), date(2026, 1, 5), timedelta(days=-1, microseconds=3)],
    TOKEN,
    {Path("out/a b.pdf"): [Path.cwd(), PurePosixPath("/srv"), PureWindowsPath("C:/Users")]},
]


@pytest.fixture
def task(agent):
    return agent.tasks.start("Reconcile", key="inv", plan=["fetch", "pay"], criteria=["Paid once"])


def test_a_task_is_resumed_by_its_key_rebuilt_at_any_revision_and_forked(agent, task):
    task.keep("invoice", {"total": 5})
    task.complete("fetch")
    task.note_error(ValueError("no such account"))
    task.set_next_action("Ask for the account")
    task.replan(["check", "pay"])
    with pytest.warns(UserWarning, match="another objective"):
        again = agent.tasks.start("Anything", key="inv")
    assert (again.id, again.revision, again.plan, again.next_step) == (task.id, 6, ["fetch", "check", "pay"], "check")
    assert (again.errors, again.next_action, again.criteria) == (
        ["ValueError: no such account"],
        "Ask for the account",
        ["Paid once"],
    )
    assert task.at(6)._record.state == again._record.state
    assert [event["type"] for event in task.history()][:3] == ["started", "result", "completed"]
    fork = task.fork(2, key="other way")
    fork.finish(status="cancelled")
    assert (fork.completed, fork.result("invoice"), [each.id for each in agent.tasks.list()]) == (
        [],
        {"total": 5},
        [task.id],
    )


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_values_come_back_exactly(agent, task, value):
    task.fact("it", value, source="a test")
    task.keep("it", value)
    task.effect("it", lambda _: value)
    again = agent.tasks.get("inv")
    assert {repr(each) for each in (again.facts["it"].value, again.result("it"), again.effect("it", None))} == {
        repr(value)
    }


def test_a_belief_never_overwrites_a_fact_and_a_fact_ends_a_belief(task):
    task.believe("total", 4)
    task.fact("total", 5, source="the ledger", confidence=0.9)
    assert task.beliefs == {}
    task.believe("total", 6, confidence=1)
    task.facts.clear()
    assert (task.facts["total"], task.beliefs["total"].value) == ((5, "the ledger", 0.9), 6)


def test_a_stale_worker_changes_nothing_until_it_has_refreshed(agent, task):
    late = agent.tasks.get(task.id)
    task.complete("fetch")
    late.effect("note", lambda _: 1)
    with pytest.raises(hardwon.StaleRevision):
        late.complete("fetch")
    late.refresh()
    late.complete("fetch")
    task.complete("pay")
    assert task.completed == ["fetch", "pay"]


def test_duplicate_late_and_out_of_order_messages_are_harmless(agent, task):
    other = agent.tasks.get(task.id)
    for worker, message, sequence, status in ((task, "b", 2, "paid"), (other, "a", 1, "sent"), (other, "b", 2, "paid")):
        worker.on_message(message, sequence=sequence).fact("status", status, source="webhook")
        worker.on_message(message, sequence=sequence).note_error(f"slow {message}")
    other.on_message("c").complete("pay")
    assert (other.facts["status"].value, other.errors, other.next_step) == ("paid", ["slow b", "slow a"], "fetch")
    other.finish()
    revision = other.revision
    task.on_message("d", sequence=9).fact("status", "lost", source="webhook")
    assert (task.revision, task.status) == (revision, "done")


def test_a_program_s_data_is_upgraded_once_on_reading_and_never_read_by_an_older_one(agent):
    agent.tasks.start("Bill", key="k", data={"euros": 5})
    upgrades = [lambda data: {"cents": data["euros"] * 100}, lambda data: {**data, "currency": "EUR"}]
    for _ in range(2):
        task = agent.tasks.start("Bill", key="k", upgrades=upgrades)
        assert (task.data, task.revision, task.at(1).data) == ({"cents": 500, "currency": "EUR"}, 2, {"euros": 5})
    with pytest.raises(hardwon.StoreError, match="version 3"):
        agent.tasks.start("Bill", key="k")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda task: task.complete("ship"), "no step `ship`"),
        (lambda task: task.replan("abc"), "list of strings"),
        (lambda task: task.replan(["a", "a"]), "two steps"),
        (lambda task: task.fact("x", 1, source=""), "source must be"),
        (lambda task: task.believe("x", 1, confidence=2), "from 0 to 1"),
        (lambda task: task.put("x", object()), "cannot be stored exactly"),
        (lambda task: task.put("x", "y" * 5_000_000), "cannot exceed"),
        (lambda task: task.finish(status="lost"), "cannot end as"),
        (lambda task: task.result("x"), "no result"),
        (lambda task: task.at(9), "no revision 9"),
    ],
)
def test_a_bad_change_is_refused_and_leaves_the_task_as_it_was(agent, task, change, cause):
    with pytest.raises(hardwon.HardwonError, match=cause):
        change(task)
    assert agent.tasks.get(task.id).revision == task.revision == 1


def test_task_state_is_no_memory_and_is_shown_only_redacted(repo, agent, task):
    task.fact("ledger", f"zanzibar {TOKEN}", source="the bank")
    task.fact("password", "hunter2", source="the vault")
    task.put("card", 4111111111111111)
    agent.upkeep()
    assert agent.recall("zanzibar") == []
    shown = repo.hardwon("task", "show", "inv") + repo.hardwon("task", "list", "--json") + repo.hardwon("export")
    assert ("zanzibar" in shown, TOKEN in shown, "hunter2" in shown, "4111" in shown) == (True, False, False, False)
    assert agent.remember("Always pay at once.", sources=[f"task:{task.id}"]).status == "pending"
    assert repo.json("task", "show", "inv", "--revision", 1)["facts"] == {}


@pytest.mark.parametrize("how", ["id", "matching", "person", "repository"])
def test_a_task_is_erased_with_its_forks_results_effects_and_what_cites_it(repo, person, agent, task, how):
    task.effect("pay", lambda _: {"to": "zanzibar"})
    task.fork().fact("who", "zanzibar", source="the bank")
    agent.remember("The supplier is paid.", sources=[f"task:{task.id}"])
    target = {"id": task.id, "matching": "ZANZIBAR", "person": "asha", "repository": True}[how]
    assert person.forget(**{how: target})["counts"]["tasks"] == 2
    assert (b"zanzibar" in decrypted_pages(), agent.tasks.list(), agent.list()) == (False, [], [])
