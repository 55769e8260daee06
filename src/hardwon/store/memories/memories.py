"""Stores memories, their versions and their sources. Only `govern` writes here."""

import json
import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from hardwon.model.kinds import KINDS, KindRules
from hardwon.model.memories.memory import Anchor, Memory, Scope, Source
from hardwon.model.record import Record
from hardwon.store.connection import Row, Store, sql_list

if TYPE_CHECKING:
    from hardwon.model.access import Visibility

_HEAD = (
    *("id", "repository", "identity", "kind", "derived", "version", "status", "status_reason", "authority"),
    *("confidence", "confirmations", "language", "sensitivity", "owner", "decided_by", "pinned"),
    *("created_at", "verified_at", "expires_at", "offered_at"),
)
_IN_A_VERSION = ("fingerprint", "details", "key", "anchors", "revisit", "check", "redacted")
LIVE = "m.status = 'active' AND (m.expires_at IS NULL OR m.expires_at > :now)"
RAN_OUT = "its time ran out"
WAITING = "m.status IN ('pending', 'quarantined')"
_STATUS_NOW = "CASE WHEN m.status = 'active' AND m.expires_at <= :now THEN 'expired' ELSE m.status END"
_SOURCES = """SELECT json_group_array(json_array(l.position, l.target_type, l.target)) FROM memory_links l
              WHERE l.tenant = m.tenant AND l.memory = m.id AND l.relation = 'source'"""
_BEST_SUPPORTED_FIRST = "m.pinned DESC, m.confirmations DESC, coalesce(m.verified_at, m.created_at) DESC, m.id"


class Version(Record):
    """One version of a memory, with who made it and when."""

    memory: Memory  # as it read then
    author: str
    created_at: float
    salt: str


def visible_to(visibility: "Visibility | None") -> str:
    """Return the SQL condition on `m` that keeps a server's caller to their grants. It uses `:viewer`."""
    if visibility is None:
        return "TRUE"
    levels = sql_list(visibility.sensitivities)
    return f"m.sensitivity IN ({levels}) AND (m.audience = 'team' OR m.owner = :viewer)"


def viewer(visibility: "Visibility | None") -> str:
    """Return the value of `:viewer` for `visible_to`'s condition."""
    return visibility.user if visibility else ""


def select(store: Store, condition: str, *, which: str = "m.version", **parameters: object) -> list[Memory]:
    """Return the visible memories that meet an SQL condition, which may use the tables `m` and `v`, and `:now`."""
    rows = store.rows(
        f"""SELECT m.{", m.".join(_HEAD)}, m.audience, m.place, m.place_name,
                   v.version, v.title, v.text, v.approver, v.data, ({_SOURCES})
            FROM memories m JOIN memory_versions v ON v.tenant = m.tenant AND v.memory = m.id AND v.version = {which}
            WHERE m.tenant = :tenant AND {visible_to(store.visibility)} AND {condition}""",
        now=time.time(),
        viewer=viewer(store.visibility),
        **parameters,
    )
    return [_memory(row) for row in rows]


def _memory(row: Row) -> Memory:
    fields: dict[str, Any] = dict(zip(_HEAD, row, strict=False))
    *scope, version, title, text, approver, data, sources = row[len(_HEAD) :]
    fields.update(json.loads(data), version=version, title=title, text=text, approver=approver, scope=Scope(*scope))
    fields.update(
        anchors=tuple(Anchor(*anchor) for anchor in fields["anchors"]),
        redacted=tuple(fields["redacted"]),
        derived=bool(fields["derived"]),
        pinned=bool(fields["pinned"]),
    )
    # Upkeep records an expiry some time later. A reader must see it at once.
    if fields["status"] == "active" and (fields["expires_at"] or float("inf")) <= time.time():
        fields.update(status="expired", status_reason=RAN_OUT)
    return Memory(**fields, sources=tuple(Source(*source) for _, *source in sorted(json.loads(sources or "[]"))))


