"""The plugins and the extension, installed as docs/installing.md says."""

import shutil
from collections import Counter

import pytest

from hardwon.model.recall import fence
from real_hosts.drivers import CLAUDE_CODE, CODEX, GEMINI, converse, for_each, opt_in
from support.paths import TOP
from support.users import BIN, PYTEST, Agent

pytestmark = [opt_in, for_each(CLAUDE_CODE, CODEX, GEMINI)]
INSTALL = {
    "claude-code": "claude plugin marketplace add ./ && claude plugin install hardwon@hardwon",
    "codex": "codex plugin marketplace add ./ && codex plugin add hardwon@hardwon",
    "gemini": "yes | gemini extensions install ./bundles/gemini",
}


@pytest.fixture
def model(repo, bare_model, driver):
    clone = repo.user.root / "clone"
    for name in ("bundles", ".claude-plugin", ".agents"):
        shutil.copytree(TOP / name, clone / name)
    repo.at("clone").sh(INSTALL[driver.name])
    return bare_model


def test_a_bundle_gives_one_event_and_one_push_alone_and_beside_inits_hooks(repo, model, driver):
    Agent(repo).fix_stock()
    repo.hardwon("remember", "Webhook timestamps arrive in UTC.")
    recall = driver.tool("recall", query="webhook")
    if driver is CLAUDE_CODE:
        recall = [("mcp__plugin_hardwon_hardwon__recall", recall[0][1])]
    assert "arrive in UTC" in converse(repo, model, driver, recall)[-1]
    for detail in ("from the plugin", "Hooks registered"):
        known = len(repo.events())
        before, after = converse(repo, model, driver, driver.shell(PYTEST))[:2]
        assert after.count(fence.OPEN) == before.count(fence.OPEN) + 1
        counts = Counter(event["type"] for event in repo.events()[known:] if event["host"] == driver.name)
        assert [counts[kind] for kind in ("session_start", "prompt", "command", "message")] == [1, 1, 1, 1]
        (check,) = (each for each in repo.json("doctor")["checks"] if each["name"] == driver.name)
        assert (check["status"], detail in check["detail"]) == ("ok", True)
        repo.hardwon("init", "--yes", "--host", driver.name)


def test_a_bundle_does_no_harm_where_hardwon_is_not_installed(repo, model, driver):
    repo.user.env["PATH"] = repo.user.env["PATH"].replace(f"{BIN}:", "")
    converse(repo, model, driver, driver.shell("echo ran > proof"))
    assert ((repo.path / "proof").read_text(), repo.events()) == ("ran\n", [])
