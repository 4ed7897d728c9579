"""How people's commands are read, against what a person made of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field
from tqdm import tqdm

from wary.bench._deciding import rate
from wary.clarify import read_command
from wary.clarify.targets import wanted_labels
from wary.command import START
from wary.domain import Domain
from wary.errors import BadInputError
from wary.support.files import json_lines, parse_json
from wary.support.schema import Section, validate

_Legs = Sequence[dict[str, Any]]
_Value = Annotated[float | str | list[str] | None, Field(union_mode="left_to_right")]


class _Row(Section):
    model_config = ConfigDict(extra="ignore")

    command: str
    speaker: str = ""
    expect_ask: bool = False
    expect_reading: list[dict[str, _Value]] | None = None


@dataclass(frozen=True)
class _Result:
    group: str
    row: _Row
    reading: _Legs | None

    @property
    def agrees(self) -> bool:
        read, wanted = self.reading or (), self.row.expect_reading or ()
        return len(read) == len(wanted) and all(
            _is_same(key, own.get(key), value)
            for own, theirs in zip(read, wanted, strict=False)
            for key, value in theirs.items()
        )


def _is_same(key: str, read: Any, wanted: Any) -> bool:
    if not (isinstance(read, int | float) and isinstance(wanted, int | float)):
        return bool(read == wanted)
    is_about = key == "turn_deg" and abs(read) == abs(wanted) == 180
    return is_about or math.isclose(read, wanted, rel_tol=0.005)


def _reading(domain: Domain, text: str) -> _Legs | None:
    """None too if it names a place or a kind of thing that the robot cannot know."""
    command = read_command(domain, text)
    is_known = (
        leg.place in ("", START) and (not leg.target or wanted_labels(domain, leg))
        for leg in command.legs
    )
    return command.reading(domain) if all(is_known) else None


def bench_commands(domain: Domain, file: Path, every: int = 1, first: int = 0) -> dict[str, Any]:
    """Of the speakers in sorted order, it takes each `every`th from the `first`.

    A row with no speaker is one of its own, in the file's order.
    """
    rows = [validate(_Row, parse_json(line, where), where) for where, line in json_lines(file)]
    names = [row.speaker or f"{number:09}" for number, row in enumerate(rows)]
    if not 0 <= first < every or not (chosen := set(sorted(set(names))[first::every])):
        raise BadInputError(
            f"{file}: no speaker is number {first} of every {every}, counting from 0"
        )
    results = []
    for name, row in tqdm(
        [own for own in zip(names, rows, strict=True) if own[0] in chosen],
        desc="reading",
        unit="command",
    ):
        try:
            results.append(_Result(name, row, _reading(domain, row.command)))
        except BadInputError:
            results.append(_Result(name, row, None))
    clear = [own for own in results if own.row.expect_reading]
    unclear = [own for own in results if own.row.expect_ask]
    figures = {
        "understood": rate(results, lambda own: own.reading is not None),
        "read_alike": rate(clear, lambda own: own.agrees),
        "read_otherwise": rate(clear, lambda own: bool(own.reading) and not own.agrees),
        "unclear_and_asked": rate(unclear, lambda own: own.reading is None),
    }
    names_for = {"frames": "commands", "groups": "speakers"}
    summary: dict[str, Any] = {
        name: {names_for.get(key, key): value for key, value in own.items()}
        for name, own in figures.items()
    }
    others = (own for own in clear if own.reading and not own.agrees)
    return summary | {"otherwise": {own.row.command: own.reading for own in others}}
