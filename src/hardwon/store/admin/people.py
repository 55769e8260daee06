"""Stores the names behind the pseudonyms that logs give actors. A name is kept here alone, where it can be erased."""

from hardwon.model.actors import Actor
from hardwon.store.connection import Store


def label(store: Store, actor: Actor) -> str:
    """Return an actor's pseudonym, and store the name behind it."""
    if actor.name:
        store.insert("people", "DO NOTHING", digest=_digest(store, actor), name=actor.name)
    return _pseudonym(store, actor)


def known_label(store: Store, actor: Actor) -> str:
    """Return an actor's pseudonym, or "" if `label` has yet to store the name behind it."""
    sql = "SELECT 1 FROM people WHERE tenant = :tenant AND digest = :digest"
    return _pseudonym(store, actor) if not actor.name or store.value(sql, digest=_digest(store, actor)) else ""


def pseudonym_ending(store: Store, name: str) -> str:
    """Return how the pseudonyms of a person and of their agents end."""
    return f":{_digest(store, Actor('person', name))}"


def _pseudonym(store: Store, actor: Actor) -> str:
    return f"{actor.kind}:{_digest(store, actor)}" if actor.name else actor.kind


def _digest(store: Store, actor: Actor) -> str:
    return store.digest("person", actor.name)[:16]


def behind(store: Store, pseudonym: str) -> str:
    """Return who is behind a pseudonym, as in "asha", "an agent of asha" or "system"."""
    kind, _, digest = pseudonym.partition(":")
    name = store.value("SELECT name FROM people WHERE tenant = :tenant AND digest = :digest", digest=digest)
    if not digest:
        return kind
    return ("an agent of " if kind == "agent" else "") + (name or "someone erased")


def names(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT name FROM people WHERE tenant = :tenant")]


def erase(store: Store, name: str) -> None:
    """Erase a person's name, here and on memories. What they approved stays approved."""
    store.run("DELETE FROM people WHERE tenant = :tenant AND name = :name", name=name)
    for table, column in (("memories", "owner"), ("memories", "decided_by"), ("memory_versions", "approver")):
        store.run(f"UPDATE {table} SET {column} = '[erased]' WHERE tenant = :tenant AND {column} = :name", name=name)
