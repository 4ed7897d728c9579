"""A stand-in for an open console page, which asks for what the real one does, as often."""

import contextlib
import threading
import urllib.request
from collections.abc import Iterator

from wary.console.access import console_token

_ASKS_EVERY_S = {"api/state?watching": 0.2, "api/camera/front": 0.1}


@contextlib.contextmanager
def open_page(address: str) -> Iterator[None]:
    closed, headers = threading.Event(), {"Authorization": f"Bearer {console_token()}"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(route: str, pause_s: float) -> None:
        while not closed.wait(pause_s):
            with direct.open(urllib.request.Request(address + route, headers=headers)) as reply:
                reply.read()

    askers = [threading.Thread(target=ask, args=own) for own in _ASKS_EVERY_S.items()]
    for asker in askers:
        asker.start()
    try:
        yield
    finally:
        closed.set()
        for asker in askers:
            asker.join()
