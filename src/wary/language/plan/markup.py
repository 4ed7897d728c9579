"""Takes list marks and Markdown off a plan, and splits it into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wary.language.lexicon import plain
from wary.language.plan._layouts import as_lines

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LETTERS = {
    **{letter: at for at, letter in enumerate("abcdefgh", 1)},
    **{roman: at for at, roman in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii"], 1)},
}
_BULLET = re.compile(r"^(?:\s*(?:[-+*•◦▪‣·●○■–—>→]+|#+|=+$|\[[ x]\]))*\s*", re.I)  # noqa: RUF001
_LETTER = re.compile(rf"\(?({'|'.join(_LETTERS)})[.)]\s", re.I)
_NUMBER = re.compile(
    r"(?:^|(?<=[\s.;,]))(?:step\s*#?(\d{1,2})\b\s*[-.):–—]?|\(?(\d{1,2})(?:[.):](?!\d)|\s+[-–—]\s))",  # noqa: RUF001
    re.I,
)
_SENTENCE_END = re.compile(r"!+|\.+(?!\d)|(?=;)")
# Arrows, clocks, ticks, discs, hands and means of transport. No cross or ban: those negate.
_PICTURE = (
    "[\u2191\u21a9\u21aa\u21b0\u21b1\u231b\u23f0-\u23f3\u23f8\u25b6\u26a0\u2705\u270b\u2713\u2714"
    "\u27a1\u2b05\u2b06\U0001f3c1\U0001f440\U0001f449\U0001f44d\U0001f4cb\U0001f4cd\U0001f504"
    "\U0001f50d\U0001f534-\U0001f539\U0001f60a\U0001f642\U0001f680-\U0001f6a8\U0001f6b2"
    "\U0001f6b4-\U0001f6b6\U0001f6b8\U0001f6d1\U0001f7e0-\U0001f7e2\U0001f916]"
    "(?:\u200d[\u2640\u2642])?"
)
# One picture at either end is an ornament. Any other stands for a word.
_ORNAMENT = re.compile(rf"^\s*{_PICTURE}(?=\s*\w)|(?<=\w)\s*{_PICTURE}\s*$")
_WRAPPED_AT = 60


@dataclass(frozen=True)
class Sentence:
    """`numbers` are those of the list items that the sentence opens.

    It is `governed` behind a semicolon, or in a list that hangs on "If there is a cart:".
    """

    text: str
    numbers: tuple[int, ...] = ()
    governed: bool = False
    is_title: bool = False


def sentences_of(text: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    numbers: tuple[int, ...] = ()
    continued = False
    lines = _unwrapped([_bare(line) for line in as_lines(plain(text))])
    listed: tuple[int, str] | None = None
    for at, raw in enumerate(lines):
        indent, mark = _shape(raw)
        # A list ends where the indent falls, or the mark changes at the same indent.
        if listed and indent <= listed[0] and (indent, mark) != listed:
            listed = None
        governed = listed is not None
        if continued and not listed:
            listed = (indent, mark)
        for number, piece in _pieces(raw):
            numbers += number
            governed, piece = governed or piece.startswith(";"), piece.lstrip("; ")
            if not piece:
                continue
            sentence = Sentence(piece, numbers, governed, _is_title(lines, at) and not numbers)
            if continued:  # A line that ends in a colon or a comma governs the next.
                last = sentences.pop()
                sentence = replace(last, text=f"{last.text} {piece}", is_title=False)
                sentence = replace(sentence, numbers=last.numbers + numbers)
            sentences.append(sentence)
            continued, numbers, governed = piece.endswith((":", ",")), (), listed is not None
    return [*sentences, Sentence("", numbers)] if numbers else sentences


def _bare(line: str) -> str:
    """Without the marks that make a character a picture; those on a digit make a list number."""
    return plain(line).replace("\ufe0f", "").replace("\u20e3", ". ")


def _unwrapped(lines: list[str]) -> list[str]:
    """Without blank lines, and with a sentence that ran over a line's end put together."""
    joined: list[str] = []
    for line in filter(str.strip, lines):
        runs_on = joined and joined[-1].rstrip()[-1].isalpha() and line.lstrip()[0].islower()
        if (
            runs_on
            and not _shape(line)[1]
            and (_shape(line)[0] > _shape(joined[-1])[0] or len(joined[-1]) >= _WRAPPED_AT)
        ):
            joined[-1] = f"{joined[-1].rstrip()} {line.strip()}"
        else:
            joined.append(line)
    return joined


def _shape(line: str) -> tuple[int, str]:
    """A line's indent, and the kind of its list mark."""
    text = line.lstrip()
    bare = text.lstrip("*_")
    if _NUMBER.match(bare) or _LETTER.match(bare):
        mark = "a" if _LETTER.match(bare) else "1"
    else:
        mark = "-" if re.match(r"[^\w\s]+\s", text) else ""
    return len(line) - len(text), mark


def _is_title(lines: list[str], at: int) -> bool:
    """Whether the line is the opening heading, with none of its rank and no "then" to follow."""
    if at or not lines[0].startswith("#"):
        return False
    if lines[1:] and re.match(r"\W*(?:and|then|next|after that|afterwards?)\b", lines[1], re.I):
        return False
    ranks = [len(line) - len(line.lstrip("#")) for line in map(str.lstrip, lines)]
    return all(rank == 0 or rank > ranks[0] for rank in ranks[1:])


def _pieces(raw: str) -> Iterator[tuple[tuple[int, ...], str]]:
    """A line's sentences, with an empty one for each number."""
    line = _BULLET.sub("", re.sub(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])", "", raw)).strip()
    line = re.sub(
        rf"\bstep ({'|'.join(_NUMBER_WORDS)})\b",
        lambda found: f"step {_NUMBER_WORDS.index(found[1].lower()) + 1}",
        line,
        flags=re.I | re.A,
    )
    line = re.sub(r"^(\d{1,2})\s+(?=[A-Z])", r"\1. ", _ORNAMENT.sub("", line).strip())
    if (letter := _LETTER.match(line)) and letter[1].lower() in _LETTERS:
        line = f"{_LETTERS[letter[1].lower()]}. {line[letter.end() :]}"
    first, *numbered = _NUMBER.split(line)
    items: list[tuple[tuple[int, ...], str]] = [((), first)]
    items += [
        ((int(numbered[at] or numbered[at + 1]),), numbered[at + 2])
        for at in range(0, len(numbered), 3)
    ]
    for number, item in items:
        yield number, ""
        item = re.sub(r"(?:[-=]{1,3}>|[→⇒➔]|(?<=\w )➡(?= \w))", ", then ", " ".join(item.split()))
        item = re.sub(r" -+ | ?[–—] ?", ": ", item.replace("&", " and "))  # noqa: RUF001
        for piece in _SENTENCE_END.split(item):
            # A picture behind the full stop adorns the sentence before it.
            if piece.strip(" \"'") and not (piece != item and re.fullmatch(f" ?{_PICTURE}", piece)):
                yield (), _ORNAMENT.sub("", piece).strip()
