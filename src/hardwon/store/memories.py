"""Memories, their versions and their sources. Only the gate writes here."""

import json
import time

from hardwon.model.clock import iso
from hardwon.model.memories import Memory, Scope, Source
from hardwon.store.connection import Store

_HEAD = (
    *("id", "repository", "key", "kind", "version", "status", "status_reason", "authority"),
    *("confidence", "confirmations", "created_at", "verified_at", "expires_at"),
)


def _select(store: Store, condition: str, **parameters: object) -> list[Memory]:
    rows = store.rows(
        f"""SELECT m.{", m.".join(_HEAD)}, m.audience, m.place, m.place_name, v.title, v.text, v.details
            FROM memories m JOIN memory_versions v ON v.tenant = m.tenant AND v.memory = m.id AND v.version = m.version
            WHERE m.tenant = :tenant AND {condition}""",
        **parameters,
    )
    return [
        Memory(
            **dict(zip(_HEAD, row, strict=False)),
            scope=Scope(*row[-6:-3]),
            title=row[-3],
            text=row[-2],
            details=json.loads(row[-1]),
            sources=_sources(store, row[0]),
        )
        for row in rows
    ]


def _sources(store: Store, memory: str) -> tuple[Source, ...]:
    sql = """SELECT target_type, target FROM memory_links
             WHERE tenant = :tenant AND memory = :memory AND relation = 'source' ORDER BY position"""
    return tuple(Source(*row) for row in store.rows(sql, memory=memory))


def by_key(store: Store, repository: str, key: str) -> Memory | None:
    condition = "m.repository = :repository AND m.key = :key ORDER BY m.created_at LIMIT 1"
    return next(iter(_select(store, condition, repository=repository, key=key)), None)


def named(store: Store, repository: str, prefix: str) -> list[Memory]:
    condition = "m.repository = :repository AND substr(m.id, 1, length(:prefix)) = :prefix"
    return _select(store, condition, repository=repository, prefix=prefix)


def of_repository(store: Store, repository: str) -> list[Memory]:
    """The best supported first."""
    condition = "m.repository = :repository ORDER BY m.confirmations DESC, m.verified_at DESC, m.id"
    return _select(store, condition, repository=repository)


def versions(store: Store, memory: str) -> list[dict[str, object]]:
    sql = """SELECT version, title, text, details, created_at FROM memory_versions
             WHERE tenant = :tenant AND memory = :memory ORDER BY version"""
    return [
        {
            "version": version,
            "title": title,
            "text": text,
            "details": json.loads(details),
            "created_at": iso(created_at),
        }
        for version, title, text, details, created_at in store.rows(sql, memory=memory)
    ]


def save(store: Store, memory: Memory) -> None:
    head = {name: getattr(memory, name) for name in _HEAD}
    audience, place, name = memory.scope
    store.upsert("memories", "id", **head, audience=audience, place=place, place_name=name)
    content = {"title": memory.title, "text": memory.text, "details": json.dumps(memory.details, ensure_ascii=False)}
    store.insert(
        "memory_versions", "DO NOTHING", memory=memory.id, version=memory.version, created_at=time.time(), **content
    )
    for position, source in enumerate(memory.sources):
        link = {"relation": "source", "target_type": source.type, "target": source.id, "position": position}
        store.insert("memory_links", "DO NOTHING", memory=memory.id, **link)
