"""Files that nearly always change together: after a commit, and in `why`."""

import pytest

from support.users import Agent


@pytest.fixture
def repo(user):
    repo = user.repo(files=dict.fromkeys(["en.json", "hi ü.json", "app.py", "CHANGES"], "0\n"))
    both, code = "echo $n | tee -a en.json 'hi ü.json'", "echo $n >> app.py; [ $((n % 3)) = 0 ] || echo $n >> CHANGES"
    repo.sh(f"for n in $(seq 8); do {both}; git commit -qam Text; {code}; git commit -qam Code; done")
    repo.hardwon("upkeep")
    return repo


def test_a_commit_that_lacks_one_is_told_once(repo):
    agent = Agent(repo)
    told = agent.run("echo 9 >> en.json; git commit -qam More")
    assert "hi ü.json changed in 9 of the last 9 commits that changed en.json" in told
    assert agent.run("echo 10 >> en.json; git commit -qam More") == ""
    assert repo.json("stats")


@pytest.mark.parametrize(
    "command",
    [
        "echo 9 | tee -a *.json; git commit -qam Whole",
        "echo 9 >> app.py; git commit -qam 'Only often with CHANGES'",
        "git rm -q hi*; echo 9 >> en.json; git commit -qam 'The companion goes'",
        "echo 9 >> en.json; git commit -qam 'By someone else'; git commit -m Nothing",
    ],
)
def test_other_commits_get_nothing(repo, command):
    assert Agent(repo).run(command) == ""


def test_a_companion_that_the_session_has_committed_already_is_not_missed(repo):
    agent = Agent(repo)
    agent.say("Translate the banner")
    repo.sh('echo 9 >> hi*; GIT_COMMITTER_DATE="$(date -R -d+2sec)" git commit -qam Hindi')
    assert agent.run("echo 9 >> en.json; git commit -qam English") == ""


def test_why_lists_what_usually_changes_with_a_file(repo):
    assert repo.json("why", "app.py")["changes_with"] == [{"path": "CHANGES", "together": 7, "commits": 9}]
    assert "hi ü.json  9 of its last 9 commits" in repo.hardwon("why", "en.json:1")


def test_new_commits_are_added_and_a_rewritten_history_is_not_counted_twice(repo):
    repo.sh("echo 9 | tee -a *.json; git commit -qam Text")
    repo.hardwon("upkeep")
    repo.sh("git commit -q --amend -m Reworded")
    repo.hardwon("upkeep")
    assert repo.json("why", "en.json")["changes_with"] == [{"path": "hi ü.json", "together": 10, "commits": 10}]
