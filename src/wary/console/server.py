"""The console's routes. The page asks for each update, so a slow one holds nothing up."""

import asyncio
import base64
import contextlib
import errno
import hashlib
import json
import math
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from typing import Any, Protocol

from aiohttp import web
from pydantic import BaseModel

from wary.console.access import console_token, is_own_host, is_own_origin, is_token
from wary.errors import BadInputError
from wary.profile import ConsoleSettings

ORDERS = (
    "command",
    "answer",
    "cancel",
    "resume",
    "arm",
    "arm_uncertified",
    "shadow",
    "stop",
    "clear",
)
_MAX_BODY_BYTES = 16_384
_MAX_ORDERS_PER_S = 20
_PORTS_TRIED = 20
# An order that a bad link has held up for longer is no longer what the operator wants.
_OVERDUE_S = 5.0


class Given(BaseModel):
    """An order's body. The page adds what it showed, and a program needs only the `text`.

    `seen_s` is the `time_s` of the state that the page showed, and `question` the number of the one
    that an answer is for. A command that `needs_arming` is refused by a stopped robot.
    """

    text: str | None = None
    question: int | None = None
    seen_s: float | None = None
    needs_arming: bool = False


class Robot(Protocol):
    """Each method is called off the node's own thread."""

    def state(self, is_watched: bool) -> dict[str, Any]: ...

    def picture(self, camera: str) -> bytes | None: ...

    def obey(self, order: str, text: str, given: Given) -> tuple[bool, str]: ...


def _page() -> tuple[str, str]:
    """One document, and the policy that lets nothing but its own script run."""
    html, style, *scripts = (
        files("wary.console").joinpath(name).read_text("utf-8")
        for name in ("page.html", "page.css", "cameras.js", "above.js", "orders.js", "page.js")
    )
    script = "\n".join(['"use strict";', *scripts])
    styled, scripted = (
        base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        for text in (style, script)
    )
    policy = (
        f"default-src 'none'; style-src 'sha256-{styled}'; script-src 'sha256-{scripted}'; "
        "connect-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"
    )
    html = html.replace("<style></style>", f"<style>{style}</style>")
    return html.replace("<script></script>", f"<script>{script}</script>"), policy


class ConsoleServer:
    def __init__(self, robot: Robot, settings: ConsoleSettings) -> None:
        self._robot, self._settings, self._token = robot, settings, console_token()
        self._is_open = not is_own_host(settings.host, (), is_open=False)
        self._html, self._policy = _page()
        self._ordered_s: deque[float] = deque(maxlen=_MAX_ORDERS_PER_S)
        self._stopped_s = -math.inf
        self._drawing = asyncio.Lock()
        self._stopping = ThreadPoolExecutor()  # A stop waits behind no other order.
        self._loop = asyncio.new_event_loop()
        self.port = self._loop.run_until_complete(self._listen())
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    @property
    def address(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self._settings.host, self._settings.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _listen(self) -> int:
        app = web.Application(middlewares=[self._guard], client_max_size=_MAX_BODY_BYTES)
        app.router.add_get("/", self._get_page)
        app.router.add_get("/api/state", self._get_state)
        app.router.add_get("/api/camera/{name}", self._get_picture)
        app.router.add_post(f"/api/{{order:{'|'.join(ORDERS)}}}", self._post_order)
        # No access log: the page's address holds the token.
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        host, first = self._settings.host, self._settings.port
        for port in range(first, min(first + _PORTS_TRIED, 65536)):
            try:
                await web.TCPSite(self._runner, host, port).start()
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise BadInputError(
                        f"console.host: cannot listen on {host}: {error.strerror}"
                    ) from error
            else:
                return int(self._runner.addresses[0][1])
        raise BadInputError(f"console.port: {first} and the ports after it are taken")

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not is_own_host(host, (self._settings.host, *self._settings.names), self._is_open):
            raise web.HTTPForbidden(text="This host name is not in console.names.")
        if not is_own_origin(request.headers.get("Origin"), host):
            raise web.HTTPForbidden(text="Only the console's own page may ask.")
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if not is_token(bearer or request.query.get("token", ""), self._token):
            raise web.HTTPUnauthorized(text="Open the address that wary printed, with its token.")
        response = await handler(request)
        response.headers["Content-Security-Policy"] = self._policy
        response.headers["Cache-Control"] = "no-store"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    async def _get_page(self, _: web.Request) -> web.Response:
        return web.Response(text=self._html, content_type="text/html")

    async def _get_state(self, request: web.Request) -> web.Response:
        state = self._robot.state(is_watched="watching" in request.query)
        return web.json_response(state | {"time_s": time.monotonic()})

    async def _get_picture(self, request: web.Request) -> web.Response:
        async with self._drawing:  # However many pages ask, an order finds a free thread.
            jpeg = await asyncio.to_thread(self._robot.picture, request.match_info["name"])
        return (
            web.Response(body=jpeg, content_type="image/jpeg") if jpeg else web.Response(status=204)
        )

    async def _given(self, request: web.Request, needs_text: bool) -> Given:
        with contextlib.suppress(ValueError, RecursionError):
            given = Given.model_validate(json.loads(await request.read()))
            if given.text is not None or not needs_text:
                return given
        if needs_text:
            raise web.HTTPBadRequest(text='Send JSON such as {"text": "Go straight."}.')
        return Given()

    async def _post_order(self, request: web.Request) -> web.Response:
        order, given, now_s = request.match_info["order"], Given(), time.monotonic()
        if order == "stop":
            self._stopped_s = now_s
        elif order != "cancel":
            if len(self._ordered_s) == _MAX_ORDERS_PER_S and now_s - self._ordered_s[0] < 1:
                raise web.HTTPTooManyRequests(text=f"At most {_MAX_ORDERS_PER_S} orders a second.")
            self._ordered_s.append(now_s)
            given = await self._given(request, needs_text=order in ("command", "answer"))
        if given.seen_s is not None and given.seen_s < max(now_s - _OVERDUE_S, self._stopped_s):
            is_done, words = False, "This came late, or from before a stop. Look, and try again."
        else:
            text = (given.text or "").encode(errors="replace").decode().replace("\0", " ")
            is_done, words = await self._loop.run_in_executor(
                self._stopping if order == "stop" else None,
                partial(self._robot.obey, order, text, given),
            )
        return web.json_response({"ok": is_done, "message": words}, status=200 if is_done else 409)
