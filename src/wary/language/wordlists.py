"""The vocabulary files: English in `words/`, and the lists that a domain names."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from wary.domain import Domain
from wary.support.files import read_yaml
from wary.support.resources import shipped
from wary.support.schema import Section, validate

Use = Literal["commands", "plans"]


def _split(text: Any) -> Any:
    """The phrases of one entry stand between bars."""
    return [" ".join(phrase.split()) for phrase in text.split("|")]


_Phrases = Annotated[list[str], BeforeValidator(_split)]


class WordList(Section):
    """Each table is by the kind that the grammars know its phrases as.

    `paraphrases` are patterns with their replacements, applied in order while the fillers are
    still there to tell the senses apart. The first word of each of the `verbs` is inflected.
    `values` gives the phrases for each thing that a kind can mean.
    """

    fillers: _Phrases = []
    paraphrases: list[tuple[re.Pattern[str], str]] = []
    values: dict[str, dict[str, _Phrases]] = {}
    phrases: dict[str, _Phrases] = {}
    verbs: dict[str, _Phrases] = {}


@cache
def _load(path: Path) -> WordList:
    return validate(WordList, read_yaml(path), path)


def english(name: str) -> WordList:
    return _load(Path(__file__).parent / "words" / f"{name}.yaml")


def wordlists_of(domain: Domain, use: Use) -> list[WordList]:
    named = (_load(shipped("config", "wordlists", f"{name}.yaml")) for name in domain.words.lists)
    return [english("shared"), english(use), *named]
