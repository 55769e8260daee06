"""Lists and verifies the tenant's audit log, which holds ids, counts and digests, and never any content."""

from typing import Annotated

from fastapi import APIRouter, Query

from hardwon.server.access import Admin
from hardwon.server.forms import Json
from hardwon.workflows.core import audit

router = APIRouter(prefix="/audit", tags=["audit"])


@router.get("")
def list_audit_entries(
    access: Admin,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    about: Annotated[str, Query(description="The start of an id.")] = "",
) -> Json:
    """The latest, oldest first."""
    with access.everywhere() as ctx:
        return {"entries": audit.entries(ctx, limit, about)}


@router.post("/verify")
def verify_audit(access: Admin) -> Json:
    """Checks the whole chain, and each memory against it."""
    with access.everywhere() as ctx:
        return audit.verify(ctx)
