"""What retention takes of finished tasks and of the log of recalls, and what outlives them."""

import time
from contextlib import suppress

import pytest

import hardwon
from hardwon.govern import audit_chain
from hardwon.govern.erasure import retention
from hardwon.home.config import load_settings
from hardwon.home.folders import find_home
from hardwon.model.clock import DAY
from hardwon.model.errors import AuditBroken
from hardwon.store.recall import recalls
from hardwon.store.stats import history


@pytest.fixture
def after(store, user, monkeypatch):
    """Lets days pass, and applies retention with these settings."""

    def apply(days, settings=""):
        user.configure(f"[retention]\n{settings}")
        with store.transaction():
            audit_chain.seal(store)
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + days * DAY)
        return retention.apply(store, load_settings(find_home(), ""))

    return apply


def objectives(memory):
    return sorted(task.objective for task in memory.tasks.list(ended_too=True))


def time_out(_):
    raise TimeoutError


def test_a_finished_task_goes_and_its_effect_does_not_run_again(agent, store, after):
    payments, task = [], agent.tasks.start("Reconcile", key="inv")
    task.keep("invoice", 104)
    task.effect("pay", payments.append)
    task.finish()
    assert (after(179), after(2), objectives(agent)) == (0, 1, [])
    assert [store.value(f"SELECT count(*) FROM {name}") for name in ("task_events", "task_results", "effects")] == [
        0
    ] * 3
    again = agent.tasks.start("Reconcile", key="inv")
    with pytest.raises(hardwon.BadInput, match="will not run again"):
        again.effect("pay", payments.append)
    assert (again.effect("pay", payments.append, recover=lambda key: key), len(payments)) == (payments[0], 1)


def test_a_task_stays_while_anything_waits_on_it(agent, after):
    forked, doubtful, cited, plain = map(agent.tasks.start, ("forked", "doubtful", "cited", "plain"))
    forked.fork()
    with suppress(TimeoutError):
        doubtful.effect("pay", time_out)
    agent.remember("The bank settles overnight.", sources=[f"task:{cited.id}"])
    for task in (forked, doubtful, cited, plain):
        task.finish(status="failed")
    after(2, 'tasks = "1d"')
    assert objectives(agent) == ["cited", "doubtful", "forked", "forked"]


def test_an_earlier_release_s_task_stays_until_a_span_is_set(agent, store, after):
    agent.tasks.start("old").finish()
    with store.transaction():
        store.run("UPDATE task_events SET message = ''")
    agent.tasks.start("new").finish()
    assert (after(200, 'tasks = "never"'), after(0), objectives(agent)) == (0, 1, ["old"])
    assert (after(0, 'tasks = "180d"'), objectives(agent)) == (1, [])


def test_old_reads_go_only_if_asked_and_leave_the_counts_the_pushes_and_a_log_that_verifies(person, store, after):
    note = person.remember("Webhook times are UTC.", pinned=True)
    assert "UTC" in person.session().start()
    [session] = [entry.recall.session for entry in recalls.select(store, "session != ''")]
    pushes = history.pushes(store, session)
    for _ in range(3):
        person.recall("webhook")
        person.brief()
        assert after(40) == 0
    assert (after(0, 'recalls = "60d"'), recalls.counts(store, [note.id])[note.id]) == (4, (4, 3))
    person.recall("webhook")
    assert (after(30, 'recalls = "60d"'), recalls.counts(store, [note.id])[note.id]) == (2, (4, 4))
    assert (history.pushes(store, session), len(recalls.select(store, "sequence > 0"))) == (pushes, 2)
    audit_chain.verify(store, 0)
    person.forget(note.id)
    assert (recalls.select(store, "memory != ''"), audit_chain.verify(store, 0) > 0) == ([], True)
    with store.transaction():
        store.run("DELETE FROM recalls WHERE sequence = 1")
    with pytest.raises(AuditBroken):
        audit_chain.verify(store, 0)


def test_retention_does_not_cover_up_an_altered_read(agent, store, after):
    agent.remember("Webhook times are UTC.")
    for _ in range(3):
        agent.recall("webhook")
        after(1)
    with store.transaction():
        store.run("UPDATE recalls SET actor = 'system' WHERE sequence = 2")
    assert after(5, 'recalls = "1d"') == 1
    with pytest.raises(AuditBroken, match="read 2, which has been altered"):
        audit_chain.verify(store, 0)
