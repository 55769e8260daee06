"""A git that is slow, that refuses the checkout, or that keeps its references in a reftable."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest

from hardwon.store.sync import shares
from hardwon.upkeep.splits import join_splits
from hardwon.workflows.startup.open_context import open_context
from support.users import BUGGY, TESTS, Agent, imported_by, teach_setup

GIT = shutil.which("git")
SLOW, REFUSING = "sleep 0.5 >/dev/null 2>&1", "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1"


@contextmanager
def git_that(behaviour, user):
    shim, path = user.write("shim/git", f'#!/bin/sh\n{behaviour}\nexec {GIT} "$@"\n'), user.env["PATH"]
    shim.chmod(0o755)
    user.env["PATH"] = f"{shim.parent}:{path}"
    yield
    user.env["PATH"] = path


def checks(repo):
    return {check["name"]: check for check in json.loads(repo.attempt("doctor", "--json").stdout)["checks"]}


def knows(repo):
    return any(memory["kind"] == "fix" for memory in repo.memories())


@pytest.fixture
def clone(repo):
    """A clone with a commit of its own, so that only git can tell whose it is."""
    repo.sh("git remote add origin git@example.com:us/shop.git && git clone -q . ../clone")
    repo.at("clone").sh("git remote set-url origin git@example.com:us/shop.git && git commit -qm Later --allow-empty")
    teach_setup(repo)
    return repo.at("clone")


@pytest.mark.parametrize("behaviour", [SLOW, REFUSING])
def test_an_event_waits_until_git_says_whose_it_is(user, repo, clone, behaviour):
    with git_that(behaviour, user):
        Agent(clone).report("make docs")
    assert knows(clone)
    assert "make docs" in repo.hardwon("log")


def test_upkeep_joins_what_was_split_and_doctor_names_it_until_then(user, repo, clone):
    with git_that(REFUSING, user):
        clone.hardwon("remember", "The ledger export runs at midnight.")
    assert not knows(clone)
    assert str(repo.path) in checks(clone)["repository"]["detail"]
    clone.hardwon("upkeep")
    assert knows(clone)
    assert "midnight" in repo.hardwon("recall", "ledger export")
    assert "repository" not in checks(clone)


def test_joining_a_repository_that_is_shared_is_left_to_a_person(user, repo, clone):
    with git_that(REFUSING, user):
        clone.hardwon("remember", "The ledger export runs at midnight.")
    with open_context(str(repo.path)) as ctx, ctx.store.transaction():
        shares.save(ctx.store, shares.Share(ctx.repository, "", "team", "r_team"))
        join_splits(ctx.home, ctx.store)
    assert not knows(clone)
    assert f"hardwon link {repo.path}" in checks(clone)["repository"]["remedy"]


def test_upkeep_keeps_apart_projects_that_only_share_a_templates_remote(repo):
    other = repo.at("other")
    repo.sh("git clone -q . ../other && git remote add origin git@example.com:us/shop.git")
    other.sh("git remote set-url origin git@example.com:us/other.git")
    teach_setup(repo)
    Agent(other).report("ls")
    for each in (repo, other):
        each.sh("git remote add template git@example.com:us/template.git")
        Agent(each).report("ls")
    repo.hardwon("upkeep")
    assert (knows(repo), knows(other)) == (True, False)


@pytest.mark.parametrize(("behaviour", "remedy"), [(SLOW, ".gitignore"), (REFUSING, "--add safe.directory")])
def test_doctor_names_a_git_that_leaves_fixes_unverified(user, repo, behaviour, remedy):
    with git_that(behaviour, user):
        Agent(repo).run()
        found = checks(repo)
    assert (found["git"]["status"], remedy in found["git"]["remedy"]) == ("warning", True)
    assert "`git status` gave no answer" in checks(repo)["hook errors"]["detail"]


@pytest.fixture
def reftable(user, repo):
    user.env["PATH"] = user.env["PATH"].replace(":", f":{os.path.dirname(GIT)}:", 1)
    made = repo.at("modern")
    made.write("stock.py", f"UNITS = 'whole'\n{'#' * 20}\n" + "\n" * 10 + BUGGY)
    made.write("test_stock.py", TESTS)
    if made.sh("git init -q --ref-format=reftable", check=False).returncode:
        pytest.skip("reftable needs git 2.45")
    made.sh("git add . && git commit -qm Start")
    return made


def test_a_reftable_repository_learns_a_patch_as_any_other(reftable):
    agent = Agent(reftable)
    agent.run()
    agent.run("sed -i.log 's/+ reserved/- reserved/' stock.py")
    agent.run()
    reftable.sh("git checkout -q .")
    pushed = Agent(reftable).run()
    assert ("on_hand - reserved" in pushed, "UNITS" in pushed) == (True, False)


def test_a_reftables_head_is_followed_and_git_is_asked_only_when_it_moves(reftable):
    reftable.sh("git worktree add -q ../topic && git -C ../topic commit -qm Later --allow-empty")
    for checkout, step, branch in ((reftable, "true", "main"), (reftable.at("topic"), "git switch -qc fix", "fix")):
        agent = Agent(checkout)
        agent.report("ls")
        agent.run(step)
        event = checkout.events("command")[-1]
        assert (event["branch"], event["commit"]) == (branch, checkout.sh("git rev-parse HEAD").stdout.strip())
    payload = json.dumps(agent.result("ls"))
    assert "subprocess" not in imported_by(checkout, "-m", "hardwon", "hook", "claude-code", stdin=payload)
