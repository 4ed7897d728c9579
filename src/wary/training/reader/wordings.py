"""What people have said, each with the reading that it should get."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict
from tqdm import tqdm

from wary.command import START, Command, Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.command import Mentions, mentions_in, read_command
from wary.planning.menu import MAX_CLAUSES, NOTHING, THEN, clause_of, menu_for
from wary.support.files import digest, json_lines, parse_json, read_text
from wary.support.resources import shipped
from wary.support.schema import Section, validate
from wary.training.parts import Part, part_of


class _Measure(Section):
    """One of SCOUT's legs."""

    model_config = ConfigDict(extra="ignore")

    action: str | None = None
    distance_m: float | None = None
    turn_deg: float = 0.0
    heading: str = ""


class _Row(Section):
    model_config = ConfigDict(extra="ignore")

    command: str
    speaker: str = ""
    plainly: str = ""
    expect_ask: bool = False
    expect_reading: list[_Measure] | None = None
    manager_ordered: list[str] | None = None


@dataclass(frozen=True)
class Wording:
    """`plainly` is NOTHING where the robot cannot do it. `is_unread` if the grammar has failed."""

    words: str
    plainly: str
    group: str
    is_unread: bool

    @property
    def part(self) -> Part:
        return part_of(self.group)


def read_labels(paths: Sequence[Path]) -> dict[str, str]:
    """The shipped ones too. A line has a command's digest, a tab and its reading."""
    texts = map(read_text, [shipped("models", "reader", "touchdown.tsv"), *paths])
    pairs = (line.partition("\t") for text in texts for line in text.splitlines())
    return {key.strip(): reading.strip() for key, _, reading in pairs}


def _leg_of(domain: Domain, own: _Measure) -> Leg:
    if own.turn_deg or own.heading:
        return Leg(domain.skill_of("turn"), turn_deg=own.turn_deg, heading=own.heading)
    backs_up = (own.distance_m or 0) < 0
    action = domain.skill_of("back_up") if backs_up else own.action or domain.action_of("drive")
    return Leg(action, distance_m=own.distance_m)


def _worded(domain: Domain, legs: Sequence[Leg], said: Mentions) -> str:
    """Empty if the menu cannot say it."""
    deeds = [leg for leg in legs if not leg.is_bare_stop(domain)] or legs[:1]
    clauses = [clause_of(domain, leg, said) for leg in deeds]
    fits = len(clauses) <= MAX_CLAUSES and set(clauses) <= set(menu_for(domain, said))
    return f" {THEN} ".join(clauses) * fits


def _as_ordered(domain: Domain, orders: Sequence[str], said: Mentions) -> str:
    """A dialogue manager saw the place, so an angle or a side that nobody named came from there."""
    commands = [read_command(domain, order) for order in orders]
    legs = [leg for own in commands for leg in own.legs]
    if not all(own.is_understood for own in commands) or any(
        leg.place not in ("", START) for leg in legs
    ):
        return NOTHING
    is_said = all(abs(leg.turn_deg) in said.numbers and said.sides for leg in legs if leg.turn_deg)
    return _worded(domain, legs, said) * is_said


def _plainly(domain: Domain, row: _Row, command: Command, labels: Mapping[str, str]) -> str:
    if given := row.plainly or labels.get(digest(row.command)):
        return given.lower()
    if row.expect_ask:
        return NOTHING
    said = mentions_in(domain, row.command)
    if row.expect_reading:
        return _worded(domain, [_leg_of(domain, own) for own in row.expect_reading], said)
    if row.manager_ordered:
        return _as_ordered(domain, row.manager_ordered, said)
    return _worded(domain, command.legs, said) if command.is_understood else ""


def wordings_in(path: Path, domain: Domain, labels: Mapping[str, str]) -> Iterator[Wording]:
    """A row whose reading nothing tells is left out. One with no speaker is a group of its own."""
    for where, line in tqdm(json_lines(path), f"reading {path.name}", unit="row"):
        row = validate(_Row, parse_json(line, where), where)
        try:
            command = read_command(domain, row.command)
            plainly = _plainly(domain, row, command, labels)
        except BadInputError as error:
            if row.plainly:
                raise BadInputError(f"{where}: {error}") from error
            continue
        if row.plainly and plainly != NOTHING and not meaning_of(domain, plainly):
            raise BadInputError(f'{where}: plainly: "{row.plainly}" is not understood')
        is_unread = bool(command.leftover) and not (command.defiant or command.only_stands(domain))
        if plainly:
            yield Wording(row.command, plainly, row.speaker or row.command, is_unread)


def meaning_of(domain: Domain, plainly: str) -> list[dict[str, Any]] | None:
    return read_command(domain, plainly).reading(domain)
