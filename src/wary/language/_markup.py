"""Takes list marks and Markdown off a plan, and splits it into sentences."""

import re
from dataclasses import dataclass

from wary.language._lexicon import plain

_BULLET = re.compile(r"^(?:\s*(?:[-+*•◦▪‣·–—>]+|#+|\[[ x]\]|\(?(?:[a-h]|[ivx]+)[.)](?=\s)))*", re.I)  # noqa: RUF001
_NUMBER = re.compile(
    r"(?:^|(?<=[\s.;,]))(?:step\s*(\d{1,2})\b\s*[-.):–—]?|\(?(\d{1,2})(?:[.):](?!\d)|\s+[-–—]\s))",  # noqa: RUF001
    re.I,
)
_SENTENCE_END = re.compile(r"[!;]+|\.+(?!\d)")


@dataclass(frozen=True)
class Sentence:
    """`number` is that of the list item which the sentence opens, if it opens one."""

    text: str
    number: int | None


def sentences_of(text: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    continued = False
    for raw in plain(text).splitlines():
        if re.fullmatch(r"\s*```\w*\s*", raw):
            continue
        line = _BULLET.sub("", re.sub(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])", "", raw)).strip()
        first, *numbered = _NUMBER.split(line)
        items = [(None, first)] + [
            (int(numbered[at] or numbered[at + 1]), numbered[at + 2])
            for at in range(0, len(numbered), 3)
        ]
        for number, item in items:
            item = re.sub(r"\s*(?:[-=]+>|[→⇒➔])\s*", ", then ", item).replace("&", " and ")
            item = re.sub(r"\s+-+\s+|\s*[–—]\s*", ": ", item)  # noqa: RUF001
            for piece in _SENTENCE_END.split(item):
                if not piece.strip(" \t\"'"):
                    continue
                if continued:  # A line that ends in a colon or a comma governs the next.
                    last = sentences.pop()
                    piece, number = f"{last.text} {piece.strip()}", number or last.number
                sentences.append(Sentence(piece.strip(), number))
                continued, number = piece.rstrip().endswith((":", ",")), None
    return sentences
