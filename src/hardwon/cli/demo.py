"""`hardwon demo` plays two scripted agents in a scratch repository. Their commands and the hooks really run."""

from typing import TYPE_CHECKING

from hardwon.cli.terminal import say
from hardwon.model.errors import HardwonError

if TYPE_CHECKING:
    from hardwon.cli.demo_agent import DemoAgent

_ROUNDING_DOWN, _ROUNDING = "net + net * VAT_PERCENT // 100", "net + round(net * VAT_PERCENT / 100)"
_FILES = {
    ".gitignore": "__pycache__/\n",
    "cart.py": f"VAT_PERCENT = 20\n\n\ndef total(cents):\n    net = sum(cents)\n    return {_ROUNDING_DOWN}\n",
    "test_cart.py": (
        "import unittest\n\nfrom cart import total\n\n\n"
        "class CartTest(unittest.TestCase):\n"
        "    def test_total(self):\n        self.assertEqual(total([199, 300]), 599)\n"
    ),
    "report.py": (
        "import argparse\n\nparser = argparse.ArgumentParser()\n"
        'parser.add_argument("month")\nparser.add_argument("--output")\n'
        'print("Sales for", parser.parse_args().month)\n'
    ),
}


def demo() -> None:
    """Watch a slip answered, an undone fix caught and a rule held, in a scratch repository with a scratch store."""
    import tempfile

    from hardwon.cli.demo_agent import DemoAgent, DemoSandbox

    with tempfile.TemporaryDirectory(prefix="hardwon-demo-") as folder:
        sandbox = DemoSandbox(folder, _FILES)
        _first_session(DemoAgent(sandbox, "claude-code"))
        sandbox.keep_up()
        said = _second_session(DemoAgent(sandbox, "gemini"))
    if not all(said):
        raise HardwonError("The demo's memories did not come back.", "Check that git works, and report its output.")
    say()
    say("The agents were scripted; the commands, the hooks and the learning were real. Your own store is untouched.")
    say("To start on your own repository: ", ("hardwon init", "bold"))


def _first_session(agent: "DemoAgent") -> None:
    say(("An agent in Claude Code gets past a wrong flag, and fixes a bug. You give it a rule.", "bold"))
    agent.run("python report.py 2026-05 --format csv")
    agent.run("python report.py 2026-05 --output csv")
    agent.run("python -m unittest")
    agent.edit("cart.py", _ROUNDING_DOWN, _ROUNDING)
    agent.run("python -m unittest")
    agent.run("git commit --all --message 'Fix VAT being a cent short'")
    agent.stop("The total was a cent short because // rounds the VAT down.")
    agent.sandbox.give_rule("The commit hooks are our only lint.", "git commit --no-verify")


def _second_session(agent: "DemoAgent") -> list[str]:
    """Return what Hardwon said at each of the three mistakes."""
    say()
    say(("1. Another agent, in Gemini CLI, makes the same slip.", "bold"))
    slip = agent.run("python report.py 2026-06 --format json")
    say(("2. It tidies the fix away.", "bold"))
    undoing = agent.edit("cart.py", _ROUNDING, _ROUNDING_DOWN)
    say(("3. It tries to commit that past the hooks.", "bold"))
    return [slip, undoing, agent.run("git commit --all --no-verify --message 'Keep to integers'")]
