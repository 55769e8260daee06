"""Serves the pages of this user's store for `hardwon ui`, to whoever holds the link that it prints."""

import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from urllib.parse import quote, unquote

import uvicorn
from fastapi import APIRouter, Request, Response
from starlette.responses import RedirectResponse

from hardwon.model.access import Role
from hardwon.model.actors import Actor
from hardwon.model.errors import HardwonError, NotSignedIn
from hardwon.web import deep_links
from hardwon.web.app import build
from hardwon.web.rendering import render_refusal
from hardwon.workflows.core import repository_list
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.erasure import forget
from hardwon.workflows.erasure.forget import ErasureTarget, Receipt
from hardwon.workflows.startup.open_context import open_context


class LocalUser:
    """The `WebUser` of `hardwon ui`, who sees everything.

    They may decide only if a person started the command, since an agent could open its own link.
    """

    role: Role | None = None

    def __init__(self, folder: str, actor: Actor) -> None:
        self._folder, self._actor, self.name, self.may_decide = folder, actor, actor.name, actor.is_person

    def may_see(self, role: Role) -> bool:
        return True

    def demand(self, role: Role) -> None:
        """Allow every role: each workflow that decides something checks for a person itself."""

    def repositories(self) -> dict[str, str]:
        with self.everywhere() as ctx:
            return repository_list.names(ctx)

    @contextmanager
    def context(self, repository: str) -> Iterator[AppContext]:
        with self.everywhere() as ctx:
            yield repository_list.context_for(ctx, repository)

    def everywhere(self) -> AbstractContextManager[AppContext]:
        return open_context(self._folder, self._actor)

    def forget(
        self, ctx: AppContext, target: ErasureTarget, *, dry_run: bool, seen: str = "", receipt_id: str = ""
    ) -> Receipt:
        return forget.preview(ctx, target) if dry_run else forget.forget(ctx, target, seen=seen, receipt_id=receipt_id)


class LocalAuthenticator:
    """The `Authenticator` of `hardwon ui`, which admits whoever has the random key in its link."""

    def __init__(self, folder: str, actor: Actor, port: int) -> None:
        self._folder, self._actor, self._key = os.path.realpath(folder), actor, secrets.token_urlsafe(24)
        self._cookie = f"hardwon_{port}"  # a browser sends a host's cookies to all its ports
        self._wanted = f"hardwon_{port}_wanted"
        self.link = f"http://127.0.0.1:{port}/open?key={self._key}"

    def admit(self, request: Request) -> LocalUser:
        self._check(request.cookies.get(self._cookie, ""))
        return LocalUser(self._folder, self._actor)

    def as_told(self, error: HardwonError) -> HardwonError:
        return error

    def turned_away(self, request: Request, error: NotSignedIn) -> Response:
        response = render_refusal(request, "refusal", error, 401)
        if wanted := deep_links.wanted(request):
            response.set_cookie(self._wanted, quote(wanted, safe=""), max_age=600, path="/open", httponly=True)
        return response

    def entrance(self) -> APIRouter:
        """Return the routes that need no cookie: the link's target, and a health check."""
        router = APIRouter()

        @router.get("/healthz")
        def health() -> dict[str, bool]:
            return {"ok": True}

        @router.get("/open")
        def enter(request: Request, key: str = "") -> Response:
            """Move the key from the address, which is seen and shared, to a cookie."""
            self._check(key)
            wanted = unquote(request.cookies.get(self._wanted, ""))
            response = RedirectResponse(deep_links.own_page(request, wanted) or "/", 303)
            response.set_cookie(self._cookie, key, httponly=True, samesite="lax")
            response.delete_cookie(self._wanted, path="/open")
            return response

        return router

    def _check(self, key: str) -> None:
        if not secrets.compare_digest(key.encode(errors="replace"), self._key.encode()):
            raise NotSignedIn("These pages need their link.", "Open the one that `hardwon ui` printed this time.")


def server_for(folder: str, actor: Actor, listener: socket.socket) -> tuple[uvicorn.Server, str]:
    """Return the server, not yet started, and the link into it."""
    authenticator = LocalAuthenticator(folder, actor, listener.getsockname()[1])
    app = build(authenticator, authenticator.entrance(), loopback_only=True)
    config = uvicorn.Config(
        app, ws="none", log_level="error", access_log=False, server_header=False, timeout_graceful_shutdown=5
    )
    return uvicorn.Server(config), authenticator.link
