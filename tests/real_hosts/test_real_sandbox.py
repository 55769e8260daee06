"""The command line and the MCP tools, under a real host's sandbox."""

from real_hosts.drivers import CODEX, converse, opt_in

pytestmark = opt_in


def test_in_codexs_sandbox_a_read_works_and_a_write_is_sent_to_the_mcp_tool(repo, model):
    repo.hardwon("remember", "Webhook timestamps arrive in UTC.")
    settings = repo.user.home / ".codex/config.toml"
    # The scratch home is under the temporary folder, which the sandbox would leave writable.
    mode = '"workspace-write"\nsandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }'
    settings.write_text(settings.read_text().replace('"danger-full-access"', mode))
    turns = [*CODEX.shell("hardwon recall webhook"), *CODEX.shell("hardwon remember 'Stock is counted nightly.'")]
    before, read, written = converse(repo, model, CODEX, turns)[:3]
    assert ("arrive in UTC" in before, "arrive in UTC" in read) == (False, True)
    assert ("use Hardwon's MCP tool" in read, "use Hardwon's MCP tool" in written) == (False, True)
    assert repo.json("recall", "nightly")["hits"] == []
