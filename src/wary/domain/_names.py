"""The kinds of text that a domain file holds."""

import re
from typing import Annotated

from pydantic import BeforeValidator, StringConstraints

from wary.support.schema import identifier

SERVICE = r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$"


def _name(written: object) -> str:
    if not (isinstance(written, str) and re.fullmatch("[a-z][a-z0-9_]*", identifier(written))):
        raise ValueError(f"{written!r} is no name: use letters, digits and _, with a letter first")
    return identifier(written)


Name = Annotated[str, BeforeValidator(_name)]
Text = Annotated[str, StringConstraints(min_length=1)]
Phrases = tuple[Text, ...]
