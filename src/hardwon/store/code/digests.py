"""Makes the short keyed hashes under which paths and pieces of code are stored."""

from hardwon.store.connection import Store

_LENGTH = 12  # a hunk has hundreds, and a chance match among them changes nothing


def short_digest(store: Store, text: str) -> str:
    return store.digest("code", text)[:_LENGTH]
