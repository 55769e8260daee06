"""The commands of `hardwon server` for its bucket and its keys."""

from __future__ import annotations

import os
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hardwon.cli.server import DatabaseUrl, Tenant, app, existing_tenant, opened_database
from hardwon.cli.terminal import AsJson, print_json, say
from hardwon.home.extras import require_extra
from hardwon.model.errors import BadConfig, NotFound

if TYPE_CHECKING:
    from hardwon.store.postgres.archive import Archive


@app.command()
def archive_audit(database_url: DatabaseUrl, tenant: Tenant, as_json: AsJson = False) -> None:
    """Write a snapshot of the audit log's new entries to the bucket. A running server does this every hour."""
    archive = _archive(tenant)
    from hardwon.workflows import archiving

    with existing_tenant(database_url, tenant) as store:
        written = archiving.snapshot(store, archive)
    if as_json:
        return print_json({"snapshots": [{"path": e.path, "entries": e.span, "sha256": e.digest} for e in written]})
    return say("\n".join(f"Wrote entries {each.span} to {each.path}." for each in written) or "Nothing is new.")


@app.command()
def verify_audit(
    tenant: Tenant,
    database_url: Annotated[
        str, Option(envvar="HARDWON_DATABASE_URL", metavar="URL", help="Without it, only the bucket is read.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Check the audit snapshots in the bucket, and the database's log against them."""
    archive = _archive(tenant)
    from hardwon.workflows import archiving

    with existing_tenant(database_url, tenant) if database_url else nullcontext() as store:
        verified = archiving.verify(archive, store)
    if not verified.snapshots:
        raise NotFound(f"The bucket has no audit snapshot of {tenant}.", "Run `hardwon server archive-audit`.")
    if as_json:
        return print_json({"ok": True, **verified._asdict(), "compared_with_database": bool(database_url)})
    compared = "The database agrees." if database_url else "No database was compared."
    return say(f"Entries 1-{verified.entries} are whole. {compared} The last snapshot's SHA-256 is {verified.digest}.")


@app.command()
def rewrap_keys(database_url: DatabaseUrl, as_json: AsJson = False) -> None:
    """Put every tenant's key under the first key in HARDWON_SERVER_KEY. Any that follow, after commas, are old ones."""
    with opened_database(database_url) as database:
        count = database.rewrap_keys()
    return print_json({"tenants": count}) if as_json else say(f"Tenants whose key is now under the first: {count}.")


def _archive(tenant: str) -> Archive:
    require_extra("server")
    from hardwon.store.postgres.archive import Archive
    from hardwon.store.postgres.bucket import Bucket

    if not (bucket := Bucket.for_audit(os.environ)):
        raise BadConfig("Audit snapshots need a bucket.", "Set HARDWON_S3_URL and its credentials.")
    return Archive(bucket, tenant)
