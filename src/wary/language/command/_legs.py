"""Turns a command's drafts into legs. Words that no leg does justice to are left over."""

from dataclasses import replace
from functools import partial

from wary.command import Leg
from wary.domain.formula import atoms_of, parse_ltl
from wary.language.command._drafts import Draft
from wary.language.command._pieces import (
    Aim,
    Amount,
    Angle,
    Duration,
    Heading,
    Pace,
    Piece,
    Place,
    Proviso,
    Side,
)
from wary.language.command._skill_legs import SkillWriter
from wary.steps import cleared_by_standstill


class LegWriter(SkillWriter):
    def legs(self, drafts: list[Draft]) -> tuple[Leg, ...]:
        legs: list[Leg] = []
        last: list[Leg] = []
        for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
            if following and self._only_leads_to(draft, following):
                self._join(draft, following)
                continue
            own = self._paced(draft)
            self.leftover += draft.details.values()
            if own == last and self._may_be_a_repeat(draft, own):
                legs[-1] = replace(legs[-1], uncounted=legs[-1].uncounted or "times")
            elif not (legs and own and self._adds_nothing(own[0], legs[-1], draft)):
                legs += own
            last = own
        return tuple(legs)

    def _may_be_a_repeat(self, draft: Draft, legs: list[Leg]) -> bool:
        words = self._grammar.quoted(draft.said[0].start, draft.said[-1].end)
        is_anew = self._grammar.lexicon.mentions("anew", words)
        is_one_move = len(legs) == 1 and legs[0].does(self._domain) in ("drive", "back_up", "turn")
        return is_one_move and draft.link in ("", "comma") and not is_anew and not legs[0].heading

    def _adds_nothing(self, leg: Leg, before: Leg, draft: Draft) -> bool:
        """After "left", "stay on this road" orders no more. Nor does "park" after a stop there."""
        does, did = leg.does(self._domain), before.does(self._domain)
        is_bare = leg == Leg(leg.action, side=leg.side) and draft.link != "then"
        is_there = does == "pull_over" and did in ("go_to", "pull_over", "stop_at")
        # "Turn round and go the other way" is one turn.
        is_about = leg.as_row(self._domain).get("turn_deg") == 180 and draft.link == "and"
        if leg.action == before.action and (is_about or (does == "go_to" and leg == before)):
            return True
        return is_bare and (is_there or (does == "keep_lane" and before.travels(self._domain)))

    def _stops_somewhere(self, draft: Draft) -> bool:
        stands = bool(draft.actions) and not any(
            self._domain.actions[a].moves for a in draft.actions
        )
        stops = stands or self._does(draft) in ("go_to", "pull_over")
        return stops and bool(draft.details.keys() & {Aim, Place})

    def _only_leads_to(self, draft: Draft, following: Draft) -> bool:
        """Whether the draft is part of the next leg: "drive up to the door and turn left"."""
        place, there = draft.get(Place), following.get(Place)
        if draft.details.keys() - {Place, Pace, Side} or draft.vague or draft.banned:
            return False
        ahead = set(draft.actions) <= {self._ahead} and self._does(draft) in ("", "keep_lane")
        if place is None:
            is_aside = self._does(draft) == "change_lane" and not draft.get(Side)
            stops = self._does(draft) == "pull_over" or is_aside or draft.actions == [self._stand]
            if self._stops_somewhere(following):
                return ahead or (stops and following.link != "then")
            goes_on = set(following.actions) <= {self._ahead} and not following.skill
            is_restart = following.link in ("", "comma") and following.is_settled()
            is_same = draft.actions and following.actions == draft.actions
            if not draft.skill and (following.get(Heading) or is_same):
                return is_restart or (ahead and following.link == "and" and following.is_settled())
            if following.get(Angle) and not following.vague and following.link == "comma":
                return ahead and not draft.skill and not following.loose
            if following.get(Amount):
                return ahead and goes_on and (following.link != "then" or not draft.actions)
            named = there is not None and there.landmark is not None and not there.further
            return ahead and named and following.link == "and"
        if following.details.keys() - {Place, Pace, Duration} or following.skill:
            return False
        if there and (there.landmark not in (None, place.landmark) or there.count > 1):
            return False
        if place.relation == "up_to":
            return ahead
        # The rules make this standstill anyway.
        facts = set(self._domain.landmarks[place.landmark].facts) if place.landmark else set()
        stands = draft.actions == [self._stand] and not (there and there.further)
        return stands and bool(facts) and facts <= cleared_by_standstill(self._domain)

    def _join(self, draft: Draft, following: Draft) -> None:
        if place := draft.get(Place):
            at = replace(draft.details[Place], piece=replace(place, relation="at"))
            following.details[Place] = at
        if Pace in draft.details:
            following.details.setdefault(Pace, draft.details[Pace])
        following.checks += draft.checks

    def _paced(self, draft: Draft) -> list[Leg]:
        domain, pace, amount = self._domain, draft.take(Pace), draft.get(Amount)
        if pace is None:
            return self._awaiting(draft)
        if amount and amount.is_slight:
            draft.take(Amount)
        if draft.details.keys() == {Place} and not draft.has_motion() and 0 < pace.share < 1:
            self.remarks.append(draft.details.pop(Place))  # To slow down early does no harm.
        has_aim = draft.details.keys() & {Aim, Amount} and not draft.has_motion()
        draft.loose |= bool(has_aim)  # "Slow down as we pass the cart."
        # "Go slower" only sets the pace.
        is_only_pace = draft.loose and pace.share and replace(draft, loose=False).is_empty()
        legs = [] if draft.is_empty() or is_only_pace else self._awaiting(draft)
        paced = partial(replace, speed_mps=pace.speed_mps, speed_share=pace.share)
        if not any(leg.travels(domain) for leg in legs):
            return [paced(Leg(pace.skill)), *legs]
        return [paced(leg) if leg.travels(domain) else leg for leg in legs]

    def _awaiting(self, draft: Draft) -> list[Leg]:
        """With a wait before the legs, for whatever the rules would not wait for anyway."""
        domain, duration = self._domain, draft.get(Duration)
        way = self._way_to_skill(draft)
        legs = self._of_skill(draft) or self._on_the_spot(draft) or self._to_an_aim(draft)
        legs = [*way, *(legs or self._manoeuvre(draft))]
        if duration and legs[-1].action and legs[-1].does(domain) in ("stand", "follow"):
            legs[-1] = replace(legs[-1], duration_s=duration.seconds)
            draft.take(Duration)
        elif duration and legs[-1].does(domain) in ("go_to", "stop_at", "pull_over"):
            legs.append(Leg(self._stand, duration_s=duration.seconds))
            draft.take(Duration)
        awaited: set[str] = set()
        for said in (own for own in draft.checks if not self._is_met(own.piece, legs[0])):
            is_wait = isinstance(said.piece, Proviso) and said.piece.over and legs[0].action
            if (
                isinstance(said.piece, Proviso)
                and is_wait
                and not self._is_elsewhere(said.piece, legs[0])
            ):
                awaited |= said.piece.over
            else:
                self.leftover.append(said)
        if not awaited:
            return legs
        wait = Leg(domain.action_of("wait"), awaited=tuple(n for n in domain.facts if n in awaited))
        if replace(legs[0], landmark=None).is_bare_stop(domain):
            return [replace(wait, action=legs[0].action, landmark=legs[0].landmark), *legs[1:]]
        return [wait, *legs]

    def _is_elsewhere(self, proviso: Proviso, leg: Leg) -> bool:
        is_manoeuvre = leg.does(self._domain) == "drive"
        return is_manoeuvre and proviso.landmark not in (None, leg.landmark)

    def _is_met(self, piece: Piece | None, leg: Leg) -> bool:
        if isinstance(piece, Place):
            return leg.landmark not in (None, piece.landmark)
        if not isinstance(piece, Proviso):
            return leg.action is None
        if self._is_elsewhere(piece, leg):
            return False
        if leg.action is None:
            return all(self._is_held(piece, name, leg) for name in leg.choices)
        if not leg.travels(self._domain):
            return piece.ordered and not piece.over
        return (
            self._is_held(piece, leg.action, leg)
            if leg.does(self._domain) == "drive"
            else not piece.over
        )

    def _is_held(self, proviso: Proviso, action: str, leg: Leg) -> bool:
        """Whether safety rules hold the action back for all that the proviso awaits."""
        domain = self._domain
        here = domain.landmarks[leg.landmark].facts if leg.landmark else ()
        given = set(here) if len(here) == 1 else set()
        names = {atom for atom, actions in domain.action_atoms().items() if action in actions}
        rules = [
            set(atoms_of(parse_ltl(r.ltl))) for r in domain.rules.values() if r.kind == "safety"
        ]
        triggers = [atoms & set(domain.fact_atoms()) for atoms in rules if atoms & names]
        return all(any({fact} <= t <= given | {fact} for t in triggers) for fact in proviso.over)
