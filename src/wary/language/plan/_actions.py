"""The grammar of a plan's verb phrases: one action, with where and how."""

from collections.abc import Iterator

from wary.language.conditions import Facts, rule
from wary.language.standstills import (
    ANY_FORM,
    FINITE,
    Act,
    Events,
    Forms,
    StandstillGrammar,
    claims,
)
from wary.steps import Claim, Condition, Step


class ActionGrammar(StandstillGrammar):
    vague_turn: str | None = None
    """What a turn with no direction means: the commanded one, if a turn was commanded."""
    others: Facts = frozenset()
    """What the plan tells apart from the robot, so that its name cannot mean the robot."""

    @rule
    def moving_details(self, start: int) -> Iterator[tuple[Events, int]]:
        text = self.text
        found: list[tuple[Events, int]] = [((), end) for end in text.past(start, "manner")]
        for at in text.maybe_past(start, "about"):
            found += [((), end) for n in text.past(at, "number") for end in text.past(n, "unit")]
        for at in text.maybe_past(start, "at", "through"):
            found += [((), end) for _, end in self.place(at, "line_place", "path_place")]
        for at in text.past(start, "at", "through"):
            for facts, after in self.noun(at):
                # Going by a landmark claims nothing; going by a state or a passer-by claims it.
                lasting = len(facts) > 1 or not (self.variable(facts) or facts <= self.can_go)
                said = () if lasting else claims((Condition(facts),))
                found += [(said, end) for end in text.maybe_past(after, "here")]
        for at in text.past(start, "on"):
            for state, end in self.states(at):
                found.append((self.once_in(Condition(state)), end))
        for events, after in found:
            yield from ((events + more, end) for more, end in self.moving_details(after))
        yield (), start

    def once_in(self, state: Condition) -> Events:
        if self.waits_for((state,)) is None:
            return claims((state,))
        wait = Step(self.domain.action_of("wait"), state, (state.negated(),))
        return (Act(wait), Claim(state))

    def _manoeuvres(self, start: int, forms: Forms) -> Iterator[tuple[Events, int]]:
        text, ahead = self.text, self.domain.action_of("drive")
        for verb in text.at(start, "action", "go", "creep", "make", "short", "vague_turn", "defy"):
            if verb.form not in forms and verb.kind != "short":
                continue
            if verb.kind in ("go", "creep", "make") or verb.value == ahead:
                for short in text.at(verb.end, "short"):
                    yield (Act(Step(short.value)),), short.end
            # An action of the domain's own may be spelt like a general verb.
            own = [m.value for m in text.at(start, "action") if m.end == verb.end]
            if verb.kind in ("go", "creep") and own in ([], [ahead]):
                yield (Act(Step(ahead), loose=True),), verb.end
            elif verb.kind == "vague_turn" and self.vague_turn:
                yield (Act(Step(self.vague_turn), loose=True),), verb.end
            elif verb.kind == "defy":
                for said, end in self.mention(verb.end):
                    yield (*claims(said), Act(Step(ahead))), end
                yield from (((Act(Step(ahead)),), end) for end in text.past(verb.end, "it"))
            elif verb.value and self.domain.actions[verb.value].moves:
                yield (Act(Step(verb.value)),), verb.end

    def _by_name(self, start: int, modal: str) -> list[int]:
        """Past "the cart should", where the robot is a cart and no other has been seen."""
        names = self.text.at(start, "own_name", "it")
        own = [name for name in names if not self.others & (name.value or self.can_go)]
        singular = [name for name in own if name.value or self.text.words[start] == "it"]
        return [end for name in singular for end in self.text.past(name.end, modal)]

    def leads(self, start: int) -> list[int]:
        """Past the words that may stand before an order: "you should"."""
        ends = [*self.text.past(start, "lead", "never_fail"), *self._by_name(start, "own_duty")]
        return [end for lead in ends for end in self.text.maybe_past(lead, "next_in_turn")]

    @rule
    def motion(self, start: int, forms: Forms) -> Iterator[tuple[Events, int]]:
        for lead in [*self.text.past(start, "lead_motion"), *self._by_name(start, "own_leave")]:
            for at in self.text.maybe_past(lead, "next_in_turn"):
                yield from self.motion(at, ("base", "ing"))
        for events, after in self._manoeuvres(start, forms):
            last = events[-1]
            turns = isinstance(last, Act) and self.domain.actions[last.step.action].motion.turn_deg
            # "Steer left to make the turn" is one turn.
            tos = self.text.past(after, "to") if turns else []
            for at in [*(end for to in tos for end in self.text.past(to, "vague_turn")), after]:
                for details, end in self.moving_details(at):
                    yield details + events, end

    @rule
    def action(self, start: int, forms: Forms) -> Iterator[tuple[Events, int]]:
        yield from self.standstill(start, forms)
        yield from self.motion(start, forms)
        for lead in self.leads(start):
            yield from self.action(lead, FINITE)
        if forms == ANY_FORM:
            for lead in self.text.past(start, "have"):
                yield from self.action(lead, ("ed", "ing"))

    @rule
    def actions(self, start: int) -> Iterator[tuple[Events, int]]:
        """The verbs of a subordinate clause: "stopping and waiting for the cart"."""
        finite = [end for _, end in self.action(start, FINITE)]
        for events, after in self.action(start, ANY_FORM):
            # Only verbs of one form go together: "after stopping and wait" is two clauses.
            forms = FINITE if after in finite else ("ing", "ed")
            yield from ((events + more, end) for more, end in self._more_actions(after, forms))

    @rule
    def _more_actions(self, start: int, forms: Forms) -> Iterator[tuple[Events, int]]:
        for joined in self.text.past(start, "and"):
            for events, after in self.action(joined, forms):
                yield from ((events + more, end) for more, end in self._more_actions(after, forms))
        yield (), start
