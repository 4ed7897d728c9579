"""From what was typed or transcribed to words: no hesitations, no false starts, and digits."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from num2words import num2words

from wary.errors import BadInputError
from wary.language.command._spelling import is_word, spelt_right
from wary.language.lexicon import SPACING, Lexicon, fillers, plain, tokens_of
from wary.language.wordlists import english

MAX_COMMAND_CHARACTERS = 500

_VALUES = {num2words(n): n for n in (*range(21), *range(30, 100, 10))}
_UNITS, _TEENS, _TENS = (
    f"(?:{'|'.join(word for word, n in _VALUES.items() if n in span)})\\b"
    for span in (range(10), range(10, 20), range(20, 100))
)
_SMALL = rf"(?:{_TENS}(?:[ -]{_UNITS})?|{_TEENS}|{_UNITS})"
_DIGITS = r"\d+(?:\.\d+)?"


@dataclass(frozen=True)
class Word:
    """Its spans count characters, as `typed` and as `heard`. `article` is a filler before it."""

    text: str
    typed: tuple[int, int]
    heard: tuple[int, int]
    article: str = ""


@dataclass(frozen=True)
class Speech:
    typed: str
    heard: str
    words: list[Word]


class _Traced:
    """A text under rewriting, whose characters remember where they were typed."""

    def __init__(self, typed: str) -> None:
        self.text = "".join(character.lower()[0] for character in typed)
        self.spans = [(at, at + 1) for at in range(len(typed))]

    def sub(
        self, pattern: str | re.Pattern[str], new: str | Callable[[re.Match[str]], str]
    ) -> None:
        for match in reversed(list(re.finditer(pattern, self.text))):
            put, (start, end) = new(match) if callable(new) else match.expand(new), match.span()
            if put != match[0]:
                starts, ends = zip(*self.spans[start:end] or [(0, 0)], strict=True)
                self.text = self.text[:start] + put + self.text[end:]
                self.spans[start:end] = [(min(starts), max(ends))] * len(put)


def _value(words: str | None) -> int:
    return sum(_VALUES[word] for word in re.findall(r"\w+", words or ""))


def _any_of(kind: str) -> str:
    return "(?:{})".format("|".join(english("commands").phrases[kind]))


def _is_begun(fragment: str, words: list[str]) -> bool:
    return any(word.startswith(fragment) and word != fragment for word in words)


def _drop_false_starts(text: _Traced, lexicon: Lexicon) -> None:
    hesitation, ways = rf"(?<![\w.'/])(?<!\d ){_any_of('hesitation')}(?![\w'])", _any_of("way_word")
    text.sub(rf"(?<=room )({_UNITS}) oh ({_UNITS})", lambda m: f"{_value(m[1])}0{_value(m[2])}")
    # "Nine, uh, forty" takes the nine back, and "forty, uh, five" does not.
    text.sub(
        rf"\b(?!{_TENS}\W+{hesitation}\W+{_UNITS})(?!one\b){_SMALL}\W+{hesitation}\W+(?={_SMALL})",
        "",
    )
    text.sub(hesitation, " ")
    text.sub(r"[ \t]{2,}", " ")
    text.sub(r"\b([a-z])\1+(?=[a-z]{2})", r"\1")
    cut_short = [*_VALUES, *english("commands").phrases["way_word"]]

    def without_fragment(match: re.Match[str]) -> str:
        fragment, following = re.sub(r"^(.)\1+$", r"\1", match[1]), match[2]
        is_own = len(fragment) > 1 and (fragment in lexicon.vocabulary or is_word(fragment))
        is_changed = following in cut_short and any(own.startswith(fragment) for own in cut_short)
        is_cut = following.startswith(fragment) or is_changed
        is_own = (is_own and fragment != "th") or fragment in ("a", "i", "u", "m", "s")
        return "" if is_cut and not is_own else match[0]

    text.sub(r"(?<![\w'/])([a-z]{1,4})-? (?=([a-z]+))", without_fragment)
    # "Turn le, turn left"
    text.sub(
        r"\b(\w+) ([a-z]{2,3}),? \1 (?=(\w+))",
        lambda m: f"{m[1]} " if _is_begun(m[2], [m[3], *cut_short * (not is_word(m[2]))]) else m[0],
    )
    # A repeat of a way or a number may be meant, and stays.
    text.sub(rf"\b((?:(?!{ways}\b|{_SMALL})[a-z']+ ){{1,3}})(?:\1)+", r"\1")


def _write_digits(text: _Traced) -> None:
    units = "|".join(unit for own in english("shared").values["unit"].values() for unit in own)
    text.sub(r"\ban? (minute|hour) and a half", r"1.5 \1s")
    unit = rf"(?:{units})\b"
    text.sub(
        rf"\b(?:(?:an?|({_SMALL})) )?hundred\b(?:,?(?: and)? ({_SMALL}))?",
        lambda m: str(100 * (_value(m[1]) or 1) + _value(m[2])),
    )
    text.sub(  # "One eighty"
        rf"\b(one|two|three)[ -]({_TENS}(?:[ -]{_UNITS})?|{_TEENS})(?! (?:{_UNITS} )?{unit})",
        lambda m: str(100 * _value(m[1]) + _value(m[2])),
    )
    text.sub(rf"\banother (?={unit})(?!\w+s\b|feet)", "another 1 ")
    text.sub(rf"\b(?:an?|one) (?={unit}|and a half|point )", "1 ")
    text.sub(rf"\b(?!one\b){_SMALL}", lambda m: str(_value(m[0])))
    text.sub(
        r"\b(?:(\d+) )?point (\d|one)\b(?: (\d)\b)?",
        lambda m: f"{m[1] or 0}.{m[2].replace('one', '1')}{m[3] or ''}",
    )
    half = r"(?:(?:an?|one)[ -])?half\b|1[/\u2044]2\b"
    text.sub(rf"\b(\d+)( {unit})? (?:and )?(?:{half})(?! (?:of )?1 )", r"\1.5\2")
    text.sub(rf"\b(?:{half})(?: of)?(?: 1\b| an?\b)?", "0.5")
    text.sub(
        rf"\b(?:an? |one |(3) )?quarters?(?: of)?(?: 1)? (?={unit})",
        lambda m: "0.75 " if m[1] else "0.25 ",
    )
    text.sub(rf"\b({_DIGITS}|an?) thousand\b", lambda m: f"{1000 * float(m[1].strip('an') or 1):g}")


def _drop_numbering(text: _Traced) -> None:
    """With "then" for the marks of a list, if they count up from one."""
    mark = r"(?<!\S)(?:step (\d)\b[.):]?|(\d)[.)](?=\s))"
    numbers = [int(step or bare) for step, bare in re.findall(mark, text.text)]
    if re.match(mark, text.text.lstrip()) and numbers == list(range(1, len(numbers) + 1)):
        text.sub(mark, " then ")


def heard(lexicon: Lexicon, typed: str) -> Speech:
    """`typed` is `plain` text."""
    text = _Traced(typed)
    _drop_numbering(text)
    _drop_false_starts(text, lexicon)
    _write_digits(text)
    for pattern, paraphrase in lexicon.paraphrases:
        text.sub(pattern, paraphrase)

    def as_number(article: re.Match[str]) -> str:
        """In "a block" the article counts, unless the noun is also a place: "at a junction"."""
        noun = lexicon.lattice([article[1]])
        counts = noun.at(0, "stretch") and not noun.at(0, "landmark", "path_place")
        return "one " if counts else article[0]

    text.sub(r"\ban? (?=(\w+))", as_number)
    for spacing, spaced in SPACING:
        text.sub(spacing, spaced)
    words, article = list[Word](), ""
    for token, start, end in tokens_of(text.text):
        for known_as in [token] if token in fillers() else spelt_right(token, lexicon):
            if known_as in fillers() and known_as not in lexicon.vocabulary:
                article = known_as
            else:
                span = text.spans[start][0], text.spans[end - 1][1]
                words.append(Word(known_as, span, (start, end), article))
                article = ""
    return Speech(typed, text.text, words)


def checked(text: str) -> str:
    if not text.strip():
        raise BadInputError("the command is empty")
    # Compatibility forms can make a text many times longer.
    if len(text) > MAX_COMMAND_CHARACTERS or len(plain(text)) > MAX_COMMAND_CHARACTERS:
        raise BadInputError(f"the command is longer than {MAX_COMMAND_CHARACTERS} characters")
    return plain(text)
