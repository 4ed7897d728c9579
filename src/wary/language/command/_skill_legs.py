"""Writes the legs of a draft that names or implies a skill."""

import math
from dataclasses import replace

from wary.command import Leg
from wary.language.command._drafts import Draft
from wary.language.command._manoeuvre_legs import BESIDE, ManoeuvreWriter
from wary.language.command._pieces import (
    Aim,
    Amount,
    Angle,
    Heading,
    Place,
    Side,
)

# No turn at a junction ends within this, so "left, three feet" is a step aside.
_SIDESTEP_M = 5.0


class SkillWriter(ManoeuvreWriter):
    def _does(self, draft: Draft) -> str:
        return self._domain.skills[draft.skill].does if draft.skill else ""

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
        if relation in BESIDE:
            leg, relation = replace(leg, side=BESIDE[relation]), "beside"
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