def get(store: Store, memory: str) -> Memory | None:
    return next(iter(select(store, "m.id = :id", id=memory)), None)


def get_many(store: Store, names: Iterable[str]) -> list[Memory]:
    """Return the memories with these ids in the order given, without those that are gone."""
    if not (names := list(names)):
        return []
    found = select(store, "m.id IN (SELECT value FROM json_each(:names))", names=json.dumps(names))
    by_id = {memory.id: memory for memory in found}
    return [by_id[name] for name in names if name in by_id]


def is_stored_as_active(store: Store, memory: str) -> bool:
    """Return whether a memory's row says active, even if its expiry has passed."""
    return bool(store.value("SELECT status = 'active' FROM memories WHERE tenant = :tenant AND id = :id", id=memory))


def by_identity(store: Store, repository: str, identity: str) -> Memory | None:
    """Return the repository's oldest memory with this identity, or None."""
    condition = "m.repository = :repository AND m.identity = :identity"
    found = select(store, condition, repository=repository, identity=identity)
    return min(found, key=lambda memory: memory.created_at, default=None)


def named(store: Store, repository: str, prefix: str) -> list[Memory]:
    """Return the memories whose id begins with the prefix: two at most, enough to show that it is ambiguous."""
    condition = "m.id >= :prefix AND m.id < :prefix || 'z' AND m.repository = :repository LIMIT 2"
    return select(store, condition, repository=repository, prefix=prefix) if prefix else []


def of_repository(store: Store, repository: str) -> list[Memory]:
    """Return a repository's memories of any status, the best supported first."""
    return select(store, f"m.repository = :repository ORDER BY {_BEST_SUPPORTED_FIRST}", repository=repository)


def of_kind_and_status(store: Store, repository: str, kind: str, status: str, offset: int, limit: int) -> list[Memory]:
    """Return a page of a repository's memories, the best supported first. An empty kind or status matches any."""
    condition = f"""m.repository = :repository AND :kind IN ('', m.kind) AND :status IN ('', {_STATUS_NOW})
                    ORDER BY {_BEST_SUPPORTED_FIRST} LIMIT :limit OFFSET :offset"""
    return select(store, condition, repository=repository, kind=kind, status=status, offset=offset, limit=limit)


def count(store: Store, repository: str) -> int:
    """Count a repository's memories, whatever their status or visibility."""
    sql = "SELECT count(*) FROM memories WHERE tenant = :tenant AND repository = :repository"
    return int(store.value(sql, repository=repository))


def page_of(store: Store, repository: str, after: str, size: int) -> list[Memory]:
    """Return a page of a repository's memories in the order of their ids, which no change moves."""
    condition = "m.repository = :repository AND m.id > :after ORDER BY m.id LIMIT :size"
    return select(store, condition, repository=repository, after=after, size=size)


def derived(store: Store, repository: str, kind: str) -> list[Memory]:
    """Return a repository's derived memories of one kind, oldest first."""
    condition = "m.repository = :repository AND m.kind = :kind AND m.derived = 1 ORDER BY m.created_at, m.id"
    return select(store, condition, repository=repository, kind=kind)


def everywhere(store: Store) -> list[Memory]:
    """Return every repository's memories, oldest first."""
    return select(store, "TRUE ORDER BY m.created_at")


def waiting(store: Store, repository: str, among_latest: int = 0) -> list[Memory]:
    """Return the pending and quarantined memories. With `among_latest`, look only at that many newest memories."""
    condition = f"m.repository = :repository AND {WAITING} AND m.number > :after"
    return select(store, condition, repository=repository, after=among_latest and last_number(store) - among_latest)


def last_number(store: Store) -> int:
    """Return the newest memory's number, or 0. Numbers rise as memories are made."""
    return int(store.value("SELECT max(number) FROM memories") or 0)


