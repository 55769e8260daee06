"""Counts what PostgreSQL itself says that it has completed, on the wire, for one whole request."""

import sys
import tempfile

import pytest

from hardwon.server import upkeep
from hardwon.store.postgres import Database
from support.teams import MISSING, Team, serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="psycopg traces only on Linux")


@pytest.fixture
def replica(database_url, model):
    with Database(database_url, connections=1, environment={}) as database, serving(database) as server:
        yield server


def counted(team, member, query, **fields):
    """Return the hits of a recall, and how many statements it took."""
    with team.store() as store:
        wire = store.connection.pgconn  # the pool's only one
    with tempfile.TemporaryFile() as trace:
        wire.trace(trace.fileno())
        hits = member.post("/recall", query=query, **fields)["hits"]
        wire.untrace()
        trace.seek(0)
        return hits, trace.read().count(b"\tCommandComplete\t")


def test_a_hundred_hits_take_as_many_statements_as_one_and_each_is_logged(replica):
    team = Team(replica)
    member = team.member("agent")
    notes = [member.remember(f"Invoice batch b{at} is posted by the nightly job.")["id"] for at in range(100)]
    member.post(f"/memories/{notes[0]}/feedback", verdict="helpful")
    upkeep.one_round(replica.service, slow_too=False)
    one, for_one = counted(team, member, "nightly invoice job", limit=1)
    many, for_many = counted(team, member, "nightly invoice job", limit=100)
    assert (len(one), len(many), for_one, for_many) == (1, 100, 13, 13)
    assert all(hit["explain"]["similarity"] for hit in many)
    assert [hit["id"] for hit in many if hit["usage"]["helpful"]] == notes[:1]
    with team.store() as store:
        logged = [name for (name,) in store.rows("SELECT memory FROM recalls ORDER BY sequence")]
    assert logged == [hit["id"] for hit in (*one, *many)]


def test_no_form_of_question_takes_more_than_fifteen(replica):
    team = Team(replica)
    member, reviewer = team.member("agent"), team.member("reviewer")
    ci = team.member("ci")
    for session in ("a", "b"):
        ci.fixes(session)
    names = [member.remember(f"Shelf {name} holds {name}s.")["id"] for name in ("bolt", "nut", "pin")]
    rule = member.remember("Never push to main.", kind="policy")
    reviewer.post(f"/memories/{rule['id']}/approve", version=1)
    upkeep.one_round(replica.service, slow_too=False)
    ways = {MISSING: "signature", " ".join(names): "id", "what have I told you never to do?": "instruction"}
    for query, way in ways.items():
        hits, statements = counted(team, member, query)
        assert (hits[0]["explain"]["exact"], statements <= 15) == (way, True)
