"""What a text names, whether or not the grammar can make a command of it."""

import re
from dataclasses import dataclass

from wary.language.command._things import ThingGrammar

# By their length in metres, each as the grammar reads it.
UNITS = {
    1.0: "meters",
    0.01: "centimeters",
    0.3048: "feet",
    0.9144: "yards",
    0.0254: "inches",
    1000.0: "kilometers",
    1609.344: "miles",
}
_UNWANTED = re.compile(
    r"\b(?:don'?t|do not|never|avoid|must ?n[o']t|without) +(\w.*?)"
    r"(?=[,;!?]|\.(?!\d)| (?:and|but|then|just)\b|$)"
)


@dataclass(frozen=True)
class Mentions:
    """`words` are the text with no hesitations, and with digits. Only known things have `nouns`.

    `unwanted` are the words that follow each "don't" or the like, to the end of their clause.
    """

    words: str
    numbers: tuple[float, ...]
    units_m: tuple[float, ...]
    times_s: tuple[float, ...]
    nouns: tuple[str, ...]
    colours: tuple[str, ...]
    sides: tuple[str, ...]
    unwanted: tuple[str, ...]


def mentions_of(grammar: ThingGrammar, heard: str) -> Mentions:
    text, found = grammar.text, dict[str, dict[str, object]]()
    for at in range(len(text.words)):
        for own in text.starting[at]:
            is_unknown = own.kind == "object" and not grammar.domain.target_labels(own.value)
            rates = (text.at(end, "time_unit") for end in text.past(own.end, "per"))
            if not (is_unknown or (own.kind == "unit" and any(rates))):
                found.setdefault(own.kind, {})[" ".join(text.words[at : own.end])] = own.value

    def amounts(kind: str) -> tuple[float, ...]:
        return tuple({own: 0 for own in found.get(kind, {}).values() if isinstance(own, float)})

    return Mentions(
        words=" ".join(heard.split()).replace(" ,", ","),
        numbers=amounts("number"),
        units_m=tuple(own for own in amounts("unit") if own in UNITS),
        times_s=amounts("time_unit"),
        nouns=tuple(found.get("object", ())),
        colours=tuple(found.get("colour", ())),
        unwanted=tuple(_UNWANTED.findall(heard)),
        sides=tuple(dict.fromkeys(map(str, found.get("side_word", {}).values()))),
    )
