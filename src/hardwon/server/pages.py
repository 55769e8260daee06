"""Serves the web pages on a team's server. A cookie holds the user's own token, so replicas still keep no state."""

from contextlib import AbstractContextManager
from typing import Annotated

from fastapi import APIRouter, FastAPI, Form, Request, Response
from starlette.responses import RedirectResponse

from hardwon.model.access import Role
from hardwon.model.errors import HardwonError, NotSignedIn
from hardwon.server.access import ApiAccess, admitted
from hardwon.server.errors import for_the_caller
from hardwon.server.service import Service
from hardwon.web import deep_links
from hardwon.web.app import build
from hardwon.web.guards import names_loopback
from hardwon.web.rendering import render_refusal
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.erasure.forget import ErasureTarget, Receipt
from hardwon.workflows.erasure.on_server import forget_within_grants

_PATH, _COOKIE = "/ui", "hardwon_token"


class TeamUser:
    """The `WebUser` on a team's server, who has the role and grants of their token."""

    def __init__(self, access: ApiAccess) -> None:
        self._access, self.name, self.role = access, access.caller.user, access.caller.role
        self.may_decide = access.caller.actor.is_person

    def may_see(self, role: Role) -> bool:
        return self._access.caller.is_at_least(role)

    def demand(self, role: Role) -> None:
        self._access.demand(role)

    def repositories(self) -> dict[str, str]:
        names = {name: min(remotes, default=name) for name, remotes in self._access.repositories().items()}
        return dict(sorted(names.items(), key=lambda item: item[1]))

    def context(self, repository: str) -> AbstractContextManager[AppContext]:
        return self._access.context(repository)

    def everywhere(self) -> AbstractContextManager[AppContext]:
        return self._access.everywhere()

    def forget(
        self, ctx: AppContext, target: ErasureTarget, *, dry_run: bool, seen: str = "", receipt_id: str = ""
    ) -> Receipt:
        return forget_within_grants(ctx, self._access.caller, target, dry_run=dry_run, seen=seen, receipt_id=receipt_id)


class TeamAuthenticator:
    """The `Authenticator` on a team's server, which accepts the same tokens as the API."""

    def __init__(self, service: Service) -> None:
        self._service = service

    def admit(self, request: Request) -> TeamUser:
        """Return the user behind the token in the cookie, or in the header of a proxy that signs people in."""
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if not (token := given if scheme.lower() == "bearer" else request.cookies.get(_COOKIE)):
            raise NotSignedIn("")
        return TeamUser(admitted(request, self._service, token))

    def as_told(self, error: HardwonError) -> HardwonError:
        return for_the_caller(error)

    def turned_away(self, request: Request, error: NotSignedIn) -> Response:
        return render_refusal(request, "sign_in", error, 401)

    def entrance(self) -> APIRouter:
        """Return the routes for signing in and out."""
        router = APIRouter()

        @router.post("/sign-in")
        def sign_in(request: Request, token: Annotated[str, Form()], wanted: Annotated[str, Form()] = "") -> Response:
            token, request.state.wanted = token.strip(), wanted
            admitted(request, self._service, token)
            # Beyond loopback the server runs only under TLS, its own or a proxy's.
            is_secure = request.headers.get("origin", "").startswith("https:") or not names_loopback(request.url.netloc)
            response = RedirectResponse(deep_links.own_page(request, wanted) or f"{_PATH}/", 303)
            response.set_cookie(_COOKIE, token, path=_PATH, httponly=True, samesite="lax", secure=is_secure)
            return response

        @router.post("/sign-out")
        def sign_out() -> Response:
            response = RedirectResponse(f"{_PATH}/", 303)
            response.delete_cookie(_COOKIE, path=_PATH)
            return response

        return router


def mount(app: FastAPI, service: Service) -> None:
    """Mount the pages at /ui, and redirect the server's root there."""

    async def to_the_pages(_: Request) -> Response:
        return RedirectResponse(f"{_PATH}/", 303)

    for path in ("/", _PATH):
        app.add_route(path, to_the_pages, include_in_schema=False)
    authenticator = TeamAuthenticator(service)
    app.mount(_PATH, build(authenticator, authenticator.entrance(), loopback_only=False))
