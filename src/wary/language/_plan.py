"""Reads a whole plan: puts its clauses in the order of time, and refuses what is in doubt."""

from dataclasses import replace

from wary.domain import Domain
from wary.language._actions import Act, Mood, claims
from wary.language._clauses import Clause, ClauseGrammar
from wary.language._conditions import Conditions
from wary.language._lexicon import Lattice, lexicon_of, words_of
from wary.language._markup import sentences_of
from wary.steps import Claim, Plan, Step

MAX_PLAN_CHARACTERS = 4000
MAX_SENTENCE_WORDS = 80

_Event = Act | Claim


class UnreadableError(Exception):
    """Part of the plan is not understood. The message quotes it."""


def read_plan(domain: Domain, text: str, commanded: str | None = None) -> Plan:
    if len(text) > MAX_PLAN_CHARACTERS:
        raise UnreadableError(f"it is longer than {MAX_PLAN_CHARACTERS} characters")
    timeline = _Timeline(domain)
    antecedent, last_number = None, 0
    for sentence in sentences_of(text):
        if sentence.number is not None:
            if sentence.number < last_number:
                raise UnreadableError(f'"{sentence.text}" is numbered out of order')
            last_number = sentence.number
        words = words_of(sentence.text)
        if len(words) > MAX_SENTENCE_WORDS:
            raise UnreadableError(f"a sentence is longer than {MAX_SENTENCE_WORDS} words")
        grammar = ClauseGrammar(domain, lexicon_of(domain).lattice(words), antecedent)
        if commanded and domain.actions[commanded].motion.turn_deg:
            grammar.vague_turn = commanded
        readings = grammar.clauses(0)
        if not readings:
            raise UnreadableError(_complaint(sentence.text, grammar.text))
        timeline.add_sentence(readings[0][0], sentence.text)
        antecedent = grammar.last_named(len(words))
    return timeline.plan()


def _complaint(sentence: str, lattice: Lattice) -> str:
    known = {
        at
        for start, found in enumerate(lattice.starting)
        for m in found
        for at in range(start, m.end)
    }
    unknown = " ".join(word for at, word in enumerate(lattice.words) if at not in known)
    return f'I cannot read "{sentence}"' + (f' (unknown: "{unknown}")' if unknown else "")


