"""A plan and its scene as an SMV model.

The model makes its own choice of scene and works out for itself what each step clears, so that
NuSMV checks the Kripke structure's construction as well as Spot's answer.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wary.domain import Domain, Rule
from wary.domain.formula import parse_ltl
from wary.logic.kripke import Chain, World
from wary.steps import Condition, Step, cleared_by_seeing, cleared_by_standstill

_OPERATORS = {
    "Not": "!{0}", "X": "X {0}", "F": "F {0}", "G": "G {0}", "U": "{0} U {1}", "R": "{0} V {1}",
    "W": "({0} U {1}) | G {0}", "M": "{1} U ({0} & {1})", "Implies": "{0} -> {1}",
    "Equiv": "{0} <-> {1}", "Xor": "{0} xor {1}", "tt": "TRUE", "ff": "FALSE",
}  # fmt: skip


def _ltl(formula: Any) -> str:
    kind, parts = formula.kindstr(), [_ltl(part) for part in formula]
    if kind == "ap":
        return f"is_{formula.ap_name()}"  # The prefix keeps clear of SMV's keywords.
    if kind in ("And", "Or"):
        return f"({(' & ' if kind == 'And' else ' | ').join(parts)})"
    return f"({_OPERATORS[kind].format(*parts)})"


def _any(terms: Iterable[str]) -> str:
    return f"({' | '.join(terms) or 'FALSE'})"


def _seen(condition: Condition) -> str:
    return ("" if condition.holds else "!") + _any(
        f"seen_{name}" for name in sorted(condition.facts)
    )


def _preamble(domain: Domain, worlds: Sequence[World], states: int) -> list[str]:
    scenes = [
        " & ".join(("" if f in world else "!") + f"seen_{f}" for f in domain.facts)
        for world in worlds
    ]
    return [
        "MODULE main",
        f"VAR step : 0..{max(states, 1)};",  # NuSMV takes 0..0 for a constant.
        *(f"VAR seen_{name} : boolean;" for name in domain.facts),
        "-- The plausible scenes",
        "INIT " + "\n   | ".join(f"({scene})" for scene in scenes),
    ]


def _specifications(rules: Mapping[str, Rule]) -> list[str]:
    lines = []
    for name, rule in rules.items():
        if rule.kind == "safety":
            lines += [f"-- {name}: kept if this is true", f"LTLSPEC {_ltl(parse_ltl(rule.ltl))}"]
        else:
            lines += [f"-- {name}: kept if this is false", f"LTLSPEC !{_ltl(parse_ltl(rule.ltl))}"]
    return [*lines, ""]


def _first_to_happen(steps: Sequence[Step], start: int) -> str:
    """Which step is current, given a counter that has not yet skipped the steps ruled out."""
    cases = [
        f"step <= {at} & {' & '.join(map(_seen, step.only_if)) or 'TRUE'} : {at};"
        for at, step in enumerate(steps[start:], start)
    ]
    return f"case {' '.join(cases)} TRUE : {len(steps)}; esac"


def stepwise_model(
    domain: Domain,
    steps: Sequence[Step],
    worlds: Sequence[World],
    commanded: str | None,
    rules: Mapping[str, Rule],
) -> str:
    def now(wanted: Iterable[bool]) -> str:
        return _any(f"now = {at}" for at, is_wanted in enumerate(wanted) if is_wanted)

    last = len(steps)
    lines = _preamble(domain, worlds, last)
    lines += [f"-- {at}: {step.action}" for at, step in enumerate(steps)]
    lines += [
        "VAR served : boolean;",
        f"DEFINE now := {_first_to_happen(steps, 0)};",
        f"ASSIGN init(step) := 0; next(step) := case now < {last} : now + 1; TRUE : {last}; esac;",
        "ASSIGN init(served) := FALSE; "
        f"next(served) := served | {now(not domain.actions[s.action].moves for s in steps)};",
    ]
    for name in domain.facts:
        awaited = [s.until or Condition(frozenset()) for s in steps]
        goes = now(
            name in (cleared_by_seeing(domain, c.facts) if c.holds else c.facts) for c in awaited
        )
        comes = now(c.holds and name in c.facts for c in awaited)
        replaced = _seen(Condition(cleared_by_seeing(domain, [name])))
        lines.append(
            f"ASSIGN next(seen_{name}) := (seen_{name} & !{goes}) | ({comes} & {replaced});"
        )
    served = cleared_by_standstill(domain)
    for atom, facts in domain.fact_atoms().items():
        binding = (f"(seen_{f} & !served)" if f in served else f"seen_{f}" for f in sorted(facts))
        lines.append(f"DEFINE is_{atom} := now < {last} & {_any(binding)};")
    for atom, actions in domain.action_atoms(commanded).items():
        lines.append(f"DEFINE is_{atom} := {now(step.action in actions for step in steps)};")
    return "\n".join([*lines, *_specifications(rules)])


def paper_model(
    domain: Domain, phrases: Chain, worlds: Sequence[World], rules: Mapping[str, Rule]
) -> str:
    last = len(phrases) + 1
    lines = _preamble(domain, worlds, last)
    lines.append(
        f"ASSIGN init(step) := 0; next(step) := case step < {last} : step + 1; TRUE : {last}; esac;"
    )
    lines += [f"ASSIGN next(seen_{name}) := seen_{name};" for name in domain.facts]
    facts = domain.fact_atoms()
    for atom in [*facts, *domain.action_atoms()]:
        terms = [f"step = {at}" for at, state in enumerate(phrases, 1) if atom in state.atoms]
        if atom in facts:
            terms.append(f"(step = 0 & {_seen(Condition(facts[atom]))})")
        lines.append(f"DEFINE is_{atom} := {_any(terms)};")
    return "\n".join([*lines, *_specifications(rules)])
