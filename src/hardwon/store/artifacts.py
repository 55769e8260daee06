"""Outputs and diffs: compressed, and stored once for each repository."""

import zlib

from hardwon.store.connection import Store


def pack(text: str) -> bytes:
    return zlib.compress(text.encode(), 3)


def unpack(content: bytes | None) -> str:
    return zlib.decompress(content).decode() if content else ""


def put(store: Store, repository: str, text: str) -> str | None:
    if not text:
        return None
    digest = store.digest(repository, text)
    store.insert("artifacts", "DO NOTHING", digest=digest, repository=repository, size=len(text), content=pack(text))
    return digest
