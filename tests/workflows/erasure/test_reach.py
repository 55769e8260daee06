"""What an erasure finds, what its preview names, and what goes with it."""

import gzip
import json
from urllib.parse import quote

import pytest

import hardwon
from hardwon.home.folders import find_home
from hardwon.model.actors import Actor
from hardwon.store.opening import open_store
from hardwon.workflows.erasure import forget
from hardwon.workflows.startup.open_context import open_context
from support.users import Agent, decrypted_pages

NAME = "Zoé Müllerholt"
CORE = "def help_names(names):\n    return list(set(names))\n"
CAUSE = "**Root cause:** `help_names()` built a set, so its order depended on the zanzibar seed."


def test_a_name_goes_however_a_tool_showed_it(repo, person):
    session = Agent(repo)
    repo.write(f"{NAME}.txt", "")
    session.run("git status --short")
    session.report("cat customers.json", json.dumps({"name": NAME}))
    session.report(f"echo /customers/{quote(NAME)}")
    session.report("cat page.html", "<b>ZO&Eacute; M&Uuml;LLERHOLT</b>")
    session.report("ls clients", "Zoe\u0301 Mu\u0308llerholt.pdf")
    session.report("ls", "Zoé Martin")
    person.remember(f"The export has {NAME!a}.")
    person.tasks.start("Refund").keep("reply", json.dumps([NAME]))
    counts = person.forget(matching=NAME)["counts"]
    assert (counts["events"], counts["memories"], counts["tasks"]) == (5, 1, 1)
    assert [event["command"] for event in repo.events()] == ["ls"]
    assert b"llerholt" not in decrypted_pages().lower()


def test_a_name_is_found_in_a_snapshot_s_windows_1252_file(repo, person):
    repo.write("customers.csv", f"id;name\r\n7;{NAME.upper()}\r\n".encode("cp1252"))
    saved = repo.json("snapshot", "save")
    assert [item["id"] for item in person.forget(matching=NAME)["items"]] == [saved["id"]]
    assert repo.json("snapshot", "list")["snapshots"] == []


def test_a_snapshot_s_file_that_cannot_be_searched_is_named(repo, person):
    repo.write("customers.csv.gz", gzip.compress(NAME.encode() * 9))
    repo.write("notes.txt", "Nothing here.")
    told = f"Snapshot {repo.json('snapshot', 'save')['id']} stays, but could not be searched in full."
    told += " Not text: customers.csv.gz."
    assert told in " ".join(repo.refusal("forget", "--matching", NAME, "--dry-run").split())
    person.remember(f"{NAME} pays late.")
    assert person.forget(matching=NAME)["warnings"] == [told]


def test_the_preview_names_all_that_goes_and_the_receipt_quotes_none_of_it(user, repo, person):
    for number in range(25):
        person.session().ran(f"cat zanzibar{number}", "", 0)
    Agent(user.repo("zanzibar-site")).report("ls")
    repo.write("zanzibar.txt", "")
    snapshot = repo.json("snapshot", "save")["id"]
    note, task = person.remember("Zanzibar pays late."), person.tasks.start("Bill Zanzibar", key="inv-7")
    fork, quoting = task.fork(), [event["id"] for event in repo.events() if "zanzibar" in event["command"]]
    preview = person.forget(matching="zanzibar", dry_run=True)
    kinds = [item["kind"] for item in preview["items"]]
    assert kinds == ["task", "task", "snapshot", "session", *["event"] * 25, "address"]
    shown = repo.hardwon("forget", "--matching", "zanzibar", "--dry-run")
    for name in (note.id, task.id, fork.id, snapshot, "inv-7: Bill Zanzibar", *quoting):
        assert name in shown
    asked, _, done = repo.at_a_terminal("forget", "--matching", "zanzibar")[1].partition("Erased")
    assert "and 5 more, which --dry-run lists" in asked
    assert (task.id in asked, task.id in done, "zanzibar" in done.lower()) == (True, True, False)


