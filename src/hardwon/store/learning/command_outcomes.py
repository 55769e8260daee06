"""Stores command outcomes in the `trials` table, so that facts can be drawn without reading any session again."""

from collections.abc import Iterable

from hardwon.model.learning.command_outcomes import CommandOutcome
from hardwon.store.connection import Store


def replace(store: Store, session: str, results: Iterable[CommandOutcome]) -> None:
    """Replace all of a session's command outcomes."""
    store.run("DELETE FROM trials WHERE tenant = :tenant AND session = :id AND outcome != 'asked'", id=session)
    for result in results:
        store.insert("trials", **result._asdict())


def of_session(store: Store, session: str) -> list[CommandOutcome]:
    """Return a session's command outcomes, in no order."""
    sql = f"""SELECT {", ".join(CommandOutcome._fields)} FROM trials
              WHERE tenant = :tenant AND session = :session AND outcome != 'asked'"""
    return [CommandOutcome(*row) for row in store.rows(sql, session=session)]


def of_repository(store: Store, repository: str) -> list[CommandOutcome]:
    """Return a repository's command outcomes, oldest first."""
    sql = f"""SELECT t.{", t.".join(CommandOutcome._fields)}
              FROM sessions s JOIN trials t ON t.tenant = s.tenant AND t.session = s.id
              WHERE s.tenant = :tenant AND s.repository = :repository AND t.outcome != 'asked'
              ORDER BY t.time, t.command"""
    return [CommandOutcome(*row) for row in store.rows(sql, repository=repository)]
