"""The one reader of command text: legs, and whatever else the words hold."""

import re
from dataclasses import dataclass, replace

from wary.command import Command
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language._command_english import PARAPHRASES
from wary.language._english import FILLERS
from wary.language._legs import Said, command_of
from wary.language._orders import OrderGrammar
from wary.language._pieces import Amount, Piece
from wary.language._spelling import spelt_right
from wary.language.lexicon import Lexicon, lexicon_of, plain, words_of

MAX_COMMAND_CHARACTERS = 500


@dataclass(frozen=True)
class _Word:
    known_as: str
    typed: str


def read_command(domain: Domain, text: str) -> Command:
    """Takes the longest known phrase at each word; a word that none covers is left over."""
    words = _words(lexicon_of(domain), text)
    grammar = _grammar(domain, words)
    said: list[Said] = []
    pieces: list[Piece] = []
    at = 0
    while at < len(words):
        found, end = grammar.longest(at, pieces) or ((), at + 1)
        typed = " ".join(filter(None, (word.typed for word in words[at:end])))
        said += [Said(piece, typed) for piece in found] or [Said(None, typed)]
        pieces += found
        at = end
    command = command_of(domain, said, text.strip())
    for leg in command.legs:
        leg.check(domain)
    return replace(command, said=text)


def read_amount(domain: Domain, text: str) -> Amount | None:
    """The count or distance that the whole text is, if it is one."""
    words = _words(lexicon_of(domain), text)
    found = _grammar(domain, words).amounts(0) if words else ()
    return next((amount for amount, end in found if end == len(words)), None)


def _grammar(domain: Domain, words: list[_Word]) -> OrderGrammar:
    return OrderGrammar(domain, lexicon_of(domain).lattice([w.known_as for w in words]), None)


def _without_numbering(text: str) -> str:
    """With "then" for the marks of a list, if they count up from one."""
    mark = r"(?<!\S)(?:step (\d)\b[.):]?|(\d)[.)](?=\s))"
    numbers = [int(step or bare) for step, bare in re.findall(mark, text)]
    in_order = re.match(mark, text.lstrip()) and numbers == list(range(1, len(numbers) + 1))
    return re.sub(mark, " then ", text) if in_order else text


def _words(lexicon: Lexicon, text: str) -> list[_Word]:
    if not text.strip():
        raise BadInputError("the command is empty")
    # Compatibility forms can make a text many times longer.
    if len(text) > MAX_COMMAND_CHARACTERS or len(plain(text)) > MAX_COMMAND_CHARACTERS:
        raise BadInputError(f"the command is longer than {MAX_COMMAND_CHARACTERS} characters")
    text = _without_numbering(plain(text).lower())
    for pattern, paraphrase in PARAPHRASES.items():
        text = re.sub(pattern, paraphrase, text)

    def as_number(article: re.Match[str]) -> str:
        """In "a block" the article counts, unless the noun is also a place: "at a junction"."""
        noun = lexicon.lattice([article[1]])
        counts = noun.at(0, "unit", "stretch") and not noun.at(0, "landmark", "path_place")
        return "one " if counts else article[0]

    text = re.sub(r"\ban? (?=(\w+))", as_number, text)
    return [
        _Word(known_as, "" if part else typed)
        for typed in words_of(text)
        for part, known_as in enumerate(spelt_right(typed, lexicon))
        if known_as not in FILLERS
    ]
