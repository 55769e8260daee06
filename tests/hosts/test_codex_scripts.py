"""Commands in the rollouts of Codex versions that give them no row of their own."""

import json

import pytest

from hosts.transcripts import Codex, OldCodex

DONE = "Script completed\nWall time 0.1 seconds\nOutput:\n"


def result(**fields):
    return json.dumps({"wall_time_seconds": 0.1, **fields})


def script(log, source, *printed, header=DONE):
    call = f"call_{len(log.rows)}"
    log.add("response_item", type="custom_tool_call", name="exec", call_id=call, input=source)
    output = [{"type": "input_text", "text": text} for text in (header, *printed)]
    return log.add("response_item", type="custom_tool_call_output", call_id=call, output=output)


@pytest.fixture
def runs(cli, user):
    def imported(log):
        cli("import", log.save(user.root / "rollout.jsonl"))
        return [(event["command"], event["output"], event["exit_code"]) for event in cli.events("command")]

    return imported


@pytest.mark.parametrize(
    ("source", "printed", "expected"),
    [
        (r'text((await tools.exec_command({cmd:"echo \"a\"\n\u00e9"})).output)', ["a"], [('echo "a"\né', "a", None)]),
        (
            "const to = 'all'; const cmd = `make ${to}`; text(await tools.exec_command({cmd}))",
            [result(exit_code=2, output="no rule")],
            [("make all", "no rule", 2)],
        ),
        (
            '(await Promise.all([tools.exec_command({"cmd":"a"}), tools.exec_command({cmd:"b"})])).forEach(text)',
            [result(exit_code=0, output="1"), result(exit_code=1, output="2")],
            [("a", "1", 0), ("b", "2", 1)],
        ),
        ('if (x) await tools.exec_command({cmd:"make"})', ["a"], []),
        ("await tools.exec_command({cmd:`make ${pick()}`})", ["a"], []),
        ("await tools.exec_command({cmd:", ["a"], []),
    ],
)
def test_a_scripts_plain_commands_are_read(runs, repo, source, printed, expected):
    assert runs(script(OldCodex(repo.path), source, *printed)) == expected


def test_a_command_is_followed_through_a_poll_and_a_wait(runs, repo):
    log = script(OldCodex(repo.path), 'text(await tools.exec_command({cmd:"make"}))', result(session_id=7, output="a"))
    script(log, "text(await tools.write_stdin({session_id:7}))", header="Script running with cell ID 3\nOutput:\n")
    log.tool("wait", {"cell_id": "3"}, [{"text": DONE}, {"text": result(exit_code=2, output="b")}])
    assert runs(log) == [("make", "ab", 2)]


def test_a_script_is_not_read_where_its_commands_have_rows(runs, repo):
    log = Codex(repo.path).prompt("Build.").run("make", "ok")
    assert runs(script(log, 'text(await tools.exec_command({cmd:"make"}))', "ok")) == [("make", "ok", 0)]


def test_a_command_that_is_never_polled_is_recorded_at_the_turns_end(runs, repo):
    log = OldCodex(repo.path)
    for number, command in enumerate(("serve", "make")):
        log.tool("exec_command", {"cmd": command}, f"Process running with session ID {number}\nOutput:\nup")
    call = log.rows[-1]["payload"]["call_id"]
    log.add("event_msg", type="exec_command_end", call_id=call, exit_code=2, aggregated_output="no rule")
    assert runs(log.add("event_msg", type="task_complete")) == [("serve", "up", None), ("make", "no rule", 2)]