def offered_since(store: Store, moment: float) -> int:
    """Count the memories that review first showed at or after the moment."""
    sql = "SELECT count(*) FROM memories WHERE tenant = :tenant AND offered_at >= :moment"
    return int(store.value(sql, moment=moment))


def overdue(store: Store, waiting_since: float) -> list[Memory]:
    """Return the active memories that are past their expiry, and the proposals that have waited too long."""
    condition = f"(m.status = 'active' AND m.expires_at <= :now OR {WAITING} AND v.created_at < :since)"
    return select(store, condition, since=waiting_since)


def of_kinds(is_wanted: Callable[[KindRules], bool]) -> str:
    """Return the SQL condition that `m` is of a kind whose rules pass the test."""
    names = sql_list(kind for kind, rules in KINDS.items() if is_wanted(rules))
    return f"m.kind IN ({names})"


def learned_with_text(store: Store, repository: str, text: str) -> Memory | None:
    """Return an active fix or failure with exactly this text, or None."""
    learned = of_kinds(lambda rules: rules.from_episodes)
    condition = f"m.repository = :repository AND m.status = 'active' AND {learned} AND v.text = :text"
    return next(iter(select(store, condition, repository=repository, text=text)), None)


def citing(store: Store, source: str) -> list[str]:
    """Return the ids of the memories that have this source."""
    sql = "SELECT memory FROM memory_links WHERE tenant = :tenant AND target = :source AND relation = 'source'"
    return [memory for (memory,) in store.rows(sql, source=source)]


def versions(store: Store, memory: str) -> list[Version]:
    """Return a memory's versions, oldest first."""
    sql = """SELECT author, created_at, salt FROM memory_versions
             WHERE tenant = :tenant AND memory = :id ORDER BY version"""
    contents = select(store, "m.id = :id ORDER BY v.version", which="v.version", id=memory)
    return [Version(content, *row) for content, row in zip(contents, store.rows(sql, id=memory), strict=False)]


def save(store: Store, memory: Memory, author: str) -> str:
    """Save a memory with its current version and its sources, and return the version's salt."""
    head = {name: getattr(memory, name) for name in _HEAD}
    audience, place, name = memory.scope
    store.upsert("memories", "id", **head, audience=audience, place=place, place_name=name)
    salt = save_version(store, memory, author, time.time())
    for position, source in enumerate(memory.sources):
        link(store, memory.id, "source", source, position)
    return salt


def save_version(store: Store, memory: Memory, author: str, created_at: float) -> str:
    """Save a version and return its salt. Its content is written once; its approval and its anchors may change."""
    data = json.dumps({name: getattr(memory, name) for name in _IN_A_VERSION}, ensure_ascii=False)
    store.insert(
        "memory_versions",
        "(tenant, memory, version) DO UPDATE SET approver = excluded.approver, data = excluded.data",
        **{name: getattr(memory, name) for name in ("version", "title", "text", "approver")},
        memory=memory.id,
        data=data,
        author=author,
        salt=os.urandom(12).hex(),
        created_at=created_at,
    )
    sql = "SELECT salt FROM memory_versions WHERE tenant = :tenant AND memory = :memory AND version = :version"
    return str(store.value(sql, memory=memory.id, version=memory.version))


def link(store: Store, memory: str, relation: str, target: Source, position: int = 0) -> None:
    """Link a memory to a source or to another memory, unless it already is."""
    fields = {"relation": relation, "target_type": target.type, "target": target.id, "position": position}
    store.insert("memory_links", "DO NOTHING", memory=memory, **fields)


def supersede_twins(store: Store, source: str, target: str) -> None:
    """Supersede each memory of `source` that `target` has too, and free its identity for that twin's sake."""
    sql = """UPDATE memories SET identity = id, status = 'superseded', status_reason = 'merged with its twin'
             WHERE tenant = :tenant AND repository = :source
             AND identity IN (SELECT identity FROM memories WHERE tenant = :tenant AND repository = :target)"""
    store.run(sql, source=source, target=target)
