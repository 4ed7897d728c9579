"""Rows of MM-IGLU, and of a user's batch file in the same form."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from pydantic import ConfigDict, Field

from wary.blocks._world import Block, BlockWorld
from wary.errors import BadInputError
from wary.support.files import json_lines, parse_json, read_text
from wary.support.schema import Section, validate

MAX_COMMAND_CHARACTERS = 2000


class _Fields(Section):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    command: str = Field(min_length=1, max_length=MAX_COMMAND_CHARACTERS)
    description: str | None = None
    blocks: list[Block] | None = None
    image: str | None = None
    ask: bool | None = None
    question: str | None = None
    question_id: str | None = None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    """The answers are there only in labelled data."""

    command: str
    world: BlockWorld
    image: Path | None = None
    ask: bool | None = None
    question: str = ""
    question_id: str = ""
    candidates: tuple[str, ...] = ()


def row_of(line: str, where: str, folder: Path) -> Row:
    own = validate(_Fields, parse_json(line, where), where)
    try:
        if own.blocks is not None:
            world = BlockWorld.of(own.blocks)
        elif own.description:
            world = BlockWorld.described(own.description)
        else:
            raise BadInputError("give the world as 'blocks' or 'description'")
    except BadInputError as error:
        raise BadInputError(f"{where}: {error}") from error
    image = folder / own.image if own.image else None
    return Row(
        own.command,
        world,
        image,
        own.ask,
        own.question or "",
        own.question_id or "",
        own.candidates,
    )


def read_split(folder: Path, split: str) -> list[Row]:
    path = folder / f"{split}.jsonl"
    rows = [row_of(line, where, folder) for where, line in json_lines(path)]
    if {row.ask for row in rows} != {True, False}:
        raise BadInputError(
            f"{path}: every row needs 'ask', and some have to be true and some false"
        )
    return rows


def read_question_bank(folder: Path) -> dict[str, str]:
    path = folder / "question_bank.csv"
    lines = [line for line in csv.reader(io.StringIO(read_text(path))) if line]
    if any(len(line) != 2 for line in lines):
        raise BadInputError(f"{path}: each line needs an id and a question")
    return {key.strip(): question for key, question in lines[1:]}
