"""Finding a definition without a parser."""

import pytest

from hardwon.workspace.outline import definition_of


@pytest.mark.parametrize(
    "definition",
    [
        "def total(\n    prices,\n):\n    a = 1\n\n    return a",
        "  def total(prices)\n    prices.sum\n  end",
        "func (c *Cart) total() int {\n\treturn 1\n}",
        "    public int total(int[] prices)\n    {\n        return 1;\n    }",
        "    fun total(): Int = 1",
        "total() {\n  echo 1\n}",
        "total = 80",
    ],
)
def test_a_definition_runs_to_where_the_indentation_comes_back(definition):
    text = f"// total() sums\nx = total(1)\n{definition}\nother = 2\n"
    assert "\n".join(definition_of("total", text)) == definition


def test_a_name_that_is_only_used_has_none():
    assert definition_of("total", "print(total(1))\nreturn total(\n  1)\n") == []
