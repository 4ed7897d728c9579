"""Writes the legs of a draft that names one of the domain's actions."""

from dataclasses import replace

from wary.command import Leg
from wary.language.command._drafts import Draft
from wary.language.command._orders import OrderGrammar
from wary.language.command._pieces import (
    Aim,
    Amount,
    Angle,
    Place,
    Proviso,
    Said,
)

BESIDE = {"left_of": "left", "right_of": "right"}


class ManoeuvreWriter:
    """`remarks` gets the details that add nothing, as the door in "two feet toward the door"."""

    def __init__(self, grammar: OrderGrammar) -> None:
        self._grammar, self._domain = grammar, grammar.domain
        self._ahead, self._stand = map(self._domain.action_of, ("drive", "stand"))
        self.leftover: list[Said] = []
        self.remarks: list[Said] = []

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
            and aim.relation not in ("in_front", *BESIDE)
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

    def _leave_bearing_aside(self, draft: Draft) -> None:
        if (aim := draft.get(Aim)) and aim.relation in ("toward", "through"):
            self.remarks.append(draft.details.pop(Aim))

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
