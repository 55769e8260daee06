"""Outputs and diffs: compressed, and stored once for each repository."""

import zlib

from hardwon.store.connection import Store


def pack(text: str) -> bytes:
    return zlib.compress(text.encode(), 3)


def unpack(content: bytes | None) -> str:
    return zlib.decompress(content).decode() if content else ""


def read(store: Store, content: bytes | None) -> str:
    """The text of an artifact, from the content of its row."""
    return unpack(content and store.unsealed(content))


def put(store: Store, repository: str, text: str) -> str | None:
    if not text:
        return None
    digest = store.digest(repository, text)
    put_as(store, digest, repository, text)
    return digest


def put_as(store: Store, digest: str, repository: str, text: str, *, sensitive: bool = False) -> None:
    fields = {"sensitive": sensitive, "size": len(text), "content": store.sealed(pack(text))}
    store.insert("artifacts", "DO NOTHING", digest=digest, repository=repository, **fields)
