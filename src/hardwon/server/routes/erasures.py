"""Erases data, or previews an erasure."""

from fastapi import APIRouter
from pydantic import Field

from hardwon.server.access import Admin, RepositoryId, Reviewer
from hardwon.server.forms import Form, Json
from hardwon.workflows.erasure.forget import ErasureTarget
from hardwon.workflows.erasure.on_server import forget_within_grants

router = APIRouter(tags=["erasure"])


class Erasure(Form):
    dry_run: bool = False
    seen: str = Field("", description="A preview's `stamp`. If what would go has changed, nothing is erased.")


class InRepository(Erasure):
    """Give one."""

    id: str = Field("", description="Of a memory, an event, a session or a task.")
    session: str = ""
    repository: bool = Field(False, description="All of it. This needs an admin with every grant.")


class InTenant(Erasure):
    """Give one."""

    person: str = Field("", max_length=200, description="All that is theirs, and their tokens.")
    matching: str = Field("", description="All that holds this text.")


@router.post("/repositories/{repository}/erasures")
def erase_in_repository(repository: RepositoryId, form: InRepository, access: Reviewer) -> Json:
    """Erases one thing and all that was derived from it, and returns the receipt."""
    target = ErasureTarget(form.id, form.session, form.repository)
    with access.context(repository) as ctx:
        return forget_within_grants(ctx, access.caller, target, dry_run=form.dry_run, seen=form.seen).to_json()


@router.post("/erasures")
def erase_in_tenant(form: InTenant, access: Admin) -> Json:
    """Reaches every repository and everyone's personal memories, so it needs every grant."""
    target = ErasureTarget(person=form.person, matching=form.matching)
    with access.everywhere() as ctx:
        return forget_within_grants(ctx, access.caller, target, dry_run=form.dry_run, seen=form.seen).to_json()
