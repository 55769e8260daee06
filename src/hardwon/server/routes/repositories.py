"""Repositories, each named by its canonical remote."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from hardwon.model.errors import BadInput, NotAllowed, NotFound
from hardwon.server.access import Reader
from hardwon.server.forms import Form, Json
from hardwon.store import repositories
from hardwon.workspace.locate import hosted_remote

router = APIRouter(tags=["repositories"])


class Remote(Form):
    remote: Annotated[str, Field(min_length=1, max_length=500, examples=["github.com/shop/app"])]
    create: bool = True


@router.get("/repositories")
def list_repositories(visitor: Reader) -> Json:
    """Those that the token is granted."""
    return {"repositories": [{"id": each.id, "remotes": sorted(each.remotes)} for each in visitor.repositories()]}


@router.post("/repositories")
def resolve_repository(form: Remote, visitor: Reader) -> Json:
    """The id of the repository with this remote. Any role above reader makes one that is new."""
    if not form.remote.isprintable():
        raise BadInput("That is not a remote.", "Give its address, or write it as host/path.")
    is_a_folder = form.remote.startswith("/") or form.remote[1:3] in (":/", ":\\")
    remote = form.remote if is_a_folder else hosted_remote(form.remote) or hosted_remote(f"ssh://{form.remote}")
    if not remote:
        raise BadInput("That is not a remote.", "Give its address, or write it as host/path.")
    if not visitor.caller.is_granted(remote):
        raise NotAllowed(f"This token is not granted {remote}.", "Ask an admin for one that is.")
    with visitor.store() as store:
        found = repositories.with_remote(store, remote)
        if not found and form.create and visitor.caller.is_at_least("agent"):
            with store.transaction():
                found = repositories.with_remote(store, remote) or repositories.create(store)
                repositories.add_remote(store, found, remote)
    if not found:
        raise NotFound(f"The team has no memory of {remote}.", "Check the remote, or share the repository first.")
    return {"id": found, "remote": remote}
