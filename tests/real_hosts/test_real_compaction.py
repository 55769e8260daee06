"""A task's state after a real compaction or resume, with each host's own to-do list."""

from real_hosts.drivers import CLAUDE_CODE, CODEX, COPILOT, GEMINI, OPENCODE, PROMPT, converse, for_each, opt_in
from support.users import PYTEST

pytestmark = opt_in
TODO = "Write the manual page"
STATE = (f"Asked: {PROMPT}", f"To do: {TODO}", "Uncommitted: stock.py", "Still fails", "test_reserved_units")


def unfinished_work(repo, driver):
    edit = driver.edit(repo.path / "stock.py", "    return on_hand + reserved", "    return on_hand * reserved")
    return [*driver.todo(TODO), *edit, *driver.shell(PYTEST)]


def missing_from(request):
    return [part for part in STATE if part not in request]


def test_claude_codes_first_request_after_a_compaction_has_the_tasks_state(repo, model):
    repo.user.env["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
    converse(repo, model, CLAUDE_CODE, unfinished_work(repo, CLAUDE_CODE))
    # A full context makes it compact in mid-turn, and its request for a summary offers tools like any other.
    model.full_after = 1
    requests = converse(repo, model, CLAUDE_CODE, [*CLAUDE_CODE.shell("true"), "Summary: none."], "--continue")
    assert repo.events("compaction")
    assert (requests[2].count("working memory:"), missing_from(requests[2])) == (1, [])


def test_codexs_first_request_after_a_compaction_has_the_tasks_state(repo, model):
    turns = unfinished_work(repo, CODEX)
    model.full_after = len(turns)
    requests = converse(repo, model, CODEX, [*turns, "Summary: none."], "-c", "tools.update_plan.enabled=true")
    assert repo.events("compaction")
    assert missing_from(next(request for request in requests if "Summary: none." in request)) == []


@for_each(GEMINI, COPILOT, OPENCODE)
def test_the_first_request_after_a_resume_has_the_tasks_state(repo, model, driver):
    converse(repo, model, driver, unfinished_work(repo, driver))
    arguments = ("--resume", "latest") if driver is GEMINI else ("--continue",)
    assert missing_from(converse(repo, model, driver, [], *arguments)[0]) == []
