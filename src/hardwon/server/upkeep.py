"""The server's chores. Each is safe to repeat and to run at once at several replicas, so none has to lead."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hardwon.embedding.files import find_model
from hardwon.govern import lifecycle, retention
from hardwon.model.errors import ModelMissing, StoreError
from hardwon.server.service import Service
from hardwon.server.telemetry import UPKEEP_ENDED, UPKEEP_FAILURES, log
from hardwon.store import vectors
from hardwon.store.connection import Store
from hardwon.store.postgres.archive import Archive
from hardwon.workflows import archiving, auditing
from hardwon.workflows.erasure_ending import finish_erasures

_PAUSE, _ROUNDS_BETWEEN_SLOW_CHORES = 15.0, 240
Chore = Callable[[Service, Store], object]


def expire(service: Service, store: Store) -> None:
    with store.transaction():
        lifecycle.expire(store, service.settings)


def seal(service: Service, store: Store) -> None:
    auditing.seal(service.home, store)


def embed(service: Service, store: Store) -> None:
    if (model := service.settings.embedding_model) and vectors.count_missing(store, model):
        files = find_model(model)
        from hardwon.recall.meaning import embed_missing

        embed_missing(store, model, files, lambda _: None)


def make_room(service: Service, store: Store) -> None:
    retention.apply(store, service.settings)
    finish_erasures(store)
    store.give_back_space()


def archive_audit(service: Service, store: Store) -> None:
    if bucket := service.database.audit_bucket:
        archiving.snapshot(store, Archive(bucket, store.tenant))


def one_round(service: Service, *, slow_too: bool = True) -> None:
    """One tenant's trouble does not keep the others waiting."""
    chores: list[Chore] = [expire, seal, embed, *([make_room, archive_audit] if slow_too else [])]
    tenants = list(service.database.tenants())
    for tenant in random.sample(tenants, len(tenants)):  # so that replicas seldom meet
        for chore in chores:
            try:
                with service.database.open(tenant) as store:
                    chore(service, store)
            except ModelMissing:
                continue  # it was logged when it could not be fetched
            except Exception as error:
                UPKEEP_FAILURES.labels(chore.__name__).inc()
                log("upkeep failed", error=error, chore=chore.__name__, tenant=tenant)
    UPKEEP_ENDED.set_to_current_time()


@contextmanager
def in_the_background(service: Service) -> Iterator[None]:
    """Every chore commits in small steps, so one that is cut off at the end loses nothing."""
    stopped = threading.Event()
    threading.Thread(target=_keep_up, args=(service, stopped), name="upkeep", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _keep_up(service: Service, stopped: threading.Event) -> None:
    rounds = 0
    while not stopped.wait(_PAUSE * random.uniform(0.5, 1.5)):
        slow_too, rounds = rounds % _ROUNDS_BETWEEN_SLOW_CHORES == 0, rounds + 1
        try:
            if slow_too and service.settings.embedding_model:
                find_model(service.settings.embedding_model, may_download=True)
        except ModelMissing as error:
            UPKEEP_FAILURES.labels("fetch_model").inc()
            log("only words are searched", error=error)
        try:
            one_round(service, slow_too=slow_too)
        except StoreError as error:
            log("upkeep failed", error=error)
