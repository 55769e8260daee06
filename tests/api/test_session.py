"""What an agent of one's own reports."""

from pathlib import Path

import pytest

import hardwon
from support.users import TOKEN


def test_a_block_ends_its_session_once_even_if_it_raises(repo, agent):
    with agent.session() as session:
        session.start()
        session.end()
    with pytest.raises(KeyError), agent.session() as session:
        raise KeyError(session.start())
    assert len(repo.events("session_end")) == 2


def test_any_tool_s_call_is_recorded_redacted(repo, agent):
    with agent.session() as session:
        session.called("upload", {"file": Path("a.pdf"), "with": TOKEN}, error=OSError("too large"))
        for tool, arguments in (("", None), (7, None), ("upload", "a.pdf"), ("upload", {(1,): 2})):
            with pytest.raises(hardwon.BadInput):
                session.called(tool, arguments)
    [call] = repo.events("tool")
    assert (call["tool"], call["output"]) == ("upload", "OSError: too large")
    assert ("a.pdf" in call["text"], TOKEN in call["text"]) == (True, False)


def test_a_lasting_correction_reaches_the_next_session(agent):
    with agent.session() as session:
        session.prompt("Tidy the orders table.")
        session.corrected("Never delete orders; archive them instead.", tool="run_sql")
        session.corrected("Not now.", command="make deploy")
    agent.upkeep()
    brief = agent.session().start()
    assert ("archive them instead" in brief, "Not now" in brief) == (True, False)
