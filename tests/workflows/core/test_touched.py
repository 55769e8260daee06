"""Which repository an event belongs to, in the kinds of checkout that people have."""

import os
import shutil
import time
from unittest.mock import Mock

import pytest

from hardwon.home.folders import find_home
from hardwon.hook import main
from hardwon.store.journal import sessions, timeline
from hardwon.workflows.startup.open_context import open_context
from hosts.test_background import hooked
from hosts.transcripts import CLOSING, FAILURE, PROMPT, SUCCESS, ClaudeCode
from support.users import BUGGY, PYTEST, TESTS, Agent, decrypted_pages, teach_setup

FIX = "on_hand - reserved"


def events(repo):
    with open_context(str(repo.path)) as ctx:
        found = sessions.of_repository(ctx.store, ctx.repository)
        return [event for session in found for event in timeline.of_session(ctx.store, session.id)]


def commands(repo):
    return [event.command for event in events(repo)]


def words(repo):
    return [event.text for event in events(repo) if event.type in ("prompt", "message")]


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
    above, command = billing.at("work"), PYTEST
    shutil.rmtree(billing.at("work/site").path)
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


@pytest.mark.parametrize("argument", ["billing/", "billing/test_stock.py::test_reserved_units_are_not_available"])
def test_a_fix_checked_by_naming_the_repository_is_the_repositorys(billing, argument):
    init(billing)
    agent, command = Agent(billing.at("work")), f"{PYTEST} {argument} 2>&1 | tail -30"
    agent.run(command)
    agent.edit("billing/stock.py", "+ reserved", "- reserved")
    agent.run(command)
    billing.write("stock.py", BUGGY)
    assert FIX in Agent(billing).run()


def test_a_command_goes_where_all_of_its_paths_lie(billing):
    above = billing.at("work")
    above.write("notes.txt", "")
    moved = ["make -C billing test", "ruff check --config=billing/stock.py"]
    staying = ["pytest billing site", "diff notes.txt billing/stock.py", "echo billing", "pytest billing; pytest"]
    for command in (*moved, *staying):
        Agent(above).report(command)
    assert (commands(billing), commands(above)[-4:]) == (moved, staying)


def test_a_repository_keeps_its_command_that_names_another_and_a_look_is_not_passed_on(billing):
    for command in ("pytest -c ../site/stock.py", "cat ../site/stock.py"):
        Agent(billing).report(command)
    assert (len(commands(billing)), commands(billing.at("work/site"))) == (2, ["pytest -c ../site/stock.py"])


@pytest.mark.parametrize("is_alone_recorded", [False, True])
def test_a_background_command_is_joined_to_its_end_where_it_was_filed(billing, is_alone_recorded):
    if is_alone_recorded:
        init(billing)
    agent, command = Agent(billing.at("work")), f"cd billing && {PYTEST}"
    hooked(agent, "b1", FAILURE, 1, command)
    agent.edit("billing/stock.py", "+ reserved", "- reserved")
    hooked(agent, "b2", SUCCESS, 0, command)
    assert [event["exit_code"] for event in billing.events("command")] == [None, 1, None, 0]
    billing.write("stock.py", BUGGY)
    assert FIX in Agent(billing).run()


def test_an_import_gives_each_repository_the_words_of_the_turns_that_touched_it(user, billing):
    above = billing.at("work")
    log = ClaudeCode(above.path).prompt("Hello.").say("Hi.").prompt(PROMPT).run("pytest billing").say(CLOSING)
    log.prompt("Now the site.").run("cd site && make")
    for _ in range(2):
        above.hardwon("import", log.save(user.root / "above.jsonl"))
        log.run("ls")
    assert (words(billing), words(billing.at("work/site"))) == ([PROMPT, CLOSING], ["Now the site."])
    assert len(words(above)) == 5


