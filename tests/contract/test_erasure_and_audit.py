"""Erasure, retention and the audit log."""

import pytest

from contract.scenes import FAILURE, teach
from hardwon.govern import audit_chain
from hardwon.model.errors import AuditBroken
from hardwon.store.admin import audit
from hardwon.store.journal import sessions, timeline
from hardwon.store.recall import search
from hardwon.workflows.core.audit import entries


def count(store, table):
    return store.value(f"SELECT count(*) FROM {table} WHERE tenant = :tenant")


def test_erasing_a_session_takes_all_that_came_of_it_and_it_stays_gone(person, store):
    teach(person)
    kept, [session] = person.remember("Webhook times are UTC."), sessions.everywhere(store)
    assert person.forget(session=session.id)["counts"]["sessions"] == 1
    person.upkeep()
    assert [count(store, table) for table in ("events", "payloads", "artifacts", "episodes", "sightings")] == [0] * 5
    assert (person.list(every_status=True), person.recall(FAILURE)) == ([kept], [])
    assert (search.frequencies(store, ["zanzibar"], 9)["zanzibar"], audit_chain.verify(store, 0) > 0) == (0, True)


def test_an_erased_command_leaves_the_later_failure_that_quoted_it(person, store):
    session = person.session()
    session.ran("pip install ngozi", "done", 0)
    session.ran("python build.py", FAILURE, 1)
    quoted = "SELECT data FROM sightings WHERE tenant = :tenant"
    assert "ngozi" in store.value(quoted)
    person.forget(matching="ngozi")
    assert "ngozi" not in store.value(quoted)


def test_erasing_by_text_reaches_outputs_notes_and_tasks(person, store):
    person.session().ran("cat customers", "Ngozi Okafor, Lagos", 0)
    person.remember("Ngozi Okafor has the keys.")
    person.tasks.start("Refund").keep("customer", "Ngozi Okafor")
    counts = person.forget(matching="ngozi okafor")["counts"]
    assert (counts["events"], counts["memories"], counts["tasks"]) == (1, 1, 1)
    assert [count(store, table) for table in ("artifacts", "memory_versions", "task_results")] == [0] * 3


def test_erasing_a_repository_or_a_person_keeps_the_log_whole(person, store):
    teach(person)
    person.remember("Webhook times are UTC.")
    person.recall("webhook")
    person.forget(person="asha")
    person.forget(repository=True)
    assert (count(store, "memories"), count(store, "repositories")) == (0, 0)
    assert audit_chain.verify(store, 0) == audit.head(store).sequence


def test_retention_takes_old_outputs_and_spares_evidence(person, store, later):
    teach(person)
    person.session().ran("ls", "a listing", 0)
    later(100)
    person.upkeep()
    events = [
        event for each in sessions.everywhere(store) for event in timeline.of_session(store, each.id, outputs=True)
    ]
    assert (FAILURE in (outputs := [event.output for event in events]), "a listing" in outputs) == (True, False)


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("UPDATE audit SET actor = 'system' WHERE sequence = 2", "entry 2 has been altered"),
        ("DELETE FROM audit WHERE sequence = 3", "entry 3 is missing"),
        ("UPDATE memory_versions SET text = 'Never.'", "entry 1 wrote"),
        ("DELETE FROM recalls", "sealed read 1, which is missing"),
    ],
)
def test_the_audit_log_shows_tampering(agent, person, store, tampering, finding):
    person.approve(agent.remember("Always check invoices.").id)
    agent.recall("invoices")
    with store.transaction():
        audit_chain.seal(store)
    assert audit_chain.verify(store, 0) == 3
    store.run(tampering)
    with pytest.raises(AuditBroken, match=finding):
        audit_chain.verify(store, 0)


@pytest.mark.parametrize("kind", ["session", "task", "repository", "event"])
def test_the_log_says_what_was_erased(person, store, kind):
    person.session().ran("cat customers", "Ngozi Okafor", 0)
    task, [session] = person.tasks.start("Refund Ngozi"), sessions.everywhere(store)
    event = timeline.of_session(store, session.id)[-1]
    name = {"session": session.id, "task": task.id, "repository": session.repository, "event": event.id}[kind]
    receipt = person.forget(repository=True) if kind == "repository" else person.forget(name)
    with person._context() as ctx:
        [whole], [one], everything = (entries(ctx, 50, about) for about in (receipt["id"], name, ""))
    assert (whole["target"], whole["counts"]) == ({"kind": kind, "id": name}, receipt["counts"])
    assert (one["action"], one["receipt"], "Ngozi" in str(everything)) == ("erased", receipt["id"], False)
    assert audit_chain.verify(store, 0) == len(everything)
    store.run("UPDATE audit SET digest = replace(digest, '1', '0') WHERE action = 'erasure'")
    with pytest.raises(AuditBroken, match="altered"):
        audit_chain.verify(store, 0)
