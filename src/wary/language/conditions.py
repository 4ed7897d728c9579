"""The grammar of what a sentence says about the scene: "the gate is open", "no cart is there"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from wary.domain import Domain, Variable
from wary.language.lexicon import Lattice
from wary.steps import Condition, cleared_by_going

Facts = frozenset[str]
Conditions = tuple[Condition, ...]

_T = TypeVar("_T")
_G = TypeVar("_G", bound="ConditionGrammar")
_P = ParamSpec("_P")


def rule(
    method: Callable[Concatenate[_G, _P], Iterator[tuple[_T, int]]],
) -> Callable[Concatenate[_G, _P], list[tuple[_T, int]]]:
    """A grammar rule yields (reading, end) pairs, best first.

    Keeping one reading per end, and remembering them, holds the parse to polynomial time.
    """

    @wraps(method)
    def remembered(self: _G, /, *args: _P.args, **kwargs: _P.kwargs) -> list[tuple[_T, int]]:
        key = (method, args, tuple(kwargs.items()))
        if key not in self.memory:
            best: dict[int, _T] = {}
            for reading, end in method(self, *args, **kwargs):
                best.setdefault(end, reading)
            self.memory[key] = [(reading, end) for end, reading in best.items()]
        readings: list[tuple[_T, int]] = self.memory[key]
        return readings

    return remembered


@dataclass(frozen=True)
class Change(Condition):
    """Something leaves the state that it is in, which the words presuppose."""


@dataclass(frozen=True)
class AllClear(Condition):
    """Nothing is left that can go away; said without claiming that anything was there."""


class ConditionGrammar:
    """`antecedent` is the thing last named before this sentence, which "it" may stand for."""

    def __init__(self, domain: Domain, lattice: Lattice, antecedent: Facts | None) -> None:
        self.domain = domain
        self.text = lattice
        self.memory: dict[Any, Any] = {}
        self._antecedent = antecedent
        self.can_go = cleared_by_going(domain)

    def last_named(self, before: int) -> Facts | None:
        named = [m for at in range(before) for m in self.text.at(at, "thing") if m.end <= before]
        # Of the phrases that end last, the first to start is the longest.
        return max(named, key=lambda match: match.end).value if named else self._antecedent

    def variable(self, facts: Facts) -> Variable | None:
        return next((v for v in self.domain.variables.values() if facts <= set(v.cycle)), None)

    @rule
    def noun(self, start: int) -> Iterator[tuple[Facts, int]]:
        for thing in self.text.at(start, "thing"):
            yield thing.value, thing.end
        for facts, after in self.states(start):
            for thing in self.text.at(after, "thing"):
                if facts <= thing.value:
                    yield facts, thing.end
        for after in self.text.past(start, "modifier"):
            # "The other gate" is not the one in view, but "other carts" are still carts.
            yield from ((facts, end) for facts, end in self.noun(after) if facts <= self.can_go)
        for after in self.text.past(start, "this"):
            yield from self.noun(after)

    @rule
    def states(self, start: int) -> Iterator[tuple[Facts, int]]:
        for state in self.text.at(start, "state"):
            for after in self.text.past(state.end, "or"):
                for facts, end in self.states(after):
                    yield state.value | facts, end
            yield state.value, state.end

    @rule
    def place(self, start: int, *kinds: str) -> Iterator[tuple[None, int]]:
        for after in self.text.maybe_past(start, "modifier", "this"):
            for end in self.text.past(after, *kinds):
                for past_here in self.text.maybe_past(end, "here"):
                    yield None, past_here

    @rule
    def whereabouts(self, start: int) -> Iterator[tuple[None, int]]:
        """Any run of "ahead", "crossing the floor" and "at the door"; possibly none."""
        ends = self.text.past(start, "here", "underway")
        for after in self.text.past(start, "at", "through", "underway"):
            ends += [end for _, end in self.place(after, "line_place", "path_place")]
        for end in ends:
            yield from self.whereabouts(end)
        yield None, start

    def _own_place(self, start: int) -> list[int]:
        """A state shown to one side, or anywhere but at the landmark, may be meant for another."""
        text = self.text
        ends = [*text.past(start, "here"), start]
        for at in [end for here in ends for end in text.past(here, "at")]:
            places = set(text.past(at, "landmark")) & set(text.past(at, "line_place"))
            ends += [end for place in sorted(places) for end in text.maybe_past(place, "here")]
        return ends

    @rule
    def subject(self, start: int) -> Iterator[tuple[Facts, int]]:
        for facts, after in self.noun(start):
            if self.variable(facts):
                yield from ((facts, end) for end in self._own_place(after))
                continue
            for who in self.text.past(after, "relative"):
                yield from ((facts, end) for _, end in self.whereabouts(who) if end > who)
            for _, end in self.whereabouts(after):
                yield facts, end
                yield from ((facts, side) for side in self.text.past(end, "to_one_side"))
        if named := self.last_named(start):
            for end in self.text.past(start, "it"):
                yield named, end

    @rule
    def subjects(self, start: int, joiner: str) -> Iterator[tuple[tuple[Facts, ...], int]]:
        for after in self.text.past(start, "both"):
            yield from self.subjects(after, joiner)
        for facts, after in self.subject(start):
            for joined in self.text.past(after, joiner):
                for rest, end in self.subjects(joined, joiner):
                    yield (facts, *rest), end
            for comma in self.text.past(after, "comma") if joiner == "or" else []:
                for at in self.text.maybe_past(comma, "or"):
                    for rest, end in self.subjects(at, joiner):
                        if len(rest) > 1 or at > comma:
                            yield (facts, *rest), end
            yield (facts,), after

    def _object(self, start: int) -> list[int]:
        """Past what is crossed or left. To leave a place at the side may be to step in the way."""
        places = [end for _, end in self.place(start, "all_clear", "path_place")]
        return [
            *places,
            *(start + 1 for word in self.text.words[start : start + 1] if word == "it"),
            start,
        ]

    def _state_of(self, facts: Facts, start: int) -> Iterator[tuple[Facts, int]]:
        variable = self.variable(facts)
        for state, end in self.states(start):
            if variable and state <= set(variable.cycle):
                yield state, end

    @rule
    def predicate(
        self, start: int, facts: Facts, ended: bool, passed: bool
    ) -> Iterator[tuple[Condition, int]]:
        """What is said of `facts`.

        With `ended`, "X crosses" and "X passes" mean that X has gone; with `passed`, only the last.
        """
        text = self.text
        yield from self._stative(start, facts)
        finite = [(at, ("base", "s")) for at in [start]] + [
            (at, ("ed",)) for at in text.past(start, "have")
        ]
        for at, forms in finite:
            for verb in text.at(
                at, "become", "change", "appear", "pass", "traverse", "vanish", "vacate"
            ):
                if verb.form in (*forms, "ed") or (verb.form == "ing" and verb.kind == "become"):
                    over = ended or verb.form == "ed" or (passed and verb.kind == "pass")
                    yield from self._event(verb.kind, verb.end, facts, over)
        for at in text.past(start, "have_not"):
            for verb in text.at(at, "become", "pass", "traverse", "vanish"):
                for said, end in self._event(verb.kind, verb.end, facts, True):
                    yield said.negated(), end
        if facts <= self.can_go:
            yield from ((Condition(facts), end) for end in text.past(start, "has_priority"))
            for at in text.past(start, "have"):
                for after in text.past(at, "has_gone"):
                    yield from ((Condition(facts, False), end) for end in self._object(after))

    def _stative(self, start: int, facts: Facts) -> Iterator[tuple[Condition, int]]:
        for verb in self.text.at(start, "be", "be_not"):
            holds = verb.kind == "be"
            for state, after in self._state_of(facts, verb.end):
                for end in self.text.maybe_past(after, "again"):
                    yield Condition(state, holds), end
            for _, end in self.whereabouts(verb.end):
                # "X is not waiting" does not say that X is gone.
                if end > verb.end and (holds or not self.text.at(verb.end, "underway")):
                    yield Condition(facts, holds), end
                    sides = self.text.past(end, "to_one_side") if facts <= self.can_go else []
                    yield from ((Condition(facts), side) for side in sides if holds)
            if not holds and facts <= self.can_go and "longer" in self.text.words[start : verb.end]:
                for crossing in self.text.at(verb.end, "traverse"):
                    if self.text.words[verb.end : crossing.end] == ("crossing",):
                        yield from (
                            (Condition(facts, False), e) for e in self._object(crossing.end)
                        )
            if not self.variable(facts):
                for after in self.text.past(verb.end, "gone"):
                    yield from ((Condition(facts, not holds), end) for end in self._object(after))

    def _event(
        self, verb: str, start: int, facts: Facts, ended: bool
    ) -> Iterator[tuple[Condition, int]]:
        variable = self.variable(facts)
        if variable and verb in ("become", "change"):
            for after in self.text.past(start, "from"):
                for _, left in self._state_of(facts, after):
                    for to in self.text.past(left, "to"):
                        yield from ((Condition(s), end) for s, end in self._state_of(facts, to))
        if variable and verb == "become":
            for state, after in self._state_of(facts, start):
                yield from ((Condition(state), end) for end in self.text.maybe_past(after, "again"))
                # Of "one state and then another", the last is what is left.
                thens = [
                    e
                    for at in self.text.past(after, "and")
                    for e in self.text.past(at, "next_in_turn")
                ]
                for at in thens:
                    yield from ((Condition(last), end) for last, end in self._state_of(facts, at))
        elif variable and verb == "change":
            last = variable.cycle[variable.cycle.index(variable.permits) - 1]
            yield Change(facts if len(facts) == 1 else frozenset([last]), False), start
        elif verb == "appear":
            yield Condition(facts), start
        elif verb in ("pass", "traverse", "vanish") and facts <= self.can_go:
            there = verb != "vanish" and not ended
            for after in self._object(start):
                ends = self.text.past(after, "in_front") if verb == "traverse" else []
                yield from ((Condition(facts, there), end) for end in [*ends, after])
        elif verb == "vacate" and facts <= self.can_go:
            yield from (
                (Condition(facts, False), end) for end in self._object(start) if end > start
            )

    @rule
    def all_clear(self, start: int) -> Iterator[tuple[Conditions, int]]:
        text = self.text
        for named in text.past(start, "all_clear", "line_place"):
            for after in text.maybe_past(named, "here"):
                verbs = [v for to in text.maybe_past(after, "to") for v in text.past(to, "be")]
                ends = [end for verb in verbs for end in text.past(verb, "clear")]
                ends += [e for to in text.maybe_past(after, "to") for e in text.past(to, "clears")]
                for end in ends:
                    for of in text.past(end, "of"):
                        for things, last in self.subjects(of, "and"):
                            yield tuple(Condition(facts, False) for facts in things), last
                    yield (AllClear(self.can_go, False),), end
        unblocked = [
            end for at in text.past(start, "unblocked") for end in text.past(at, "all_clear")
        ]
        for end in [*text.past(start, "is_clear"), *unblocked]:
            yield (AllClear(self.can_go, False),), end

    @rule
    def statement(
        self, start: int, ended: bool, passed: bool = False
    ) -> Iterator[tuple[Conditions, int]]:
        """A whole clause about the scene."""
        for things, after in self.subjects(start, "and"):
            yield from self.said_of_each(things, after, ended, passed)
        yield from self.all_clear(start)
        for gap in [
            end for at in self.text.past(start, "exists") for end in self.text.past(at, "gap_in")
        ]:
            yield from (((Condition(facts, False),), end) for facts, end in self.subject(gap))
        for verb in self.text.at(start, "exists", "exists_not"):
            holds = verb.kind == "exists"
            for things, after in self.subjects(verb.end, "and"):
                if len(things) > 1:
                    yield tuple(Condition(facts, holds) for facts in things), after
            for things, after in self.subjects(verb.end, "or"):
                said = (Condition(frozenset().union(*things), holds),)
                for be in self.text.past(after, "be"):
                    yield from ((said, end) for _, end in self.whereabouts(be) if end > be)
                yield said, after
        for after in self.text.past(start, "it", "exists"):
            for at in self.text.maybe_past(after, "be", "become"):
                yield from (((Condition(state),), end) for state, end in self.states(at))

    def said_of_each(
        self, things: tuple[Facts, ...], start: int, ended: bool, passed: bool = False
    ) -> Iterator[tuple[Conditions, int]]:
        each = [
            {end: said for said, end in self.predicate(start, facts, ended, passed)}
            for facts in things
        ]
        for end in sorted(each[0], reverse=True):
            if all(end in readings for readings in each):
                yield tuple(readings[end] for readings in each), end

    @rule
    def statements(
        self, start: int, ended: bool, passed: bool = False
    ) -> Iterator[tuple[Conditions, int]]:
        for said, after in self.statement(start, ended, passed):
            for joined in self.text.past(after, "and"):
                for more, end in self.statements(joined, ended, passed):
                    yield said + more, end
            yield said, after

    def list_links(self, start: int) -> list[tuple[int, bool]]:
        """Past the link to a list's next item, and whether an "and" is then still to come."""
        commas = self.text.past(start, "comma")
        ands = [end for at in [*commas, start] for end in self.text.past(at, "and")]
        return [*((at, False) for at in ands), *((at, True) for at in commas)]

    @rule
    def mention(self, start: int) -> Iterator[tuple[Conditions, int]]:
        """Things that are only named, and so said to be there."""
        if not self.text.at(start, "it"):
            for things, end in self.subjects(start, "and"):
                yield tuple(map(Condition, things)), end
