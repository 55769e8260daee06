"""An erasure never lets an effect run again."""

import pytest

import hardwon

OBJECTIVE = "Pay Ngozi Okafor"


def time_out(_):
    raise TimeoutError


def erase(person, task, way):
    return person.forget(**{way: {"id": task.id, "matching": "ngozi", "person": "asha", "repository": True}[way]})


@pytest.mark.parametrize("way", ["id", "matching", "person", "repository"])
def test_an_effect_that_ran_does_not_run_again_and_can_be_given_a_result(person, store, way):
    paid = []
    task = person.tasks.start(OBJECTIVE, key="invoice-ngozi")
    task.effect("pay ngozi", paid.append)
    assert f"Task {task.id} loses its record of 1 effect" in erase(person, task, way)["warnings"][0]
    assert store.rows("SELECT key FROM effects UNION SELECT key FROM tasks") == []
    again = person.tasks.start(OBJECTIVE, key="invoice-ngozi")
    for recover in (None, lambda _: None):
        with pytest.raises(hardwon.BadInput, match="will not run again"):
            again.effect("pay ngozi", paid.append, recover=recover)
    again.settle("pay ngozi", {"receipt": 7})
    assert (again.effect("pay ngozi", paid.append), len(paid)) == ({"receipt": 7}, 1)


def test_an_effect_in_doubt_stays_so_under_the_same_idempotency_key(person):
    task, asked = person.tasks.start(OBJECTIVE, key="inv-7"), []
    with pytest.raises(TimeoutError):
        task.effect("pay", lambda key: time_out(asked.append(key)))
    erase(person, task, "matching")
    again = person.tasks.start(OBJECTIVE, key="inv-7")
    with pytest.raises(hardwon.EffectInDoubt, match="was erased"):
        again.effect("pay", pytest.fail)
    assert (again.effect("pay", lambda _: "paid", recover=asked.append), len(set(asked))) == ("paid", 1)


def test_an_effect_in_doubt_is_not_left_to_a_service_that_never_saw_its_new_key(person):
    task = person.tasks.start(OBJECTIVE, key="inv-7")
    with pytest.raises(TimeoutError):
        task.effect("pay", time_out)
    erase(person, task, "repository")
    with pytest.raises(hardwon.BadInput, match="will not run again"):
        person.tasks.start(OBJECTIVE, key="inv-7").effect("pay", pytest.fail, recover=lambda _: None)


def test_an_effect_that_is_running_when_its_task_is_erased_is_in_doubt(person):
    task = person.tasks.start(OBJECTIVE, key="inv-7")
    with pytest.raises(hardwon.NotFound):
        task.effect("pay", lambda _: erase(person, task, "id")["id"])
    with pytest.raises(hardwon.EffectInDoubt):
        person.tasks.start(OBJECTIVE, key="inv-7").effect("pay", pytest.fail)


def test_a_fork_s_key_is_known_again_too(person):
    task = person.tasks.start(OBJECTIVE)
    task.fork(key="retry").effect("pay", lambda _: 7)
    erase(person, task, "id")
    with pytest.raises(hardwon.BadInput, match="will not run again"):
        person.tasks.start(OBJECTIVE, key="retry").effect("pay", pytest.fail)


def test_what_failed_or_never_ran_and_other_tasks_are_free_to_run(person):
    task = person.tasks.start(OBJECTIVE, key="inv-7")
    task.effect("pay", lambda _: 7)
    with pytest.raises(ZeroDivisionError):
        task.effect("mail", lambda _: 1 / 0)
    erase(person, task, "id")
    again, other = (person.tasks.start(OBJECTIVE, key=key) for key in ("inv-7", "inv-8"))
    runs = ((again, "mail"), (again, "file"), (other, "pay"))
    assert [each.effect(key, lambda _: "ran") for each, key in runs] == ["ran"] * 3


def test_the_preview_warns_that_a_task_without_a_key_is_not_known_again(person):
    task = person.tasks.start(OBJECTIVE)
    task.effect("pay", lambda _: 7)
    assert "It has no key" in person.forget(task.id, dry_run=True)["warnings"][0]
