"""Lists from GitHub's REST API: one request at a time, page by page, and within its rate limits."""

import json
import re
import time
from collections.abc import Iterator
from email.message import Message
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urljoin, urlsplit
from urllib.request import Request

from hardwon.model.clock import iso
from hardwon.model.errors import BadInput, HardwonError
from hardwon.remote.transport import is_loopback, opener_for

PUBLIC_API = "https://api.github.com"
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_PAUSE, _LONGEST_WAIT, _TIMEOUT = 0.1, 60.0, 30.0
_MOST_TRIES, _MOST_BYTES = 4, 50_000_000


class GitHubError(HardwonError):
    """A failure to reach GitHub's API, or a refusal from it."""

    code = "github"
    status = 0  # of a refusal


class GitHub:
    """A client for one GitHub API. It follows no link or redirect that leads outside that API."""

    def __init__(self, api: str, token: str) -> None:
        self._api, self._ready_at = api.rstrip("/"), 0.0
        self.host = _host_of(api)
        if not re.fullmatch(r"[!-~]*", token):
            raise BadInput("The GitHub token holds characters that no token has.", "Check GITHUB_TOKEN and GH_TOKEN.")
        self._headers = {**_HEADERS, **({"Authorization": f"Bearer {token}"} if token else {})}
        self._may_see_permissions = bool(token)

    def pages(self, path: str, **query: str) -> Iterator[list[dict[str, Any]]]:
        """Yield the items of each page of a listing."""
        url = f"{self._api}/{path}?{urlencode({**query, 'per_page': 100})}"
        while url:
            body, headers = self._get(url)
            try:
                items = json.loads(body)
            except (ValueError, RecursionError):
                items = None
            if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
                raise GitHubError(f"{self._api} did not answer as GitHub's API does.", "Check its address.")
            yield items
            url = next(iter(re.findall(r'<([^<>]+)>;\s*rel="next"', headers.get("Link", ""))), "")

    def can_push(self, repository: str, login: str) -> bool:
        """Return whether a user may write to a repository. False if the token is not allowed to know."""
        if not self._may_see_permissions:
            return False
        try:
            body, _ = self._get(f"{self._api}/repos/{repository}/collaborators/{quote(login, safe='')}/permission")
        except GitHubError as error:
            if error.status not in (403, 404):
                raise
            self._may_see_permissions = error.status == 404  # that is about this user alone
            return False
        try:
            return json.loads(body)["permission"] in ("admin", "write")  # anyone may read a public repository
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise GitHubError(f"{self._api} did not answer as GitHub's API does.", "Check its address.") from error

    def _get(self, url: str) -> tuple[bytes, Message]:
        for _ in range(_MOST_TRIES):
            if not url.startswith(f"{self._api}/"):
                raise GitHubError(f"{self._api} pointed to another address, which was not followed.", "Check it.")
            if (wait := self._ready_at - time.time()) > _LONGEST_WAIT:
                break
            time.sleep(max(wait, 0))
            try:
                with opener_for(url).open(Request(url, headers=self._headers), timeout=_TIMEOUT) as reply:
                    self._ready_at = _limited_until(reply.headers) or time.time() + _PAUSE
                    return reply.read(_MOST_BYTES), reply.headers
            except HTTPError as refusal:
                with refusal:
                    url = self._after(refusal, url)
            except (OSError, HTTPException, ValueError) as error:
                raise GitHubError(f"{self._api} could not be reached.", "Check the network and the address.") from error
        raise GitHubError(
            f"GitHub asks for no more requests until {iso(max(self._ready_at, time.time()))}.",
            "Run this again then, and it goes on from where it stopped; a token in GITHUB_TOKEN raises the limit.",
        )

    def _after(self, refusal: HTTPError, url: str) -> str:
        """Return the address to try after a redirect or a rate limit. Any other refusal is raised."""
        if refusal.code in (301, 302, 307):  # the repository was renamed
            return urljoin(url, refusal.headers.get("Location", ""))
        until = _limited_until(refusal.headers)
        if refusal.code == 429 or (refusal.code == 403 and (until or b"rate limit" in refusal.read(2000))):
            self._ready_at = until or time.time() + _LONGEST_WAIT
            return url
        remedy = "Check the repository's name, and that GITHUB_TOKEN may read its issues and pull requests."
        error = GitHubError(f"GitHub answered {refusal.code}.", remedy if refusal.code < 500 else "Try again later.")
        error.status = refusal.code
        raise error


def _limited_until(headers: Message) -> float:
    after, reset = headers.get("Retry-After", "")[:9], headers.get("X-RateLimit-Reset", "")[:10]
    if after.isdecimal():
        return time.time() + int(after)
    return float(reset) if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal() else 0.0


def _host_of(api: str) -> str:
    """Return the host that the remotes of this API's repositories name."""
    try:
        parts = urlsplit(api)
        is_private = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))
        if is_private and parts.hostname and not parts.username:
            return parts.hostname.removeprefix("api.")
    except ValueError:
        pass
    raise BadInput("GitHub's API needs an https address with no password in it.", f"Give one like {PUBLIC_API}.")
