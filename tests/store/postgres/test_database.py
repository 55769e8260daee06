"""What only the server's database must do."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from hardwon.model.errors import BadConfig, BadInput, NotFound, StoreError, StoreUnwritable, StoreVersion
from hardwon.store import repositories
from hardwon.store.postgres import Database, migrating
from support.service_fixtures import needed, scratch_database
from support.services import Postgres, free_ports


def names(store):
    return [name for (name,) in store.rows("SELECT id FROM repositories ORDER BY id")]  # no tenant is named


def check_isolation(database):
    ours, theirs = (uuid.uuid4().hex for _ in range(2))
    for tenant in (ours, theirs):
        with database.open(tenant) as store:
            repositories.create(store, tenant)
    with database.open(ours) as store:
        assert names(store) == [ours]
        assert store.rows("DELETE FROM repositories WHERE id = :id RETURNING id", id=theirs) == []
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            store.run("INSERT INTO repositories VALUES (:other, 'planted', 0)", other=theirs)
    with pytest.raises(StoreError, match="closed"):
        names(store)
    assert {ours, theirs} <= set(database.tenants())


def test_a_query_that_forgets_its_tenant_sees_no_other_even_as_a_superuser(database_url):
    with Database(database_url, connections=1) as database:
        check_isolation(database)
    with psycopg.connect(database_url) as connection:
        sql = "SELECT relname FROM pg_class WHERE relnamespace = 'hardwon'::regnamespace AND relkind = 'r'"
        unguarded = connection.execute(f"{sql} AND NOT relforcerowsecurity ORDER BY 1").fetchall()
    assert unguarded == [("migrations",), ("tenant_names",)]


def test_an_owner_without_privileges_can_migrate_and_is_confined_too():
    role = f"owner_{uuid.uuid4().hex}"
    with scratch_database() as url, psycopg.connect(url, autocommit=True) as admin:
        parts = urlsplit(url)
        admin.execute(
            f"CREATE ROLE {role} LOGIN PASSWORD '{role}'; GRANT CREATE ON DATABASE {parts.path[1:]} TO {role}"
        )
        try:
            with Database(
                parts._replace(netloc=f"{role}:{role}@{parts.netloc.rpartition('@')[2]}").geturl()
            ) as database:
                with pytest.raises(BadConfig, match="vector"):
                    database.migrate()
                admin.execute("CREATE EXTENSION vector")
                database.migrate()
                check_isolation(database)
        finally:
            admin.execute(f"DROP OWNED BY {role}; DROP ROLE {role}")


def test_a_user_like_supabases_is_granted_the_confined_role_by_name(database_url):
    role = f"Hosted-{uuid.uuid4().hex}"  # a name that needs quoting
    with scratch_database() as url, psycopg.connect(url, autocommit=True) as admin:
        parts = urlsplit(url)
        admin.execute(
            f"""CREATE ROLE "{role}" LOGIN BYPASSRLS CREATEROLE PASSWORD '{role}'; CREATE EXTENSION vector;
            GRANT CREATE ON DATABASE {parts.path[1:]} TO "{role}";
            GRANT {migrating.CONFINED_ROLE} TO "{role}" WITH ADMIN TRUE, INHERIT FALSE, SET FALSE"""
        )
        try:
            theirs = parts._replace(netloc=f"{role}:{role}@{parts.netloc.rpartition('@')[2]}").geturl()
            with Database(theirs, environment={}) as database:
                database.migrate()
                check_isolation(database)
        finally:
            admin.execute(f'REVOKE {migrating.CONFINED_ROLE} FROM "{role}" CASCADE')
            admin.execute(f'DROP OWNED BY "{role}"; DROP ROLE "{role}"')
    assert "TO CURRENT_USER" not in migrating._CONFINE.upper()  # only Supabase's own extension crashes on it


def test_replicas_migrate_at_once_and_refuse_a_newer_format():
    with scratch_database() as url, Database(url, timeout=0.1) as database, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: database.migrate(), range(4)))
        assert database.is_ready()
        with psycopg.connect(url) as connection:
            connection.execute("INSERT INTO hardwon.migrations VALUES (99)")
        with pytest.raises(StoreVersion):
            database.migrate()
        assert not database.is_ready()


def test_a_tenant_is_not_made_for_a_stranger_and_one_tenants_lock_holds_up_no_other(database, tenant):
    with pytest.raises(NotFound), database.open(tenant, create=False):
        pass
    with database.open(tenant) as one, database.open(f"{tenant}2") as other, one.transaction(), other.transaction():
        assert one.digest("same") != other.digest("same")


def test_a_write_that_partly_failed_is_never_acknowledged(database, tenant):
    with database.open(tenant) as store:
        with pytest.raises(StoreError, match="none of it"), store.transaction(), suppress(BadInput):
            repositories.create(store, "fine"), store.run("SELECT 1 / 0")
        assert names(store) == []


def test_a_bad_or_dead_url_is_explained_without_its_password():
    [port] = free_ports(1)
    for url in ("http://me:hunter2@127.0.0.1/db", f"postgresql://me:hunter2@127.0.0.1:{port}/db"):
        with pytest.raises(BadConfig) as refusal, Database(url) as database:
            database.migrate()
        assert "hunter2" not in str(refusal.value)


def test_the_pool_recovers_from_a_crash_and_keeps_what_was_committed():
    needed("HARDWON_TEST_PROGRAMS", "A PostgreSQL to restart")
    with Postgres() as server, Database(server.url, connections=3, timeout=30) as database:
        database.migrate()
        with database.open("t") as store, database.open("t"), database.open("t"):
            repositories.create(store, "kept")
            with pytest.raises(StoreUnwritable), store.transaction():
                repositories.create(store, "lost"), server.crash()
        assert not database.is_ready()
        server.start()
        with database.open("t") as one, database.open("t") as two, database.open("t") as three:
            assert names(one) == names(two) == names(three) == ["kept"]
