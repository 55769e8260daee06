import pytest

from hardwon.home.folders import find_home
from hardwon.model.actors import SYSTEM
from hardwon.store.admin import audit
from hardwon.store.opening import open_store
from support.users import Agent, teach_setup


@pytest.fixture
def logged(repo, agent, person):
    """Entries 1 and 2 are writes, 3 is an approval, and 4 seals two reads."""
    agent.remember("Invoices go out monthly.")
    person.approve(agent.remember("Always check invoices.").id)
    agent.recall("invoices")
    assert repo.json("audit", "verify")["entries"] == 4


def test_writes_approvals_reads_pushes_and_erasures_are_logged_without_content(repo, agent, person):
    failure = teach_setup(repo)
    Agent(repo).report("python build.py", failure, 1)
    note = person.approve(agent.remember("Always pay zanzibar.").id)
    agent.recall("zanzibar")
    person.forget(note.id)
    entries = repo.json("audit", "log")["entries"]
    assert [(entry["actor"], entry["action"]) for entry in entries] == [
        ("system", "write"),
        ("an agent of asha", "write"),
        ("asha", "approved"),
        ("system", "reads and pushes"),
        ("asha", "erased"),
        ("asha", "erasure"),
    ]
    assert (entries[3]["subject"], "zanzibar" in str(entries)) == ("1-2", False)


@pytest.mark.usefixtures("logged")
@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("UPDATE audit SET actor = 'system' WHERE sequence >= 3", "entry 3 has been altered"),
        ("DELETE FROM audit WHERE sequence = 2", "entry 2 is missing"),
        ("DELETE FROM audit WHERE sequence = 4", "entry 4 is missing"),
        ("DELETE FROM audit WHERE sequence > 2; UPDATE audit_heads SET sequence = 2", "entry 3 is missing"),
        ("UPDATE memory_versions SET text = 'Never.' WHERE approver != ''", "entry 2 wrote"),
        ("DELETE FROM memories", "missing and was not erased"),
        ("UPDATE recalls SET actor = 'system' WHERE sequence = 2", "entry 4 sealed read 2, which has been altered"),
        ("DELETE FROM recalls WHERE sequence = 1", "entry 4 sealed read 1, which is missing"),
    ],
)
def test_verify_names_the_first_entry_that_was_tampered_with(repo, tampering, finding):
    with open_store(find_home()) as store:
        store.run(tampering)
    assert finding in repo.refusal("audit", "verify")


@pytest.mark.parametrize(("target", "said"), [({"matching": "zanzibar"}, "a text"), ({"person": "asha"}, "a person")])
def test_an_erasure_s_entry_has_its_counts_and_neither_the_text_nor_the_name(repo, person, target, said):
    task = person.tasks.start("Bill zanzibar", key="zanzibar-7")
    receipt = person.forget(**target)["id"]
    one, whole = repo.hardwon("audit", "log").splitlines()[-2:]
    assert (task.id in one, one.endswith(f"receipt {receipt}"), whole.endswith(f"{said}: 1 task")) == (True,) * 3
    assert next(iter(target.values())) not in repo.hardwon("audit", "log", "--json")


def test_an_erasure_that_an_earlier_release_logged_is_still_listed(repo):
    with open_store(find_home()) as store, store.transaction():
        audit.append(store, SYSTEM, "erasure", "x_0123456789", store.digest("counts"))
    assert "x_0123456789" in repo.hardwon("audit", "log")
