"""Turns a template into a response. All that a template prints is escaped, and its hidden characters spelt out."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse

from hardwon.evaluate.formats import format_difference, format_value
from hardwon.model import clock, wording
from hardwon.model.errors import HardwonError
from hardwon.model.memories import describing
from hardwon.web import deep_links, formats
from hardwon.web.requests import PageRequest

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=formats.as_text,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_FILTERS: tuple[Callable[..., Any], ...] = (
    *(clock.age, clock.iso, wording.plural, wording.shorten, wording.keyword_only_notice),
    *(describing.label_of, describing.quality_of, describing.provenance_of),
    *(describing.warnings_about, describing.particulars_of, describing.status_rows),
    *(formats.code_spans, formats.diff_lines, formats.markdown, formats.verbatim, formats.tone_of),
    *(format_value, format_difference),
)
_TEMPLATES.filters.update({function.__name__: function for function in _FILTERS})


def address(page_request: PageRequest, *path: str, **query: object) -> str:
    """Return the address of a page in the request's repository, if it has one. Empty parameters are left out."""
    place = ("r", page_request.repository) if page_request.repository else ()
    parts = "/".join(quote(part, safe="") for part in (*place, *path))
    given = urlencode({name: value for name, value in query.items() if value not in ("", None) and value is not False})
    page = f"{_base(page_request.request)}/{parts}"
    return f"{page}?{given}" if given else page


def render(page_request: PageRequest, template: str, status: int = 200, **context: Any) -> Response:
    """Render a template, named without its `.html`, as a response."""
    return _page(page_request.request, page_request, template, status, context)


def render_refusal(request: Request, template: str, error: HardwonError, status: int) -> Response:
    """Render an error's page. It takes the bare request, since the user may not have been admitted."""
    page_request = getattr(request.state, "page_request", None)
    context = {"error": error, "status": status, "wanted": deep_links.wanted(request)}
    return _page(request, page_request, template, status, context)


def redirect(page_request: PageRequest, *path: str, **query: object) -> Response:
    """Redirect to a page in the request's repository."""
    return RedirectResponse(address(page_request, *path, **query), 303)


def download(name: str, table: str) -> Response:
    """Return CSV text as a file to download."""
    return Response(table, media_type="text/csv", headers={"Content-Disposition": f'attachment; filename="{name}"'})


def _page(
    request: Request, page_request: PageRequest | None, template: str, status: int, context: dict[str, Any]
) -> Response:
    query = dict(request.query_params)
    frame = {
        "base": _base(request),
        "page_request": page_request,
        "link": partial(address, page_request) if page_request else None,
        "query": query,
        "turn_to": lambda number: f"?{urlencode({**_lasting(query), 'page': number})}",
    }
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render({**frame, **context}), status)


def _lasting(query: dict[str, str]) -> dict[str, str]:
    """Return the query without what holds only for this showing: a decision's notice, and the place to go to."""
    return {name: value for name, value in query.items() if name not in ("done", "of", "at")}


def _base(request: Request) -> str:
    return str(request.scope.get("root_path", ""))
