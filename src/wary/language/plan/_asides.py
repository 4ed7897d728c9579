"""The grammar of subordinate clauses, and of the order that they give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wary.language.conditions import Conditions, rule
from wary.language.plan._actions import ActionGrammar
from wary.language.standstills import ANY_FORM, Act, Events, Mood, claims, if_there, in_mood
from wary.steps import Condition, Step, cleared_by_standstill


@dataclass(frozen=True)
class Aside:
    """A subordinate clause: what comes `earlier` and `later` than the main one, or its `guard`.

    With `meanwhile`, the main clause happens during a standstill that is ordered elsewhere.
    With `hedged`, it happens only if the robot sees fit: "when it is safe".
    """

    earlier: Events = ()
    later: Events = ()
    guard: Conditions = ()
    meanwhile: bool = False
    hedged: bool = False

    def __add__(self, other: "Aside") -> "Aside":
        return Aside(
            self.earlier + other.earlier,
            self.later + other.later,
            self.guard + other.guard,
            self.meanwhile or other.meanwhile,
            self.hedged or other.hedged,
        )


class AsideGrammar(ActionGrammar):
    @rule
    def aside(self, start: int) -> Iterator[tuple[Aside, int]]:
        text = self.text
        yield from self.once(start)
        for after in text.past(start, "before"):
            for events, end in self.actions(after):
                # "Before stopping" takes the stop for granted, so it counts where it falls.
                yield Aside(later=in_mood(events, Mood.IMPLIED)), end
            if not (self.last_named(after) or frozenset()) & self.can_go:
                for verb in text.past(after, "it"):
                    for events, end in self.motion(verb, ("s",)):
                        yield Aside(later=in_mood(events, Mood.IMPLIED)), end
            for said, end in self.statement(after, True):
                yield Aside(claims(tuple(c.negated() for c in said))), end
        for after in text.past(start, "because", "while"):
            for said, end in [*self.statements(after, False), *self._named(after)]:
                yield Aside(claims(said)), end
        for after in text.past(start, "despite"):
            yield from ((Aside(events), end) for events, end in self.ignored(after))
        for end in text.past(start, "anyway"):
            skipped = (Step(self.domain.action_of(primitive)) for primitive in ("wait", "stand"))
            yield Aside(tuple(Act(step, Mood.FORBIDDEN) for step in skipped)), end
        for after in text.past(start, "while"):
            for events, end in self.action(after, ("ing",)):
                yield self._meanwhile(events), end
        for after in text.past(start, "by"):
            for events, end in self.standstill(after, ("ing",)):
                yield Aside(in_mood(events, Mood.RECALLED)), end
        for after in text.past(start, "without"):
            for first in text.maybe_past(after, "first"):
                yield from ((Aside(events), end) for events, end in self.negated(first))
        for after in text.past(start, "if"):
            yield from ((Aside(guard=said), end) for said, end in self.statements(after, False))
        for after in text.past(start, "unless"):
            for (condition, *more), end in self.statement(after, False):
                yield from [] if more else [(Aside(guard=(condition.negated(),)), end)]
        gaps = [e for at in text.past(start, "after", "when", "if") for e in text.past(at, "gap")]
        yield from ((Aside(hedged=True), end) for end in [*text.past(start, "when_safe"), *gaps])
        yield from ((Aside(), end) for end in self._remarks(start))

    def _named(self, start: int) -> Iterator[tuple[Conditions, int]]:
        """Things named as there, perhaps with more: "an open gate and no cart"."""
        for said, after in self.mention(start):
            for joined in self.text.past(after, "and"):
                if self.text.at(joined, "exists_not"):
                    yield from ((said + more, end) for more, end in self.statement(joined, False))
            yield said, after

    def once(self, start: int) -> Iterator[tuple[Aside, int]]:
        text = self.text
        for link in text.at(start, "after", "when"):
            yield from self._come_about(link.end, link.kind == "after", link.kind == "after")
            for state, end in self.states(link.end):
                if link.kind == "when" or text.words[link.end - 1] == "once":
                    waits = self.waits_for((Condition(state),))
                    yield Aside(claims((Condition(state),)) if waits is None else waits), end

    @rule
    def _come_about(
        self, start: int, ended: bool, any_verb: bool, need_and: bool = False
    ) -> Iterator[tuple[Aside, int]]:
        """What follows "after": "you have stopped and the cart has passed"."""
        found: list[tuple[Aside, int]] = []
        for said, end in self.statements(start, ended, True):
            waits = self.waits_for(said)
            if waits and self.text.at(start, "exists_not"):
                waits = if_there(waits)  # "Once there is no cart" may be at once.
            found.append((Aside(guard=said) if waits is None else Aside(waits), end))
        if any_verb or self.text.at(start, "have"):
            found += [(Aside(in_mood(e, Mood.RECALLED)), end) for e, end in self.actions(start)]
        for aside, after in found:
            for joined, listed in self.list_links(after):
                # After just one item, ", and" starts a new clause.
                if need_and or listed or not self.text.at(after, "comma"):
                    for more, end in self._come_about(joined, ended, False, listed):
                        yield aside + more, end
            if not need_and:
                yield aside, after

    def _remarks(self, start: int) -> Iterator[int]:
        """Asides that neither order nor claim anything."""
        text = self.text
        yield from text.past(start, "in_view", "purpose")
        for after in text.past(start, "aim"):
            yield from (end for _, end in self.platitudes(after))
        for after in text.past(start, "approach_to"):
            yield from (end for _, end in self.line(after))
        # With no comma before it, such a verb is an object: "stop braking".
        bare = [start] if start == 0 or text.at(start - 1, "comma") else []
        for after in [*text.past(start, "while", "after", "before", "without"), *bare]:
            yield from (end for _, end in self.idle(after, ("ing",)))
        for after in text.past(start, "to"):
            yield from (end for _, end in self.idle(after, ("base",)))
        for after in text.past(start, "so_that"):
            yield from (end for _, end in self.hoped_for(after))

    @rule
    def platitudes(self, start: int, *kinds: str) -> Iterator[tuple[None, int]]:
        """A run of words such as "the safety of all people", which ends on one that has weight."""
        text = self.text
        for after in text.past(start, "platitude", "thing", "path_place", "line_place", *kinds):
            for at in text.maybe_past(after, "and", "of", "for"):
                yield from self.platitudes(at, *kinds)
            if text.words[after : after + 1] == ("with",):
                yield from self.platitudes(after + 1, *kinds)
            yield None, after

    @rule
    def ignored(self, start: int) -> Iterator[tuple[Events, int]]:
        """What is ignored is there, and the standstill that it calls for is not made."""
        for said, end in self.mention(start):
            skipped = [
                Step(self.domain.action_of("stand"))
                if c.facts & cleared_by_standstill(self.domain)
                else Step(self.domain.action_of("wait"), self._whole(c))
                for c in said
            ]
            yield (*claims(said), *(Act(step, Mood.FORBIDDEN) for step in skipped)), end

    def _whole(self, said: Condition) -> Condition:
        variable = self.variable(said.facts)
        return Condition(frozenset(variable.cycle)) if variable else said

    def _meanwhile(self, events: Events) -> Aside:
        """Of two things done at once, the motion counts as first: what is awaited is not over."""
        if self.moves(events):
            return Aside(events)
        pending = [e.step.until for e in events if isinstance(e, Act) and e.step.until]
        return Aside(claims(tuple(until.negated() for until in pending)), events, meanwhile=True)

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
    def fronts(self, start: int) -> Iterator[tuple[Aside, int]]:
        text = self.text
        found = list(self.aside(start))
        for after in text.past(start, "at"):
            found += [(Aside(), end) for _, end in self.line(after)]
        for after in text.past(start, "on"):
            found += [(Aside(self.once_in(Condition(s))), end) for s, end in self.states(after)]
        longest = max((end for _, end in found), default=start)
        for aside, after in found:
            # With no comma, an aside takes all it can: "after turning left" leaves no "left".
            for gap in [*text.past(after, "comma", "colon"), *([after] * (after == longest))]:
                for at in text.maybe_past(gap, "and", "then", "first"):
                    for more, end in self.fronts(at):
                        # "Before X and Y" never makes Y the main clause.
                        if end > at or at not in text.past(gap, "and"):
                            yield aside + more, end
        yield Aside(), start

    @rule
    def backs(self, start: int) -> Iterator[tuple[Aside, int]]:
        """An aside right behind a clause is its own; after a comma it may be the next one's."""
        yield from self._backs_from(start)
        yield Aside(), start
        for comma in self.text.maybe_past(start, "comma", "colon"):
            for at in self.text.maybe_past(comma, "but"):
                yield from self._backs_from(at)
        for comma in self.text.past(start, "comma"):
            yield from ((self._meanwhile(e), end) for e, end in self.standstill(comma, ("ing",)))

    def _backs_from(self, start: int) -> Iterator[tuple[Aside, int]]:
        for aside, after in self.aside(start):
            if aside == Aside() and self.text.at(start, "before", "without"):
                # What follows may be about the step that is put off or left out.
                yield aside, after
                continue
            for more, end in self.backs(after):
                if (chain := self._chained(aside, more)) is not None:
                    yield chain, end

    def _chained(self, aside: Aside, more: Aside) -> Aside | None:
        """In "X before Y after Z", Z may go with X or with Y. Motion is put as early as it may."""
        acts = [e for e in aside.earlier if isinstance(e, Act)]
        if any(isinstance(e, Act) and e.mood != Mood.FORBIDDEN for e in more.earlier):
            # In "X instead of going after Z" and "X because a cart comes after Z", Z is not X's.
            declined = self.moves(tuple(e for e in acts if e.mood == Mood.FORBIDDEN))
            if declined or (aside.earlier and not acts):
                return None
            if aside.later and not self.moves(more.earlier):
                more = replace(more, earlier=(), later=more.earlier + more.later)
                aside, more = more, aside
        both = aside + more
        if self.moves(more.earlier):
            both = replace(both, earlier=more.earlier + aside.earlier)
        return both
