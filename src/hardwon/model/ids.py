"""Identifiers. They are random, so they say nothing about what they name."""

import os


def new_id(prefix: str, size: int = 6) -> str:
    return f"{prefix}_{os.urandom(size).hex()}"
