"""The rows of Cursor's transcripts, which its hooks also look at."""

import re

from hardwon.hosts.fields import Json, table, tables, text_of


def closing_words(row: Json) -> str:
    """Nothing, if a tool call follows them."""
    content = table(row, "message").get("content")
    return "" if any(block.get("type") == "tool_use" for block in tables(content)) else text_of(content).strip()


def typed_words(row: Json) -> str:
    text = text_of(table(row, "message").get("content"))
    return re.split(r"</?user_query>", text, maxsplit=2)[1 if "<user_query>" in text else 0].strip()
