import pytest

from hardwon.store.recall import search
from hardwon.store.recall.search import SearchScope
from support.users import ids

NOTES = [
    "Invoices are posted by `postInvoiceBatch` every night.",
    "The ledger rounds invoices to whole cents, and invoices never change afterwards.",
    "The café menu is cached for an hour.",
    "请求超时会重试三次",
    "The parser is written in C++ for speed.",
    "Webhook times are UTC.",
    "Exports run on the replica.",
]


def test_words_are_found_by_stem_part_accent_and_script(agent):
    notes = [agent.remember(text) for text in NOTES]
    for query, wanted in {"posting batches": 0, "rounded": 1, "CAFE": 2, "超时": 3, "超": 3, "c++": 4}.items():
        assert ids(agent.recall(query)) == [notes[wanted].id], query
    assert agent.recall("'; DROP TABLE memories; -- %s :tenant \\ \0 \"*") == []


def test_both_databases_give_the_same_scores(agent, store):
    first, second, *_ = (agent.remember(text) for text in NOTES)
    where = SearchScope(store.value("SELECT id FROM repositories WHERE tenant = :tenant"))
    scores = search.by_terms(store, where, ["invoic", "ledger", "ledger"], 5)
    assert scores == pytest.approx({second.id: 5.941806, first.id: 1.451553})
    assert list(search.by_terms(store, where, ["invoic", "night"], 5, every=True)) == [first.id]
    assert search.frequencies(store, ["invoic", "unheard"], 9) == {"invoic": 2, "unheard": 0}
    assert (search.frequencies(store, ["invoic"], 1), search.size(store)) == ({"invoic": 1}, 7)


def test_filters_narrow_a_search(agent, person):
    fact = agent.remember("The ledger is slow.", sources=["commit:HEAD"], language="python")
    risk = person.remember("The ledger loses cents.", kind="risk")
    for filters in ({"kind": "fact"}, {"source": "commit"}, {"source": "agent"}, {"language": "python"}):
        assert ids(agent.recall("ledger", **filters)) == [fact.id], filters
    assert (ids(agent.recall("ledger", kind=["risk"], since="1d")), agent.recall("ledger", until="1d")) == (
        [risk.id],
        [],
    )


@pytest.mark.usefixtures("model")
def test_meaning_is_matched_until_the_memory_is_edited_or_erased(person):
    question = "users cannot sign in because of time skew"
    edited, erased, _ = map(
        person.remember,
        ("Logins fail when the auth server's clock drifts.", "Sign-in breaks if the clocks differ.", NOTES[2]),
    )
    person.upkeep()
    assert (set(person.recall(question)), person.recall(question, kind="risk")) == ({edited, erased}, [])
    person.edit(edited.id, "Invoices are posted monthly.")
    person.forget(erased.id)
    assert person.recall(question) == []
