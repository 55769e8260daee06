"""Output and results that Claude Code reports apart from the call: in a file, or in a later notification."""

import pytest

from hosts.transcripts import CLOSING, FAILURE, PROMPT, RIGHT, SUCCESS, WRONG, ClaudeCode
from support.users import PYTEST, Agent, write


def notification(task, path, code):
    return (
        f"<task-notification>\n<task-id>{task}</task-id>\n<tool-use-id>toolu_{task}</tool-use-id>\n"
        f'<output-file>{path}</output-file>\n<summary>Background command "x" ended (exit code {code})</summary>\n'
        "</task-notification>"
    )


def start(log, task):
    result = {"stdout": "", "backgroundTaskId": task}
    return log.tool("Bash", {"command": PYTEST}, "Started.", call=f"toolu_{task}", toolUseResult=result)


def hooked(agent, task, output, code, command=PYTEST, meanwhile=lambda: None):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"toolu_{task}"}
    agent.send("PostToolUse", **call, tool_response={"stdout": "", "backgroundTaskId": task})
    meanwhile()
    path = write(agent.repo.user.root / f"tasks/{task}.output", output)
    return agent.send("UserPromptSubmit", prompt=notification(task, path, code))


def test_hooks_learn_from_a_background_command_that_fails_and_later_passes(cli, repo, user):
    agent = Agent(repo, session_id="one")
    hooked(agent, "b1", FAILURE, 1)
    agent.edit("stock.py", WRONG, RIGHT)
    hooked(agent, "b2", SUCCESS, 0)
    assert [event["exit_code"] for event in cli.events("command")] == [None, 1, None, 0]
    log = ClaudeCode(repo.path)
    log.session = "one"
    start(log, "b1").prompt(notification("b1", "gone", 1))
    assert cli.json("import", log.save(user.root / "one.jsonl"))["events"] == 0
    repo.sh("git checkout -q .")
    assert "on_hand - reserved" in hooked(Agent(repo), "b3", FAILURE, 1)


def test_a_pass_that_began_before_an_edit_does_not_vouch_for_it(cli, repo):
    agent = Agent(repo)
    agent.report(PYTEST, FAILURE, 1)
    hooked(agent, "b1", SUCCESS, 0, meanwhile=lambda: agent.edit("stock.py", WRONG, RIGHT))
    assert [event["exit_code"] for event in cli.events("command")] == [1, None]


def test_a_handoff_calls_a_command_unfinished_only_until_it_ends(repo, agent):
    told, session = [], Agent(repo)
    session.send("UserPromptSubmit", prompt=PROMPT)
    hooked(session, "b1", SUCCESS, 0, meanwhile=lambda: told.append(agent.resume().text))
    told.append(agent.resume().text)
    hooked(session, "b2", SUCCESS, 0, meanwhile=lambda: told.append(agent.resume().text))
    assert ["whose end was not seen" in text for text in told] == [True, False, True]
    assert f"ran `{PYTEST}`" in told[1]


def test_a_secret_file_shown_in_the_background_is_withheld(cli, repo):
    hooked(Agent(repo), "b1", "COLOUR=heliotrope\n", 0, "cat .env")
    assert cli.events("command")[-1]["exit_code"] == 0
    assert "heliotrope" not in cli("export")


@pytest.mark.parametrize("way", ["file", "read", "fetched"])
def test_a_transcript_teaches_the_same(cli, repo, user, way):
    log = ClaudeCode(repo.path).prompt(PROMPT)
    for task, output, code in (("b1", FAILURE, 1), ("b2", SUCCESS, 0)):
        path = user.root / f"tasks/{task}.output"
        start(log.edit() if code == 0 else log, task)
        if way == "fetched":
            report = {"task": {"task_id": task, "output": output, "exitCode": code}}
            log.tool("TaskOutput", {"task_id": task}, output, toolUseResult=report)
        queued = {
            "type": "queued_command",
            "commandMode": "task-notification",
            "prompt": notification(task, path, code),
        }
        log.add("attachment", None, attachment=queued)
        if way == "file":
            write(path, output)
        elif way == "read":
            log.tool("Read", {"file_path": str(path)}, output, toolUseResult={"file": {"content": output}})
    cli("import", log.say(CLOSING).save(user.root / "session.jsonl"))
    assert [event["exit_code"] for event in cli.events("command")] == [None, 1, None, 0]
    assert [memory["kind"] for memory in cli.json("list")["memories"]].count("fix") == 1


@pytest.mark.parametrize(("name", "is_read"), [("s/tool-results/b1.txt", True), ("diary.txt", False)])
def test_the_end_of_a_long_output_is_read_from_the_hosts_own_file_alone(cli, repo, user, name, is_read):
    path = write(user.root / name, "seeding a table\n" * 100_000 + FAILURE)
    result = {"stdout": "seeding a table\n", "persistedOutputPath": str(path)}
    Agent(repo).send("PostToolUse", tool_name="Bash", tool_input={"command": PYTEST}, tool_response=result)
    log = ClaudeCode(repo.path).tool("Bash", {"command": PYTEST}, "Saved.", toolUseResult=result)
    cli("import", log.save(user.root / "session.jsonl"))
    assert ["1 failed" in event["output"] for event in cli.events("command")] == [is_read] * 2
