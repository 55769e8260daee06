"""`where`, and the pointers that come with a task."""

import pytest

import hardwon
from hardwon.workflows.recall import agent_replies
from hardwon.workflows.startup.open_context import open_context
from support.users import Agent

FILES = ["pay/gateways.py", "pay/registry.py", "ui/header.py", "ui/footer.py", "mail/weekly_digest.py"]
TASK = "Accept SEPA at checkout as a payment method"


@pytest.fixture
def repo(user):
    repo = user.repo(files=dict.fromkeys(FILES, "items = []\n"))
    for message, folder in (("Accept UPI at checkout as a payment method", "pay"), ("Shrink the site banner", "ui")):
        repo.sh(f"echo 1 | tee -a {folder}/*; git commit -qam '{message}'")
    repo.hardwon("upkeep")
    return repo


def test_git_history_alone_gives_the_files_their_reasons_and_the_precedent(repo):
    found = repo.json("where", TASK)
    assert [file["path"] for file in found["files"]] == FILES[:2]
    assert all('changed for "Accept UPI at checkout' in file["reason"] for file in found["files"])
    assert [memory["title"] for memory in found["precedents"]] == ["Accept UPI at checkout as a payment method"]
    assert len(repo.json("where", TASK, "--limit", "1")["files"]) == 1


def test_a_file_with_no_history_is_found_by_its_name(user):
    repo = user.repo(files={"mail/weekly_digest.py": "", "cart.py": ""})
    assert repo.json("where", "The weekly digest goes out twice") == {
        "files": [{"path": "mail/weekly_digest.py", "reason": "its name fits"}],
        "precedents": [],
    }


def test_only_files_that_exist_are_named(repo):
    repo.sh("rm pay/registry.py")
    assert [file["path"] for file in repo.json("where", TASK)["files"]] == FILES[:1]
    assert "registry" not in Agent(repo).say(TASK)[0]


def test_when_nothing_points_anywhere_it_says_so(repo):
    assert "Nothing remembered" in repo.hardwon("where", "What is the capital of Peru?")
    assert "takes a task" in repo.refusal("where", " ")


def test_python_and_the_brief_tool_give_the_same(repo):
    with hardwon.open(repo.path) as memory:
        found = memory.where(TASK, limit=2)
    assert ([file["path"] for file in found["files"]], found["precedents"][0].kind) == (FILES[:2], "summary")
    with open_context(str(repo.path)) as ctx:
        assert "| pay/registry.py: changed for" in agent_replies.brief(ctx, TASK)


def test_a_task_gets_pointers_once_and_the_person_sees_that(repo):
    agent = Agent(repo)
    told, notice = agent.say(TASK)
    assert all(each in told for each in ("pay/gateways.py", "pay/registry.py", "Accept UPI"))
    assert "ui/header.py" not in told
    assert "pointed to gateways.py, registry.py" in notice
    assert agent.say("And shrink the site banner further")[0].count("header.py") == 0


@pytest.mark.parametrize(
    "prompt",
    ["What is the capital of Peru, by the way?", "Is this method any good in general?", f"{TASK}, in registry.py"],
)
def test_weak_evidence_and_a_prompt_that_points_already_get_none(repo, prompt):
    assert "Files that like work" not in Agent(repo).say(prompt)[0]


def test_an_agent_that_has_found_its_way_gets_none(repo):
    agent = Agent(repo)
    agent.edit("ui/header.py", "[]", "[2]")
    assert "Files that like work" not in agent.say(TASK)[0]


def test_a_chore_that_went_to_other_files_each_time_gets_none(user):
    repo = user.repo()
    repo.sh('for n in $(seq 12); do echo 1 > part$n.py; git add .; git commit -qm "Answer the robot review $n"; done')
    repo.sh('for n in $(seq 30); do git commit -q --allow-empty -m "Tune the pump $n"; done')
    repo.hardwon("upkeep")
    assert "Files that like work" not in Agent(repo).say("Answer the robot review, please")[0]