@pytest.mark.parametrize("is_alone_recorded", [False, True])
def test_a_hooked_turns_words_follow_its_work_once_it_has_ended(user, billing, is_alone_recorded):
    if is_alone_recorded:
        init(billing)
    above, path, command = billing.at("work"), user.root / "above.jsonl", f"cd billing && {PYTEST}"
    log = ClaudeCode(above.path, time.time() - 60).prompt("Of quince.").run("ls").say("Yes, quince.").prompt(PROMPT)
    agent = Agent(above, session_id=log.session, transcript_path=str(path))
    agent.say(PROMPT)
    failed = agent.result(command, FAILURE, 1)
    billing.hook("claude-code", failed)
    os.utime(log.run(command, FAILURE, 1, failed["tool_use_id"]).save(path), (log.now, log.now))
    billing.hardwon("upkeep")
    assert words(billing) == []
    log.now = time.time()
    log.say(CLOSING).save(path)
    agent.stop(CLOSING)
    billing.hardwon("upkeep")
    assert (words(billing), commands(billing)) == ([PROMPT, CLOSING], ["", command, ""])
    assert PROMPT in billing.hardwon("resume")
    assert (b"quince" in decrypted_pages()) != is_alone_recorded


@pytest.mark.parametrize(("folder", "starts"), [("work", True), ("work/site", False)])
def test_a_turns_end_above_a_recorded_repository_starts_upkeep(billing, monkeypatch, folder, starts):
    init(billing)
    started, payload = [], Agent(billing.at(folder)).payload("Stop", last_assistant_message="Done.")
    monkeypatch.setattr("hardwon.upkeep.launch.start_upkeep", started.append)
    monkeypatch.setattr(main, "_read_payload", lambda _: payload)
    main._handle(find_home(), ["claude-code"], Mock(started=0.0))
    assert bool(started) == starts


def test_no_words_follow_from_a_turn_that_touched_what_is_off_nor_the_agents_afterwards(user, billing):
    above, site, other = billing.at("work"), billing.at("work/site"), user.repo("work/other")
    init(billing)
    site.hardwon("off")
    log = ClaudeCode(above.path).prompt("Of quince.").run("pytest billing").run("cat site/stock.py").say("Quince.")
    log.prompt(PROMPT).run("pytest billing").run("pytest other").say("As with the quince.")
    path = log.save(user.root / "above.jsonl")
    Agent(above, session_id=log.session, transcript_path=str(path)).report("pytest billing")
    billing.hardwon("upkeep")
    assert (words(billing), events(other), events(site)) == ([PROMPT], [], [])
    assert b"uince" not in decrypted_pages()


def test_what_was_seen_of_a_repository_that_is_off_is_remembered_across_a_bookmark(user, billing):
    above, path = billing.at("work"), user.root / "above.jsonl"
    init(billing)
    billing.at("work/site").hardwon("off")
    log = ClaudeCode(above.path).prompt("Of quince.").run("cat site/stock.py").say("Quince.")
    agent = Agent(above, session_id=log.session, transcript_path=str(path))
    for prompt in (PROMPT, "Once more.", "And again."):
        log.prompt(prompt).run("pytest billing").say("As with the quince.").save(path)
        agent.report("pytest billing")
        billing.hardwon("upkeep")
    assert words(billing) == [PROMPT, "Once more.", "And again."]


def test_an_agent_that_saw_what_is_off_leaves_no_message_in_a_repository_that_it_then_enters(billing):
    billing.at("work/site").hardwon("off")
    Agent(billing.at("work"), session_id="one").run("cat site/stock.py")
    Agent(billing, session_id="one").stop("It has no quince.")
    assert b"quince" not in decrypted_pages()


@pytest.mark.parametrize("target", ["--repository", "--session"])
def test_erasure_reaches_the_copies_in_the_folder_above(user, billing, target):
    above = billing.at("work")
    log = ClaudeCode(above.path).prompt("Of quince.").run("cd billing && touch quince").run("ls").say("Quince.")
    above.hardwon("import", log.save(user.root / "above.jsonl"))
    billing.at_a_terminal("forget", target, *[log.session] * (target == "--session"), "--yes")
    assert commands(above) == ["ls"]
    assert b"uince" not in decrypted_pages()


def test_erasure_names_the_copies_that_are_another_repositorys_history(billing):
    site = billing.at("work/site")
    Agent(site).edit("../billing/stock.py", "+ reserved", "- reserved")
    [kept] = events(site)
    assert kept.session in billing.json("forget", "--repository", "--dry-run")["outstanding"][0]
    assert kept.session in billing.at_a_terminal("forget", "--repository", "--yes")[1]
    assert events(site) == [kept]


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
