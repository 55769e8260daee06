from unittest import mock

import pytest

from hardwon.model.errors import NotAllowed, ServerUnavailable
from hardwon.remote.team import TeamClient
from hardwon.store.admin import audit
from hardwon.store.erasure import deletion
from hardwon.store.journal import sessions
from hardwon.workflows.sync import server
from support.laptops import sync_all
from support.teams import MISSING
from support.users import Agent, teach_setup

INSTALL = "pip install -r requirements.txt"


def test_a_fix_reaches_a_teammates_hook_with_its_evidence_and_outlasts_a_rebuild_and_retention(asha, ben):
    Agent(asha.repo).fix_stock()
    sync_all(asha, ben)
    ben.user.configure('[retention]\noutput = "1s"\nactivity = "1s"\nconversation = "1s"\n')
    ben.repo.hardwon("upkeep", "--rebuild")

    [fix] = ben.memories()
    assert "assert 13 == 7" in ben.repo.hardwon("show", fix.id).partition("Evidence  (from a teammate)")[2]
    assert "on_hand - reserved" in Agent(ben.repo).run()
    ben.repo.hardwon("audit", "verify")
    with ben.context() as ctx:
        assert len(sessions.everywhere(ctx.store)) == 1


def test_a_long_patch_reaches_a_teammate_with_its_passing_run(asha, ben):
    agent = Agent(asha.repo)
    agent.run()
    agent.edit("stock.py", "+ reserved", "- reserved")
    for number in range(20):
        agent.edit("stock.py", f"- reserved{' ' * number}\n", f"- reserved{' ' * (number + 1)}\n")
    agent.run()
    sync_all(asha, ben)

    [fix] = ben.memories()
    assert sum(source["type"] == "event" for source in asha.memories()[0].sources) > 20
    assert "✓ python -m pytest" in ben.repo.hardwon("show", fix.id)


def test_two_laptops_that_learn_one_lesson_share_one_memory_and_then_fall_silent(asha, ben, join):
    for laptop in (asha, ben):
        teach_setup(laptop.repo, INSTALL)
    sync_all(asha, ben, chen := join("chen"))

    for laptop in (asha, ben, chen):
        assert [(memory.kind, memory.confirmations) for memory in laptop.memories()] == [("fix", 2)]
        assert not any(vars(laptop.sync()).values())


def test_an_edit_an_approval_and_a_rejection_each_reach_the_others(asha, ben):
    note = asha.agent("remember", "Webhook times are in UTC.")
    sync_all(asha, ben)
    ben.agent("edit", note.id, "Webhook times are in UTC, to the second.")
    sync_all(ben, asha)
    assert asha.active() == ["Webhook times are in UTC, to the second."]

    asha.person("approve", note.id)
    sync_all(asha, ben)
    assert (ben.agent("show", note.id).approver, ben.agent("show", note.id).authority) == ("asha", "instructions")

    ben.person("reject", note.id)
    sync_all(ben, asha)
    assert asha.active() == []

    asha.person("approve", note.id)
    sync_all(asha, ben)
    assert len(ben.active()) == 1


def test_a_rejection_wins_over_an_edit_that_had_not_seen_it(asha, ben):
    note = asha.person("remember", "Invoices are numbered by the ledger.")
    sync_all(asha, ben)
    asha.person("reject", note.id)
    ben.person("edit", note.id, "Invoices are numbered by the ledger service.")
    sync_all(asha, ben)
    assert asha.active() == ben.active() == []


def test_concurrent_edits_become_a_conflict_that_one_person_settles_for_all(asha, ben):
    note = asha.person("remember", "Refunds go through the ledger.")
    sync_all(asha, ben)
    asha.person("edit", note.id, "Refunds need a second signature.")
    ben.person("edit", note.id, "The gateway batches refunds overnight.")
    asha.sync()
    assert ben.sync().conflicts == [note.id]
    asha.sync()

    for laptop in (asha, ben):
        first, second = laptop.memories()
        assert (first.conflicts, second.conflicts) == ([second.id], [first.id])
        assert laptop.active() == ["Refunds need a second signature.", "The gateway batches refunds overnight."]
    assert ben.repo.at_a_terminal("review", "resolve", note.id)[0] == 0
    sync_all(ben, asha)
    assert asha.active() == ben.active() == ["Refunds need a second signature."]


def test_a_fact_that_one_person_kept_is_safe_from_a_teammate_s_agent_and_retires_no_other(asha, ben):
    npm, pnpm, yarn = (
        asha.agent("remember", f"Packages are installed with {tool}.") for tool in ("npm", "pnpm", "yarn")
    )
    sync_all(asha, ben)
    assert asha.repo.at_a_terminal("review", "resolve", npm.id, "--seen", npm.stamp, "--seen", pnpm.stamp)[0] == 0
    sync_all(asha, ben)
    with pytest.raises(NotAllowed, match="a person has ruled on it"):
        ben.agent("edit", npm.id, "Packages are installed with bun.")
    assert asha.active() == ben.active() == [npm.text, yarn.text]


@pytest.mark.parametrize("call", ["offer", "changes"])
def test_a_sync_whose_answer_is_lost_repeats_nothing(asha, ben, call):
    real = getattr(TeamClient, call)

    def lose_the_answer(*arguments):
        real(*arguments)
        raise ServerUnavailable("The line dropped.")

    def stumble(laptop):
        with mock.patch.object(TeamClient, call, lose_the_answer), pytest.raises(ServerUnavailable):
            laptop.sync()
        laptop.sync()

    note = asha.person("remember", "Refunds go through the ledger.")
    stumble(asha)
    ben.sync()
    for laptop, text in ((asha, "Refunds need a second signature."), (ben, "The gateway batches refunds.")):
        laptop.person("edit", note.id, text)
        stumble(laptop)
    asha.sync()
    assert len(asha.memories()) == len(ben.memories()) == 2


def test_a_long_feed_comes_in_pages(asha, ben, monkeypatch):
    monkeypatch.setattr(server, "PAGE", 2)
    for subject in ("Refunds", "Invoices", "Coupons", "Receipts", "Quotes"):
        asha.agent("remember", f"{subject} have a table of their own.")
    assert (asha.sync().sent, ben.sync().received) == (5, 5)


def test_laptops_give_back_what_the_server_lost_to_a_restore(asha, team, join):
    edited = asha.person("remember", "Refunds go through the ledger.")
    asha.sync()
    with team.store() as store:
        head = audit.head(store)
    asha.person("edit", edited.id, "Refunds need a second signature.")
    lost = asha.person("remember", "Coupons are case-blind.")
    asha.sync()
    with team.store() as store, store.transaction():
        deletion.delete_memory(store, lost.id)
        store.run("DELETE FROM team_copies WHERE tenant = :tenant AND memory = :id", id=lost.id)
        store.run("DELETE FROM memory_versions WHERE tenant = :tenant AND version = 2")
        store.run("UPDATE memories SET version = 1 WHERE tenant = :tenant")
        store.run("DELETE FROM audit WHERE tenant = :tenant AND sequence > :last", last=head.sequence)
        store.upsert("audit_heads", "", **head._asdict())

    asha.sync()
    sync_all(asha, ben := join("ben"))
    assert asha.active() == ben.active() == ["Coupons are case-blind.", "Refunds need a second signature."]


def test_a_fix_that_ci_taught_the_server_reaches_a_laptop(asha, team):
    team.member("ci").fixes("cloud")
    asha.sync()
    assert "requirements.txt" in Agent(asha.repo).report("python -m pytest", MISSING, 1)
