"""Works out who is looking at a page. A laptop and a team's server each have their own `Authenticator`.

A page demands a role by the type of one parameter, as in `page_request: Reviewer`.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Annotated, Protocol

from fastapi import Depends, Query, Request, Response

from hardwon.model.access import Role
from hardwon.model.errors import HardwonError, NotFound, NotSignedIn
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.erasure.forget import ErasureTarget, Receipt


class WebUser(Protocol):
    """Whoever is looking at the pages, and what they may see and do."""

    @property
    def name(self) -> str: ...

    @property
    def role(self) -> Role | None:
        """Their role, or None on a laptop: only a team has roles."""

    @property
    def may_decide(self) -> bool: ...

    def may_see(self, role: Role) -> bool:
        """Return whether they may open the pages that need this role."""

    def demand(self, role: Role) -> None: ...

    def repositories(self) -> dict[str, str]:
        """Return the name of each of their repositories, by its id. The first is where they begin."""

    def context(self, repository: str) -> AbstractContextManager[AppContext]: ...

    def everywhere(self) -> AbstractContextManager[AppContext]:
        """Open a context for what belongs to the whole store, which may have no repository left."""

    def forget(
        self, ctx: AppContext, target: ErasureTarget, *, dry_run: bool, seen: str = "", receipt_id: str = ""
    ) -> Receipt: ...


class Authenticator(Protocol):
    """A way of telling which user a request comes from."""

    def admit(self, request: Request) -> WebUser:
        """Return the user behind a request, or raise NotSignedIn."""

    def as_told(self, error: HardwonError) -> HardwonError:
        """Return the error as a user may see it."""

    def turned_away(self, request: Request, error: NotSignedIn) -> Response:
        """Return the page for someone who is not signed in. Signing in then leads to the page that they wanted."""


class PageRequest:
    """One request for a page of one repository."""

    def __init__(self, request: Request) -> None:
        self.request, self.repository = request, request.path_params.get("repository", "")
        self.user: WebUser = request.app.state.authenticator.admit(request)
        self.repositories = self.user.repositories()

    def context(self) -> AbstractContextManager[AppContext]:
        """Open a context in the request's repository, as its user."""
        return self.user.context(self.repository)


def no_such_repository() -> NotFound:
    return NotFound("There is no such repository here.", "Go to the overview, and choose one from the list.")


def _demanding(role: Role, *, may_be_erased: bool = False) -> Callable[[Request], PageRequest]:
    def page_request(request: Request) -> PageRequest:
        request.state.page_request = made = PageRequest(request)
        made.user.demand(role)
        if made.repository and made.repository not in made.repositories and not may_be_erased:
            raise no_such_repository()
        return made

    return page_request


Reader = Annotated[PageRequest, Depends(_demanding("reader"))]
Agent = Annotated[PageRequest, Depends(_demanding("agent"))]
Reviewer = Annotated[PageRequest, Depends(_demanding("reviewer"))]
Eraser = Annotated[PageRequest, Depends(_demanding("reviewer", may_be_erased=True))]
Admin = Annotated[PageRequest, Depends(_demanding("admin"))]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=100_000)]
