"""A damaged store, and derived data that has gone wrong."""

import json
import os
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

import hardwon
from hardwon.home.folders import find_home
from hardwon.store.memories import memories, signals
from hardwon.store.opening import open_store
from hardwon.upkeep import jobs
from hardwon.upkeep.doctor import examine
from hardwon.upkeep.repair import repair
from hardwon.workspace.locate import locate
from hosts.transcripts import FAILURE
from support.users import PYTEST, Agent, decrypted_pages

from .scenes import PRIVATE, SCALE, Saved, check_sound, contents, furnish, rows

PAGE = 4096


def finding(repo, name="store"):
    return next(check for check in examine(find_home(), locate(str(repo.path))) if check.name == name)


def overwrite(repo, *pages, at=0, length=PAGE):
    with (repo.user.data / "store.db").open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * PAGE + at)
            file.write(random.Random(page).randbytes(length))


def pages_of(table, kind="leaf"):
    return [page for (page,) in rows(f"SELECT pageno FROM dbstat WHERE name = '{table}' AND pagetype = '{kind}'")]


def standings():
    with open_store(find_home()) as store:
        # A procedure is drawn anew, without any remedy that has been rejected meanwhile.
        found = [each._replace(version=0) if each.kind == "procedure" else each for each in memories.everywhere(store)]
        return {
            each.id: (each.status, each.approver, each.version, signals.records_of(store, each.id)) for each in found
        }


def test_doctor_notices_each_kind_of_derived_data_and_repair_rebuilds_it(repo):
    furnish(repo)
    first, second, third = [memory["id"] for memory in repo.memories() if memory["kind"] == "fix"][:3]
    with hardwon.open(repo.path, actor="user") as person:
        person.feedback(first, "helpful")
        person.feedback(second, "wrong")
        person.edit(third, "Install the part, and then build.")
    before, start = (contents(), standings()), Saved(repo.user)
    harms = {
        "readings": "DELETE FROM readings",
        "sightings": "UPDATE sightings SET data = 'junk'",
        "episodes": "DELETE FROM episodes",
        "words": "DELETE FROM memory_terms",
        "files": "DELETE FROM anchors",
        "claims": "DELETE FROM claims",
        "vectors": "INSERT INTO vectors VALUES ('local', 'm_gone', '', '', 1, x'00')",
    }
    for name, sql in harms.items():
        start.restore()
        rows(sql)
        assert (name in finding(repo).detail, "--repair" in finding(repo).remedy) == (True, True)
    start.restore()
    rows("; ".join(harms.values()))
    report = repo.json("doctor", "--repair")
    assert (report["ok"], report["repair"]["lost"], report["repair"]["damaged_store"]) == (True, [], None)
    assert (contents(), standings()) == before
    check_sound(repo)


def test_repair_embeds_again(model, repo):
    repo.hardwon("remember", PRIVATE)
    repo.hardwon("upkeep")
    before = rows("SELECT vector FROM vectors")
    rows("UPDATE vectors SET vector = x'00'")
    assert (repo.json("doctor", "--repair")["repair"]["embedded"], rows("SELECT vector FROM vectors")) == (1, before)


def test_nothing_is_lost_with_pages_that_only_lead_to_rows(repo):
    furnish(repo, commands=40)
    before, spare = (contents(), standings()), [1, *pages_of("payloads", "internal"), *pages_of("events_by_id")]
    overwrite(repo, *spare)
    Agent(repo).report("make later")
    assert "doctor --repair" in repo.refusal("list")
    said = repo.hardwon("doctor", "--repair")
    assert all(each in said for each in (f"{len(spare)} bad pages", "No memory or event was lost", "1 spooled event"))
    assert (before[0][0] - contents()[0], standings()) == (Counter(), before[1])
    assert "on_hand - reserved" in Agent(repo).report(PYTEST, FAILURE, 1)
    check_sound(repo)
    [aside] = (repo.user.data / "backups").glob("*.replaced")
    with hardwon.open(repo.path, actor="user") as person:
        person.forget(matching="zanzibar")
    assert not aside.exists()


