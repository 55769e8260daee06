"""The warning when a change takes out what a fix put in."""

import pytest

from support.users import PYTEST, Agent, decrypted_pages

CORE = """def help_names(names, hidden):
    return list(set(names))


def width():
    return 80
"""
REASON = (
    "help_names() built a set, so its order depended on PYTHONHASHSEED. "
    "Do not turn it back into a set: the tests will still pass."
)
FETCH = """def fetch(session, url):
    response = session.get(url)
    return response.json()
"""
GUARD = """    if response.status_code == 204 or not response.content:
        return empty_result(url, response.headers)
"""
GUARDED = FETCH.replace("    return response", f"{GUARD}    return response")
MESSAGE = "Fix the crash on an empty reply\n\nThe gateway answers 204 with no body while it warms up."


@pytest.fixture
def fixed(user):
    """A repository in which a session fixed a bug, and said why."""
    repo = user.repo(files={"core.py": CORE, "test_core.py": ""})
    agent = Agent(repo)
    agent.say("CI is flaky: the hint says -h on some runs and --help on others. Fix it.")
    agent.edit("core.py", "set(names)", "dict.fromkeys(names)")
    agent.run("echo 'def test_order_is_kept(): pass' > test_core.py")
    agent.run("git commit -qam wip")
    agent.stop(REASON)
    repo.hardwon("upkeep")
    return repo


@pytest.fixture
def guarded(user):
    """A repository with a fix in its history, and no session."""
    repo = user.repo(files={"api.py": FETCH, "other.py": "x = 1\n", "tests/test_api.py": ""})
    repo.write("api.py", GUARDED)
    repo.write("tests/test_api.py", "def test_empty_reply():\n    pass\n")
    commit(repo, MESSAGE)
    return repo


def commit(repo, message):
    repo.sh(f"git add -A; GIT_COMMITTER_DATE='{repo.sh('date -R -d-1hour').stdout.strip()}' git commit -qm '{message}'")
    repo.hardwon("upkeep")


def test_reversing_a_sessions_fix_gets_its_reason_its_commit_and_its_test_once(fixed):
    agent = Agent(fixed)
    told = agent.edit("core.py", "dict.fromkeys(names)", "set(names)")
    assert REASON in told
    assert "puts back what a fix replaced" in told
    assert f"commit {fixed.sh('git rev-parse HEAD').stdout[:10]}" in told
    assert "test_order_is_kept in test_core.py" in told
    assert agent.run("git commit -qam Tidy") == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("80", "100"),
        ("list(dict.fromkeys(names))", "list(\n        dict.fromkeys(names),\n    )  # in order"),
        ("list(dict.fromkeys(names))", "[name for name in dict.fromkeys(names) if name not in hidden]"),
        (
            "names, hidden):\n    return list(dict.fromkeys(names",
            "flags, hidden):\n    return list(dict.fromkeys(flags",
        ),
    ],
)
def test_other_edits_to_the_file_get_nothing(fixed, old, new):
    assert Agent(fixed).edit("core.py", old, new) == ""


@pytest.mark.parametrize(
    "tidied",
    ["return sorted({*names})", "unique = set(names)\n    return list(unique)", "return [*{n.strip() for n in names}]"],
)
def test_a_tidy_up_that_drops_the_fix_gets_it_too(fixed, tidied):
    assert "takes out lines" in Agent(fixed).edit("core.py", "return list(dict.fromkeys(names))", tidied)


def test_another_change_in_the_same_edit_does_not_hide_it(fixed):
    before = (fixed.path / "core.py").read_text()
    assert REASON in Agent(fixed).edit("core.py", before, CORE.replace("80", "settings.width"))


def test_after_a_rename_it_names_the_fixs_own_commit(fixed):
    fix = fixed.sh("git rev-parse HEAD; git mv core.py help.py; git commit -qm Rename").stdout[:10]
    assert f"commit {fix}" in Agent(fixed).run("sed -i s/dict.fromkeys/set/ help.py; git commit -qam Tidy")


@pytest.mark.parametrize(
    ("subject", "before", "after"),
    [
        ("Fix crash when the date format is missing", "    return n / size\n", "    return n // size\n"),
        ("Fix lost comments when saving a post", "    save(post)\n    cache.clear()\n", "    save(post)\n"),
    ],
)
def test_a_fix_of_one_operator_or_that_only_deletes_is_guarded(user, subject, before, after):
    repo = user.repo(files={"a.py": f"def f(n, size):\n{before}"})
    repo.write("a.py", f"def f(n, size):\n{after}")
    commit(repo, subject)
    assert subject in Agent(repo).edit("a.py", after, before)


@pytest.mark.parametrize(
    "command",
    [
        "sed -i 's/dict.fromkeys/set/' core.py",
        "python - <<'E'\nf = 'core.py'\ns = open(f).read()\nopen(f, 'w').write(s.replace('dict.fromkeys', 'set'))\nE",
        "git checkout -q HEAD~1 -- core.py",
    ],
)
def test_an_edit_by_the_shell_gets_it(fixed, command):
    assert "PYTHONHASHSEED" in Agent(fixed).run(command)


