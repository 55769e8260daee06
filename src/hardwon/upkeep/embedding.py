"""Embeds the memories that have no vector yet, fetching the model first if it must."""

import os
import time
from contextlib import suppress

from hardwon.embedding.files import ModelFiles, find_model
from hardwon.home.config import load_settings
from hardwon.home.files import remove, write_file
from hardwon.home.folders import Home
from hardwon.model.clock import DAY, HOUR
from hardwon.model.errors import ModelMissing
from hardwon.model.progress import Progress, unseen
from hardwon.store.locks import exclusively
from hardwon.store.opening import open_store
from hardwon.store.recall import vectors

_FAILED_FILE = "model-download.failed"
_WORTH_LOADING_FOR, _LONGEST_WAIT = 32, HOUR


def embed(home: Home, progress: Progress = unseen, *, in_background: bool = False) -> int:
    """Embed the memories that have no vector, and return how many.

    Loading the model costs more than a few memories do, so in the background those wait for others, up to an hour.
    Raises ModelMissing. It may take minutes, so it has a lock apart from the other background jobs'.
    """
    if not (model := load_settings(home, "").embedding_model):
        return 0
    with open_store(home) as store, exclusively(home, "embedding", 0 if in_background else 3600):
        if not (waiting := vectors.count_missing(store, model)):
            return 0
        is_recent = abs(time.time() - vectors.last_saved(store, model)) < _LONGEST_WAIT
        if in_background and waiting < _WORTH_LOADING_FOR and is_recent:
            return 0
        store.gives_way = in_background
        files = _fetch(home, model, in_background)
        from hardwon.recall.semantic import embed_missing

        with progress("Embedding memories", waiting) as advance:
            return embed_missing(store, model, files, advance)


def _fetch(home: Home, model: str, in_background: bool) -> ModelFiles:
    """Return the model's files, downloading them if need be.

    In the background a failed download waits a day, so that an offline machine does not try at the end of every turn.
    """
    marker, failed_lately = home.data_file(_FAILED_FILE), False
    with suppress(OSError):
        failed_lately = in_background and os.path.getmtime(marker) > time.time() - DAY
    try:
        files = find_model(model, may_download=not failed_lately)
    except ModelMissing:
        if not failed_lately:
            write_file(marker, b"")
        raise
    remove(marker)
    return files
