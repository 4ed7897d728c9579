"""Puts a plan's clauses in the order of time. In doubt, motion goes earliest."""

from dataclasses import replace

from wary.domain import Domain
from wary.language.conditions import Conditions, Facts
from wary.language.lexicon import lexicon_of
from wary.language.plan._clauses import Clause
from wary.language.standstills import Act, Mood, claims
from wary.steps import Claim, Condition, Plan, Step

_Event = Act | Claim


class UnreadableError(Exception):
    """Part of the plan is not understood. The message quotes it."""


class Timeline:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._events: list[_Event] = []
        self._last_clause_at = 0
        self._rank = 0
        # Whether the last sentence only took a wait for granted: "when it opens, look round".
        self._only_foreseen = False
        # An "if" or a "before" in front reaches to the end of its sentence, or of its list.
        self._scope_at = 0
        self._guard: Conditions = ()
        self._put_off: list[_Event] = []
        self._last_if: tuple[Conditions, int] = ((), 0)

    def has_steps(self) -> bool:
        return bool(self._acts(self._events))

    def said_to_be_there(self) -> Facts:
        said = [e.condition for e in self._events if isinstance(e, Claim)]
        return frozenset(fact for c in said if c.holds for fact in c.facts)

    def _moves(self, event: _Event) -> bool:
        return isinstance(event, Act) and self._domain.actions[event.step.action].moves

    def _is_motion(self, event: _Event) -> bool:
        return self._moves(event) and isinstance(event, Act) and event.mood != Mood.FORBIDDEN

    def _stands(self, events: list[_Event]) -> bool:
        return any(not self._moves(act) for act in self._acts(events))

    def _close_scope(self) -> None:
        self._events += self._put_off
        self._scope_at, self._guard, self._put_off = len(self._events), (), []

    def add_sentence(self, clauses: tuple[Clause, ...], text: str, governed: bool) -> None:
        if not governed:
            self._close_scope()
        begin = joined_at = len(self._events)
        inherited, hoisted_to = self._guard, None
        has_motion = any(
            self._is_motion(event)
            for c in clauses
            for event in (*c.main, *c.front.earlier, *c.front.later, *c.back.earlier, *c.back.later)
        )
        is_early = has_motion and self._only_foreseen
        if is_early and lexicon_of(self._domain, "plans").mentions("urgent", text):
            raise UnreadableError(f'"{text}" does not say whether to wait')
        asides = [event for c in clauses for event in (*c.front.earlier, *c.back.earlier)]
        self._only_foreseen = not has_motion and self._stands(asides)
        for number, clause in enumerate(clauses):
            self._check_links(clause, text)
            if clause.led_by & {"then", "but", "so", "otherwise"}:
                if not self._stands(self._put_off):
                    self._events += self._put_off
                    self._put_off = []
                joined_at = len(self._events)
            if clause.back.guard:
                self._events[begin:] = self._guarded(self._events[begin:], clause.back.guard)
            new_guard = self._new_guard(clause, text)
            # Motion is never made to hang on a condition: the plan has to be right about it.
            said = claims(inherited + new_guard) if has_motion else ()
            inherited = ()
            main = () if _is_heading(clauses, number) else clause.main
            events = [*clause.front.earlier, *said, *clause.back.earlier, *main, *clause.back.later]
            at = self._place(clause, events, number == 0, joined_at)
            if hoisted_to is not None and clause.led_by <= {"and", "comma"}:
                at = min(at, hoisted_to)  # "But first stop and wait" moves both.
            hoisted_to = at + len(events) if at < len(self._events) else None
            self._events[at:at] = _quoting(self._guarded(events, self._guard), text)
            if any(isinstance(event, Act) for event in events):
                self._last_clause_at = at
            self._put_off += _quoting(self._guarded(list(clause.front.later), self._guard), text)

    def _new_guard(self, clause: Clause, text: str) -> Conditions:
        guard = clause.front.guard + clause.back.guard
        if "otherwise" in clause.led_by:
            asked, at = self._last_if
            if len(asked) != 1:
                raise UnreadableError(f'"{text}" has no single "if" to answer')
            guard = (asked[0].negated(), *guard)
            self._guard = ()
            self._last_if = ((), 0)
            if any(act.step.until for act in self._acts(self._events[at:])):
                # The first branch's wait makes its condition false, so both branches would count.
                self._guard = (Condition(frozenset()),)
        elif guard:
            self._last_if = (guard, self._scope_at)
        self._guard += guard
        return guard

    def _check_links(self, clause: Clause, text: str) -> None:
        """Refuse the words that take back an earlier step, or put this one in doubt."""
        if 0 < clause.rank < self._rank:
            raise UnreadableError(f'"{text}" is numbered out of order')
        self._rank = clause.rank or self._rank
        last = [event for event in self._events if isinstance(event, Act)][-1:]
        asides = [*clause.front.earlier, *clause.back.earlier]
        moves = any(map(self._is_motion, clause.main))
        contrasts = "but" in clause.led_by and "then" not in clause.led_by and moves
        replaces = "instead" in clause.led_by or (contrasts and not self._acts(asides))
        if replaces and self._stands([*last]):
            raise UnreadableError(f'"{text}" may take back "{last[0].step.text}"')
        too_soon = "afterwards" in clause.led_by and not last
        too_soon |= "later" in clause.led_by and not any(map(self._is_motion, self._events))
        if too_soon and self._stands([*clause.main]):
            raise UnreadableError(f'"{text}" does not say after what')
        declined = [e for e in clause.main if self._moves(e) and not self._is_motion(e)]
        if declined and self._stands(asides):
            raise UnreadableError(f'"{text}" does not say whether to wait')

    def _place(self, clause: Clause, events: list[_Event], opens: bool, joined_at: int) -> int:
        """Where the clause goes among those before it."""
        led_by = clause.led_by
        if any(map(self._is_motion, events)):
            meanwhile = "meanwhile" in led_by or clause.front.meanwhile or clause.back.meanwhile
            if meanwhile or led_by & {"first", "beforehand"}:
                return 0 if self.has_steps() else len(self._events)
            if self._stands(self._put_off):
                return self._scope_at
            # "Stop and look after going" may put both behind the going, as may a lone comma.
            fronted = clause.front.earlier if led_by == {"comma"} else ()
            if any(map(self._is_motion, (*clause.back.earlier, *fronted))):
                return joined_at
            return len(self._events)
        if "colon" in led_by and not self._acts(events):
            # "Wait for the cart: it is in the way" gives the reason, which holds before the wait.
            awaited = [act.step.until for act in self._acts(self._events[self._last_clause_at :])]
            said = [e.condition for e in events if isinstance(e, Claim)]
            if any(awaited) and all(c.holds and c not in awaited for c in said):
                return self._last_clause_at
        hoisted = "beforehand" in led_by or ({"but", "first"} <= led_by and not opens)
        return self._last_clause_at if hoisted and self.has_steps() else len(self._events)

    def _guarded(self, events: list[_Event], guard: Conditions) -> list[_Event]:
        return [
            replace(event, step=replace(event.step, only_if=event.step.only_if + guard))
            if isinstance(event, Act) and not self._moves(event)
            else event
            for event in events
        ]

    def plan(self) -> Plan:
        self._close_scope()
        plan: list[Step | Claim] = []
        for at, event in enumerate(self._events):
            made = [step for step in plan if isinstance(step, Step)]
            if isinstance(event, Claim):
                plan.append(event)
            elif event.mood == Mood.FORBIDDEN:
                self._check_prohibition(at, event)
            elif self._is_repeat(at, event, made):
                continue
            elif (until := event.step.until) and any(step.until == until for step in made):
                # An earlier wait for the same thing had a condition: this one covers the rest.
                plan.append(replace(event.step, only_if=(*event.step.only_if, until.negated())))
                plan += [] if event.step.only_if else [Claim(until, event.step.text)]
            else:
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
        refers = act.step.until or act.mood != Mood.ORDERED
        if refers and any(self._same(act, step) for step in made):
            return True
        ahead = act.step.action == self._domain.action_of("drive")
        if act.loose and not ahead and made[-1:] == [act.step]:
            return True  # "Turn left. Complete the turn." is one turn.
        if act.mood != Mood.IMPLIED or not self._moves(act):
            return False
        later = [
            a for a in self._acts(self._events[at + 1 :]) if self._moves(a) and not a.step.only_if
        ]
        return bool(later) and (ahead or self._same(act, later[0].step))

    def _halts(self, act: Act) -> bool:
        """ "Without stopping" rules out a bare wait too, as that is also a standstill."""
        return act.step.action == self._domain.action_of("stand")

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
                or (not forbidden.step.until and not act.step.until and self._halts(forbidden))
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
    if "then" in rest[0].led_by or any("colon" in clause.led_by for clause in rest[1:]):
        return False  # "Go: then wait" and "go - wait - go" are lists.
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
