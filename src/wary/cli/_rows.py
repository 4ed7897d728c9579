"""The rows of a batch file."""

import difflib

from pydantic import ConfigDict

from wary._files import parse_json
from wary._schema import Section, identifier, validate
from wary.errors import BadInputError


class Case(Section):
    """Other keys, such as an id or the expected result, are the user's own."""

    model_config = ConfigDict(extra="ignore")

    sees: tuple[str, ...]
    unsure: tuple[str, ...] = ()
    command: str | None = None
    plan: str | None = None


def case_of(line: str, where: str) -> Case:
    row = parse_json(line, where)
    missing = set(Case.model_fields) - set(map(identifier, row))
    for key in row:
        # A misspelt "unsure" would otherwise pass for a scene with no doubt in it.
        for meant in difflib.get_close_matches(identifier(key), missing, n=1, cutoff=0.8):
            raise BadInputError(f"{where}: unknown key '{key}'; did you mean '{meant}'?")
    return validate(Case, row, where)
