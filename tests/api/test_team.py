"""The Python API through a server."""

import inspect
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

import hardwon
from support.teams import MISSING, REMOTE


@pytest.fixture
def connect(team):
    return lambda role, **options: hardwon.connect(team.url, team.member(role).token, repository=REMOTE, **options)


def test_it_has_the_local_methods_with_the_same_arguments():
    def methods(kind):
        return {name: str(inspect.signature(each).parameters) for name, each in vars(kind).items() if name[0] != "_"}

    local = {
        name: each for name, each in methods(hardwon.Hardwon).items() if name not in ("resume", "where", "checkpointer")
    }
    assert methods(hardwon.Team) == local


def test_memories_are_saved_found_reviewed_and_erased_with_the_token_s_authority(connect):
    agent, reviewer = connect("agent"), connect("reviewer")
    note = agent.remember("Jobs live in Postgres.", kind="decision", alternatives="Redis")
    assert (agent.recall("jobs"), agent.brief("jobs").cited, note.alternatives) == ([note], [note.id], ["Redis"])
    agent.edit(note.id, "Always keep jobs in Postgres.")
    with pytest.raises(hardwon.NotAllowed):
        agent.approve(note.id)
    assert (agent.list(), reviewer.approve(note.id).status, len(agent.history(note.id))) == ([], "active", 2)
    assert reviewer.forget(note.id)["memories"] == [note.id]
    with pytest.raises(hardwon.NotFound):
        agent.show(note.id)


def test_the_repository_is_that_of_the_checkout_and_a_session_is_told_what_ci_learned(team, repo, monkeypatch):
    team.member("ci").fixes("build 1")
    monkeypatch.chdir(repo.path)
    with pytest.raises(hardwon.BadInput, match="no git remote"):
        hardwon.connect(team.url, "token")
    repo.sh("git remote add origin git@example.com:shop/app.git")
    session = hardwon.connect(team.url, team.member("agent").token).session()
    session.edited("stock.py", "a\n", "b\n")
    assert "pip install -r requirements.txt" in session.ran("python -m pytest", MISSING, 1)


def test_workers_on_two_machines_share_a_task_and_a_reviewer_answers_it(connect):
    task, late = (connect("agent").tasks.start("Reconcile", key="inv/104", plan=["fetch", "pay"]) for _ in "ab")
    task.keep("invoice", {1: (Decimal("1.10"), "\ud800")})
    task.complete("fetch")
    with pytest.raises(hardwon.StaleRevision):
        late.complete("fetch")
    with pytest.raises(hardwon.ApprovalPending):
        task.approval("ok", "Pay?")
    with pytest.raises(hardwon.NotAllowed):
        task.decide("ok", approved=True)
    with pytest.raises(hardwon.BadInput, match="not a change that a worker can make"):
        task._change("decided", name="ok", question="Pay?", approved=True, note="")
    connect("reviewer").tasks.get("inv/104").decide("ok", approved=True)
    task.approval("ok", "Pay?")
    assert (task.fork(2).result("invoice"), task.at(1).completed) == ({1: (Decimal("1.10"), "\ud800")}, [])
    assert [event["type"] for event in task.history()] == ["started", "result", "completed", "asked", "decided"]


def test_an_effect_runs_once_across_machines_and_is_in_doubt_when_its_lease_ends(connect):
    calls, tasks = [], [connect("agent").tasks.start("Reconcile", key="inv") for _ in "ab"]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda task: task.effect("pay", lambda key: calls.append(key) or 7), tasks)) == [7, 7]
    dead = connect("agent", lease=0.1).tasks.get("inv")
    dead._backend.claim(dead.id, "mail", "ab" * 8)
    with pytest.raises(hardwon.EffectInDoubt):
        tasks[0].effect("mail", calls.append)
    assert (tasks[1].effect("mail", calls.append, recover=lambda _: "sent"), len(calls)) == ("sent", 1)


def test_a_long_effect_renews_its_lease(connect):
    task = connect("agent", lease=0.3).tasks.start("Reconcile")

    def outlast(_):
        first = task._backend.effects_of(task.id)[0].leased_until
        while task._backend.effects_of(task.id)[0].leased_until == first:
            time.sleep(0.05)
        return "done"

    assert (task.effect("slow", outlast), task.effects()) == ("done", {"slow": "done"})


def test_a_task_gives_its_context_and_a_reader_s_brief_holds_none(connect):
    agent = connect("agent")
    task = agent.tasks.start("Reconcile", plan=["fetch", "pay"])
    task.effect("mail", lambda _: "sent")
    with agent.session() as session:
        assert session.called("search", {"query": "invoice"}) == session.corrected("Use euros.", tool="pay") == ""
    assert ("Effects done: mail" in task.context(), connect("reader").brief("Reconcile").text) == (True, "")
