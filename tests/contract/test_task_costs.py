"""What a growing task or graph takes up, and that its past still reads the same."""

import random
from typing import TypedDict

import pytest

from hardwon.store.tasks import deltas

CHUNKS = [random.Random(number).randbytes(300).hex() for number in range(60)]
SHAPES = {"list": list, "dict": lambda chunks: {chunk[:8]: chunk for chunk in sorted(chunks)}, "text": "".join}
THREAD = {"configurable": {"thread_id": "chat"}}
COLUMNS = {"task_events": "data", "task_results": "content", "graph_checkpoints": "content", "graph_writes": "content"}


def stored(store):
    return sum(store.value(f"SELECT sum(length({column})) FROM {table}") or 0 for table, column in COLUMNS.items())


class Chat(TypedDict, total=False):
    said: str
    log: list[str]


def chat(saver, turns):
    from langgraph.graph import START, StateGraph

    builder = StateGraph(Chat).add_node("note", lambda state: {"log": [*state.get("log", []), state["said"]]})
    graph = builder.add_edge(START, "note").compile(checkpointer=saver)
    for at, said in enumerate(turns):
        graph.invoke({"said": said}, {**THREAD, "metadata": {"run_id": f"run-{at}"}}, durability="sync")
    return graph


def past(saver, thread=THREAD):
    return [
        (each.checkpoint["channel_values"], [write[1:] for write in each.pending_writes]) for each in saver.list(thread)
    ]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_growing_value_is_stored_about_once_and_every_revision_comes_back(agent, store, shape):
    task, values = agent.tasks.start("Chat"), [shape(CHUNKS[:count]) for count in range(1, 61)]
    for value in values:
        task.put("messages", value)
        task.put("messages so far", len(value))
    assert stored(store) < 2 * len(str(values[-1]))
    assert [event["value"] for event in task.history() if event.get("name") == "messages"] == values
    assert (task.at(20).data["messages"], task.fork(2).data) == (values[9], {"messages": values[0]})


def test_a_growing_result_is_stored_about_once_and_may_return_to_an_earlier_value(agent, store):
    task = agent.tasks.start("Chat")
    for count in range(1, 61):
        task.keep("messages", CHUNKS[:count])
    assert stored(store) < 2 * len(str(CHUNKS))
    task.keep("messages", CHUNKS[:59])
    found = [task.fork(count + 1).result("messages") for count in (1, 30, 59, 60)]
    assert found == [CHUNKS[:count] for count in (1, 30, 59, 60)]


@pytest.mark.parametrize("method", ["put", "keep"])
def test_a_text_that_only_a_replaced_value_held_is_found_and_erased(person, store, method):
    task = person.tasks.start("Chat")
    for value in ([*CHUNKS, "zanzibar"], CHUNKS, CHUNKS[1:]):
        getattr(task, method)("messages", value)
    assert stored(store) < 1.2 * len(str(CHUNKS))
    person.forget(matching="zanzibar")
    assert (person.tasks.list(), stored(store)) == ([], 0)


def test_a_task_that_has_lost_an_event_can_still_be_erased_by_its_text(person, store):
    task = person.tasks.start("Bill zanzibar")
    for count in (10, 11):
        task.put("messages", CHUNKS[:count])
    with store.transaction():
        store.run("DELETE FROM task_events WHERE revision = 3")
    assert [event["revision"] for event in task.history()] == [1]
    person.forget(matching="zanzibar")
    assert stored(store) == 0


def test_a_difference_stays_small_at_the_largest_state_and_needs_its_own_base():
    old = random.Random(1).randbytes(2_000_000).hex().encode()
    delta = deltas.difference(old, b"before" + old + b"after")
    assert (len(delta) < 2000, deltas.rebuilt(delta, b"before" + old + b"after") == old) == (True, True)
    assert deltas.rebuilt(delta, old[::-1] + b"something else") is None


def test_a_graph_s_messages_are_stored_a_few_times_and_its_past_is_that_of_a_plain_saver(agent, store):
    from langgraph.checkpoint.memory import InMemorySaver

    saver, plain = agent.checkpointer(), InMemorySaver()
    graph, _ = chat(saver, CHUNKS), chat(plain, CHUNKS)
    assert (past(saver), stored(store) < 6 * len(str(CHUNKS))) == (past(plain), True)
    early = list(graph.get_state_history(THREAD))[-6].config
    assert agent.checkpointer().get_tuple(early).checkpoint["channel_values"]["log"] == CHUNKS[:2]
    assert graph.invoke({"said": "otherwise"}, early)["log"] == [*CHUNKS[:2], "otherwise"]
    assert [values for values, _ in past(saver)[3:]] == [values for values, _ in past(plain)]


def test_a_graph_s_past_survives_copying_replacing_and_deleting_its_checkpoints(person, store):
    saver, copy = person.checkpointer(), {"configurable": {"thread_id": "copy"}}
    chat(saver, CHUNKS[:8])
    before, middle = past(saver), list(saver.list(THREAD))[10]
    for _ in range(2):
        saver.copy_thread("chat", "copy")
    saver.put(middle.parent_config, {**middle.checkpoint, "channel_values": {}}, middle.metadata, {})
    assert past(person.checkpointer()) == [*before[:10], ({}, before[10][1]), *before[11:]]
    saver.delete_for_runs(["run-7", "run-2"])
    assert past(person.checkpointer(), copy) == [*before[3:15], *before[18:]]
    saver.prune(["chat"])
    assert past(person.checkpointer()) == [before[3]]
    person.forget(matching=CHUNKS[0][:40])
    assert stored(store) == 0
