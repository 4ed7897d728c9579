"""Puts the pieces of a command into legs. A piece that fits nowhere is left over."""

from dataclasses import dataclass, field, replace

from wary.command import Command, Leg
from wary.domain import Domain
from wary.domain.formula import atoms_of, parse_ltl
from wary.language._pieces import Amount, Angle, Ban, Mark, Order, Piece, Place, Proviso, Vague
from wary.steps import cleared_by_standstill


@dataclass(frozen=True)
class Said:
    """A piece and its words as typed. With no piece, the words are not understood."""

    piece: Piece | None
    words: str


@dataclass
class _Draft:
    """`link` is the word that led here. `checks` can be settled only once the action is known."""

    link: str = ""
    actions: list[str] = field(default_factory=list)
    joined_by: str = ""
    loose: bool = False
    vague: Vague | None = None
    banned: tuple[str, ...] = ()
    place: Place | None = None
    amount: Amount | None = None
    amount_words: str = ""
    checks: list[Said] = field(default_factory=list)

    def has_motion(self) -> bool:
        return bool(self.actions or self.loose or self.vague)

    def is_empty(self) -> bool:
        return not (self.has_motion() or self.banned or self.place or self.amount or self.checks)


def command_of(domain: Domain, said: list[Said], text: str) -> Command:
    if all(isinstance(s.piece, str) and s.piece != "defiance" for s in said):
        return Command((Leg(),), (text,))
    builder = _Builder(domain, [s for s in said if s.piece != "polite"])
    finisher = _Finisher(domain)
    legs = finisher.legs(builder.drafts())
    defiant = any(s.piece == "defiance" for s in said)
    return Command(legs or (Leg(),), (*builder.leftover, *finisher.leftover), defiant)


