"""Who may use the console: a token, and requests that come from the console's own page."""

import hmac
import ipaddress
import os
import re
import secrets
from collections.abc import Collection
from urllib.parse import quote, urlsplit

from wary.errors import BadInputError
from wary.support.resources import cache_folder

_VARIABLE = "WARY_CONSOLE_TOKEN"
_SHORTEST = 12


def console_token() -> str:
    """It is kept, so that a page finds its way back after a restart."""
    if given := os.environ.get(_VARIABLE):
        # A browser sends any other character in a header otherwise than in an address.
        if not re.fullmatch(f"[!-~]{{{_SHORTEST},}}", given):
            raise BadInputError(
                f"{_VARIABLE} has to have {_SHORTEST} ASCII characters or more, and no space"
            )
        return given
    path = cache_folder("console") / "token"
    if not (path.exists() and path.stat().st_size >= _SHORTEST):
        scratch = path.with_suffix(f".{os.getpid()}")
        scratch.touch(mode=0o600)
        scratch.write_text(secrets.token_urlsafe(18))
        scratch.replace(path)
    return path.read_text().strip()


def with_token(address: str) -> str:
    return f"{address}?token={quote(console_token(), safe='')}"


def is_token(given: str, token: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), token.encode(errors="replace"))


def is_own_host(host: str, names: Collection[str], is_open: bool) -> bool:
    """A name that we do not know may be another site's, pointed at this computer."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name in ("localhost", *map(str.lower, names)):
            return True
        return ipaddress.ip_address(name).is_loopback or is_open
    except ValueError:
        return False


def is_own_origin(origin: str | None, host: str) -> bool:
    """A browser sends one with every request that another site makes and could change anything."""
    return origin in (None, f"http://{host}", f"https://{host}")
