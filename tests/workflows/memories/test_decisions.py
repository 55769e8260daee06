"""A person's decision names what they saw, and reaches nothing else."""

import json

import pytest
import typer
from typer.testing import CliRunner

import hardwon
from hardwon.cli.app import app
from hardwon.hosts import actors
from hardwon.workflows.memories import remember

TOOLS = ("npm", "pnpm", "yarn")
FACTS = [f"Packages are installed with {tool}." for tool in TOOLS]
ORDER = "Always install packages with pnpm."


@pytest.fixture
def review_while(repo, monkeypatch):
    """Runs `hardwon review`. Each argument is called in place of a key press, and returns the key."""

    def run(*presses):
        waiting = iter(presses)
        monkeypatch.setattr(typer, "getchar", lambda: next(waiting)())
        return CliRunner().invoke(app, ["review"], catch_exceptions=False).output

    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(actors, "at_the_command_line", actors.person)
    return run


@pytest.mark.parametrize(("first", "second"), [("approve", "reject"), ("reject", "approve"), ("reject", "pin")])
def test_the_second_of_two_reviewers_is_told_who_decided(team, first, second):
    team.member("agent").remember(ORDER)
    asha, ravi = (team.member("reviewer", name) for name in ("asha", "ravi"))
    [proposal] = ravi.get("/review")["proposals"]
    at = f"/memories/{proposal['id']}"
    decided = asha.post(f"{at}/{first}", seen=[proposal["stamp"]])
    with pytest.raises(hardwon.BadInput, match=f"Already decided by asha: {proposal['id']} is {decided['status']}"):
        ravi.post(f"{at}/{second}", seen=[proposal["stamp"]])
    assert ravi.get(at)["stamp"] == decided["stamp"]
    assert ravi.post(f"{at}/{second}", seen=[decided["stamp"]])["status"] != decided["status"]


def test_a_caller_that_names_no_state_decides_on_the_memory_as_it_is(team):
    at, reviewer = f"/memories/{team.member('agent').remember(ORDER)['id']}", team.member("reviewer")
    calls = [("approve", None), ("reject", {"why": "a typo"}), ("approve", {"version": 1}), ("reject", None)]
    assert [reviewer.call("POST", f"{at}/{deed}", body)["status"] for deed, body in calls] == ["active", "rejected"] * 2


@pytest.mark.parametrize("saved_by", ["agent", "reviewer"])
def test_both_are_true_reaches_only_the_two_that_were_shown_and_is_not_reversed(team, saved_by):
    writer, asha, ravi = team.member(saved_by), team.member("reviewer", "asha"), team.member("reviewer", "ravi")
    for fact in FACTS:
        writer.remember(fact)
    pair, *others = asha.get("/review")["conflicts"]
    seen = [memory["stamp"] for memory in pair]
    asha.post(f"/memories/{pair[0]['id']}/resolve", seen=seen, keep_all=True)
    with pytest.raises(hardwon.BadInput, match="Already decided by asha"):
        ravi.post(f"/memories/{pair[1]['id']}/resolve", seen=seen)
    left = asha.get("/review")["conflicts"]
    assert [[memory["id"] for memory in each] for each in left] == [
        [memory["id"] for memory in each] for each in others
    ]
    assert len(left) == 2


def test_a_rival_that_was_edited_since_it_was_shown_is_not_retired(team):
    agent, reviewer = team.member("agent"), team.member("reviewer")
    npm, pnpm = map(agent.remember, FACTS[:2])
    agent.call("PATCH", f"/memories/{pnpm['id']}", {"text": FACTS[2]})
    with pytest.raises(hardwon.BadInput, match=f"{pnpm['id']} was changed while"):
        reviewer.post(f"/memories/{npm['id']}/resolve", seen=[npm["stamp"], pnpm["stamp"]])
    with pytest.raises(hardwon.BadInput, match="No rival is named"):
        reviewer.post(f"/memories/{npm['id']}/resolve", seen=[npm["stamp"]])
    assert reviewer.get(f"/memories/{pnpm['id']}")["status"] == "active"