class _Builder:
    """Decides where one leg ends and the next begins."""

    def __init__(self, domain: Domain, said: list[Said]) -> None:
        self._domain, self._said = domain, said
        self._together = any(s.piece == "together" for s in said)
        self._drafts = [_Draft()]
        self._link = ""
        self._correction = ""
        self.leftover: list[str] = []

    def drafts(self) -> list[_Draft]:
        for at, said in enumerate(self._said):
            following = next((s.piece for s in self._said[at + 1 : at + 2]), None)
            if said.piece is None:
                self.leftover.append(said.words)
            elif isinstance(said.piece, str):
                self._mark(said.piece, said.words)
            else:
                self._add(said, following)
                self._link = ""
        # "Left, no" takes something back, and "left or" leaves something open.
        if self._correction or self._link == "or":
            self.leftover.append(self._correction or self._link)
        return [draft for draft in self._drafts if not draft.is_empty()]

    def _next_draft(self, link: str) -> _Draft:
        self._drafts.append(_Draft(link))
        return self._drafts[-1]

    def _mark(self, mark: Mark, words: str) -> None:
        draft = self._drafts[-1]
        if mark == "then":
            if self._link == "or" or self._correction:
                self.leftover.append(self._correction or "or")
            if (draft.has_motion() or draft.amount) and not self._together:
                self._next_draft("then")
            self._link = self._link or "and"
        elif mark == "correction" and not draft.is_empty():
            self._correction = words
        elif mark == "correction" and len(self._drafts) > 1:
            self.leftover.append(words)
        elif mark == "whichever" and self._link == "or":
            pass  # "Left, or maybe right"
        elif mark == "whichever" and len(draft.actions) < 2:
            draft.checks.append(Said(mark, words))
        elif mark in ("or", "and", "but", "comma") and self._link != "or":
            self._link = self._link or mark if mark == "comma" else mark

    def _add(self, said: Said, following: Piece | None) -> None:
        piece, draft = said.piece, self._drafts[-1]
        if self._correction:
            self._take_back(piece)
        if self._link == "or" and not isinstance(piece, Order | Vague):
            self.leftover.append(f"or {said.words}")
        elif isinstance(piece, Order | Vague):
            self._add_motion(piece, said.words, following)
        elif isinstance(piece, Ban):
            draft.banned += piece.actions
        elif isinstance(piece, Place) and piece.relation != "not":
            self._add_place(piece, said.words, following)
        elif isinstance(piece, Amount):
            if self._opens_leg(following) or (draft.amount and self._link):
                draft = self._next_draft(self._link)
            if draft.amount:
                self.leftover.append(said.words)
            draft.amount, draft.amount_words = piece, said.words
        else:
            if isinstance(piece, Proviso) and self._opens_leg(following):
                draft = self._next_draft(self._link)
            draft.checks.append(said)

    def _take_back(self, piece: Piece | None) -> None:
        """What follows "no, I mean" replaces its like in the leg."""
        draft = self._drafts[-1]
        if isinstance(piece, Order | Vague):
            draft.actions, draft.loose, draft.vague, draft.joined_by = [], False, None, ""
        elif isinstance(piece, Place) and piece.relation != "not":
            draft.place = None
        elif isinstance(piece, Amount):
            draft.amount = None
        else:
            self.leftover.append(self._correction)
        self._correction = self._link = ""

    def _opens_leg(self, following: Piece | None) -> bool:
        """Whether a place or an amount goes with the step behind it: "and at the door, left"."""
        fronted = self._link == "and" or isinstance(following, Order | Vague)
        return self._drafts[-1].has_motion() and bool(self._link) and fronted

    def _turns(self, action: str) -> bool:
        return bool(self._domain.actions[action].motion.turn_deg)

    def _add_motion(self, piece: Order | Vague, words: str, following: Piece | None) -> None:
        draft, link = self._drafts[-1], self._link
        action = piece.action if isinstance(piece, Order) else None
        placed = bool(draft.place or draft.amount)
        if link == "or" and not draft.has_motion():
            self.leftover.append(f"or {words}")
        elif link == "or" or self._together:
            draft.joined_by = "or" if link == "or" else "and"
            draft.actions += [self._domain.action_of("drive")] * (draft.loose and bool(link))
        elif link and draft.has_motion():
            # With nothing to tell them apart, "left, right" may be two legs or a change of mind.
            rivals = bool(action and self._turns(action) and any(map(self._turns, draft.actions)))
            repeats = [action] == draft.actions and not isinstance(following, Amount | Place)
            apart = isinstance(following, Place) and (following.further or link == "comma")
            # "Go on, but stay" asks for both at once.
            stands = bool(action and not self._domain.actions[action].moves)
            if link == "but" and stands and not isinstance(following, Place | Amount):
                draft.joined_by = "and"
            elif rivals and not placed and not apart:
                draft.joined_by = "and"
                self.leftover += [words] if action in draft.actions else []
            elif placed or not (repeats or (draft.vague and action and link == "comma")):
                draft = self._next_draft(link)
        elif link and draft.amount and not draft.amount.lead_up:
            draft = self._next_draft(link)
        elif draft.actions and action and action not in draft.actions:
            if placed and isinstance(following, Place):
                draft = self._next_draft("then")
            else:
                draft.joined_by = "and"
        if draft.place and not draft.has_motion():
            draft.place = replace(draft.place, relation="at")
        if isinstance(piece, Vague):
            draft.vague = piece
        elif piece.loose and not (draft.joined_by and link):
            draft.loose = True
        else:
            draft.actions.append(piece.action)

    def _add_place(self, place: Place, words: str, following: Piece | None) -> None:
        draft = self._drafts[-1]
        if self._opens_leg(following) or (draft.place and draft.has_motion() and self._link):
            draft = self._next_draft(self._link)
        old = draft.place or Place(None)
        seen = [p.landmark for p in (old, place) if p.landmark and self._facts(p.landmark)]
        if len(set(seen)) > 1 or (min(old.count, place.count) > 1 and old.count != place.count):
            self.leftover.append(words)
        # "At the gate in the hall": the landmark that can be seen says more.
        landmark = seen[0] if seen else place.landmark or old.landmark
        if old.relation == "up_to" and place.relation != "up_to" and old.landmark != place.landmark:
            self.leftover.append(words)
        draft.place = replace(place, landmark=landmark, count=max(old.count, place.count))

    def _facts(self, landmark: str) -> tuple[str, ...]:
        return self._domain.landmarks[landmark].facts


