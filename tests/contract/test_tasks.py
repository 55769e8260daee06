import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal

import pytest

import hardwon
from hardwon.model.tasks import Effect
from hardwon.store.tasks import effects


def test_a_task_is_resumed_with_exact_values_rebuilt_and_forked(agent):
    task, value = (
        agent.tasks.start("Reconcile", key="inv", plan=["fetch", "pay"]),
        [b"\0\xff", Decimal("1.10"), "\ud800\0"],
    )
    task.keep("invoice", value)
    task.fact("it", value, source="a test")
    task.complete("fetch")
    again = agent.tasks.start("Reconcile", key="inv")
    assert (again.id, again.next_step, again.result("invoice"), again.facts["it"].value) == (
        task.id,
        "pay",
        value,
        value,
    )
    fork = task.fork(2)
    fork.finish(status="cancelled")
    assert (task.at(2).completed, fork.result("invoice"), [each.id for each in agent.tasks.list()]) == (
        [],
        value,
        [task.id],
    )


def test_workers_that_start_one_key_share_a_task_and_only_one_changes_a_revision(agent, repo):
    agent.tasks.start("Another")
    started = threading.Barrier(4, timeout=60)

    def work(number):
        with hardwon.open(repo.path) as own, suppress(hardwon.StaleRevision):
            task = own.tasks.start("Reconcile", key="inv")
            started.wait()
            task.keep("winner", number)
            return number

    with ThreadPoolExecutor(4) as pool:
        [winner] = filter(None, pool.map(work, range(1, 5)))
    assert (len(agent.tasks.list()), agent.tasks.get("inv").result("winner")) == (2, winner)


@pytest.mark.parametrize("key", ["pay", "\0\ud800 %s"])
def test_an_effect_is_stored_exactly_under_its_family_and_key(store, key):
    running = Effect(key, "running", 1, claim="worker", leased_until=1_700_000_000.25)
    failed = running._replace(status="failed", attempts=2, error="\0")
    for effect in (running, failed):
        effects.save(store, "family", effect)
        assert effects.get(store, "family", key) == effect
    assert (effects.keys_of(store, "family"), effects.get(store, "another", key)) == ([key], None)
