"""The index from a file to the memories that are anchored in it."""

from hardwon.model.memories import Memory
from hardwon.store.connection import Store


def index(store: Store, memory: Memory) -> None:
    store.run("DELETE FROM anchors WHERE tenant = :tenant AND memory = :memory", memory=memory.id)
    scoped = [memory.scope.name] if memory.scope.place == "path" else []
    for path in {*scoped, *(anchor.path for anchor in memory.anchors)} - {""}:
        store.insert("anchors", repository=memory.repository, path=path, memory=memory.id)