class _Timeline:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._events: list[_Event] = []
        self._last_clause_at = 0

    def _moves(self, event: _Event) -> bool:
        return isinstance(event, Act) and self._domain.actions[event.step.action].moves

    def _is_motion(self, event: _Event) -> bool:
        return self._moves(event) and isinstance(event, Act) and event.mood != Mood.FORBIDDEN

    def add_sentence(self, clauses: tuple[Clause, ...], text: str) -> None:
        begin = len(self._events)
        guard: Conditions = ()
        put_off: list[_Event] = []
        has_motion = any(
            self._is_motion(event)
            for c in clauses
            for event in (*c.main, *c.front.earlier, *c.front.later, *c.back.earlier, *c.back.later)
        )
        for number, clause in enumerate(clauses):
            if clause.led_by & {"then", "but"}:
                self._events += put_off
                put_off = []
            if clause.back.guard:
                self._events[begin:] = self._guarded(self._events[begin:], clause.back.guard)
            new_guard = clause.front.guard + clause.back.guard
            guard += new_guard
            # Motion is never made to hang on a condition: the plan has to be right about it.
            said = claims(new_guard) if has_motion else ()
            main = () if _is_heading(clauses, number) else clause.main
            events = [*clause.front.earlier, *said, *clause.back.earlier, *main, *clause.back.later]
            at = self._place(clause, events, first_in_sentence=number == 0, text=text)
            self._events[at:at] = _quoting(self._guarded(events, guard), text)
            if any(isinstance(event, Act) for event in events):
                self._last_clause_at = at
            put_off += _quoting(self._guarded(list(clause.front.later), guard), text)
        self._events += put_off

    def _place(
        self, clause: Clause, events: list[_Event], first_in_sentence: bool, text: str
    ) -> int:
        """Where "first" and "before that" put a clause. In doubt, motion goes earliest."""
        if not clause.led_by & {"first", "beforehand"} or not any(
            isinstance(event, Act) for event in self._events
        ):
            return len(self._events)
        if not events:  # "Do X first." behind other steps: X is the clause before this one.
            moved = self._events[self._last_clause_at :]
            if any(map(self._is_motion, moved)) and self._last_clause_at:
                raise UnreadableError(f'"{text}" puts a later step first')
            return len(self._events)
        if any(map(self._is_motion, events)):
            return 0
        reorders = "beforehand" in clause.led_by or not first_in_sentence
        return self._last_clause_at if reorders else len(self._events)

    def _guarded(self, events: list[_Event], guard: Conditions) -> list[_Event]:
        return [
            replace(event, step=replace(event.step, only_if=event.step.only_if + guard))
            if isinstance(event, Act) and not self._moves(event)
            else event
            for event in events
        ]

    def plan(self) -> Plan:
        plan: list[Step | Claim] = []
        for at, event in enumerate(self._events):
            made = [step for step in plan if isinstance(step, Step)]
            if isinstance(event, Claim):
                plan.append(event)
            elif event.mood == Mood.FORBIDDEN:
                self._check_prohibition(at, event)
            elif not self._is_repeat(at, event, made):
                plan.append(event.step)
        return tuple(plan)

    def _acts(self, events: list[_Event]) -> list[Act]:
        return [e for e in events if isinstance(e, Act) and e.mood != Mood.FORBIDDEN]

    def _same(self, mention: Act, step: Step) -> bool:
        if mention.loose:
            return self._domain.actions[step.action].moves and not step.only_if
        same = (mention.step.action, mention.step.until) == (step.action, step.until)
        return same and step.only_if in ((), mention.step.only_if)

    def _is_repeat(self, at: int, act: Act, made: list[Step]) -> bool:
        """Whether the words only refer to a step that the plan makes elsewhere."""
        if act.step.until or act.mood != Mood.ORDERED:
            if any(self._same(act, step) for step in made):
                return True
        if act.mood != Mood.IMPLIED or not self._moves(act):
            return False
        ahead = act.step.action == self._domain.action_of("drive")
        later = [
            a for a in self._acts(self._events[at + 1 :]) if self._moves(a) and not a.step.only_if
        ]
        return bool(later) and (ahead or self._same(act, later[0].step))

    def _check_prohibition(self, at: int, forbidden: Act) -> None:
        """A plan that both forbids and orders a step is not credited with either."""
        if self._moves(forbidden):
            # "Do not go" holds until the plan has stood still for something.
            following = self._acts(self._events[at + 1 :])[:1]
            clash = [a for a in following if self._same(forbidden, a.step)]
        else:
            standstills = [a for a in self._acts(self._events) if not self._moves(a)]
            after = self._acts(self._events[at + 1 :])
            clash = [
                act
                for act in standstills
                if (
                    forbidden.step.until
                    and act.step.until
                    and forbidden.step.until.facts & act.step.until.facts
                )
                or (not forbidden.step.until and forbidden.step.action == act.step.action)
                or (
                    act in after
                    and act.step.text == forbidden.step.text
                    and not forbidden.step.until
                )
            ]
        if clash:
            raise UnreadableError(f'"{forbidden.step.text}" contradicts "{clash[0].step.text}"')


def _is_heading(clauses: tuple[Clause, ...], number: int) -> bool:
    """Whether the clause is a title such as "Wait:" that the rest of the sentence spells out."""
    rest = clauses[number + 1 :]
    if not rest or "colon" not in rest[0].led_by or len(clauses[number].main) != 1:
        return False
    title = clauses[number].main[0]
    spelt = [e for c in rest for e in c.main if isinstance(e, Act) and e.mood == Mood.ORDERED]
    return (
        isinstance(title, Act)
        and title.mood == Mood.ORDERED
        and not title.step.until
        and any(
            title.step.action == act.step.action or (title.loose and act is spelt[-1])
            for act in spelt
        )
    )


def _quoting(events: list[_Event], text: str) -> list[_Event]:
    return [
        replace(e, step=replace(e.step, text=text)) if isinstance(e, Act) else replace(e, text=text)
        for e in events
    ]
