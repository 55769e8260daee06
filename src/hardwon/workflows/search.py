"""Finds memories for a question."""

from hardwon.model.memories import Memory
from hardwon.model.terms import STOP_WORDS, terms_of
from hardwon.recall.judging import is_in_scope, judged
from hardwon.store import memories, search
from hardwon.workflows.auditing import note_reads
from hardwon.workflows.here import Here
from hardwon.workspace.history import History


def recall(here: Here, query: str, limit: int = 10) -> list[Memory]:
    terms = [term for term in dict.fromkeys(terms_of(query)) if term not in STOP_WORDS]
    found = (memories.get(here.store, name) for name in search.by_terms(here.store, here.repository, terms, 4 * limit))
    history = History(here.checkout)
    hits = [judged(here.store, each, history) for each in found if each and is_in_scope(each, here.checkout)][:limit]
    note_reads(here, hits)
    return hits
