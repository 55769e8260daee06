"""Sets up the sending of requests that bear a secret."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, OpenerDirector, ProxyHandler, build_opener

from hardwon import __version__


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def opener_for(url: str) -> OpenerDirector:
    """Return an opener that follows no redirect, and uses no proxy for loopback.

    Either would hand the token to someone else.
    """
    opener = build_opener(_NoRedirects, ProxyHandler({} if is_loopback(urlsplit(url).hostname or "") else None))
    opener.addheaders = [("User-Agent", f"hardwon/{__version__}")]  # CDNs refuse Python's own
    return opener


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None
