"""Shows the review queue, and takes the decisions that only a person may make."""

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from hardwon.server.access import RepositoryId, Reviewer
from hardwon.server.forms import Form, Json
from hardwon.workflows.memories import review

router = APIRouter(prefix="/repositories/{repository}", tags=["review"])


class Approval(Form):
    version: int | None = Field(default=None, description="The one that you read. Any other is refused.")
    seen: list[str] = Field(
        default=[],
        max_length=200,
        description="The `stamp` of this memory, and of each rival that you read. The decision reaches no other, and "
        "is refused if one has changed.",
    )

    def as_seen(self) -> review.Seen:
        return review.Seen(self.seen, self.version)


class Rejection(Approval):
    model_config = ConfigDict(extra="ignore")  # this route has always taken any body


class Resolution(Approval):
    keep_all: bool = Field(default=False, description="They do not conflict after all.")


class Pin(Approval):
    pinned: bool = True


@router.get("/review")
def show_queue(repository: RepositoryId, access: Reviewer) -> Json:
    """All the proposals and conflicts that wait."""
    with access.context(repository) as ctx:
        return review.as_json(ctx, review.waiting(ctx, everything=True))


@router.post("/memories/{memory}/approve")
def approve(repository: RepositoryId, memory: str, access: Reviewer, form: Approval | None = None) -> Json:
    with access.context(repository) as ctx:
        return review.approve(ctx, memory, (form or Approval()).as_seen()).to_json()


@router.post("/memories/{memory}/reject")
def reject(repository: RepositoryId, memory: str, access: Reviewer, form: Rejection | None = None) -> Json:
    with access.context(repository) as ctx:
        return review.reject(ctx, memory, (form or Rejection()).as_seen()).to_json()


@router.post("/memories/{memory}/resolve")
def resolve_conflict(repository: RepositoryId, memory: str, access: Reviewer, form: Resolution | None = None) -> Json:
    """Keeps this one, and supersedes its rivals."""
    form = form or Resolution()
    with access.context(repository) as ctx:
        return review.resolve(ctx, memory, form.as_seen(), keep_all=form.keep_all).to_json()


@router.post("/memories/{memory}/pin")
def pin(repository: RepositoryId, memory: str, access: Reviewer, form: Pin | None = None) -> Json:
    form = form or Pin()
    with access.context(repository) as ctx:
        return review.pin(ctx, memory, form.as_seen(), pinned=form.pinned).to_json()