class _Finisher:
    """Turns drafts into legs, and checks that each leg does all that its words ask."""

    def __init__(self, domain: Domain) -> None:
        self._domain, self._ahead = domain, domain.action_of("drive")
        self.leftover: list[str] = []

    def legs(self, drafts: list[_Draft]) -> tuple[Leg, ...]:
        legs: list[Leg] = []
        for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
            if following and self._only_leads_to(draft, following):
                place = draft.place and replace(draft.place, relation="at")
                following.place = following.place if place is None else place
                following.checks += draft.checks
            else:
                legs += self._with_amount(self._leg(draft), draft)
        return tuple(legs)

    def _only_leads_to(self, draft: _Draft, following: _Draft) -> bool:
        """Whether the draft is part of the next leg: "drive up to the door and turn left"."""
        place, there = draft.place, following.place
        if draft.amount or draft.vague or draft.banned or following.amount:
            return False
        ahead = set(draft.actions) <= {self._ahead}
        if place is None:
            named = there is not None and there.landmark is not None and not there.further
            return ahead and named and following.link == "and"
        if there and (there.landmark not in (None, place.landmark) or there.count > 1):
            return False
        if place.relation == "up_to":
            return ahead
        # The rules make this standstill anyway.
        facts = set(self._domain.landmarks[place.landmark].facts) if place.landmark else set()
        stands = draft.actions == [self._domain.action_of("stand")] and not (
            there and there.further
        )
        return stands and bool(facts) and facts <= cleared_by_standstill(self._domain)

    def _choices(self, draft: _Draft) -> list[str]:
        actions, known = list(dict.fromkeys(draft.actions)), self._domain.actions
        angles = {s.piece.degrees for s in draft.checks if isinstance(s.piece, Angle)}
        turns = [name for name, action in known.items() if action.motion.turn_deg]
        if draft.vague and not draft.joined_by and not set(actions) & set(turns):
            turns = [n for n in turns if not angles or abs(known[n].motion.turn_deg) in angles]
            return [name for name in turns if name not in draft.banned] if draft.vague.turns else []
        if draft.vague and draft.joined_by and len(actions) < 2:
            return []
        if (
            actions
            or (draft.loose and not draft.banned)
            or (draft.amount and not draft.amount.lead_up)
        ):
            return actions or [self._ahead]
        if any(isinstance(s.piece, Proviso) and s.piece.ordered for s in draft.checks):
            return [self._domain.action_of("wait")]
        return []

    def _leg(self, draft: _Draft) -> Leg:
        place, choices = draft.place or Place(None), self._choices(draft)
        if place.relation == "up_to" and choices == [self._ahead]:
            choices = []  # No action drives up to a place and no further, so ask what comes there.
        leg = Leg(landmark=place.landmark, count=place.count, forbidden=draft.banned)
        if len(choices) == 1 and choices[0] not in draft.banned:
            leg = replace(leg, action=choices[0])
        elif choices:
            leg = replace(leg, choices=tuple(choices), joined_by=draft.joined_by or "or")
        for said in draft.checks:
            if isinstance(said.piece, Proviso) and said.piece.landmark:
                seen = leg.landmark and self._domain.landmarks[leg.landmark].facts
                leg = leg if seen else replace(leg, landmark=said.piece.landmark)
        self.leftover += [said.words for said in draft.checks if not self._met(said.piece, leg)]
        if place.relation == "up_to" and leg.action and self._domain.actions[leg.action].moves:
            self.leftover.append(self._domain.landmarks[str(place.landmark)].says)
        return leg

    def _met(self, piece: Piece | None, leg: Leg) -> bool:
        if isinstance(piece, Place):
            return leg.landmark not in (None, piece.landmark)
        if isinstance(piece, Proviso) and piece.landmark not in (None, leg.landmark):
            return False
        if isinstance(piece, Angle):
            turns = [
                self._domain.actions[n].motion.turn_deg
                for n in [*filter(None, [leg.action]), *leg.choices]
            ]
            return piece.degrees in map(abs, turns)
        if leg.action is None:
            return not isinstance(piece, Proviso) or all(
                self._held(piece, n, leg) for n in leg.choices
            )
        return isinstance(piece, Proviso) and self._held(piece, leg.action, leg)

    def _held(self, proviso: Proviso, action: str, leg: Leg) -> bool:
        """Whether safety rules hold the action back for all that the proviso awaits.

        A leg cannot carry a wait, so any other proviso would be lost.
        """
        domain = self._domain
        if not domain.actions[action].moves:
            return proviso.ordered
        here = domain.landmarks[leg.landmark].facts if leg.landmark else ()
        given = set(here) if len(here) == 1 else set()
        names = {atom for atom, actions in domain.action_atoms().items() if action in actions}
        rules = [
            set(atoms_of(parse_ltl(r.ltl))) for r in domain.rules.values() if r.kind == "safety"
        ]
        triggers = [atoms & set(domain.fact_atoms()) for atoms in rules if atoms & names]
        return all(any({fact} <= t <= given | {fact} for t in triggers) for fact in proviso.over)

    def _with_amount(self, leg: Leg, draft: _Draft) -> list[Leg]:
        amount = draft.amount
        if amount is None:
            return [leg]
        stretch = Leg(self._ahead, amount.landmark, amount.count, amount.distance_m)
        stretch = replace(stretch, uncounted=amount.uncounted)
        stands = leg.action is not None and not self._domain.actions[leg.action].moves
        # From where does "ten metres after the gate" count?
        follows_action = leg.action != self._ahead and not amount.lead_up
        two_counts = leg.count > 1 or amount.count > 1
        unclear = draft.place is not None and (follows_action or two_counts or amount.lead_up)
        if unclear or (follows_action and (stands or amount.landmark)):
            self.leftover.append(draft.amount_words)
        if leg.action == self._ahead:
            return [
                replace(stretch, landmark=leg.landmark or amount.landmark, forbidden=leg.forbidden)
            ]
        if amount.lead_up and amount.distance_m:
            return [replace(leg, distance_m=amount.distance_m)]
        return [stretch, leg] if amount.lead_up else [leg, stretch]
