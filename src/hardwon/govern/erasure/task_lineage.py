"""Works out which tasks and graph threads an erasure takes. A task goes with its forks, which copy its state."""

from collections.abc import Callable

from hardwon.model.tasks import TaskRecord
from hardwon.store.connection import Store
from hardwon.store.erasure import erased_effects, tombstones
from hardwon.store.recall import recalls
from hardwon.store.tasks import graphs, tasks
from hardwon.store.tasks.graphs import GraphStore, GraphThread


def delete_family(store: Store, family: str) -> None:
    """Delete a task with its forks. The keys of their effects outlive them, so that none runs again."""
    if first := tasks.get(store, family):
        erased_effects.leave_tombstones(store, first)
    tasks.delete_family(store, family)


class TaskErasurePlan:
    """The tasks and graph threads that one erasure will delete."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.tasks: dict[str, TaskRecord] = {}
        self.threads: set[GraphThread] = set()

    def __len__(self) -> int:
        return len(self.tasks) + len(self.threads)

    def add(self, is_task: Callable[[TaskRecord], bool], is_thread: Callable[[GraphThread], bool]) -> None:
        """Add the graph threads that pass `is_thread`, and the whole family of each task that passes `is_task`."""
        everything = tasks.everywhere(self.store)
        families = {task.family for task in everything if is_task(task)}
        self.tasks.update({task.id: task for task in everything if task.family in families})
        self.threads.update(filter(is_thread, graphs.threads(self.store)))

    def add_matching(self, matches: Callable[[str], bool]) -> None:
        """Add the tasks and threads that hold a text which `matches` accepts."""
        self.add(
            lambda task: any(map(matches, tasks.texts_of(self.store, task))),
            lambda thread: any(map(matches, GraphStore(self.store, thread.repository).texts_of(thread.name))),
        )

    def add_tombstoned(self, witness: Store) -> None:
        """Add the tasks and threads that the tombstones in `witness` name."""
        self.add(
            lambda task: tombstones.exists(witness, [("task", task.id)]),
            lambda thread: tombstones.exists(witness, [("thread", thread.repository, thread.name)], thread.began),
        )

    def erase(self, now: float) -> None:
        """Delete the planned tasks and threads, and leave tombstones."""
        tombstones.add(self.store, (("task", name) for name in self.tasks))
        tombstones.add(self.store, (("thread", thread.repository, thread.name) for thread in self.threads), until=now)
        for family in {task.family for task in self.tasks.values()}:
            delete_family(self.store, family)
        for name in self.tasks:
            recalls.blank(self.store, "memory", name)
        for thread in self.threads:
            GraphStore(self.store, thread.repository).delete_thread(thread.name)