def test_lost_events_are_counted_and_come_back_from_transcripts(repo):
    folder = furnish(repo, commands=40)
    before = contents()
    overwrite(repo, pages_of("payloads")[1], pages_of("events")[-1])
    told = " ".join(repair(find_home()).lost)
    assert f"at least {(before[0] - contents()[0]).total()} events" in told
    assert contents()[1] == before[1]
    repo.hardwon("import", folder)
    assert contents()[:2] == before[:2]


def test_what_was_erased_is_not_taken_for_lost_when_the_tombstones_are(repo):
    for command in ("make", "make zanzibar"):
        Agent(repo).report(command)
    with hardwon.open(repo.path, actor="user") as person:
        person.forget(matching="zanzibar")
    overwrite(repo, *pages_of("tombstones"))
    assert repair(find_home()).lost == ()
    assert rows("SELECT DISTINCT thinned FROM sessions") == [(0,)]


@pytest.mark.parametrize("tables", [["stashes"], ["tasks"], ["events", "payloads", "event_aliases"]], ids=str)
def test_a_salvage_keeps_no_text_that_an_erasure_could_not_find(repo, tables):
    Agent(repo).report(PYTEST, FAILURE, 1)
    (repo.path / "stock.py").write_text("unfinished")
    repo.hardwon("snapshot", "save")
    with hardwon.open(repo.path, actor="user") as person:
        person.tasks.start("Reconcile", key="one").effect("fetch", lambda _: "fetched")
    holders = {
        "stashes": ["artifacts WHERE sensitive"],
        "tasks": ["task_events", "effects"],
        "events": ["artifacts WHERE NOT sensitive", "readings", "sightings"],
    }[tables[0]]
    assert all(rows(f"SELECT 1 FROM {holder}") for holder in holders)
    overwrite(repo, *(page for table in tables for page in pages_of(table)))
    assert repair(find_home()).lost
    assert [holder for holder in holders if rows(f"SELECT 1 FROM {holder}")] == []


def test_a_memory_that_lost_its_standing_keeps_its_text_and_waits_for_a_person(repo):
    repo.hardwon("remember", PRIVATE)
    [before] = repo.memories()
    overwrite(repo, *pages_of("memories"), *pages_of("audit"))
    assert "hardwon review" in " ".join(repair(find_home()).lost)
    assert [(memory["id"], memory["text"], memory["status"]) for memory in repo.memories()] == [
        (before["id"], PRIVATE, "pending")
    ]
    assert "whole only from" in repo.hardwon("audit", "verify")


