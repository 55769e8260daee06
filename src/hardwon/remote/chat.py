"""Makes single requests to an OpenAI-compatible chat endpoint."""

import json
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

from hardwon.model.errors import BadConfig, ModelFailed, ModelNotRun
from hardwon.model.wording import shorten
from hardwon.remote.transport import is_loopback, opener_for

_LARGEST_REPLY, _LONGEST_REASON = 1_000_000, 300
# Many servers know only the first name, and would ignore the limit under the second. OpenAI's newer models refuse it.
_LIMIT, _NEWER_LIMIT = "max_tokens", "max_completion_tokens"
_REMEDY = "Check [proposals] in Hardwon's configuration; the next upkeep tries again."


class ChatReply(NamedTuple):
    text: str
    tokens: int | None  # in and out, where the endpoint counts them


class ChatClient:
    """A client for one model at one endpoint. It sends a key only over HTTPS or to loopback."""

    def __init__(self, url: str, model: str, key: str, seconds: float) -> None:
        if key and not url.startswith("https:") and not is_loopback(urlsplit(url).hostname or ""):
            raise BadConfig("`proposals.url` would send the key unencrypted.", "Give an https:// address.")
        self._url, self._model = url.rstrip("/") + "/chat/completions", model
        self._headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
        self._opener, self._seconds = opener_for(url), seconds
        self._key, self._limit_name = key, _LIMIT

    def ask(self, instructions: str, question: str, most_tokens: int) -> ChatReply:
        """Return the model's reply to one question, or raise ModelFailed."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
        body = json.dumps({"model": self._model, "messages": messages, self._limit_name: most_tokens}).encode()
        try:
            with self._opener.open(Request(self._url, body, self._headers), timeout=self._seconds) as response:
                answer = json.loads(response.read(_LARGEST_REPLY))
            text, tokens = answer["choices"][0]["message"]["content"], (answer.get("usage") or {}).get("total_tokens")
        except HTTPError as error:
            reason = self._reason_for(error)
            if error.code == 400 and self._limit_name == _LIMIT and _NEWER_LIMIT in reason:
                self._limit_name = _NEWER_LIMIT
                return self.ask(instructions, question, most_tokens)
            said = f": {shorten(reason, _LONGEST_REASON).rstrip('.')}" if reason else ""
            raise ModelNotRun(f"The model's endpoint answered with HTTP {error.code}{said}.", _REMEDY) from error
        except (OSError, HTTPException) as error:
            is_refused = isinstance(getattr(error, "reason", None), OSError)  # urllib wraps what stops it connecting
            failure = ModelNotRun if is_refused else ModelFailed
            raise failure("The model's endpoint did not answer.", _REMEDY) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ModelFailed("The model's endpoint gave no chat completion.", _REMEDY) from error
        return ChatReply(
            text if isinstance(text, str) else "", tokens if type(tokens) is int and 0 < tokens < 2**31 else None
        )

    def _reason_for(self, refusal: HTTPError) -> str:
        """Return the service's own message as one line without the key, or nothing if it gave none."""
        try:
            with refusal:
                answer: Any = json.loads(refusal.read(_LARGEST_REPLY))
            error = answer.get("error", answer)
            message = " ".join((error if isinstance(error, str) else error["message"]).split())
        except (OSError, HTTPException, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return ""
        message = "".join(filter(str.isprintable, message))
        return message.replace(self._key, "[key]") if self._key else message
