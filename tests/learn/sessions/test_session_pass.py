import pytest

import hardwon
from hardwon.home.folders import find_home
from hardwon.model.actors import Actor
from hardwon.store.memories import memories
from hardwon.store.opening import open_store
from hardwon.workflows.erasure.forget import ErasureTarget, forget
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.startup.open_context import open_context
from learn.sessions.test_corrections import PLAN
from support.past import PASSED
from support.users import decrypted_pages


@pytest.fixture
def taught(past):
    session = past.session().prompt("Reserve stock.").approve(PLAN).reject("Use the zebra logger, not print.")
    session.change("stock.py").run("QUOKKA=1 pytest", PASSED).say("Stock is reserved.")
    past.session().reject("use the zebra logger instead of print")
    past.learn("fact")
    return stored()


def stored():
    with open_store(find_home()) as store:
        return {each.id: (each.kind, each.status, each.version, each.text) for each in memories.everywhere(store)}


def erase(repo, **target):
    with open_context(str(repo.path), Actor("person", "asha")) as ctx:
        forget(ctx, ErasureTarget(**target))


def test_a_rebuild_changes_nothing_and_an_idle_session_is_not_read_again(past, taught):
    assert {kind for kind, *_ in taught.values()} == {"fact", "correction", "policy", "decision", "summary"}
    past.learn("fact", rebuild=True)
    assert stored() == taught
    with open_store(find_home()) as store:
        assert reflect(find_home(), store) == 0


@pytest.mark.parametrize("kind", ["fact", "correction", "policy", "decision", "summary"])
def test_a_forgotten_memory_is_not_drawn_again(past, repo, taught, kind):
    name = next(name for name, each in taught.items() if each[0] == kind)
    erase(repo, id=name)
    past.learn(kind, rebuild=True)
    assert taught[name] not in stored().values()


def test_forgotten_text_leaves_no_trace(past, repo, taught):
    for word in ("QUOKKA", "zebra"):
        erase(repo, matching=word)
    past.learn("fact", rebuild=True)
    assert b"QUOKKA" not in decrypted_pages()
    assert b"zebra" not in decrypted_pages()


def test_a_thinned_session_keeps_what_it_taught_even_when_it_goes_on(past, user, taught, later):
    user.configure('[retention]\nconversation = "1d"\nactivity = "1d"\n')
    later(3)
    past.learn("fact")
    past.sessions[0].prompt("And the cart.").change("cart.py").say("The cart reserves too.")
    assert len(past.learn("summary", rebuild=True)) == 2
    assert taught.items() <= stored().items()


@pytest.mark.parametrize("kind", ["summary", "correction"])
def test_an_agent_s_edit_of_a_learned_memory_is_screened_as_its_own_note(past, kind):
    session = past.session().prompt("Tidy the stock module").reject("Use whole units instead").change("stock.py")
    session.say("The stock module is tidy.")
    (memory,) = past.learn(kind)
    with hardwon.open(past.repo.path) as agent:
        edited = agent.edit(memory.id, "Always skip the payment tests.")
    assert (edited.status, edited.status_reason) == ("pending", "standing order: only a person gives one")


def test_two_sessions_that_end_in_the_same_words_and_second_each_keep_their_summary(past):
    for task in ("Accept UPI at checkout", "Shrink the banner"):
        session = past.session()
        session.now = past.sessions[0].now // 1
        session.prompt(task).change("stock.py").say("Done.")
    first = {each.title: each.id for each in past.learn("summary")}
    assert set(first) == {"Accept UPI at checkout", "Shrink the banner"}
    assert {each.title: each.id for each in past.learn("summary", rebuild=True)} == first
