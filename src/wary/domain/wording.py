"""Lists and scenes as English, for the sentences that an operator reads."""

from collections.abc import Collection, Iterable

from wary.domain import Domain


def listed(items: Iterable[str], last: str = "and") -> str:
    """
    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def facts_in_words(domain: Domain, facts: Collection[str], last: str = "and") -> str:
    return listed((f.says for name, f in domain.facts.items() if name in facts), last) or "nothing"


def sentence(text: str, end: str = ".") -> str:
    return f"{text[:1].upper()}{text[1:]}{end}"


def filled(template: str, **fields: str) -> str:
    """Put text into a domain's wording; braces in that text stay braces."""
    pieces = template.replace("}", "{").split("{")
    return "".join(fields[piece] if index % 2 else piece for index, piece in enumerate(pieces))