@pytest.mark.parametrize("deed", ["approve", "pin"])
def test_an_approval_retires_only_what_its_card_showed(team, deed):
    agent, reviewer = team.member("agent"), team.member("reviewer")
    order, fact = agent.remember(ORDER), agent.remember(FACTS[0])
    with pytest.raises(hardwon.BadInput, match=f"would retire {fact['id']}, which you were not shown"):
        reviewer.post(f"/memories/{order['id']}/{deed}", seen=[order["stamp"]])
    [card] = reviewer.get("/review")["proposals"]
    [loser] = card["would_retire"]
    reviewer.post(f"/memories/{order['id']}/{deed}", seen=[card["stamp"], loser["stamp"]])
    assert (loser["text"], reviewer.get(f"/memories/{fact['id']}")["status"]) == (FACTS[0], "superseded")


@pytest.mark.parametrize("command", [["review"], ["review", "approve"], ["pin"]], ids=" ".join)
def test_the_terminal_shows_what_an_approval_retires_before_it_asks(repo, agent, command):
    fact, order = agent.remember(FACTS[0]), agent.remember(ORDER)
    arguments, key = (command, "a") if command == ["review"] else ([*command, order.id], "y\n")
    assert FACTS[0] in repo.at_a_terminal(*arguments, keys=[key])[1].partition("Approving it retires")[2]
    assert agent.show(fact.id).status == "superseded"


def test_the_terminal_takes_three_facts_in_conflict_pair_by_pair(repo, agent):
    for fact in FACTS:
        agent.remember(fact)
    assert "3 of 3" in repo.at_a_terminal("review", keys="bss")[1]
    assert len(repo.json("review")["conflicts"]) == 2
    repo.at_a_terminal("review", keys="1q")
    assert len(agent.list()) == 2


def test_the_terminal_tells_of_decisions_made_meanwhile_and_goes_on(agent, person, review_while):
    notes = [agent.remember(f"Never touch table t{number}.") for number in range(3)]

    def overtaken():
        for note in notes[1:]:
            person.approve(note.id)
        return "r"

    assert review_while(overtaken, lambda: "r").count("Already decided by") == 2
    assert [agent.show(note.id).status for note in notes] == ["rejected", "active", "active"]


def test_a_script_names_what_it_read(repo, agent, person):
    note = agent.remember(ORDER)
    code, screen = repo.at_a_terminal("review", "approve", note.id, "--seen", note.stamp, "--yes", "--json")
    assert "Already decided by" in repo.at_a_terminal("review", "reject", note.id, "--seen", note.stamp)[1]
    for seen, problem in ((note.stamp, "Already decided"), ("latest", "not a memory's stamp")):
        with pytest.raises(hardwon.BadInput, match=problem):
            person.reject(note.id, seen=seen)
    with pytest.raises(hardwon.BadInput, match="not named as seen"):
        person.reject(note.id, seen=[agent.remember("Times are UTC.").stamp])
    assert (code, person.reject(note.id, seen=[json.loads(screen)["stamp"]]).status) == (0, "rejected")


@pytest.mark.parametrize("flags", [[], ["--keep-all"]])
def test_an_agent_cannot_rewrite_what_a_person_kept(repo, agent, flags):
    kept, other = map(agent.remember, FACTS[:2])
    assert (f"Retired {other.id}" in repo.at_a_terminal("review", "resolve", kept.id, *flags)[1]) == (not flags)
    for note in (kept, other):
        with pytest.raises(hardwon.NotAllowed, match="a person has ruled on it"):
            agent.edit(note.id, FACTS[2])
    assert agent.show(kept.id).text == FACTS[0]


def test_an_agent_s_edit_does_not_overwrite_an_approval_that_came_while_it_was_checked(agent, person, monkeypatch):
    note, anchor = agent.remember(ORDER), remember._anchored_anew
    monkeypatch.setattr(remember, "_anchored_anew", lambda *given: person.approve(note.id) and anchor(*given))
    with pytest.raises(hardwon.BadInput, match="changed meanwhile"):
        agent.edit(note.id, "Always install packages with yarn.")
    assert (agent.show(note.id).text, agent.show(note.id).status) == (ORDER, "active")
