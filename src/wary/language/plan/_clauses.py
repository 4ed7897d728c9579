"""The grammar of whole sentences: main clauses, negation, and the words between clauses."""

from collections.abc import Iterator
from dataclasses import dataclass

from wary.language.conditions import rule
from wary.language.plan._asides import Aside, AsideGrammar
from wary.language.standstills import FINITE, Act, Events, Mood, claims, if_there, in_mood
from wary.steps import Condition, Step

_ADVERBS = ("first", "beforehand", "meanwhile", "instead", "later")
_SEPARATORS = ("comma", "colon", "and", "but", "so", "then", "otherwise", *_ADVERBS)


@dataclass(frozen=True)
class Clause:
    """A main clause with the asides in front of and behind it.

    `led_by` holds the kinds of the words that lead to it, and of an adverb that ends it.
    `rank` is the place that a word such as "third" gives it.
    """

    main: Events
    front: Aside
    back: Aside
    led_by: frozenset[str]
    rank: int


class ClauseGrammar(AsideGrammar):
    @rule
    def holding_back(self, start: int) -> Iterator[tuple[Events, int]]:
        """What ends a prohibition: "until the gate is open", "without stopping"."""
        for link in self.text.at(start, "until", "unless", "before"):
            for waits, end in self.awaited(link.end):
                yield if_there(waits) if self.text.at(link.end, "exists_not") else waits, end
        for after in self.text.past(start, "until", "before", "without"):
            for first in self.text.maybe_past(after, "first"):
                for events, end in self.actions(first):
                    if not self.moves(events):
                        yield in_mood(events, Mood.RECALLED), end

    @rule
    def prohibition(self, start: int) -> Iterator[tuple[Events, int]]:
        text = self.text
        for after in [
            end for lead in [*self.leads(start), start] for end in text.past(lead, "not")
        ]:
            for events, moved in self.motion(after, ("base", "ing")):
                for waits, end in self.holding_back(moved):
                    yield waits + in_mood(events[-1:], Mood.IMPLIED), end
                for link in text.past(moved, "while"):
                    yield from self.outlasted(link)
            for events, end in self.negated(after):
                tails = text.past(end, "needed") if text.words[after - 1] == "no" else []
                tails += text.past(end, "again") if self.moves(events) else []
                yield from ((events, tail) for tail in [*tails, end])
        for events, after in self.action(start, ("ing",)):
            for end in text.past(after, "needless"):
                acts = tuple(event for event in events if isinstance(event, Act))
                # A ban in just one state ("on a shut gate") does not hold later.
                yield (in_mood(acts[-1:], Mood.FORBIDDEN) if acts == events else ()), end

    @rule
    def fronted_wait(self, start: int) -> Iterator[tuple[Events, int]]:
        """ "Until the gate is open, do not go", and "while a cart is there, wait"."""
        text, found = self.text, []
        for link in text.at(start, "until", "unless", "while"):
            ended = self.outlasted(link.end) if link.kind == "while" else self.awaited(link.end)
            found += [(w if link.kind == "until" else if_there(w), end) for w, end in ended]
        for waits, after in found:
            for at in text.maybe_past(after, "comma"):
                for events, end in self._held(waits, at):
                    # The opening words may also cover a clause joined by "and".
                    thens = [m for e in text.past(end, "comma") for m in text.at(e, "then")]
                    if thens or end == len(text.words):
                        yield events, end

    def _held(self, waits: Events, start: int) -> Iterator[tuple[Events, int]]:
        text = self.text
        for lead in [*self.leads(start), start]:
            for verb in text.at(lead, "action"):
                if verb.form in FINITE and not self.domain.actions[verb.value].moves:
                    yield from ((waits, end) for _, end in self.standing_details(verb.end))
            for after in text.past(lead, "not"):
                for events, end in self.motion(after, ("base", "ing")):
                    yield if_there(waits) + in_mood(events[-1:], Mood.IMPLIED), end

    @rule
    def main(self, start: int) -> Iterator[tuple[Events, int]]:
        text = self.text
        for events, after in self.action(start, FINITE):
            if self.moves(events):
                for link in text.past(after, "until"):
                    for said, end in self.statement(link, True):
                        yield claims(tuple(c.negated() for c in said)) + events, end
                for comma in text.maybe_past(after, "comma"):
                    for at in text.maybe_past(comma, "but"):
                        yield from ((waits + events, end) for waits, end in self._not_until(at))
            else:
                for at in text.maybe_past(after, "comma"):
                    yield from ((if_there(events), end) for end in text.past(at, "if_there"))
                yield from ((events + more, end) for more, end in self._in_order_to(events, after))
            yield events, after
        for after in text.past(start, "if_there"):
            for at in text.maybe_past(after, "comma"):
                for events, end in self.actions(at):
                    # How far the condition reaches is clear only if the sentence ends here.
                    if not self.moves(events) and end == len(text.words):
                        yield if_there(events), end
        yield from self.fronted_wait(start)
        yield from self.prohibition(start)
        fronted = [*self._not_until(start)]
        if text.words[start : start + 1] == ("only",):
            fronted += [(aside.earlier, end) for aside, end in self.once(start) if not aside.guard]
        for waits, after in fronted:
            for at in text.past(after, "inverted"):
                yield from ((waits + events, end) for events, end in self.motion(at, FINITE))
        yield from (((), end) for end in self._idle(start))
        for after in text.maybe_past(start, "confirm"):
            yield from ((claims(said), end) for said, end in self.statement(after, False))
        for after in text.maybe_past(start, "notice"):
            yield from ((claims(said), end) for said, end in self.mention(after))
        for after in text.past(start, "disregard"):
            yield from self.ignored(after)
        yield from self._meaning(start)
        yield from self._approach(start)

    def _in_order_to(self, waits: Events, start: int) -> Iterator[tuple[Events, int]]:
        """ "Wait for the open gate to go". After "for the cart", it is the cart that would go."""
        untils = [event.step.until for event in waits if isinstance(event, Act)]
        if all(until and until.holds for until in untils):
            for after in self.text.past(start, "to"):
                for events, end in self.motion(after, ("base",)):
                    yield in_mood(events, Mood.IMPLIED), end

    def _meaning(self, start: int) -> Iterator[tuple[Events, int]]:
        """ "A shut gate means stop" explains, and so is not credited with the standstill."""
        named = [(claims(said), said[0].facts, end) for said, end in self.mention(start)]
        named += [((), facts, end) for facts, end in self.states(start)]
        for said, facts, after in named:
            variable = self.variable(facts)
            for verb in self.text.past(after, "means"):
                for events, end in self.action(verb, FINITE):
                    if not self.moves(events):
                        yield said, end
                    elif variable and facts == {variable.permits}:
                        yield said + in_mood(events, Mood.IMPLIED), end

    def _not_until(self, start: int) -> Iterator[tuple[Events, int]]:
        for after in self.text.past(start, "not_until"):
            yield from self.awaited(after)

    def _approach(self, start: int) -> Iterator[tuple[Events, int]]:
        """Creeping up to the line is motion only for what binds in the path."""
        in_path = frozenset(n for n, fact in self.domain.facts.items() if fact.binds == "in_path")
        creep = Step(self.domain.action_of("drive"), only_if=(Condition(in_path),))
        for verb in self.text.at(start, "approach"):
            if verb.form in FINITE:
                yield from (((Act(creep),), end) for _, end in self.line(verb.end))
                if self.text.words[start : verb.end] == ("approach",):
                    yield (Act(creep),), verb.end

    def _idle(self, start: int) -> Iterator[int]:
        text = self.text
        for lead in [*self.leads(start), start]:
            yield from (end for _, end in self.idle(lead, FINITE))
        for after in text.past(start, "prepare"):
            # What is only prepared is not done, and nor is any standstill that it takes.
            for events, end in self.action(after, FINITE):
                if self.moves(events):
                    yield from (e for aside, e in self.once(end) if not self.moves(aside.earlier))
                yield from (e for more, e in self.actions(after) if not self.moves(more))
                yield end
        for after in text.past(start, "confirm"):
            yield from text.past(after, "is_safe")
        yield from text.past(start, "preamble")
        for after in text.past(start, "summing_up") if start == 0 else []:
            for at in text.maybe_past(after, "comma"):
                if text.at(at, "assures"):
                    ends = [end for _, end in self.platitudes(at, "assures")]
                    yield from (end for end in ends if end == len(text.words))
        if start == 0 or text.at(start - 1, "comma", "colon"):
            # A title that names the task: "To go straight at the door:".
            for after in text.past(start, "in_order"):
                for _, end in self.motion(after, ("base", "ing")):
                    if text.at(end, "comma", "colon") or end == len(text.words):
                        yield end

    @rule
    def separators(self, start: int) -> Iterator[tuple[frozenset[str], int]]:
        for link in self.text.at(start, *_SEPARATORS):
            for more, end in self.separators(link.end):
                yield more | {link.kind}, end
        yield frozenset(), start

    def _endings(self, start: int) -> Iterator[tuple[frozenset[str], int]]:
        """An adverb that may end a clause is that clause's: "go first, then wait"."""
        text = self.text
        for at in text.maybe_past(start, "comma"):
            for adverb in text.at(at, *_ADVERBS, "then"):
                links = text.at(adverb.end, "and", "but", "then")
                links += [m for e in text.past(adverb.end, "comma") for m in text.at(e, "then")]
                ends = adverb.end == len(text.words) or links
                if adverb.kind == "then":
                    closed = adverb.end == len(text.words) or text.at(adverb.end, "comma")
                    if at == start and closed and text.words[adverb.end - 1] != "then":
                        yield frozenset(["afterwards"]), adverb.end
                        return
                elif ends or (at == start and text.words[at] != "but"):
                    yield frozenset([adverb.kind]), adverb.end
                    return
        yield frozenset(), start

    @rule
    def clauses(self, start: int) -> Iterator[tuple[tuple[Clause, ...], int]]:
        """The rest of the sentence, if all of it can be read."""
        last = len(self.text.words)
        for led_by, begin in self.separators(start):
            if begin == last and led_by <= {"comma", "colon", "and", "then", "so"}:
                yield (), last
                return
            if not (led_by or start == 0):
                continue
            ranks = (own.value for at in range(start, begin) for own in self.text.at(at, "rank"))
            rank = int(max(ranks, default=0))
            whole = [(Aside(), begin)] if self.fronted_wait(begin) else []
            for front, at in [*whole, *self.fronts(begin)]:
                for main, after in self.main(at):
                    stands = any(isinstance(e, Act) for e in main) and not self.moves(main)
                    for back, behind in self.backs(after):
                        if stands and (front.hedged or back.hedged):
                            continue  # Such a standstill may never be made.
                        for adverb, end in self._endings(behind):
                            for rest, _ in self.clauses(end):
                                clause = Clause(main, front, back, led_by | adverb, rank)
                                yield (clause, *rest), last
                                return
