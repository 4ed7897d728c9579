"""The check before a field test: what is wrong, and how to mend it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """Something is wrong if there is a `remedy`."""

    subject: str
    text: str
    remedy: str = ""
