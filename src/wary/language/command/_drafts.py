"""Decides where one leg of a command ends and the next begins."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from wary.domain import Domain
from wary.language.command._pieces import (
    Aim,
    Amount,
    Angle,
    Ban,
    Deed,
    Detail,
    Heading,
    Mark,
    Order,
    Pace,
    Piece,
    Place,
    Proviso,
    Said,
    Vague,
    Verb,
)

_D = TypeVar("_D", bound=Detail)


@dataclass
class Draft:
    """`link` is the word that led here. It has room for one of each kind of detail.

    `checks` can be settled only once the action is known.
    """

    link: str = ""
    actions: list[str] = field(default_factory=list)
    joined_by: str = ""
    loose: bool = False
    vague: Vague | None = None
    skill: str = ""
    banned: tuple[str, ...] = ()
    details: dict[type, Said] = field(default_factory=dict)
    checks: list[Said] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)

    def get(self, kind: type[_D]) -> _D | None:
        piece = self.details[kind].piece if kind in self.details else None
        return piece if isinstance(piece, kind) else None

    def take(self, kind: type[_D]) -> _D | None:
        """A detail that nothing takes is left over."""
        piece = self.get(kind)
        self.details.pop(kind, None)
        return piece

    def has_motion(self) -> bool:
        heading = self.get(Heading)
        faces = heading and heading.is_faced
        return bool(self.actions or self.loose or self.vague or self.skill or faces)

    def is_settled(self) -> bool:
        """Whether it says where or how far, and so is more than a false start."""
        return bool(self.details.keys() - {Pace})

    def lacks_angle(self, domain: Domain) -> bool:
        """Whether it names a side to turn to, and no more."""
        turns = [domain.actions[name].motion.turn_deg for name in dict.fromkeys(self.actions)]
        return len(turns) == 1 and bool(turns[0]) and not self.is_settled()

    def is_empty(self) -> bool:
        return not (self.has_motion() or self.banned or self.details or self.checks)


class Drafter:
    def __init__(self, domain: Domain, said: list[Said]) -> None:
        self._domain, self._said = domain, said
        self._together = any(s.piece == "together" for s in said)
        self._drafts = [Draft()]
        self._link = ""
        self._correction: Said | None = None
        self._or: Said | None = None
        # Details of a leg that was begun anew, which may be said again.
        self._overruled: set[type] = set()
        self.leftover: list[Said] = []

    def drafts(self) -> list[Draft]:
        for at, said in enumerate(self._said):
            later = (s.piece for s in self._said[at + 1 :] if s.piece not in ("polite", "remark"))
            if said.piece is None:
                self.leftover.append(said)
            elif isinstance(said.piece, str):
                self._mark(said.piece, said)
            else:
                self._add(said, next(later, None))
                self._link = ""
            self._drafts[-1].said.append(said)
        self._leave_open()
        return [draft for draft in self._drafts if not draft.is_empty()]

    def _leave_open(self) -> None:
        """ "Left, no" takes something back, and "left or" leaves something open."""
        if said := self._correction or (self._link == "or" and self._or):
            self.leftover.append(said)

    def _next_draft(self, link: str) -> Draft:
        self._drafts.append(Draft(link))
        self._overruled = set()
        return self._drafts[-1]

    def _mark(self, mark: Mark, said: Said) -> None:
        draft = self._drafts[-1]
        if mark == "then":
            self._leave_open()
            if (
                draft.has_motion() or draft.details.keys() & {Amount, Angle}
            ) and not self._together:
                self._next_draft("then")
            self._link = self._link or "and"
        elif mark == "correction" and not draft.is_empty():
            self._correction = said
        elif mark == "correction" and len(self._drafts) > 1:
            self.leftover.append(said)
        elif mark == "whichever" and self._link == "or":
            pass  # "Left, or maybe right"
        elif mark == "whichever" and len(draft.actions) < 2:
            draft.checks.append(said)
        elif mark in ("or", "and", "but", "comma") and self._link != "or":
            self._link, self._or = self._link or mark if mark == "comma" else mark, said

    def _add(self, said: Said, following: Piece | None) -> None:
        piece = said.piece
        if self._correction:
            self._take_back(piece)
        if self._link == "or" and self._or and not isinstance(piece, Order | Vague):
            self.leftover += [self._or, said]
        elif isinstance(piece, Order) and self._is_afterthought(piece, following):
            self._drafts[-2].actions.append(piece.action)
        elif self._qualifies_skill(piece, following):
            self.leftover.append(said)
        elif isinstance(piece, Deed):
            self._add_deed(piece)
        elif isinstance(piece, Order | Vague):
            self._add_motion(piece, said, following)
        elif isinstance(piece, Ban):
            self._drafts[-1].banned += piece.actions
        elif isinstance(piece, Place) and piece.relation != "not":
            self._add_place(piece, said, following)
        elif isinstance(piece, Detail) and not isinstance(piece, Place):
            self._add_detail(piece, said, following)
        else:
            opens = isinstance(piece, Proviso) and self._opens_leg(following)
            (self._next_draft(self._link) if opens else self._drafts[-1]).checks.append(said)

    def _take_back(self, piece: Piece | None) -> None:
        """What follows "no, I mean" replaces its like in the leg."""
        draft = self._drafts[-1]
        is_other = isinstance(piece, Verb) and self._does(draft) == "picture"
        # In "left ninety degrees, no, three feet" there is nothing for the feet to replace.
        turns = isinstance(piece, Order) and self._turns(piece.action)
        measure = Angle if turns else type(piece)
        others = draft.details.keys() & {Amount, Angle} - {measure}
        lacks_like = measure in (Amount, Angle) and measure not in draft.details and others
        if lacks_like and self._correction and not (turns and any(map(self._turns, draft.actions))):
            self.leftover.append(self._correction)
        elif isinstance(piece, Verb) and not is_other:
            if draft.skill or isinstance(piece, Deed):
                draft.details.clear()
            draft.actions, draft.loose, draft.vague, draft.joined_by = [], False, None, ""
            draft.skill = ""
            self._overruled = set(draft.details)
        elif isinstance(piece, Detail) and getattr(piece, "relation", "") != "not":
            draft.details.pop(type(piece), None)
        elif self._correction:
            self.leftover.append(self._correction)
        self._correction, self._link = None, ""

    def _does(self, draft: Draft) -> str:
        return self._domain.skills[draft.skill].does if draft.skill else ""

    def _opens_leg(self, following: Piece | None) -> bool:
        """Whether a detail goes with the step behind it: "and at the door, left"."""
        fronted = self._link == "and" or isinstance(following, Verb)
        return self._drafts[-1].has_motion() and bool(self._link) and fronted

    def _turns(self, action: str) -> bool:
        return bool(self._domain.actions[action].motion.turn_deg)

    def _is_afterthought(self, piece: Order, following: Piece | None) -> bool:
        """As the side in "turn ninety degrees and take a picture, to the right"."""
        if len(self._drafts) < 2 or self._does(self._drafts[-1]) != "picture" or following:
            return False
        turn = self._drafts[-2]
        lacks_side = turn.vague and turn.get(Angle) and not turn.actions
        return piece.bare and bool(lacks_side)

    def _qualifies_skill(self, piece: Piece | None, following: Piece | None) -> bool:
        """A direction right behind a skill is no step of its own: "a picture to your left"."""
        does = "" if self._link else self._does(self._drafts[-1])
        if does == "drive" and isinstance(piece, Deed):
            return True
        is_turn = isinstance(piece, Order) and piece.bare and self._turns(piece.action)
        return bool(does) and is_turn and not isinstance(following, Angle | Amount | Place)

    def _add_deed(self, deed: Deed) -> None:
        draft, link = self._drafts[-1], self._link
        backs = self._domain.skills[deed.skill].does == "back_up"
        is_open = not (draft.actions or draft.vague) and draft.skill in ("", deed.skill * backs)
        # "Move three feet back" is one leg, and "move three feet and back up" two.
        is_same = is_open and not link if draft.has_motion() else not draft.get(Amount) or backs
        is_false_start = draft.loose and is_open and link == "comma" and not draft.is_settled()
        if not ((is_same and (backs or not draft.get(Amount))) or is_false_start):
            draft = self._next_draft(link)
        draft.skill, draft.loose = deed.skill, False

    def _draft_for(self, piece: Order | Vague, following: Piece | None) -> Draft:
        """For a motion that is neither one of several choices nor made at once with another."""
        draft, link, settled = self._drafts[-1], self._link, self._drafts[-1].is_settled()
        action = piece.action if isinstance(piece, Order) else None
        is_bare = isinstance(piece, Order) and piece.bare
        turns = bool(action and self._turns(action))
        lacks_side = draft.get(Angle) and not draft.actions
        if draft.skill:
            return self._next_draft(link)
        # "To your left, move forty degrees"
        is_unsided = isinstance(piece, Vague) or piece.loose
        if (
            is_unsided
            and isinstance(following, Angle)
            and link in ("", "comma")
            and draft.lacks_angle(self._domain)
        ):
            return draft
        if not draft.has_motion():
            amount = draft.get(Amount)
            is_apart = amount and not amount.lead_up and link and (link != "comma" or turns)
            return self._next_draft(link) if is_apart else draft
        if link in ("", "comma") and is_bare and (lacks_side or draft.actions == [action]):
            is_repeat = turns and link and not draft.get(Angle)
            return self._next_draft(link) if is_repeat else draft
        if link in ("", "comma") and not draft.actions and not is_bare:
            is_unfinished = not draft.details.keys() & {Amount, Heading, Place, Aim}
            if is_unfinished and (turns or not action or not settled):  # "Move, can you turn..."
                draft.loose, self._overruled = False, set(draft.details)
                return draft
        if not link:
            is_measured = draft.details.keys() & {Amount, Angle, Heading, Aim} and not is_bare
            is_other = draft.actions and action and action not in draft.actions
            is_repeat = turns and action in draft.actions
            if is_measured or is_repeat or (is_other and settled and isinstance(following, Place)):
                return self._next_draft("then" if is_other else "")
            draft.joined_by = "and" if is_other else draft.joined_by
            return draft
        # With nothing to tell them apart, "left, right" may be two legs or a change of mind.
        rivals = turns and any(map(self._turns, draft.actions)) and action not in draft.actions
        is_told = isinstance(following, Amount | Place | Angle | Aim)
        apart = isinstance(following, Place) and (following.further or link == "comma")
        # "Go on, but stay" asks for both at once.
        stands = bool(action and not self._domain.actions[action].moves)
        is_diagonal = is_bare and turns and not settled and isinstance(following, Amount)
        if (
            is_diagonal
            or (link == "but" and stands and not is_told)
            or (rivals and not (settled or apart or isinstance(following, Angle)))
        ):
            draft.joined_by = "and"
            return draft
        repeats = [action] == draft.actions and not (is_told or turns)
        completes = draft.vague and action and link == "comma"
        return self._next_draft(link) if settled or not (repeats or completes) else draft

    def _add_motion(self, piece: Order | Vague, said: Said, following: Piece | None) -> None:
        draft, link = self._drafts[-1], self._link
        if link == "or" and self._or and (draft.skill or not draft.has_motion()):
            self.leftover += [self._or, said]
        elif link == "or" or self._together:
            draft.joined_by = "or" if link == "or" else "and"
            draft.actions += [self._domain.action_of("drive")] * (draft.loose and bool(link))
        else:
            draft = self._draft_for(piece, following)
        if (place := draft.get(Place)) and place.relation == "up_to" and not draft.has_motion():
            draft.details[Place] = replace(
                draft.details[Place], piece=replace(place, relation="at")
            )
        if isinstance(piece, Vague):
            draft.vague = piece
        elif piece.loose and not (draft.joined_by and link):
            draft.loose = True
        else:
            draft.actions.append(piece.action)
            draft.vague = None if self._turns(piece.action) and not draft.joined_by else draft.vague

    def _fits(self, piece: Detail, draft: Draft) -> bool:
        """Whether a detail that follows a pause can still be that leg's."""
        if isinstance(piece, Angle):
            stands_or_goes = draft.actions and not any(map(self._turns, draft.actions))
            return not (draft.skill or stands_or_goes or draft.details.keys() & {Amount, Angle})
        if isinstance(piece, Heading):
            return not (draft.skill or draft.details.keys() & {Amount, Heading})
        if isinstance(piece, Amount) and self._does(draft) in ("picture", "call", "name_place"):
            return False
        return type(piece) not in draft.details

    def _add_detail(self, piece: Detail, said: Said, following: Piece | None) -> None:
        draft = self._drafts[-1]
        old = draft.get(type(piece))
        is_implied = isinstance(old, Angle) and old.skill
        is_slight = isinstance(old, Amount) and old.is_slight
        gives_way = is_implied or is_slight or type(piece) in self._overruled
        # The side that follows an angle is no new step: "turn, forty degrees left".
        is_sided = (
            isinstance(piece, Angle | Amount) and isinstance(following, Order) and following.bare
        )
        completes = isinstance(piece, Angle) and not is_sided and draft.lacks_angle(self._domain)
        opens = not completes and self._opens_leg(None if is_sided else following)
        if opens or (self._link and not gives_way and not self._fits(piece, draft)):
            draft = self._next_draft(self._link)
        elif isinstance(old, Pace) and isinstance(piece, Pace) and piece.speed_mps:
            said = replace(said, piece=replace(piece, skill=old.skill))  # "Speed up to..."
        elif old and old != piece and not gives_way:
            self.leftover.append(said)
            return
        elif old and isinstance(piece, Amount | Angle) and not gives_way:
            self.leftover.append(said)
        self._overruled.discard(type(piece))
        draft.details[type(piece)] = said

    def _add_place(self, place: Place, said: Said, following: Piece | None) -> None:
        draft = self._drafts[-1]
        if self._opens_leg(following) or (draft.get(Place) and draft.has_motion() and self._link):
            draft = self._next_draft(self._link)
        old = draft.get(Place) or Place(None)
        marks = self._domain.landmarks
        seen = [p.landmark for p in (old, place) if p.landmark and marks[p.landmark].facts]
        if len(set(seen)) > 1 or (min(old.count, place.count) > 1 and old.count != place.count):
            self.leftover.append(said)
        # "At the gate in the hall": the landmark that can be seen says more.
        landmark = seen[0] if seen else place.landmark or old.landmark
        if old.relation == "up_to" and place.relation != "up_to" and old.landmark != place.landmark:
            self.leftover.append(said)
        place = replace(place, landmark=landmark, count=max(old.count, place.count))
        draft.details[Place] = replace(said, piece=place)
