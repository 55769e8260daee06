import json

import pytest

from support.paths import TOP
from support.users import PYTEST, Agent


def test_a_fix_is_listed_shown_with_its_evidence_and_found_by_its_error(repo):
    failure = Agent(repo).fix_stock()
    [hit] = repo.json("fix", "--command", PYTEST, stdin=failure)["hits"]
    assert hit["id"] in repo.hardwon("list")
    shown = repo.hardwon("show", hit["id"][:7])
    assert "+    return on_hand - reserved" in shown
    assert "assert 13 == 7" in shown.partition("Evidence")[2]
    assert "verified patch" in repo.hardwon("fix", stdin=failure)
    assert repo.json("fix", stdin="error: something quite new went sideways") == {"hits": []}


def test_log_shows_a_timeline_and_finds_past_commands(repo):
    agent = Agent(repo)
    agent.send("UserPromptSubmit", prompt="Ship it")
    agent.report("make 100%_done")
    agent.report("make deploy", "error: the cluster refused the manifest", 2)
    Agent(repo).report("ls")

    def found(*arguments):
        return [event["command"] or event["text"] for event in repo.json("log", *arguments)["events"]]

    assert found() == ["ls"]
    assert found(agent.identity["session_id"][:8]) == ["Ship it", "make 100%_done", "make deploy"]
    assert found("--search", "%") == ["make 100%_done"]
    assert found("--failed") == ["make deploy"]
    assert "3 events, 1 failed run" in repo.hardwon("log", "--sessions")


def test_stored_text_is_never_markup_or_an_escape_code(repo):
    Agent(repo).report("echo '[bold red]x[/] \x1b[2J :smile:'")
    assert "echo '[bold red]x[/] :smile:'" in repo.hardwon("log")


def test_an_export_states_its_format_and_cites_only_what_it_holds(repo):
    Agent(repo).fix_stock()
    header, *records = map(json.loads, repo.hardwon("export").splitlines())
    assert (header["record"], header["format"]) == ("export", 1)
    cited = {source["id"] for record in records if record["record"] == "memory" for source in record["sources"]}
    assert cited
    assert cited <= {record.get("id") for record in records}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("show", "m_none"), "has no memory m_none"),
        (("log", "s_none"), "has no session s_none"),
        (("log", "--sessions", "--failed"), "one at a time"),
    ],
)
def test_a_bad_request_names_its_cause(repo, arguments, cause):
    assert cause in repo.refusal(*arguments)


def test_an_empty_store_says_what_to_do(repo):
    assert "hardwon init" in repo.hardwon("log")
    assert repo.json("list") == {"memories": []}
    assert repo.json("doctor")["ok"]


def test_the_demo_really_says_what_the_readme_quotes_and_touches_nothing(repo):
    shown = " ".join(repo.hardwon("demo").split())
    quoted = (TOP / "README.md").read_text().partition("```text\n")[2].partition("```")[0]
    parts = [" ".join(part.split()) for line in quoted.splitlines() for part in line.split("…")]
    assert (len(parts) > 8, [part for part in parts if part not in shown]) == (True, [])
    assert not repo.user.store.exists()