@pytest.mark.parametrize("command", ["git commit -qam Tidy", "git checkout -q . && git revert --no-edit HEAD"])
def test_an_edit_that_no_hook_saw_is_caught_at_its_commit(fixed, command):
    agent = Agent(fixed)
    assert agent.run("git ls-files | xargs sed -i s/dict.fromkeys/set/") == ""
    assert "PYTHONHASHSEED" in agent.run(command)


def test_the_session_that_made_the_fix_may_change_its_mind(user):
    repo = user.repo(files={"core.py": CORE})
    agent = Agent(repo)
    agent.say("The order is wrong. Fix it.")
    agent.edit("core.py", "set(names)", "dict.fromkeys(names)")
    agent.stop(REASON)
    repo.hardwon("upkeep")
    assert agent.edit("core.py", "dict.fromkeys(names)", "set(names)") == ""


def test_a_patch_that_made_a_test_pass_is_guarded_by_that_test(repo):
    agent = Agent(repo)
    agent.run()
    agent.edit("stock.py", "+ reserved", "- reserved")
    agent.run()
    repo.hardwon("upkeep")
    told = Agent(repo).edit("stock.py", "- reserved", "+ reserved")
    assert "Guarded by: test_stock.py::test_reserved_units_are_not_available" in told


def test_a_fix_in_the_history_is_known_on_the_first_day(guarded):
    told = Agent(guarded).edit("api.py", GUARD, "")
    assert "The gateway answers 204 with no body" in told
    assert "test_empty_reply in tests/test_api.py" in told


def test_a_fix_older_than_the_commits_that_are_indexed_is_known(user, monkeypatch):
    from hardwon.home.folders import find_home
    from hardwon.upkeep.jobs import upkeep
    from hardwon.workspace.locate import locate

    monkeypatch.setattr("hardwon.workflows.knowledge.commits._MOST_COMMITS", 2)
    repo = user.repo(files={"api.py": FETCH})
    repo.write("api.py", GUARDED)
    repo.sh(f"GIT_COMMITTER_DATE=2020-01-01T00:00 git commit -qam '{MESSAGE}'")
    repo.sh("for n in 1 2 3; do git commit -q --allow-empty -m Step$n; done")
    upkeep(find_home(), locate(str(repo.path)))
    assert "answers 204" in Agent(repo).edit("api.py", GUARD, "")


@pytest.mark.parametrize(
    "message", ["Handle an empty reply from the gateway", "Fix lint warnings in the gateway client"]
)
def test_a_commit_that_does_not_say_that_it_mends_behaviour_is_no_fix(user, message):
    repo = user.repo(files={"api.py": FETCH})
    repo.write("api.py", GUARDED)
    commit(repo, message)
    assert Agent(repo).edit("api.py", GUARD, "") == ""


def test_a_reverted_change_is_warned_of_when_it_comes_back_and_a_reverted_fix_is_not(guarded):
    guarded.sh("git revert -n HEAD")
    commit(
        guarded,
        f"Revert the guard: it hid real outages\n\nThis reverts commit {guarded.sh('git rev-parse HEAD').stdout}",
    )
    assert "it hid real outages" in Agent(guarded).edit("api.py", "    return resp", f"{GUARD}    return resp")
    assert Agent(guarded).edit("api.py", GUARD, "") == ""


def test_the_fix_is_followed_through_a_formatter_and_into_another_file(guarded):
    wrapped = GUARD.replace("(url, response.headers)", "(\n            url,\n            response.headers,\n        )")
    guarded.write("net/client.py", GUARDED.replace(GUARD, wrapped))
    guarded.write("api.py", "from net.client import fetch\n")
    commit(guarded, "Move")
    assert "answers 204" in Agent(guarded).edit("net/client.py", wrapped, "")


def test_moving_the_lines_gets_nothing_and_nor_does_removing_a_copy(guarded):
    agent = Agent(guarded)
    agent.edit("other.py", "x = 1\n", GUARDED)
    assert agent.edit("api.py", GUARD, "") == ""
    guarded.sh("git checkout api.py")
    assert agent.edit("other.py", GUARD, "") == ""


def test_the_store_holds_none_of_the_code_and_forgetting_the_memory_ends_the_warning(guarded):
    assert b"empty_result" not in decrypted_pages()
    [fix] = [memory for memory in guarded.memories() if "empty reply" in memory["text"]]
    guarded.at_a_terminal("forget", fix["id"])
    guarded.hardwon("upkeep")
    assert Agent(guarded).edit("api.py", GUARD, "") == ""


def test_a_formatters_run_does_not_make_a_patch_stale(repo):
    failure = Agent(repo).fix_stock()
    repo.write(
        "stock.py",
        "def available(\n    on_hand,\n    reserved,\n):\n    return (\n        on_hand\n        + reserved\n    )\n",
    )
    assert repo.json("fix", "--command", PYTEST, stdin=failure)["hits"][0]["applicability"] == "applies"
    repo.sh("sed -i 's/+ reserved/- reserved/' stock.py")
    assert repo.json("show", repo.memories()[0]["id"])["applicability"] == "already_applied"
