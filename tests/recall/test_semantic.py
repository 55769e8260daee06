"""Semantic search, with the real model. It is downloaded once, into this machine's Hugging Face cache."""

import socket

from hardwon.home.folders import find_home
from hardwon.upkeep.embedding import embed
from support.users import decrypted_pages

QUESTION = "users cannot sign in because of time skew"
ANSWER = "Logins fail when the auth server's clock drifts."


def test_meaning_is_matched_and_another_subject_is_not(model, agent):
    note = agent.remember(ANSWER)
    agent.remember("The build takes a long time.")
    assert note not in agent.recall(QUESTION)
    agent.upkeep()
    assert agent.recall(QUESTION) == [note]
    assert agent.recall("How long should I bake sourdough bread?") == agent.recall("a/b") == []
    fresh = agent.remember("Time skew stops users signing in.")
    assert set(agent.recall(QUESTION)) == {note, fresh}


def test_an_edited_or_erased_memory_is_not_found_by_its_old_meaning(model, person):
    note, other = person.remember(ANSWER), person.remember("Sign-in breaks if the clocks differ.")
    person.upkeep()
    assert len(person.recall(QUESTION)) == 2
    [(vector,)] = person._store.rows("SELECT vector FROM vectors WHERE memory = :id", id=other.id)
    person.edit(note.id, "Invoices are posted monthly.")
    person.forget(other.id)
    assert (person.recall(QUESTION), vector[:64] in decrypted_pages()) == ([], False)
    person.upkeep()
    assert [hit.id for hit in person.recall("when are bills sent out")] == [note.id]


def test_in_the_background_a_few_memories_wait_for_others_or_for_an_hour(model, agent):
    agent.remember(ANSWER)
    assert embed(find_home(), in_background=True) == 1
    agent.remember("The build takes a long time.")
    assert embed(find_home(), in_background=True) == 0
    for at in range(31):
        agent.remember(f"Shelf s{at} is by the door.")
    assert embed(find_home(), in_background=True) == 32
    agent.remember("Invoices are posted monthly.")
    agent._store.run("UPDATE vectors SET stamp = stamp - 3601000000000")
    assert embed(find_home(), in_background=True) == 1


def test_a_memory_ranks_the_same_before_it_is_embedded_as_after(model, agent):
    agent.remember("Users sign in with a passkey.")
    agent.upkeep()
    fresh = agent.remember("Logins fail when the auth server's time drifts.")
    agent.remember("Lunch time is at noon.")
    before = {hit.id: hit.explain for hit in agent.recall(QUESTION)}
    agent.upkeep()
    assert fresh.id in before
    assert list(before.items()) == [(hit.id, hit.explain) for hit in agent.recall(QUESTION)]


def test_a_damaged_model_is_named_and_words_still_work(model, repo):
    repo.hardwon("remember", ANSWER)
    assert repo.json("upkeep")["embedded"] >= 1
    (model / "tokenizer.json").write_text("{}")
    done = repo.attempt("recall", "logins")
    assert (ANSWER in done.stdout, "do not load as an embedding model" in done.stderr) == (True, True)


def test_with_no_network_everything_else_works_and_says_what_is_missing(repo):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        repo.user.env.update(HARDWON_MODEL="", HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}")
        repo.hardwon("remember", ANSWER)
        upkeep = repo.attempt("upkeep")
    assert (upkeep.returncode, "could not be downloaded" in upkeep.stderr) == (0, True)
    done = repo.attempt("recall", "logins")
    assert (ANSWER in done.stdout, "has not been downloaded" in done.stderr) == (True, True)
    assert "Keyword search only" in repo.hardwon("doctor")
