"""How long work tells a skin how far it has got."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

# Given a label and a total, it yields the function to call with each amount that is done.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


@contextmanager
def unseen(label: str, total: int) -> Iterator[Callable[[int], None]]:
    yield lambda _: None
