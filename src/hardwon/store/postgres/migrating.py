"""Brings the database up to date in one transaction, under a lock, and keeps tenants apart."""

from importlib.resources import files

from psycopg import Connection, sql

from hardwon.model.errors import StoreVersion
from hardwon.store import migrations
from hardwon.store.connection import Row
from hardwon.store.postgres import dialect

SEARCH_PATH = "hardwon, public, extensions"  # hosted services put pgvector in either of the last two
# Row-level security does not bind a superuser, so such a connection takes this role.
CONFINED_ROLE = "hardwon_confined"
IS_UNCONFINED = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
_ADDITIONS = {1: "0001_server.sql"}  # to the shared migration of the same number
_UNGUARDED = """
    SELECT c.relname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'tenant'
    WHERE c.relnamespace = 'hardwon'::regnamespace AND c.relkind = 'r' AND NOT c.relforcerowsecurity"""
_GUARD = """
    ALTER TABLE {0} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    DROP POLICY IF EXISTS own_rows ON {0};
    CREATE POLICY own_rows ON {0} USING (tenant = current_setting('hardwon.tenant', true))"""
# Roles belong to the whole cluster, where our lock does not reach.
# The grantee is named, since the keyword CURRENT_USER in its place crashes some releases of Supabase.
_CONFINE = f"""
    DO $$ BEGIN
        IF to_regrole('{CONFINED_ROLE}') IS NULL THEN CREATE ROLE {CONFINED_ROLE}; END IF;
    EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
    END $$;
    DO $$ BEGIN
        IF NOT pg_has_role('{CONFINED_ROLE}', 'USAGE') THEN
            EXECUTE 'GRANT {CONFINED_ROLE} TO ' || quote_ident(current_user);
        END IF;
    END $$;
    GRANT USAGE ON SCHEMA hardwon TO {CONFINED_ROLE};
    GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA hardwon TO {CONFINED_ROLE};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA hardwon TO {CONFINED_ROLE}"""


def migrate(connection: Connection[Row]) -> None:
    """Apply the migrations that the database lacks, and put every table of tenants' rows under row-level security."""
    with connection.transaction():
        # The two-number form of the lock cannot collide with a tenant's.
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('hardwon'), 0)")
        connection.execute(f"SET LOCAL search_path = {SEARCH_PATH}")
        if (version := version_of(connection)) > migrations.LATEST:
            raise StoreVersion(
                f"The database has format {version}, which is newer than this Hardwon.", "Upgrade Hardwon."
            )
        if version == 0:
            connection.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
            connection.execute(
                "CREATE SCHEMA IF NOT EXISTS hardwon; CREATE TABLE migrations (number INTEGER PRIMARY KEY)"
            )
        if version < migrations.LATEST:
            connection.execute("LOCK TABLE migrations")  # writes in the old format end first, and no more begin
        for number, name in enumerate(migrations.STEPS[version:], start=version + 1):
            connection.execute(dialect.schema(files(migrations).joinpath(name).read_text("utf-8")))
            if number in _ADDITIONS:
                connection.execute(files(__package__).joinpath(_ADDITIONS[number]).read_text("utf-8"))
            connection.execute("INSERT INTO migrations VALUES (%s)", [number])
        for (table,) in connection.execute(_UNGUARDED).fetchall():
            connection.execute(sql.SQL(_GUARD).format(sql.Identifier(table)))
        if connection.execute(IS_UNCONFINED).fetchone() == (True,):
            connection.execute(_CONFINE)


def version_of(connection: Connection[Row]) -> int:
    """Return how many migrations the database has had."""
    # Not to_regclass: it may answer from what this connection saw before it waited for the lock.
    if not connection.execute(
        "SELECT FROM pg_tables WHERE (schemaname, tablename) = ('hardwon', 'migrations')"
    ).rowcount:
        return 0
    [(version,)] = connection.execute("SELECT max(number) FROM hardwon.migrations")
    return int(version)
