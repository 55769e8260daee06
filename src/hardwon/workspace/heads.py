"""Finds the branch and commit of a checkout whose references are in a reftable, which only git can read."""

import json
import os
from contextlib import suppress

from hardwon.home.files import make_folder, names_in, read_text, remove, write_file
from hardwon.home.folders import Home
from hardwon.model.errors import HardwonError
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workspace.locate import reftable_state

_FOLDER, _SECONDS = "heads", 0.25


def with_remembered_head(home: Home, checkout: Checkout) -> Checkout:
    """Return the checkout with its branch and commit. Git is asked only when a reference has changed."""
    if not (state := reftable_state(checkout)):
        return checkout
    path = os.path.join(home.data_file(_FOLDER), str(os.stat(checkout.root).st_ino))
    with suppress(OSError, ValueError, TypeError):
        known_state, branch, commit = json.loads(read_text(path) or "")
        if known_state == state:
            return checkout._replace(branch=branch, commit=commit)
    from hardwon.workspace.git import head_of

    if not (head := head_of(checkout.root, _SECONDS)):
        return checkout
    with suppress(OSError, HardwonError):
        make_folder(home.data)
        write_file(path, json.dumps([state, *head]).encode())
    return checkout._replace(branch=head[0], commit=head[1])


def forget_heads(home: Home) -> None:
    """Remove the remembered answers, so that no branch's name stays long outside the store."""
    for name in names_in(folder := home.data_file(_FOLDER)):
        remove(os.path.join(folder, name))
