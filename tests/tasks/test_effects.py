import asyncio
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hardwon
from support.paths import TOP

EXAMPLES = TOP / "examples"


@pytest.fixture
def task(agent):
    return agent.tasks.start("Reconcile", key="inv", plan=["pay"])


def raising(error, keys):
    def action(key):
        keys.append(key)
        raise error

    return action


def test_of_two_racing_workers_one_runs_it_and_both_get_the_result(repo, task):
    calls, inside, proceed = [], threading.Event(), threading.Event()

    def pay(key):
        calls.append(key)
        inside.set()
        proceed.wait()
        return {"receipt": 7}

    with hardwon.open(repo.path) as other, ThreadPoolExecutor() as pool:
        first = pool.submit(task.effect, "pay", pay)
        inside.wait()
        second = pool.submit(other.tasks.get("inv").effect, "pay", pay)
        assert repo.json("task", "show", "inv")["effects"]["pay"]["status"] == "running"
        proceed.set()
        assert (first.result(), second.result(), len(calls)) == ({"receipt": 7}, {"receipt": 7}, 1)
    task.finish()
    assert list((repo.user.data / "effects").iterdir()) == []


def test_a_clean_failure_is_retried_under_the_same_key_and_a_fork_does_not_pay_again(agent, task):
    keys = []
    with pytest.raises(ConnectionRefusedError):
        task.effect("pay", raising(ConnectionRefusedError(), keys))
    assert task.effect("pay", lambda key: key) == keys[0] == task.fork(1).effect("pay", raising(ValueError(), keys))
    assert agent.tasks.start("Another").effect("pay", lambda key: key) != keys[0]
    task.complete("pay")


@pytest.mark.parametrize("action", [raising(TimeoutError(), []), raising(KeyboardInterrupt(), [])])
def test_what_may_have_happened_is_in_doubt_until_it_is_settled(task, action):
    with pytest.raises((TimeoutError, KeyboardInterrupt)):
        task.effect("pay", action)
    with pytest.raises(hardwon.EffectInDoubt):
        task.effect("pay", lambda _: "paid twice")
    for _ in range(2):
        task.settle("pay", "receipt")
    assert (task.effect("pay", lambda _: "paid twice"), task.effects()) == ("receipt", {"pay": "done"})
    with pytest.raises(hardwon.BadInput, match="not in doubt"):
        task.settle("pay", happened=False)


@pytest.mark.parametrize(("flags", "result"), [(["--did-not-happen"], "ran"), (["--happened", "--result", "[7]"], [7])])
def test_only_a_person_settles_at_the_command_line(repo, task, flags, result):
    with pytest.raises(TimeoutError):
        task.effect("pay", raising(TimeoutError(), []))
    assert "in doubt: pay" in repo.hardwon("task", "list")
    assert "Only a person" in repo.refusal("task", "settle", "inv", "pay", *flags)
    assert repo.at_a_terminal("task", "settle", "inv", "pay", *flags)[0] == 0
    assert task.effect("pay", lambda _: "ran") == result


def test_a_task_waits_for_a_person_whose_answer_covers_only_that_question(repo, task, person):
    for blocked in (
        lambda: task.approval("ok", "Pay 5?"),
        lambda: task.effect("pay", str),
        lambda: task.complete("pay"),
    ):
        with pytest.raises(hardwon.ApprovalPending):
            blocked()
    with pytest.raises(hardwon.NotAllowed):
        task.decide("ok", approved=True)
    assert "Only a person" in repo.refusal("task", "approve", "inv", "--yes")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(task.approval, "ok", "Pay 5?", wait=600)
        person.tasks.get("inv").decide("ok", approved=True)
        waiting.result()
    with pytest.raises(hardwon.ApprovalPending):
        task.approval("ok", "Pay 500?")
    assert "Pay 500?" in repo.at_a_terminal("task", "approve", "inv", "--deny", "--note", "too much")[1]
    with pytest.raises(hardwon.ApprovalDenied, match="too much"):
        task.approval("ok", "Pay 500?")


def test_async_workers_run_an_effect_once_and_a_cancelled_one_is_in_doubt(agent):
    calls = []

    async def pay(key):
        calls.append(key)
        await asyncio.sleep(0.1)
        return 7

    async def work():
        task = await agent.tasks.astart("Reconcile", key="inv", plan=["pay"])
        results = await asyncio.gather(*(task.effect("pay", pay) for _ in range(5)))
        await task.complete("pay")
        started = asyncio.Event()
        hanging = asyncio.create_task(task.effect("mail", lambda _: (started.set(), asyncio.sleep(600))[1]))
        await started.wait()
        hanging.cancel()
        await asyncio.gather(hanging, return_exceptions=True)
        return results, task.next_step, await task.effects(), await task.effect("mail", pay, recover=lambda _: "sent")

    assert asyncio.run(work()) == ([7] * 5, None, {"mail": "in_doubt", "pay": "done"}, "sent")
    assert len(calls) == 1


def test_the_invoice_example_waits_crashes_and_pays_once(repo):
    def run(*flags):
        return repo.spawn(sys.executable, EXAMPLES / "invoice.py", *flags)

    assert "hardwon task approve" in run().stdout
    assert repo.at_a_terminal("task", "approve", "inv-104")[0] == 0
    assert run("--crash").returncode == 9
    assert repo.json("task", "show", "inv-104")["effects"]["pay"]["status"] == "in_doubt"
    assert run().stdout == run().stdout == "done Paid 1249.50.\n"
    assert json.loads((repo.path / "bank.jsonl").read_text())["amount"] == "1249.50"


def test_the_coding_loop_example_needs_fewer_edits_the_second_time(repo):
    first, second, *brief = repo.spawn(sys.executable, EXAMPLES / "coding_loop.py").stdout.splitlines()
    assert (first[-1], second[-1], "python -m unittest" in "".join(brief)) == ("2", "1", True)