@pytest.mark.parametrize("encrypted", ["1", "0"])
def test_any_damage_leaves_a_working_store_and_no_loss_goes_untold(repo, monkeypatch, encrypted):
    monkeypatch.setenv("HARDWON_ENCRYPT", encrypted)
    furnish(repo, notes=20, commands=30)
    (events, said, _), start, chance = contents(), Saved(repo.user), random.Random(encrypted)
    texts, store, kept = Counter(text for _, text, *_ in said.elements()), repo.user.data / "store.db", Counter()
    count = store.stat().st_size // PAGE
    for turn in range(3 * SCALE):
        start.restore()
        if turn % 3 == 0:
            overwrite(repo, *chance.sample(range(1, count + 1), chance.randint(1, 8)))
        elif turn % 3 == 1:
            os.truncate(store, chance.randrange(count * PAGE * 3 // 4, count * PAGE - PAGE))
        else:
            overwrite(repo, chance.randint(1, count - 4), length=4 * PAGE)
        assert "--repair" in finding(repo).remedy, turn
        told = repair(find_home()).lost
        events_now, said_now, _ = contents()
        texts_now = Counter(text for _, text, *_ in said_now.elements())
        assert told or (events_now, texts_now) == (events, texts), turn
        assert Counter(element[:4] for element in events_now.elements()) <= Counter(
            element[:4] for element in events.elements()
        )
        with hardwon.open(repo.path) as memory:
            assert memory.remember("Lorries leave at noon.").id in [each.id for each in memory.recall("lorries")]
        check_sound(repo)
        kept.update(
            stores=1, events=events_now.total() / events.total(), memories=(texts_now & texts).total() / texts.total()
        )
    print({name: f"{kept[name] / kept['stores']:.1%}" for name in ("events", "memories")}, kept["stores"], "stores")


@pytest.mark.parametrize("left", [b"", b"junk" * 4096], ids=["empty", "junk"])
def test_a_file_with_nothing_readable_is_put_aside(repo, left):
    Agent(repo).report("make")
    (repo.user.data / "store.db").write_bytes(left)
    Agent(repo).report("make later")
    assert "without a trace" in " ".join(repair(find_home()).lost)
    assert rows("SELECT command FROM payloads") == [("make later",)]


def test_a_store_from_under_another_key_is_kept_whole_and_not_only_called_lost(repo):
    Agent(repo).report("make")
    theirs = (repo.user.data / "store.db").read_bytes()
    repo.hardwon("rotate-key")
    (repo.user.data / "store.db").write_bytes(theirs)
    done = repair(find_home())
    assert "another key" in " ".join(done.lost)
    assert Path(done.damaged_store).read_bytes() == theirs


def crashed_with_a_log(repo, person):
    """Leaves the files as a power cut would, with the latest writes only in the log."""
    jobs.upkeep(find_home())
    copy = repo.user.root / "crashed"
    repo.sh(f"cp -r '{repo.user.data}' '{copy}' && rm '{copy}/store.db-shm'")
    person.close()
    shutil.rmtree(repo.user.data)
    copy.rename(repo.user.data)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_lost_or_cut_log_is_noticed_and_what_was_erased_stays_erased(repo, share):
    repo.hardwon("remember", PRIVATE)
    person = hardwon.open(repo.path, actor="user")
    with open_store(find_home()) as reader, reader.reading():  # so that the erasure stays in the log
        reader.value("SELECT count(*) FROM memories")
        for number in range(20):
            person.remember(f"Warehouse {number} ships weekly.")
        person._store.connection.set_busy_timeout(0)
        person.forget(matching="zanzibar")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(jobs, "finish_erasing", lambda *_: None)
            crashed_with_a_log(repo, person)
    log = repo.user.data / "store.db-wal"
    os.truncate(log, int(log.stat().st_size * share * 0.5))
    assert "latest writes are gone" in finding(repo).detail
    assert "latest writes are lost" in " ".join(repair(find_home()).lost)
    assert b"zanzibar" not in decrypted_pages()
    check_sound(repo)


@pytest.mark.parametrize("harm", ["cut", "first page"])
def test_what_is_only_in_the_log_is_salvaged_too(repo, harm):
    repo.hardwon("remember", "Times are in UTC.")
    spare, person = pages_of("events_by_id"), hardwon.open(repo.path)
    person.remember(PRIVATE)
    crashed_with_a_log(repo, person)
    if harm == "cut":
        os.truncate(repo.user.data / "store.db", 60 * PAGE)
    else:
        overwrite(repo, 1, *spare)
    done = repair(find_home())
    assert done.damaged_store
    assert PRIVATE in json.dumps(repo.memories()), done


@pytest.mark.parametrize("encrypted", ["1", "0"])
def test_a_damaged_spool_file_costs_only_its_own_event(repo, encrypted):
    repo.user.env["HARDWON_ENCRYPT"] = encrypted
    Agent(repo).report("make")
    with open_store(find_home()) as store:
        store.run("PRAGMA user_version = 999")
        for name in ("cut", "garbled", "whole"):
            Agent(repo).report(f"make {name}")
        store.run(f"PRAGMA user_version = {store.format}")
    cut, garbled, _ = sorted((repo.user.data / "spool").iterdir())
    os.truncate(cut, PAGE + 100)
    garbled.write_bytes(garbled.read_bytes()[:-60] + b"x" * 60)
    assert sorted(event["command"] for event in repo.events()) == ["make", "make whole"]
    assert "--repair" in finding(repo, "spool").remedy
    assert repair(find_home()).lost == ("2 spooled events could not be read.",)
    assert finding(repo, "spool").status == "ok"


def test_a_process_that_has_the_damaged_store_open_cannot_write_to_it_afterwards(repo, agent):
    agent.remember("Times are in UTC.")
    at = pages_of("events_by_id")[0] * PAGE - 99
    repo.sh(f"printf junk | dd of='{repo.user.data}/store.db' bs=1 seek={at} conv=notrunc")
    repo.hardwon("doctor", "--repair")
    with pytest.raises(hardwon.HardwonError, match="replaced"):
        agent.remember(PRIVATE)
    agent.close()
    assert len(repo.memories()) == 1
    check_sound(repo)
