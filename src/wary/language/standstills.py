"""The grammar of standing still, which plans and commands share: where, and until when."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from wary.language.conditions import AllClear, Change, ConditionGrammar, Conditions, Facts, rule
from wary.steps import Claim, Condition, Step, cleared_by_seeing


class Mood(Enum):
    ORDERED = auto()
    IMPLIED = auto()  # "before going": made here, unless the plan orders it later
    RECALLED = auto()  # "after going": made here, unless the plan has made it already
    FORBIDDEN = auto()


@dataclass(frozen=True)
class Act:
    """A step as worded. A `loose` one ("go", "turn") may stand for any motion."""

    step: Step
    mood: Mood = Mood.ORDERED
    loose: bool = False


Events = tuple[Act | Claim, ...]
Forms = tuple[str, ...]

FINITE: Forms = ("base", "s")
ANY_FORM: Forms = ("base", "s", "ing", "ed")


def claims(conditions: Conditions) -> Events:
    return tuple(Claim(Condition(said.facts, said.holds)) for said in conditions)


def in_mood(events: Events, mood: Mood) -> Events:
    return tuple(replace(e, mood=mood) if isinstance(e, Act) else e for e in events)


def if_there(events: Events) -> Events:
    """With each wait made only if what it waits out is there."""

    def guarded(event: Act | Claim) -> Act | Claim:
        if isinstance(event, Claim):
            return event
        until = event.step.until
        # With nothing named, no scene is known to call for the step.
        only_if = until.negated() if until else Condition(frozenset())
        return replace(event, step=replace(event.step, only_if=(*event.step.only_if, only_if)))

    return tuple(map(guarded, events))


class StandstillGrammar(ConditionGrammar):
    softened = False
    """Whether the sentence has a word such as "gently"."""
    of_any = False
    """Whether the sentence has "any": to wait for any carts is to wait only if there are some."""

    def moves(self, events: Events) -> bool:
        return any(isinstance(e, Act) and self.domain.actions[e.step.action].moves for e in events)

    def waits_for(self, conditions: Conditions) -> Events | None:
        """The waits that make the conditions true, or None if waiting cannot."""
        wait = self.domain.action_of("wait")
        events: list[Act | Claim] = []
        for said in conditions:
            plain = Condition(said.facts, said.holds)
            variable = self.variable(said.facts)
            if said.holds and len(said.facts) == 1 and cleared_by_seeing(self.domain, said.facts):
                events.append(Act(Step(wait, plain)))
            elif not said.holds and said.facts <= self.can_go:
                only_if = (plain.negated(),) if self.of_any or isinstance(said, AllClear) else ()
                events.append(Act(Step(wait, plain, only_if)))
            elif not said.holds and variable and variable.permits not in said.facts:
                # The end of a state leads to the permitting one only if that is next in the cycle.
                last = variable.cycle[variable.cycle.index(variable.permits) - 1]
                if last not in said.facts:
                    return None
                if isinstance(said, Change):
                    events.append(Claim(plain.negated()))
                permit = Condition(frozenset([variable.permits]))
                events.append(Act(Step(wait, permit, (Condition(said.facts | permit.facts),))))
            else:
                return None
        return tuple(events)

    def _bare_target(self, facts: Facts) -> Condition:
        variable = self.variable(facts)
        if variable and facts == set(variable.cycle):
            return Condition(frozenset([variable.permits]))
        return Condition(facts, variable is not None)

    @rule
    def target(self, start: int) -> Iterator[tuple[Conditions, int]]:
        """What follows "wait for" or "let"."""
        for things, after in self.subjects(start, "and"):
            for verb in self.text.maybe_past(after, "to"):
                if verb > after or not self.text.at(verb, "be", "be_not"):
                    yield from self.said_of_each(things, verb, True)
        for facts, end in [*self.subject(start), *self.states(start)]:
            yield (self._bare_target(facts),), end
        if self.text.words[start : start + 1] == ("next",):
            # A state comes round again, so the next one is any; the next thing is another.
            for facts, end in [*self.noun(start + 1), *self.states(start + 1)]:
                if self.text.at(start + 1, "state"):
                    yield (self._bare_target(facts),), end
        yield from self.all_clear(start)
        for after in self.text.past(start, "gap_in"):
            yield from (((Condition(facts, False),), end) for facts, end in self.subject(after))

    @rule
    def targets(self, start: int, need_and: bool = False) -> Iterator[tuple[Events, int]]:
        for after in self.text.past(start, "both"):
            yield from self.targets(after, True)
        for conditions, after in self.target(start):
            if (waits := self.waits_for(conditions)) is None:
                continue
            for joined, listed in self.list_links(after):
                for at in self.text.maybe_past(joined, "for"):
                    yield from ((waits + more, end) for more, end in self.targets(at, listed))
            if not need_and:
                yield waits, after

    @rule
    def awaited(self, start: int) -> Iterator[tuple[Events, int]]:
        """What follows "until"."""
        said = [((Condition(facts),), end) for facts, end in self.states(start)]
        said += [((Condition(f),), end) for f, end in self.noun(start) if self.variable(f)]
        for conditions, end in [*self.statements(start, True), *said]:
            if (waits := self.waits_for(conditions)) is not None:
                yield waits, end

    @rule
    def outlasted(self, start: int) -> Iterator[tuple[Events, int]]:
        """What follows "wait while"."""
        for conditions, end in self.statement(start, False):
            if (waits := self.waits_for(tuple(c.negated() for c in conditions))) is not None:
                yield if_there(waits), end

    @rule
    def line(self, start: int) -> Iterator[tuple[None, int]]:
        """Somewhere on this side of the hold line."""
        yield from self.place(start, "line_place")
        for _, after in self.noun(start):
            yield from ((None, end) for end in self.text.maybe_past(after, "here"))

    @rule
    def standing_details(self, start: int) -> Iterator[tuple[None, int]]:
        for after in self.text.past(start, "at"):
            for _, end in self.line(after):
                yield from self.standing_details(end)
        for end in self.text.past(start, "in_place"):
            yield from self.standing_details(end)
        yield None, start

    def _durations(self, start: int) -> list[int]:
        leads = self.text.maybe_past(start, "for")
        leads = [end for at in leads for end in self.text.maybe_past(at, "at_least")]
        numbers = [end for at in leads for end in self.text.past(at, "number")]
        seconds = [end for number in numbers for end in self.text.past(number, "seconds")]
        return seconds + self.text.past(start, "briefly")

    @rule
    def standstill(self, start: int, forms: Forms) -> Iterator[tuple[Events, int]]:
        text = self.text
        for verb in text.at(start, "action", "await", "let", "yield", "give", "outlast"):
            if verb.form not in forms:
                continue
            if verb.kind == "give":
                yield from self._given_time(verb.end)
                continue
            if verb.kind == "outlast":
                states = [((Condition(facts),), end) for facts, end in self.states(verb.end)]
                for said, end in [*self.mention(verb.end), *states]:
                    if waits := self.waits_for(tuple(c.negated() for c in said)):
                        yield waits, end
                continue
            if verb.kind == "await" and text.words[verb.end - 1] == "to":
                # To give way "to X or Y" is to give way to both.
                for things, end in self.subjects(verb.end, "or"):
                    gone = tuple(Condition(facts, False) for facts in things)
                    if len(things) > 1 and all(facts <= self.can_go for facts in things):
                        yield self.waits_for(gone) or (), end
            if verb.kind == "let":
                for facts, after in self.subject(verb.end):
                    by = text.words[after : after + 1] in [("through",), ("by",), ("past",)]
                    if by and facts <= self.can_go:
                        yield self.waits_for((Condition(facts, False),)) or (), after + 1
            if verb.kind in ("await", "let"):
                for waits, after in self.targets(verb.end):
                    yield from ((waits, end) for _, end in self.standing_details(after))
                continue
            if self.softened and verb.end in text.past(start, "idle"):
                continue
            action = verb.value or self.domain.action_of("wait")
            if self.domain.actions[action].moves:
                continue
            # One who gives way with nobody there does not stand still.
            only_if = (Condition(self.can_go),) if verb.kind == "yield" else ()
            for _, after in self.standing_details(verb.end):
                yield from self._standing(Step(action, only_if=only_if), after)

    def _given_time(self, start: int) -> Iterator[tuple[Events, int]]:
        """What follows "give" in "give the cart time to pass"."""
        for things, after in self.subjects(start, "and"):
            for verb in [
                end for at in self.text.past(after, "time") for end in self.text.past(at, "to")
            ]:
                for said, end in self.said_of_each(things, verb, True):
                    if waits := self.waits_for(said):
                        yield waits, end

    def _standing(self, step: Step, start: int) -> Iterator[tuple[Events, int]]:
        text, bare = self.text, (Act(step),)
        untils = [
            end for at in text.maybe_past(start, "comma", "colon") for end in text.past(at, "until")
        ]
        ended = [found for at in untils for found in self.awaited(at)]
        ended += [found for at in text.past(start, "while") for found in self.outlasted(at)]
        for at in text.past(start, "unless"):
            ended += [(if_there(waits), end) for waits, end in self.awaited(at)]
        for at in text.past(start, "to"):
            ended += [found for verb in text.past(at, "let") for found in self.targets(verb)]
        for at in text.past(start, "for"):
            named = {end: said for said, end in self.mention(at)}
            # "Stop for X" does not say for how long, so only "wait for X" outlasts X.
            waits = self.domain.actions[step.action].motion.primitive == "wait"
            ended += [(found, end) for found, end in self.targets(at) if waits or end not in named]
            ended += [(claims(said) + bare, end) for end, said in named.items()]
        for events, after in [*ended, *((bare, end) for end in self._durations(start))]:
            yield from ((events, end) for _, end in self.standing_details(after))
        yield bare, start

    @rule
    def hoped_for(self, start: int) -> Iterator[tuple[None, int]]:
        """What follows "check whether" or "to make sure": it may be so or not."""
        yield from ((None, end) for _, end in self.statements(start, False))
        yield from ((None, end) for end in self.text.past(start, "is_safe"))

    @rule
    def idle(self, start: int, forms: tuple[str, ...]) -> Iterator[tuple[None, int]]:
        """Something to do that is neither a motion nor a standstill."""
        text = self.text
        for verb in text.at(start, "idle", "glance", "inquire"):
            if verb.form not in forms:
                continue
            if verb.kind == "inquire":
                yield from self.hoped_for(verb.end)
                continue
            ends = [verb.end] if verb.kind == "idle" else []
            for at in text.past(verb.end, "for") if ends else [verb.end]:
                ends += [end for _, end in self._looked_for(at)]
            for at in text.past(verb.end, "from") if ends else []:
                ends += [end for _, end in self.subject(at)]
            for after in ends:
                yield from self.standing_details(after)

    @rule
    def _looked_for(self, start: int) -> Iterator[tuple[None, int]]:
        text = self.text
        found = [*self.subject(start), *self.place(start, "line_place", "path_place")]
        for after in [*(end for _, end in found), *text.past(start, "anything")]:
            for comma in text.maybe_past(after, "comma"):
                for at in text.maybe_past(comma, "and", "or", "for"):
                    yield from self._looked_for(at) if at > after else ()
            yield None, after
