"""Embeds memories and queries for semantic search. Importing this needs the `semantic` extra."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from hardwon.embedding.encoder import Vectors, encoder_for
from hardwon.embedding.files import ModelFiles
from hardwon.store.connection import Store
from hardwon.store.memories import memories
from hardwon.store.recall import vectors

_BATCH, _MOST_THREADS = 32, 4


def embed_missing(store: Store, model: str, files: ModelFiles, advance: Callable[[int], None]) -> int:
    """Embed the memories that have no vector from this model, a batch per transaction, and return how many."""
    encoder, after, done = encoder_for(files), 0, 0
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        while batch := vectors.missing(store, model, after, _BATCH):
            encoded = encoder.encode([memory.gist for _, memory in batch], pool)
            with store.transaction():
                for (_, memory), vector in zip(batch, encoded, strict=True):
                    vectors.save(store, memory, model, vectors.pack(vector))
            after, done = batch[-1][0], done + len(batch)
            advance(len(batch))
    return done


def query_vector(files: ModelFiles, query: str) -> Vectors:
    """Embed a query."""
    # A long query's first line says what it is about, and the rest would drown it.
    texts = list(dict.fromkeys((query.strip(), query.strip().partition("\n")[0])))
    vector: Vectors = encoder_for(files).encode(texts).sum(axis=0)
    vector /= np.linalg.norm(vector) or 1.0
    return vector


def similarities(store: Store, files: ModelFiles, query: Vectors, names: Sequence[str]) -> dict[str, float]:
    """Embed these memories without saving anything, and return each one's similarity to the query."""
    if not (found := memories.get_many(store, names)):
        return {}
    encoded = encoder_for(files).encode([memory.gist for memory in found]).astype(np.float16)  # as they will be stored
    return {memory.id: float(np.vecdot(vector, query)) for memory, vector in zip(found, encoded, strict=True)}
