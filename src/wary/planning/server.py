"""A client for an OpenAI-compatible server: time-outs, bounded retries, and a key kept secret."""

import json
import os
import re
import time
from collections.abc import Callable
from typing import Any

import httpx

from wary.errors import BadInputError, UnavailableError
from wary.profile import ServerSettings

_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
# Servers differ in these, and a request means the same without them.
_DISPENSABLE = ("temperature", "top_logprobs", "logprobs")
_BACKOFF_S = 0.5
_MAX_REPLY_BYTES = 4 << 20


class _RefusedFieldError(Exception):
    """The server has named a field that it does not take."""


class Server:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings, self._url = settings, settings.url.rstrip("/")
        self._key = os.environ.get(settings.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise BadInputError(f"{settings.key_variable} holds characters that no key has")
        self._fields: dict[str, Any] = json.loads(settings.fields or "{}")
        self._limit_field = "max_tokens"
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # No proxy from the environment: it would see the key and the pictures.
        self._client = httpx.Client(headers=headers, timeout=settings.timeout_s, trust_env=False)

    def models(self) -> list[str]:
        reply = self._ask("GET", "models", None, lambda: None)
        try:
            return [str(model["id"]) for model in reply["data"]]
        except (KeyError, TypeError) as error:
            raise self.failure("it does not list its models") from error

    def complete(self, request: dict[str, Any], checkpoint: Callable[[], None]) -> dict[str, Any]:
        """The first choice. What the server refuses is changed in every later request too."""
        while True:
            named = {self._limit_field if k == "max_tokens" else k: v for k, v in request.items()}
            sent = {
                key: own for key, own in (named | self._fields).items() if own not in (None, "")
            }
            try:
                reply = self._ask("POST", "chat/completions", sent, checkpoint)
            except _RefusedFieldError:
                continue
            match reply:
                case {"choices": [{"message": dict()} as choice, *_]}:
                    return dict(choice)
            raise self.failure("its reply is no chat completion")

    def _adapts(self, request: dict[str, Any], complaint: str) -> bool:
        """Each change is made once, so the tries come to an end."""
        if self._limit_field == "max_tokens" and "max_completion_tokens" in complaint:
            self._limit_field = "max_completion_tokens"
            return True
        refused = [
            key for key in _DISPENSABLE if key in request and re.search(rf"\b{key}\b", complaint)
        ]
        refused += ["top_logprobs"] * ("logprobs" in refused)
        self._fields |= dict.fromkeys(refused)
        return bool(refused)

    def failure(self, cause: str) -> UnavailableError:
        cause = cause.replace(self._key, "[the key]") if self._key else cause
        return UnavailableError(f"the model server {self._url}: {' '.join(cause.split())[:200]}")

    def _ask(self, method: str, route: str, request: Any, checkpoint: Callable[[], None]) -> Any:
        for attempt in range(self._settings.retries + 1):
            time.sleep(_BACKOFF_S * attempt)
            checkpoint()
            try:
                status, body = self._fetch(method, route, request)
            except httpx.TimeoutException:
                cause = f"no answer in {self._settings.timeout_s:g} s"
                continue
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = f"cannot be reached: {error}"
                continue
            if status == 200:
                try:
                    return json.loads(body)
                except (ValueError, RecursionError):
                    raise self.failure("its reply is not JSON") from None
            if request and status in (400, 403, 422) and self._adapts(request, repr(body)):
                raise _RefusedFieldError
            if status in (401, 403):  # Such a reply may quote a part of the key.
                raise self.failure(f"it refuses the key; set {self._settings.key_variable}")
            cause = f"status {status}: {body.decode(errors='replace')}"
            if status not in _WORTH_RETRYING:
                break
        raise self.failure(cause)

    def _fetch(self, method: str, route: str, request: Any) -> tuple[int, bytes]:
        # The client's own time-out starts afresh with each byte.
        deadline_s, body = time.monotonic() + self._settings.timeout_s, b""
        with self._client.stream(method, f"{self._url}/{route}", json=request) as reply:
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise self.failure("its reply has no end")
                if time.monotonic() > deadline_s:
                    raise httpx.ReadTimeout("")
            return reply.status_code, body
