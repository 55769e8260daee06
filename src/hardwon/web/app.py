"""Assembles the pages as one application, which is served alone or mounted."""

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from hardwon.model.errors import BadInput, HardwonError, NotFound, NotSignedIn
from hardwon.model.wording import shorten
from hardwon.web.guards import GuardMiddleware
from hardwon.web.pages import audit, erasure, files, lessons, memories, overview, review, sessions, tasks
from hardwon.web.rendering import redirect, render, render_refusal
from hardwon.web.requests import Authenticator, Reader
from hardwon.web.statuses import status_of

ROUTERS = tuple(
    module.router for module in (overview, memories, lessons, sessions, files, review, tasks, audit, erasure)
)


def build(authenticator: Authenticator, entrance: APIRouter, *, loopback_only: bool) -> FastAPI:
    """Build the pages' application. `entrance` has the routes by which a user signs in."""
    app = FastAPI(openapi_url=None)
    app.state.authenticator = authenticator
    app.include_router(entrance)
    app.get("/")(front_page)
    for router in ROUTERS:
        app.include_router(router, prefix="/r/{repository}")
    app.include_router(audit.router)  # it outlasts every repository
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]), name="static")
    app.add_middleware(GuardMiddleware, loopback_only=loopback_only)
    _explain_errors(app, authenticator)
    return app


def front_page(page_request: Reader) -> Response:
    """Redirect to the overview of the user's first repository, or say that they have none."""
    if not page_request.repositories:
        return render(page_request, "no_repository")
    page_request.repository = next(iter(page_request.repositories))
    return redirect(page_request, "")


def _explain_errors(app: FastAPI, authenticator: Authenticator) -> None:
    @app.exception_handler(HardwonError)
    def ours(request: Request, error: HardwonError) -> Response:
        request.state.refused, error = error.code, authenticator.as_told(error)
        if isinstance(error, NotSignedIn):
            return authenticator.turned_away(request, error)
        return render_refusal(request, "refusal", error, status_of(error))

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        cause = f"`{shorten(str(first['loc'][-1]), 80)}` is not valid: {shorten(first['msg'], 200)}."
        return ours(request, BadInput(cause, "Go back, and try again."))

    @app.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        missing = NotFound("There is no such page.", "Check its address.")
        return render_refusal(request, "refusal", missing, error.status_code)
