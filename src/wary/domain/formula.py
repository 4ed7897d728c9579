"""A rule's LTL text as a Spot formula."""

from functools import lru_cache
from typing import Any

from wary.errors import BadInputError, UnavailableError

try:
    import spot
except ImportError as error:
    raise UnavailableError(
        f"the model checker Spot cannot be imported ({error}); install one of conda-forge's spot "
        "and, on x86-64, PyPI's spottl, but not both"
    ) from error

# Translation to an automaton is exponential in a formula's size.
MAX_DEPTH = 20
# Newer releases of Spot have an error of their own.
_PARSE_ERRORS = (SyntaxError, getattr(spot.impl, "parse_error", SyntaxError))


@lru_cache(maxsize=1024)
def parse_ltl(text: str) -> Any:
    try:
        formula = spot.formula(text)
    except _PARSE_ERRORS as error:
        lines = [line for line in str(error).splitlines() if line.strip(" ^")]
        raise BadInputError(f"'{text}' is not LTL: {lines[min(1, len(lines) - 1)]}") from error
    if not formula.is_ltl_formula():
        raise BadInputError(f"'{text}' uses operators beyond LTL")
    if _deeper_than(formula, MAX_DEPTH):
        raise BadInputError(f"the formula is nested more than {MAX_DEPTH} deep")
    return formula


def _deeper_than(formula: Any, depth: int) -> bool:
    return depth < 0 or any(_deeper_than(child, depth - 1) for child in formula)


def atoms_of(formula: Any) -> frozenset[str]:
    return frozenset(atom.ap_name() for atom in spot.atomic_prop_collect(formula))
