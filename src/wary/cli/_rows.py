"""The rows of a batch file."""

from pydantic import ConfigDict

from wary.support.files import parse_json
from wary.support.schema import Section, validate


class Case(Section):
    """Other keys, such as an id or the expected result, are the user's own."""

    model_config = ConfigDict(extra="ignore")

    sees: tuple[str, ...]
    unsure: tuple[str, ...] = ()
    command: str | None = None
    plan: str | None = None


class CommandCase(Case):
    sees: tuple[str, ...] = ()


def case_of(line: str, where: str, kind: type[Case] = Case) -> Case:
    return validate(kind, parse_json(line, where), where)