def test_nothing_is_erased_if_more_would_go_than_was_previewed(repo, person):
    person.remember("Zanzibar pays late.")
    target = forget.ErasureTarget(matching="zanzibar")
    with open_context(str(repo.path), Actor("person", "asha")) as ctx:
        seen = forget.preview(ctx, target)
        person.tasks.start("Bill Zanzibar")
        with pytest.raises(hardwon.BadInput, match="was changed"):
            forget.forget(ctx, target, seen=seen.stamp)
    assert (len(person.list()), len(person.tasks.list())) == (1, 1)


def test_a_text_that_is_a_user_s_name_says_how_to_erase_that(person):
    person.remember("Asha has the keys.")
    assert "a user's name" in person.forget(matching="asha")["warnings"][0]
    with pytest.raises(hardwon.NotFound, match="user's name"):
        person.forget(matching="asha")


@pytest.fixture
def fixed(repo, person):
    """A turn that fixed a bug and gave its cause. Returns its events by their type."""
    repo.write("core.py", CORE)
    repo.sh("git add . && git commit -qm Core")
    session = Agent(repo)
    session.say("The hint is flaky for the quince team. Fix it.")
    session.edit("core.py", "set(names)", "dict.fromkeys(names, marzipan)")
    session.stop(CAUSE)
    repo.hardwon("upkeep")
    assert (len(findings(person)), hunks()) == (1, 1)
    return {event["type"]: event for event in repo.events()}


def findings(person):
    return [memory for memory in person.list(every_status=True) if memory.kind == "finding"]


def hunks():
    with open_store(find_home()) as store:
        return store.value("SELECT count(*) FROM fix_hunks")


def target_for(way, events):
    if way in events:
        return {"id": events[way]["id"]}
    wholes = {"session": events["message"]["session"], "repository": True, "person": "asha"}
    return {way: wholes[way]} if way in wholes else {"matching": way}


@pytest.mark.parametrize("way", ["message", "zanzibar", "session", "repository", "person"])
def test_a_finding_goes_with_the_message_that_it_quotes(repo, person, fixed, way):
    person.forget(**target_for(way, fixed))
    repo.hardwon("upkeep", "--rebuild")
    assert (findings(person), hunks(), b"zanzibar" in decrypted_pages()) == ([], 0, False)


def test_a_finding_loses_the_title_that_it_took_from_an_erased_prompt(repo, person, fixed):
    [before] = findings(person)
    assert "quince" in before.title
    assert before.id in person.forget(fixed["prompt"]["id"])["memories"]
    repo.hardwon("upkeep", "--rebuild")
    assert b"quince" not in decrypted_pages()


def test_a_forgotten_finding_takes_the_message_though_that_has_other_markup(repo, person, fixed):
    [finding] = findings(person)
    assert finding.text not in CAUSE
    assert [item["id"] for item in person.forget(finding.id)["items"]] == [fixed["message"]["id"]]
    repo.hardwon("upkeep", "--rebuild")
    assert (findings(person), hunks(), b"zanzibar" in decrypted_pages()) == ([], 0, False)


@pytest.mark.parametrize("way", ["edit", "marzipan"])
def test_a_fix_s_hunks_go_with_the_edit_that_made_them(repo, person, fixed, way):
    person.forget(**target_for(way, fixed))
    assert hunks() == 0
    repo.hardwon("upkeep", "--rebuild")
    assert (hunks(), Agent(repo).edit("core.py", "dict.fromkeys(names, marzipan)", "set(names)")) == (0, "")


def test_a_commit_s_hunks_go_with_its_message(repo, person):
    repo.write("stock.py", "def available(on_hand, reserved):\n    return max(on_hand - reserved, 0)\n")
    repo.sh("git commit -qam 'Fix the count that zanzibar saw go negative'")
    repo.hardwon("index")
    repo.hardwon("upkeep")
    assert hunks() == 1
    person.forget(matching="zanzibar")
    repo.hardwon("index")
    repo.hardwon("upkeep", "--rebuild")
    assert (hunks(), b"zanzibar" in decrypted_pages()) == (0, False)
