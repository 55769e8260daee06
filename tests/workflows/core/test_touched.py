"""Which repository an event belongs to, in the kinds of checkout that people have."""

import shutil

import pytest

from hardwon.store.journal import sessions, timeline
from hardwon.workflows.startup.open_context import open_context
from hosts.transcripts import ClaudeCode
from support.users import BUGGY, PYTEST, TESTS, Agent, decrypted_pages, teach_setup

FIX = "on_hand - reserved"


def events(repo):
    with open_context(str(repo.path)) as ctx:
        found = sessions.of_repository(ctx.store, ctx.repository)
        return [event for session in found for event in timeline.of_session(ctx.store, session.id)]


def commands(repo):
    return [event.command for event in events(repo)]


def init(repo):
    repo.hardwon("init", "--host", "claude-code", "--yes")


@pytest.fixture
def billing(user):
    user.repo("work/site")
    return user.repo("work/billing")


@pytest.fixture
def submodule(user, repo):
    library = user.repo("library")
    repo.sh(f"git -c protocol.file.allow=always submodule add -q {library.path} vendor/lib && git commit -qm Add")
    return repo.at("shop/vendor/lib")


@pytest.mark.parametrize("command", [f"(cd billing && {PYTEST})", f"cd $PWD/billing; {PYTEST} 2>&1 | tail -30"])
def test_a_fix_made_from_the_folder_above_is_the_repositorys(billing, command):
    init(billing)
    above = billing.at("work")
    agent, command = Agent(above), command.replace("$PWD", str(above.path))
    agent.run(command)
    agent.edit("billing/stock.py", "+ reserved", "- reserved")
    agent.run(command)
    billing.write("stock.py", BUGGY)
    assert billing.events("edit")[0]["paths"] == ["stock.py"]
    assert FIX in Agent(billing).run()
    assert FIX in Agent(above).run(command)
    assert events(above) == []


def test_a_check_that_is_run_in_the_folder_above_still_sees_the_edit(billing):
    above, command = billing.at("work"), f"{PYTEST} billing"
    agent = Agent(above)
    agent.run(command)
    agent.edit("billing/stock.py", "+ reserved", "- reserved")
    agent.run(command)
    billing.write("stock.py", BUGGY)
    assert FIX in Agent(above).run(command)


def test_a_command_that_spans_two_repositories_stays_with_its_session(billing):
    above, both = billing.at("work"), "git -C billing status; git -C site status"
    for command in (both, "git -C billing log", "cd nowhere && make"):
        Agent(above).run(command)
    assert (commands(above), commands(billing)) == ([both, "cd nowhere && make"], ["git -C billing log"])


def test_a_look_at_a_repository_elsewhere_or_at_an_impossible_path_stays_with_its_session(billing):
    agent = Agent(billing)
    agent.read("../site/stock.py")
    agent.report("cd 'a\0b' && make")
    agent.read("\ud800/stock.py")
    assert (len(events(billing)), events(billing.at("work/site"))) == (3, [])


def test_a_repository_that_was_not_chosen_gains_nothing(billing):
    init(billing)
    Agent(billing).run("cd ../site && ls")
    Agent(billing.at("work")).run("cd site && ls -a")
    assert (commands(billing), commands(billing.at("work/site"))) == (["cd ../site && ls"], [])


def test_nothing_leaves_a_session_in_a_repository_that_is_off(billing):
    site = billing.at("work/site")
    site.hardwon("off")
    Agent(site).run("cd ../billing && echo quince && ls")
    agent = Agent(billing.at("work"))
    agent.run("cd billing && grep -c quince ../site/stock.py")
    agent.stop("It has no quince.")
    assert b"quince" not in decrypted_pages()


def test_a_rule_holds_from_the_folder_above_and_cannot_be_left_by_cd(billing):
    billing.at_a_terminal("remember", "No force pushes.", "--never-run", "git push --force")
    assert Agent(billing.at("work")).stopped(command="cd billing && git push --force")
    assert Agent(billing).stopped(command="cd ../site && git push --force")
    assert not Agent(billing.at("work")).stopped(command="cd site && git push --force")


