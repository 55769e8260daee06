"""Turns GitHub's issues, pull requests and review comments into memories. Who wrote one decides its authority."""

import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

from hardwon.learn.knowledge.indexed import IndexedEntry, memory_of
from hardwon.learn.knowledge.markdown import cut
from hardwon.model.memories.memory import Authority, Memory, Source

_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")
_SHORTEST_COMMENT = 30  # "Done" and "Good catch" explain nothing

Item = dict[str, Any]


def discussion_memory(item: Item, redact: Callable[[str], str], can_push: Callable[[str], bool]) -> Memory | None:
    """Return the memory for an issue, a pull request or a review comment, or None for a comment that says nothing.

    `can_push` says whether a login may write to the repository.
    An item of another shape raises one of Python's own errors.
    """
    # Templates leave their prompts in comments, which no reader of the page sees.
    parts = redact(item.get("body") or "").split("<!--")
    body = "".join([parts[0], *(part.partition("-->")[2] for part in parts[1:])]).strip()
    authority: Authority = "review" if _is_by_an_insider(item, can_push) else "external"
    if "pull_request_url" in item:
        if len(re.sub(r"(?m)^>.*", "", body).strip()) < _SHORTEST_COMMENT:
            return None
        number, path = int(item["pull_request_url"].rpartition("/")[2]), redact(item["path"])
        title = f"Review of {path} in #{number}"
        entry = IndexedEntry("review_comment", str(int(item["id"])), "summary", authority, title, cut(body), [path])
    else:
        number, origin = int(item["number"]), "pull_request" if "pull_request" in item else "issue"
        title = redact(item["title"])
        text = f"{origin.replace('_', ' ').capitalize()} #{number}, {_state(item)}: {title}\n\n{body}".strip()
        entry = IndexedEntry(origin, "", "summary", authority, title, cut(text))
    sources = [Source("github", f"#{number}"), Source("url", redact(item["html_url"]))]
    return memory_of(entry, sources, min(updated_at(item), time.time()))


def _is_by_an_insider(item: Item, can_push: Callable[[str], bool]) -> bool:
    user = item.get("user") or {}
    if user.get("type") != "User":
        return False  # a bot may repeat what anyone told it
    # One whose membership of the organisation is private is labelled as any contributor is.
    return item.get("author_association") in _INSIDERS or can_push(user["login"])


def updated_at(item: Item) -> float:
    return datetime.fromisoformat(item["updated_at"]).timestamp()


def _state(item: Item) -> str:
    if item["state"] == "open":
        return "open"
    if "pull_request" in item:
        return "merged" if item["pull_request"].get("merged_at") else "closed without merging"
    return "closed as not planned" if item.get("state_reason") == "not_planned" else "closed"
