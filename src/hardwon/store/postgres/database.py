"""Pools connections to PostgreSQL, and lends each to one tenant at a time."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from hardwon.model.errors import BadConfig, NotFound, StoreError, StoreUnwritable
from hardwon.store import migrations
from hardwon.store.postgres import driver, keys, migrating
from hardwon.store.postgres.artifact_store import StorageConfig
from hardwon.store.postgres.bucket import Bucket
from hardwon.store.postgres.driver import Connection
from hardwon.store.postgres.store import PostgresStore

_DEFAULTS = {"application_name": "hardwon", "connect_timeout": 5, "tcp_user_timeout": 30_000, "keepalives_idle": 30}
# The subquery uses the setting's result, so row-level security knows the tenant by then.
_ENTER = "SELECT (SELECT secret FROM tenants WHERE tenant = named) FROM set_config('hardwon.tenant', %s, false) named"
_RETRY = 1.0  # seconds; the pool's own waits double, and would leave it idle long after the database is back


class Database:
    """The server's database, from which each tenant's store is opened.

    `timeout` is how many seconds to wait for a connection. The environment may name a bucket and a server key.
    """

    def __init__(
        self, url: str, *, connections: int = 16, timeout: float = 10.0, environment: Mapping[str, str] = os.environ
    ) -> None:
        try:
            options = {**_DEFAULTS, **conninfo_to_dict(url), "client_encoding": "UTF8", "autocommit": True}
        except psycopg.Error:  # its message would quote the password
            raise BadConfig("That is not a database's URL.", "Write postgresql://user:password@host/name.") from None
        self.storage, self._timeout, self._options = StorageConfig.from_environment(environment), timeout, options
        self.audit_bucket = Bucket.for_audit(environment)
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            kwargs=options,
            min_size=0,
            max_size=connections,
            configure=driver.configure,
            reconnect_timeout=_RETRY / 2,
            open=True,
        )

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def migrate(self) -> None:
        """Bring the schema up to date. Several replicas may do so at once."""
        with driver.explaining(), psycopg.connect(**self._options) as connection:  # type: ignore[arg-type]
            migrating.migrate(connection)

    @contextmanager
    def open(self, tenant: str, *, create: bool = True) -> Iterator[PostgresStore]:
        """Open a tenant's store, making the tenant if it is new.

        Without `create`, an unknown tenant is NotFound: use that for a name that nobody has vouched for.
        """
        with self._lent_to(tenant, self._timeout) as store:
            if store.is_new:
                if not (create and tenant):
                    raise NotFound("There is no such tenant.", "Make one with `hardwon server token`.")
                with store.transaction():
                    store.insert("tenants", "DO NOTHING", secret=os.urandom(32))
                    store.run("INSERT INTO tenant_names VALUES (:tenant) ON CONFLICT DO NOTHING")
            yield store
            # What the bucket cannot take now stays in the database, and upkeep moves it.
            with suppress(StoreUnwritable):
                store.artifact_store.move_new()

    def tenants(self) -> list[str]:
        with self._lent_to("", self._timeout) as store:
            return [name for (name,) in store.rows("SELECT name FROM tenant_names ORDER BY name")]

    def rewrap_keys(self) -> int:
        """Wrap every tenant's key with the first server key, and return how many tenants there are."""
        if not self.storage.server_keys:
            raise BadConfig("There is no server key.", f"Set {keys.VARIABLE}, as from `openssl rand -hex 32`.")
        for tenant in (tenants := self.tenants()):
            with self.open(tenant) as store, store.transaction():
                keys.rewrap(store, self.storage.server_keys)
        return len(tenants)

    def is_ready(self) -> bool:
        """Return whether the database answers, and has this version's schema."""
        with suppress(StoreError, psycopg.Error), self._lent_to("", _RETRY) as store:
            return migrating.version_of(store.connection) == migrations.LATEST
        return False

    @contextmanager
    def _lent_to(self, tenant: str, timeout: float) -> Iterator[PostgresStore]:
        with driver.translating():
            connection, secret = self._connection_for(tenant, time.monotonic() + timeout)
        store = PostgresStore(connection, tenant, self.storage, secret)
        try:
            yield store
        finally:
            store.release()
            self._pool.putconn(connection)

    def _connection_for(self, tenant: str, deadline: float) -> tuple[Connection, bytes]:
        """Take a connection from the pool and name its tenant. Return it with the tenant's secret, if it has one yet.

        That also shows whether the connection outlived a restart. The pool drops one that did not.
        """
        while (left := deadline - time.monotonic()) > 0:
            with suppress(PoolTimeout):
                connection = self._pool.getconn(min(left, _RETRY))
                try:
                    [(secret,)] = connection.execute(_ENTER, [tenant])
                    return connection, secret or b""
                except BaseException as error:
                    self._pool.putconn(connection)
                    if not isinstance(error, psycopg.OperationalError):
                        raise
        raise driver.unreachable()
