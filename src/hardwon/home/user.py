"""The name under which this machine's user is recorded."""

import os


def user_name() -> str:
    return first_set("HARDWON_USER", "USER", "LOGNAME", "USERNAME") or "user"


def first_set(*variables: str) -> str:
    return next((value for name in variables if (value := os.environ.get(name))), "")
