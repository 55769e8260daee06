from concurrent.futures import ThreadPoolExecutor

import pytest

from hardwon.model.ids import new_id
from hardwon.model.journal.events import Event, FileChange, Origin
from hardwon.store.journal import journal, timeline

ORIGIN = Origin("codex", "one", "hook")


def append(store, call, **fields):
    event = Event(id=new_id("e"), type="command", host="codex", worktree="", time=1_700_000_000.123456, **fields)
    return journal.append(store, "r_1", ORIGIN._replace(call=call), event)


def sequences(store):
    return [each for (each,) in store.rows("SELECT sequence FROM events WHERE tenant = :tenant ORDER BY sequence")]


def test_an_event_comes_back_exactly_and_is_kept_once(store):
    fields = {"command": "echo '100%' :tenant É", "output": "naïve 出力\n" * 900, "exit_code": 2**40}
    with store.transaction():
        stored = append(store, "a", changes=(FileChange("a.py", "-1\n+2", "update"),), **fields)
        assert append(store, "a", **fields) is None
    assert timeline.of_session(store, stored.session, outputs=True) == [stored]


def test_commands_are_found_by_their_words_and_a_wildcard_is_only_text(store):
    with store.transaction():
        _, wanted = (append(store, text, command=text) for text in ("Make 1000 É", "Make 100% É"))
    found = timeline.search(store, "r_1", ["make", "0%", "É"], failed=False, limit=5, risky=False)
    assert found == [wanted]


def test_an_event_cannot_be_rewritten_and_the_refusal_undoes_only_its_part(store):
    with store.transaction():
        append(store, "a")
        with pytest.raises(ValueError, match="schema"), store.savepoint():
            append(store, "b"), store.run("UPDATE events SET type = 'edit' WHERE tenant = :tenant")
        append(store, "c")
    assert sequences(store) == [1, 2]


def test_a_transaction_that_raises_leaves_nothing_and_the_next_one_works(store):
    with pytest.raises(ZeroDivisionError), store.transaction():
        append(store, "a", output="lost"), 1 / 0
    with store.transaction():
        stored = append(store, "a", output="kept")
    assert (sequences(store), timeline.get(store, stored.id).output) == ([1], "kept")


def test_racing_writers_number_events_without_a_gap_and_repeat_none(opener, store):
    def write(_):
        with opener() as own:
            for call in range(8):
                with own.transaction():
                    append(own, str(call))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert sequences(store) == list(range(1, 9))


def test_a_reader_sees_one_moment(opener, store):
    with store.reading(), opener() as other:
        assert sequences(store) == []
        with other.transaction():
            append(other, "a")
        assert sequences(store) == []
    assert sequences(store) == [1]


def test_an_events_copy_in_another_repository_is_found(store):
    with store.transaction():
        shared, _ = append(store, "a"), append(store, "b")
        copy = journal.append(store, "r_2", ORIGIN._replace(call="a"), shared._replace(id=new_id("e"), session=""))
    assert journal.copies_in(store, shared.session, copy.session) == [(shared.id, copy.id)]
