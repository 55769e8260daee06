"""Accepts the access tokens of a team's OpenID Connect provider."""

import json
import threading
import time
from typing import Any

import jwt

from hardwon.model.access import EVERY_REPOSITORY, ROLES, SENSITIVITIES, Caller, checked_tenant
from hardwon.model.clock import MINUTE
from hardwon.model.errors import NotAllowed, NotSignedIn, ServerUnavailable
from hardwon.remote.client import checked_address
from hardwon.remote.transport import opener_for

_ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
# A key that is unknown may be new, but a stream of bad tokens must not become a stream of requests to the provider.
_KEEP_KEYS, _ASK_AGAIN = 10 * MINUTE, 10
_LEEWAY = 30
_PREFIX = "hardwon:"


class Provider:
    """An identity provider, which vouches for the people of one tenant.

    Their role and grants are values of one claim, such as their groups.
    """

    def __init__(self, issuer: str, audience: str, tenant: str, user_claim: str = "sub", claim: str = "groups") -> None:
        self._issuer, self._audience, self._tenant = checked_address(issuer), audience, checked_tenant(tenant)
        self._user_claim, self._claim = user_claim, claim
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched_at = self._asked_at = float("-inf")
        self._lock = threading.Lock()

    def caller_behind(self, token: str) -> Caller:
        """Verify an access token, and return the caller that it names, with the highest role that it gives."""
        try:
            claims = jwt.decode(
                token,
                self._key(jwt.get_unverified_header(token).get("kid")),
                _ALGORITHMS,
                options={"require": ["exp", self._user_claim]},
                audience=self._audience,
                issuer=self._issuer,
                leeway=_LEEWAY,
            )
        except jwt.PyJWTError as error:
            raise NotSignedIn(f"This token is not valid ({type(error).__name__}).", "Sign in again.") from error
        if not isinstance(user := claims[self._user_claim], str) or not user or not user.isprintable():
            raise NotSignedIn(f"This token's `{self._user_claim}` is not a name.", "Tell an admin.")
        claim = _claim_at(claims, self._claim)
        values = claim.split() if isinstance(claim, str) else claim if isinstance(claim, list) else []
        ours = [value.removeprefix(_PREFIX) for value in values if isinstance(value, str) and value.startswith(_PREFIX)]
        if not (roles := [role for role in ROLES if role in ours]):
            raise NotAllowed("Your provider gives you no role here.", f"Ask for `{_PREFIX}ROLE` in `{self._claim}`.")
        globs = tuple(grant.removeprefix("repository:") for grant in ours if grant.startswith("repository:"))
        caller = Caller(self._tenant, user, roles[-1], globs or (EVERY_REPOSITORY,))
        levels = [level for level in SENSITIVITIES if f"sensitivity:{level}" in ours]
        return caller._replace(sensitivity=levels[-1]) if levels else caller

    def _key(self, name: str | None) -> jwt.PyJWK:
        with self._lock:
            now = time.monotonic()
            if (name not in self._keys or now > self._fetched_at + _KEEP_KEYS) and now > self._asked_at + _ASK_AGAIN:
                self._asked_at = now
                if keys := self._fetch_keys():
                    self._keys, self._fetched_at = keys, now
            if not self._keys:
                raise ServerUnavailable("The server cannot get the identity provider's keys.", "Try again shortly.")
            if name not in self._keys:
                raise jwt.InvalidKeyError
            return self._keys[name]

    def _fetch_keys(self) -> dict[str | None, jwt.PyJWK]:
        try:
            address = _fetch(f"{self._issuer.rstrip('/')}/.well-known/openid-configuration")["jwks_uri"]
            return {key.key_id: key for key in jwt.PyJWKSet.from_dict(_fetch(checked_address(address))).keys}
        except (OSError, ValueError, LookupError, TypeError, jwt.PyJWTError):
            return {}


def _claim_at(claims: Any, path: str) -> Any:
    """Return the claim of this name, or else the nested one that its dots lead to, such as `realm_access.roles`.

    A name may hold dots of its own: Auth0's are URLs.
    """
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    inner = (_claim_at(claims[name], path[len(name) + 1 :]) for name in claims if path.startswith(f"{name}."))
    return next((claim for claim in inner if claim is not None), None)


def _fetch(address: str) -> Any:
    with opener_for(address).open(address, timeout=5) as response:
        return json.load(response)
