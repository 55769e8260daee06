"""Keeps the address that someone asked for while they sign in, and never lets it lead anywhere but to these pages."""

import re
from urllib.parse import quote, unquote

from fastapi import Request

_PAGE = r"/(r/|audit)[!-~]{0,2000}"


def wanted(request: Request) -> str:
    """Return the page to show once this request's user has signed in, or "" if it names none."""
    if request.method != "GET":  # a sign-in that failed passes on what its form was given
        return own_page(request, getattr(request.state, "wanted", ""))
    query = request.scope["query_string"].decode("latin-1")
    return own_page(request, quote(request.scope["path"], errors="replace") + (query and f"?{query}"))


def own_page(request: Request, address: str) -> str:
    """Return the address if it is a path among these pages, or else ""."""
    path = unquote(address.partition("?")[0])
    is_ours = re.fullmatch(re.escape(request.scope.get("root_path", "")) + _PAGE, address) and ".." not in path
    return address if is_ours else ""
