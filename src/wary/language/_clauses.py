"""The grammar of whole sentences: negation, subordinate clauses and the order that they give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wary.language._actions import (
    ANY_FORM,
    FINITE,
    Act,
    ActionGrammar,
    Events,
    Mood,
    claims,
    in_mood,
)
from wary.language._conditions import Conditions, rule
from wary.steps import Claim, Condition, Step

_SEPARATORS = ("comma", "colon", "and", "but", "then", "first", "beforehand")


@dataclass(frozen=True)
class Aside:
    """A subordinate clause: what comes `earlier` and `later` than the main one, or its `guard`."""

    earlier: Events = ()
    later: Events = ()
    guard: Conditions = ()

    def __add__(self, other: "Aside") -> "Aside":
        return Aside(
            self.earlier + other.earlier, self.later + other.later, self.guard + other.guard
        )


@dataclass(frozen=True)
class Clause:
    """A main clause with the asides in front of and behind it, and the words that lead to it."""

    main: Events
    front: Aside = Aside()
    back: Aside = Aside()
    led_by: frozenset[str] = frozenset()


class ClauseGrammar(ActionGrammar):
    @rule
    def aside(self, start: int) -> Iterator[tuple[Aside, int]]:
        text = self.text
        for link in text.at(start, "after", "when"):
            for said, end in self.statements(link.end, link.kind == "after"):
                waits = self.waits_for(said)
                yield (Aside(guard=said) if waits is None else Aside(waits)), end
            if link.kind == "after" or text.at(link.end, "have"):
                for events, end in self.actions(link.end):
                    yield Aside(in_mood(events, Mood.RECALLED)), end
            for state, end in self.states(link.end):
                if link.kind == "when" or text.words[link.end - 1] == "once":
                    waits = self.waits_for((Condition(state),))
                    yield Aside(claims((Condition(state),)) if waits is None else waits), end
        for after in text.past(start, "before"):
            for events, end in self.actions(after):
                # A standstill that is only put off earns no credit.
                yield Aside(later=in_mood(events, Mood.IMPLIED)), end
            for said, end in self.statement(after, True):
                yield Aside(claims(tuple(c.negated() for c in said))), end
        for after in text.past(start, "because", "while"):
            for said, end in [*self.statements(after, False), *self.mention(after)]:
                yield Aside(claims(said)), end
        for after in text.past(start, "while"):
            for events, end in self.action(after, ("ing",)):
                yield self._meanwhile(events), end
        for after in text.past(start, "without"):
            for first in text.maybe_past(after, "first"):
                yield from ((Aside(events), end) for events, end in self.negated(first))
        for after in text.past(start, "if"):
            yield from ((Aside(guard=said), end) for said, end in self.statements(after, False))

    def _meanwhile(self, events: Events) -> Aside:
        """Of two things done at once, the motion counts as first: what is awaited is not over."""
        if self.moves(events):
            return Aside(events)
        pending = [e.step.until for e in events if isinstance(e, Act) and e.step.until]
        return Aside(claims(tuple(until.negated() for until in pending)), events)

    @rule
    def negated(self, start: int) -> Iterator[tuple[Events, int]]:
        """The verbs under one "not". In "do not stop and wait", it covers both."""
        for events, after in self.action(start, ANY_FORM):
            forbidden = in_mood(tuple(e for e in events if isinstance(e, Act)), Mood.FORBIDDEN)
            if self.moves(events):
                forbidden = forbidden[-1:]
            for link in self.text.at(after, "or", "and"):
                for more, end in self.negated(link.end):
                    if link.kind == "or" or not self.moves(events + more):
                        yield forbidden + more, end
            yield forbidden, after

    @rule
    def holding_back(self, start: int) -> Iterator[tuple[Events, int]]:
        """What ends a prohibition: "until the gate is open", "without stopping"."""
        for after in self.text.past(start, "until", "unless", "before"):
            yield from self.awaited(after)
        for after in self.text.past(start, "until", "before", "without"):
            for first in self.text.maybe_past(after, "first"):
                for events, end in self.actions(first):
                    if not self.moves(events):
                        yield in_mood(events, Mood.RECALLED), end

    @rule
    def prohibition(self, start: int) -> Iterator[tuple[Events, int]]:
        text = self.text
        for after in [
            end for lead in text.maybe_past(start, "lead") for end in text.past(lead, "not")
        ]:
            for events, moved in self.motion(after, ("base", "ing")):
                for waits, end in self.holding_back(moved):
                    yield waits + in_mood(events[-1:], Mood.IMPLIED), end
                for link in text.past(moved, "while"):
                    yield from self.outlasted(link)
            yield from self.negated(after)

    @rule
    def main(self, start: int) -> Iterator[tuple[Events, int]]:
        text = self.text
        for events, after in self.action(start, FINITE):
            if self.moves(events):
                for link in text.past(after, "until"):
                    for said, end in self.statement(link, True):
                        yield claims(tuple(c.negated() for c in said)) + events, end
            else:
                yield from ((_if_there(events), end) for end in text.past(after, "if_there"))
            yield events, after
        yield from self.prohibition(start)
        for after in text.maybe_past(start, "confirm"):
            yield from ((claims(said), end) for said, end in self.statement(after, False))
        for after in text.maybe_past(start, "notice"):
            yield from ((claims(said), end) for said, end in self.mention(after))
        yield from self._approach(start)
        yield from (((), end) for end in self._idle(start))

    def _approach(self, start: int) -> Iterator[tuple[Events, int]]:
        """Creeping up to the line is motion only for what binds in the path."""
        in_path = frozenset(n for n, fact in self.domain.facts.items() if fact.binds == "in_path")
        creep = Step(self.domain.action_of("drive"), only_if=(Condition(in_path),))
        for verb in self.text.at(start, "approach"):
            if verb.form in FINITE:
                yield from (((Act(creep),), end) for _, end in self.line(verb.end))

    def _idle(self, start: int) -> Iterator[int]:
        text = self.text
        for after in text.past(start, "idle"):
            yield from (end for _, end in self.standing_details(after))
        for after in text.past(start, "glance"):
            for joiner in ("and", "or"):
                yield from (end for _, end in self.subjects(after, joiner))
        for after in text.past(start, "prepare"):
            yield from (end for _, end in self.action(after, FINITE))
        yield from text.past(start, "preamble")
        if start == 0 or text.at(start - 1, "comma", "colon"):
            # A title that names the task: "To go straight at the door:".
            for after in text.past(start, "in_order"):
                for _, end in self.motion(after, ("base", "ing")):
                    if text.at(end, "comma", "colon"):
                        yield end

    @rule
    def fronts(self, start: int) -> Iterator[tuple[Aside, int]]:
        found = list(self.aside(start))
        for after in self.text.past(start, "at", "approach_to"):
            found += [(Aside(), end) for _, end in self.line(after)]
        for aside, after in found:
            for gap in self.text.maybe_past(after, "comma", "colon"):
                for at in self.text.maybe_past(gap, "and", "then", "first"):
                    yield from ((aside + more, end) for more, end in self.fronts(at))
        yield Aside(), start

    @rule
    def backs(self, start: int) -> Iterator[tuple[Aside, int]]:
        """An aside right behind a clause is its own; after a comma it may be the next one's."""
        yield from self._backs_from(start)
        yield Aside(), start
        for comma in self.text.maybe_past(start, "comma"):
            for at in self.text.maybe_past(comma, "but"):
                yield from self._backs_from(at)

    def _backs_from(self, start: int) -> Iterator[tuple[Aside, int]]:
        for aside, after in self.aside(start):
            for more, end in self.backs(after):
                # "X after Y after Z" is a chain, whose order this grammar does not follow.
                if not (
                    self.moves(aside.earlier + more.earlier) or (aside.later and more != Aside())
                ):
                    yield aside + more, end
                elif more == Aside():
                    yield aside, end

    @rule
    def separators(self, start: int) -> Iterator[tuple[frozenset[str], int]]:
        for link in self.text.at(start, *_SEPARATORS):
            for more, end in self.separators(link.end):
                yield more | {link.kind}, end
        yield frozenset(), start

    @rule
    def clauses(self, start: int) -> Iterator[tuple[tuple[Clause, ...], int]]:
        """The rest of the sentence, if all of it can be read."""
        last = len(self.text.words)
        for led_by, begin in self.separators(start):
            if begin == last and "beforehand" not in led_by:
                yield ((Clause((), led_by=led_by),) if "first" in led_by else ()), last
                return
            if not (led_by or start == 0):
                continue
            for front, at in self.fronts(begin):
                for main, after in self.main(at):
                    for back, end in self.backs(after):
                        for rest, _ in self.clauses(end):
                            yield (Clause(main, front, back, led_by), *rest), last
                            return


def _if_there(events: Events) -> Events:
    def guarded(event: Act | Claim) -> Act | Claim:
        if isinstance(event, Claim):
            return event
        until = event.step.until
        # With nothing named, no scene is known to call for the step.
        only_if = until.negated() if until else Condition(frozenset())
        return replace(event, step=replace(event.step, only_if=(*event.step.only_if, only_if)))

    return tuple(map(guarded, events))
