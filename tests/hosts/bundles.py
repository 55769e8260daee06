"""The plugins' and the extension's files, made from what `init` registers. `scripts/write-bundles` runs this."""

import json

from hardwon import __version__
from hardwon.hosts import HOOKED
from hardwon.hosts.hook_settings import hook_command
from support.paths import TOP

ABOUT = {
    "name": "hardwon",
    "version": __version__,
    "description": "Learns what fixed a failure, and says so when it returns. Needs the `hardwon` program on PATH.",
}
AUTHOR = {"name": "Hardwon"}
SERVER = {"command": "hardwon", "args": ["mcp"], "env": {}}


def hooks(host, settings):
    """Each stands down where `init` has registered its own, so that nothing is recorded or pushed twice."""
    ours = f'-qs "hardwon.* hook {host}"'
    if host == "claude-code":  # whose exec form, on Windows, names the program apart from its arguments
        ours = f"""-qsi -e "hardwon.* hook {host}" -e '"command": ".*hardwon[.]exe"'"""
    command = f"grep {ours} {settings} 2>/dev/null || {hook_command(['hardwon'], host, {})}"
    return {"hooks": HOOKED[host].setup().entries(command)}


def servers(host):
    entry = HOOKED[host].setup().mcp_entry(SERVER)
    return {"mcpServers": {"hardwon": {name: value for name, value in entry.items() if name != "env"}}}


def bundled_files():
    plugin = {**ABOUT, "author": AUTHOR, "license": "MIT"}
    files = {
        ".claude-plugin/marketplace.json": {
            "name": "hardwon",
            "description": "Execution memory for AI coding agents.",
            "owner": AUTHOR,
            "plugins": [{"name": "hardwon", "source": "./bundles/claude-code"}],
        },
        "bundles/claude-code/.claude-plugin/plugin.json": plugin,
        "bundles/claude-code/.mcp.json": servers("claude-code"),
        "bundles/claude-code/hooks/hooks.json": hooks(
            "claude-code", '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'
        ),
        ".agents/plugins/marketplace.json": {
            "name": "hardwon",
            "plugins": [{"name": "hardwon", "source": {"source": "local", "path": "./bundles/codex"}}],
        },
        "bundles/codex/.codex-plugin/plugin.json": {**plugin, "mcpServers": "./.mcp.json"},
        "bundles/codex/.mcp.json": servers("codex"),
        "bundles/codex/hooks/hooks.json": hooks("codex", '"${CODEX_HOME:-$HOME/.codex}/hooks.json"'),
        "bundles/gemini/gemini-extension.json": {**ABOUT, **servers("gemini")},
        "bundles/gemini/hooks/hooks.json": hooks("gemini", '"${GEMINI_CLI_HOME:-$HOME}/.gemini/settings.json"'),
    }
    return {TOP / name: json.dumps(content, indent=2) + "\n" for name, content in files.items()}


if __name__ == "__main__":
    for path, text in bundled_files().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
