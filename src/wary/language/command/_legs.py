"""Turns a command's drafts into legs. Words that no leg does justice to are left over."""

import math
from dataclasses import replace
from functools import partial

from wary.command import Leg
from wary.domain.formula import atoms_of, parse_ltl
from wary.language.command._drafts import Draft
from wary.language.command._orders import OrderGrammar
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
    Said,
    Side,
)
from wary.steps import cleared_by_standstill

# No turn at a junction ends within this, so "left, three feet" is a step aside.
_SIDESTEP_M = 5.0
_BESIDE = {"left_of": "left", "right_of": "right"}


class LegWriter:
    """`remarks` gets the details that add nothing, as the door in "two feet toward the door"."""

    def __init__(self, grammar: OrderGrammar) -> None:
        self._grammar, self._domain = grammar, grammar.domain
        self._ahead, self._stand = map(self._domain.action_of, ("drive", "stand"))
        self.leftover: list[Said] = []
        self.remarks: list[Said] = []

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

    def _does(self, draft: Draft) -> str:
        return self._domain.skills[draft.skill].does if draft.skill else ""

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

    def _way_to_skill(self, draft: Draft) -> list[Leg]:
        """What comes before it: "after the gate", "in fifty metres", "at the table"."""
        does, go_to = self._does(draft), self._domain.skill_of("go_to")
        place, amount, aim = draft.get(Place), draft.get(Amount), draft.get(Aim)
        if does and place and place.relation == "after":
            draft.take(Place)
            return [Leg(self._ahead, place.landmark, place.count)]
        if does in ("pull_over", "change_lane") and amount and amount.lead_up and not place:
            return self._way_after(draft)
        if does in ("picture", "call") and go_to and aim and aim.relation == "at":
            draft.take(Aim)
            return [self._aimed(Leg(go_to), aim)]
        return []

    def _of_skill(self, draft: Draft) -> list[Leg]:
        if not draft.skill:
            return []
        skill = self._domain.skills[draft.skill]
        leg, does = Leg(draft.skill, speed_mps=skill.speed_mps or 0.0), skill.does
        if does in ("change_lane", "keep_lane", "pull_over", "go_round", "go_to"):
            side = draft.take(Side)
            leg = replace(leg, side=side.name if side and does != "go_to" else "")
        if does in ("drive", "back_up", "follow", "keep_lane"):
            leg = self._with_length(leg, draft, skill.distance_m)
        if does in ("go_to", "follow", "go_round", "name_place"):
            is_through = (aim := draft.get(Aim)) and aim.relation == "through"
            aim = None if is_through else draft.take(Aim)
            return [self._aimed(leg, aim) if aim else leg]
        if does == "pull_over" and draft.get(Place):
            draft.actions = [self._stand]
            return self._manoeuvre(draft)
        if does in ("pull_over", "change_lane", "keep_lane") and (aim := draft.get(Aim)):
            draft.actions = [self._stand]
            there = self._to_an_aim(draft)
            is_first = aim.relation in ("past", "after")
            if does == "pull_over" or not (is_first or leg.side):
                return there or [leg]
            return [*there, leg] if is_first else [leg, *there]
        return [leg]

    def _with_length(self, leg: Leg, draft: Draft, preset_m: float | None) -> Leg:
        amount, backs = draft.get(Amount), leg.does(self._domain) == "back_up"
        distance_m = amount.distance_m if amount else preset_m
        if distance_m or (amount and amount.uncounted):
            draft.take(Amount)
        uncounted = (amount.uncounted if amount else "") or "metres" * (backs and not distance_m)
        return replace(
            leg, distance_m=distance_m and distance_m * (-1) ** backs, uncounted=uncounted
        )

    def _aimed(self, leg: Leg, aim: Aim) -> Leg:
        is_placed = leg.does(self._domain) in ("go_to", "drive")
        relation = {"toward": "at", "after": "past"}.get(aim.relation, aim.relation) * is_placed
        if relation in _BESIDE:
            leg, relation = replace(leg, side=_BESIDE[relation]), "beside"
        if aim.is_thing:
            return replace(leg, target=aim.words, relation=relation)
        return replace(leg, place=aim.words, relation=relation)

    def _on_the_spot(self, draft: Draft) -> list[Leg]:
        """A turn by an angle, to a heading or toward a thing, and the way that follows it."""
        domain, skill = self._domain, self._domain.skill_of("turn")
        angle, aim, amount = draft.get(Angle), draft.get(Aim), draft.get(Amount)
        turns = {n: own.motion.turn_deg for n, own in domain.actions.items() if own.motion.turn_deg}
        ways = [name for name in dict.fromkeys(draft.actions) if name in turns]
        is_banned = set(draft.banned) & set(ways or turns)
        is_plain = not (draft.joined_by or is_banned or draft.get(Place)) and len(ways) < 2
        if not (skill and is_plain and all(domain.actions[a].moves for a in draft.actions)):
            return []
        if (heading := draft.get(Heading)) and (not angle or angle.skill):
            draft.take(Heading), draft.take(Angle)
            goes = draft.loose or self._ahead in draft.actions
            is_open = goes and not (heading.is_faced or ways or draft.vague or amount)
            way = [Leg(self._ahead, uncounted="metres")] if is_open else self._way_after(draft)
            return [Leg(skill, heading=heading.name), *way]
        if self._ahead in draft.actions:
            return []
        if draft.vague and aim and aim.relation == "toward" and not (angle or ways):
            draft.take(Aim)
            return [self._aimed(Leg(skill), aim)]
        is_slight = amount and amount.is_slight and not amount.lead_up and (ways or draft.vague)
        is_aside = (
            amount and ways and not amount.lead_up and 0 < (amount.distance_m or 0) < _SIDESTEP_M
        )
        if not (angle or is_slight or is_aside) or (amount and amount.lead_up and not angle):
            return []
        draft.take(Angle), is_slight and draft.take(Amount)
        leg = self._by_angle(angle or Angle(turns[ways[0]] if ways else 1), ways, turns)
        leg = replace(leg, uncounted="degrees") if is_slight and not angle else leg
        way = self._way_after(draft)
        return (
            [*way, leg]
            if amount and amount.lead_up and not self._is_ahead(amount, draft)
            else [leg, *way]
        )

    def _is_ahead(self, amount: Amount, draft: Draft) -> bool:
        """Whether the distance was said after the angle, with no "in" or "after" before it."""
        said = next(own for own in draft.said if own.piece == amount)
        return not self._grammar.text.at(said.start, "lead_up") and draft.said[-1] is said

    def _by_angle(self, angle: Angle, ways: list[str], turns: dict[str, float]) -> Leg:
        sides = [name for name, turn_deg in turns.items() if abs(turn_deg) < 180]
        degrees = angle.degrees
        if ways and ways[0] in sides:
            return Leg(ways[0], turn_deg=math.copysign(degrees, turns[ways[0]]))
        if angle.skill:
            return Leg(angle.skill, turn_deg=degrees)
        if degrees % 180:
            return Leg(choices=tuple(sides), joined_by="or", turn_deg=degrees)
        presets = {name: own.turn_deg for name, own in self._domain.skills.items()}
        named = (name for name, turn_deg in (turns | presets).items() if turn_deg == degrees)
        return Leg(next(named, self._domain.skill_of("turn")), turn_deg=degrees)

    def _way_after(self, draft: Draft) -> list[Leg]:
        amount = draft.get(Amount)
        if not (amount and (amount.distance_m or amount.uncounted)):
            return []
        draft.take(Amount)
        self._leave_bearing_aside(draft)
        return [Leg(self._ahead, distance_m=amount.distance_m, uncounted=amount.uncounted)]

    def _leave_bearing_aside(self, draft: Draft) -> None:
        if (aim := draft.get(Aim)) and aim.relation in ("toward", "through"):
            self.remarks.append(draft.details.pop(Aim))

    def _to_an_aim(self, draft: Draft) -> list[Leg]:
        domain, aim, amount = self._domain, draft.get(Aim), draft.get(Amount)
        if draft.vague or draft.joined_by or self._ahead in draft.banned or not draft.has_motion():
            return []
        if any(domain.actions[name].motion.turn_deg for name in draft.actions):
            return []
        turn, is_headed = domain.skill_of("turn"), aim and aim.is_thing and aim.relation == "toward"
        if amount and amount.distance_m and aim and is_headed and turn and not draft.actions:
            draft.take(Aim)
            return [self._aimed(Leg(turn), aim), *self._way_after(draft)]
        if amount and amount.distance_m:
            self._leave_bearing_aside(draft)
        elif aim and aim.relation == "after" and (draft.loose or self._ahead in draft.actions):
            return []  # "Go after the cart" may be to follow it, to pass it or to wait for it.
        elif aim and aim.relation != "through" and (skill := domain.skill_of("go_to")):
            draft.take(Aim), draft.take(Side)
            if (place := draft.get(Place)) and place.relation == "at" and aim.relation == "past":
                return [*self._manoeuvre(draft), self._aimed(Leg(skill), aim)]
            return [self._aimed(Leg(skill), aim)]
        elif not aim and (skill := domain.skill_of("pull_over")) and (side := draft.take(Side)):
            return [Leg(skill, side=side.name)]
        return []

    def _choices(self, draft: Draft) -> list[str]:
        actions, known = list(dict.fromkeys(draft.actions)), self._domain.actions
        angle, amount = draft.get(Angle), draft.get(Amount)
        turns = [name for name, action in known.items() if action.motion.turn_deg]
        if draft.vague and not draft.joined_by and not set(actions) & set(turns):
            turns = [
                n for n in turns if not angle or abs(known[n].motion.turn_deg) == angle.degrees
            ]
            return [name for name in turns if name not in draft.banned] if draft.vague.turns else []
        if draft.vague and draft.joined_by and len(actions) < 2:
            return []
        if actions or (draft.loose and not draft.banned) or (amount and not amount.lead_up):
            return actions or [self._ahead]
        if any(isinstance(s.piece, Proviso) and s.piece.ordered for s in draft.checks):
            return [self._domain.action_of("wait")]
        return []

    def _manoeuvre(self, draft: Draft) -> list[Leg]:
        domain, choices = self._domain, self._choices(draft)
        place = draft.get(Place) or Place(None)
        if place.relation == "up_to" and choices == [self._ahead] and not draft.get(Amount):
            choices = [self._stand]
        leg = Leg(landmark=place.landmark, count=place.count, forbidden=draft.banned)
        if len(choices) == 1 and choices[0] not in draft.banned:
            leg = replace(leg, action=choices[0])
        elif choices:
            leg = replace(leg, choices=tuple(choices), joined_by=draft.joined_by or "or")
        for said in draft.checks:
            if isinstance(said.piece, Proviso) and said.piece.landmark:
                seen = leg.landmark and domain.landmarks[leg.landmark].facts
                leg = leg if seen else replace(leg, landmark=said.piece.landmark)
        turns_deg = [abs(domain.actions[name].motion.turn_deg) for name in choices]
        if (angle := draft.get(Angle)) and angle.degrees in turns_deg:
            draft.take(Angle)
        if (
            (aim := draft.get(Aim))
            and aim.is_thing
            and aim.relation not in ("in_front", *_BESIDE)
            and all(turns_deg)
        ):
            leg = self._at_a_thing(leg, aim, draft)
        legs = self._with_amount(leg, draft)
        stands = bool(leg.action) and not domain.actions[choices[0]].moves
        if (
            place.relation not in ("up_to", "before")
            or stands
            or (place.relation == "up_to" and not leg.action)
        ):
            draft.take(Place)
        if place.relation != "after" or choices == [self._ahead]:
            return legs
        junction = domain.junction_landmark()
        passing = Leg(self._ahead, place.landmark, place.count)
        return [
            passing,
            replace(legs[0], landmark=junction if all(turns_deg) else None, count=1),
            *legs[1:],
        ]

    def _at_a_thing(self, leg: Leg, aim: Aim, draft: Draft) -> Leg:
        if aim.relation in ("toward", "through"):
            self._leave_bearing_aside(draft)
            return leg
        draft.take(Aim)
        relation = {"before": "before", "past": "past", "after": "past"}.get(aim.relation, "at")
        named = self._grammar.lexicon.lattice(aim.words.split())
        facts = (own.value for own in named.at(0, "thing") if own.end == len(named.words))
        landmark = next(map(self._grammar.landmark_of, facts), None) if relation == "at" else None
        return replace(leg, target=aim.words, relation=relation, landmark=leg.landmark or landmark)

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

    def _with_amount(self, leg: Leg, draft: Draft) -> list[Leg]:
        amount = draft.get(Amount)
        if amount is None:
            return [leg]
        stretch = Leg(self._ahead, amount.landmark, amount.count, amount.distance_m)
        stretch = replace(stretch, uncounted=amount.uncounted)
        stands = leg.action is not None and not self._domain.actions[leg.action].moves
        # From where does "ten metres after the gate" count?
        goes_straight = self._domain.goes_straight(leg.action)
        follows_action = not goes_straight and not amount.lead_up
        two_counts = leg.count > 1 or amount.count > 1
        is_placed = bool(draft.get(Place) or leg.target)
        unclear = is_placed and (follows_action or two_counts or amount.lead_up)
        if not (unclear or (follows_action and (stands or amount.landmark))):
            draft.take(Amount)
        if goes_straight:
            stretch = replace(stretch, action=leg.action, forbidden=leg.forbidden)
            return [replace(stretch, landmark=leg.landmark or amount.landmark)]
        if amount.lead_up and amount.distance_m:
            return [replace(leg, distance_m=amount.distance_m)]
        return [stretch, leg] if amount.lead_up else [leg, stretch]
