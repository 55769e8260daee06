"""Small helpers for text that people and agents read."""

MASK_OPENING = "[REDACTED:"  # of what the redactor leaves in place of a secret


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def is_masked(text: str) -> bool:
    return MASK_OPENING in text


def only_words_searched(reason: str) -> str:
    return f"Only words were searched. {reason}"
