"""Finds the files that nearly always change together with another: a translation, a schema, a test, a changelog."""

from collections import Counter
from collections.abc import Collection

from hardwon.model.record import Record
from hardwon.store.code import co_changes
from hardwon.store.code.digests import short_digest
from hardwon.store.connection import Store
from hardwon.workspace.history import GitHistory

MOST_FILES = 15  # a larger commit is a sweep, and shows no habit
NEARLY_ALWAYS, USUALLY = 0.85, 0.45
_FEWEST_TIMES = 3


class Companion(Record):
    """A file that changed in `together` of the last `commits` commits that changed the file `of`."""

    path: str
    of: str
    together: int
    commits: int

    @property
    def likelihood(self) -> float:
        """How likely it is to change the next time too. A short record counts for less."""
        return self.together / (self.commits + 1)


def companions_of(
    store: Store, repository: str, history: GitHistory, path: str, least: float, but: Collection[str] = ()
) -> list[Companion]:
    """Return a file's companions that are at least this likely, the likeliest first, leaving out those in `but`."""
    commits, known = co_changes.of_file(store, repository, path), {short_digest(store, other) for other in but}
    found = []
    for digest, together in Counter(other for others in commits.values() for other in others).most_common():
        companion = Companion("", path, together, len(commits))
        if together >= _FEWEST_TIMES and companion.likelihood >= least and digest not in known:
            # The store has only the name's digest, and git has the name.
            files = history.files_of(next(commit for commit, others in commits.items() if digest in others))
            found += [companion._replace(path=name) for name in files if short_digest(store, name) == digest]
    return found


def missing_from(store: Store, repository: str, history: GitHistory, files: Collection[str]) -> list[Companion]:
    """Return the files that a commit lacks, though they nearly always change with one that it has."""
    if len(files) > MOST_FILES:
        return []
    found = (each for path in files for each in companions_of(store, repository, history, path, NEARLY_ALWAYS, files))
    likeliest = {each.path: each for each in sorted(found, key=lambda each: each.likelihood)}
    return sorted(likeliest.values(), key=lambda each: -each.likelihood)
