"""Sets up each connection, and turns the driver's errors into ours."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors
from psycopg.adapt import Dumper
from psycopg.types.string import StrDumper

from hardwon.model.errors import BadConfig, BadInput, StoreDamaged, StoreLocked, StoreUnwritable
from hardwon.store.connection import Row
from hardwon.store.postgres.migrating import CONFINED_ROLE, IS_UNCONFINED, SEARCH_PATH

Connection = psycopg.Connection[Row]
_SETTINGS = f"""
    SET search_path = {SEARCH_PATH};
    SET default_transaction_isolation = 'read committed'; -- a writer must see what the lock's last holder wrote
    SET lock_timeout = '30s';
    SET idle_in_transaction_session_timeout = '5min'; -- a replica that vanishes must not keep a tenant's lock
    SET jit = off;
    SET random_page_cost = 1.1;
    SET hnsw.iterative_scan = relaxed_order"""


class Literal:
    """A value in PostgreSQL's own notation, which takes the type of the column that it meets."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


class _LiteralDumper(Dumper):
    def dump(self, obj: Literal) -> bytes:
        return obj.text.encode()


class _FlagDumper(Dumper):
    """An adapter that sends a bool as 0 or 1, as the schema keeps flags. Untyped, that also suits a boolean column."""

    def dump(self, obj: bool) -> bytes:
        return b"1" if obj else b"0"


def configure(connection: Connection) -> None:
    """Set up a new connection, and confine it if its role could bypass row-level security."""
    for kind, dumper in ((str, StrDumper), (bool, _FlagDumper), (Literal, _LiteralDumper)):
        connection.adapters.register_dumper(kind, dumper)
    connection.execute(_SETTINGS)
    if connection.execute(IS_UNCONFINED).fetchone() == (True,):
        connection.execute(f"SET ROLE {CONFINED_ROLE}")


def unreachable() -> StoreUnwritable:
    """Return the error for a database that cannot be reached."""
    return StoreUnwritable("The database cannot be reached.", "Check that PostgreSQL is running, then try again.")


@contextmanager
def translating() -> Iterator[None]:
    """Turn the driver's errors into ours. Its own messages can quote a row, so none is passed on."""
    try:
        yield
    except (errors.LockNotAvailable, errors.DeadlockDetected, errors.QueryCanceled) as error:
        raise StoreLocked("The database is busy with another write.", "Try again.") from error
    except (psycopg.DataError, errors.ProgramLimitExceeded, UnicodeEncodeError) as error:
        raise BadInput(
            "A value is too large for the database, or holds a character that is not text.", "Correct it."
        ) from error
    except (errors.DataCorrupted, errors.IndexCorrupted) as error:
        raise StoreDamaged("The database is damaged.", "Restore it from a backup.") from error
    except errors.DiskFull as error:
        raise StoreUnwritable("The database's disk is full.", "Free some space.") from error
    except errors.ReadOnlySqlTransaction as error:
        raise StoreUnwritable("The database is read-only.", "Point the server at the primary.") from error
    except (psycopg.OperationalError, psycopg.InterfaceError, errors.IdleInTransactionSessionTimeout) as error:
        raise unreachable() from error


@contextmanager
def explaining() -> Iterator[None]:
    """Turn the driver's errors into BadConfig with PostgreSQL's own reason, for an operator who starts the server."""
    try:
        yield
    except psycopg.Error as error:
        reason = str(error).strip().splitlines()[0].rstrip(".")
        remedy = "Check the database's URL, that its user may make tables, and that it has pgvector 0.8 or newer."
        raise BadConfig(f"The database cannot be set up: {reason}.", remedy) from error