def test_an_import_files_events_as_the_hook_does(user, billing):
    above = billing.at("work")
    session = ClaudeCode(above.path).run("ls").run("cd billing && pytest")
    above.hardwon("import", session.save(user.root / "above.jsonl"))
    assert (commands(above), commands(billing)) == (["ls"], ["cd billing && pytest"])


def test_a_submodule_is_recorded_and_switched_off_with_its_superproject(repo, submodule):
    init(repo)
    Agent(submodule).fix_stock()
    assert FIX in Agent(repo).run(f"cd vendor/lib && {PYTEST}")
    repo.hardwon("off")
    Agent(submodule).run("echo quince")
    assert b"quince" not in decrypted_pages()


def test_an_edit_to_a_submodule_is_known_to_its_superproject_too(repo, submodule):
    Agent(repo).edit("vendor/lib/stock.py", "+ reserved", "- reserved")
    assert [events(each)[0].paths for each in (repo, submodule)] == [("vendor/lib/stock.py",), ("stock.py",)]


def test_a_chosen_folder_without_git_holds_its_subfolders(repo):
    top, inner = repo.at("analysis"), repo.at("analysis/notebooks")
    inner.write("build.py", "import yaml\n")
    failure = teach_setup(inner)  # on its own, as nothing says yet where the top is
    init(top)
    top.hardwon("upkeep")
    assert "pip install pyyaml" in Agent(inner).report("python build.py", failure, 1)
    assert [memory["kind"] for memory in top.memories()].count("fix") == 1
    Agent(inner).run("ls")
    assert top.events("command")[-1]["directory"] == "notebooks"


def test_init_in_the_home_folder_joins_no_projects(repo):
    one, other = repo.at("home/one"), repo.at("home/other")
    for each in (one, other):
        each.write("notes.txt", "")
    repo.at("home").hardwon("init", "--host", "claude-code", "--yes", "--all-repos")
    Agent(one).run("ls")
    assert (commands(one), commands(other)) == (["ls"], [])


@pytest.mark.skipif(not shutil.which("jj"), reason="jj is not installed")
def test_a_workspace_that_jj_made_shares_memory(repo):
    repo.sh(f"{shutil.which('jj')} git init --colocate && {shutil.which('jj')} workspace add ../second")
    Agent(repo).fix_stock()
    assert FIX in Agent(repo.at("second")).run()


def test_a_jj_workspace_takes_its_earlier_memory_along_and_follows_the_switch(repo):
    second = repo.at("second")
    second.write("test_stock.py", TESTS)
    failure = teach_setup(second)
    repo.write(".jj/repo/store/git_target", "../../../.git")
    second.write(".jj/repo", "../../shop/.jj/repo")
    Agent(repo).run("ls")
    repo.hardwon("upkeep")
    assert "pip install pyyaml" in Agent(repo).report("python build.py", failure, 1)
    repo.hardwon("off")
    Agent(second).run("echo quince")
    assert b"quince" not in decrypted_pages()


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_clone_made_after_the_remote_changed_is_recorded_and_joins(repo, is_deleted):
    repo.sh("git remote add origin git@example.com:old/shop.git")
    init(repo)
    failure = teach_setup(repo)
    clone, address = repo.at("clone"), "https://example.org/new/shop.git"
    repo.sh(f"git remote set-url origin {address} && git clone -q . ../clone")
    clone.sh(f"git remote set-url origin {address}")
    if is_deleted:
        repo.hardwon("upkeep")
        shutil.rmtree(repo.path)
    assert "pip install pyyaml" in Agent(clone).report("python build.py", failure, 1)


def test_such_a_clone_of_a_repository_that_is_off_is_off_until_it_is_switched_on(repo):
    repo.hardwon("off")
    clone, address = repo.at("clone"), "https://example.org/new/shop.git"
    repo.sh(f"git remote add origin {address} && git clone -q . ../clone")
    clone.sh(f"git remote set-url origin {address}")
    Agent(clone).run("echo quince")
    clone.hardwon("on")
    Agent(clone).run("ls")
    assert commands(clone) == ["ls"]
