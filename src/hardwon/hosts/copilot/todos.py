"""Reads Copilot's to-do list, which is a table in the session's own database. It is never written to."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hardwon.hosts.copilot.setup import folder
from hardwon.hosts.fields import as_text
from hardwon.model.journal.events import Observation


def as_a_list(call: Observation) -> Observation | None:
    """Return a call that may have changed the table as one that gives the whole list, or None if there is no table."""
    file = Path(folder(), "session-state", Path(call.origin.session).name, "session.db").absolute()
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=0.2)) as database:
            rows = database.execute("SELECT title, status FROM todos ORDER BY rowid LIMIT 200").fetchall()
    except sqlite3.Error:
        return None
    todos = [{"title": str(title), "status": str(status)} for title, status in rows]
    return call._replace(tool="sql todos", text=as_text({"todos": todos}))
