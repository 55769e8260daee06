"""Calls a team server. Its refusals are raised as the errors that they were."""

import json
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import Request

from hardwon.model import errors
from hardwon.model.errors import BadInput, HardwonError, NotSignedIn, ServerUnavailable
from hardwon.remote.transport import is_loopback, opener_for

_BY_CODE = {
    kind.code: kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, HardwonError)
}


class HttpClient:
    """A JSON client for a team server, with a bearer token. Threads may share it."""

    def __init__(self, url: str, token: str, *, seconds: float = 30.0) -> None:
        self.url, self._token, self._seconds = checked_address(url).rstrip("/"), token.strip(), seconds
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise NotSignedIn("That is not a token.", "Ask an admin for one from `hardwon server token`.")
        self._opener = opener_for(self.url)

    def request(self, method: str, path: str, body: Any = None) -> Any:
        """Send a request, and return the decoded answer.

        `path` begins with `/v1`. After ServerUnavailable, a write may or may not have been made.
        """
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        request = Request(self.url + path, None if body is None else json.dumps(body).encode(), headers, method=method)
        try:
            with self._opener.open(request, timeout=self._seconds) as response:
                return json.loads(response.read() or "null")
        except HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except (OSError, HTTPException) as error:
            reason = error.reason if isinstance(error, URLError) else error
            cause = f"{self.url} did not answer ({getattr(reason, 'strerror', None) or type(reason).__name__})."
            raise ServerUnavailable(cause, "Check the address and the network, then try again.") from error
        except ValueError as error:
            raise self._not_hardwon(200) from error

    def _refusal(self, response: HTTPError) -> HardwonError:
        try:
            error = json.load(response)["error"]
            return _BY_CODE.get(error["code"], HardwonError)(str(error["cause"]), str(error["remedy"]))
        except (OSError, HTTPException, ValueError, LookupError, TypeError):
            return self._not_hardwon(response.code)

    def _not_hardwon(self, status: int) -> ServerUnavailable:
        return ServerUnavailable(f"{self.url} answered {status}, and not as Hardwon does.", "Check the address.")


def checked_address(url: str) -> str:
    """Return the URL if a token may safely be sent to it, or raise BadInput."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise BadInput("That is not a server's address.", "Write it as https://HOST, with no user or password.")
    if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
        raise BadInput(f"Plain HTTP to {parts.hostname} could be read on the way.", "Use https://.")
    return url
