"""The grammar of the domain's skills."""

from collections.abc import Iterator

from wary.command import START
from wary.language.command._measures import MeasureGrammar
from wary.language.command._pieces import (
    Aim,
    Angle,
    Deed,
    Order,
    Pace,
    Piece,
    Reading,
    Side,
    Vague,
    Verb,
)
from wary.language.standstills import Forms

SIDEWAYS = ("change_lane", "pull_over")


class SkillGrammar(MeasureGrammar):
    def skills(self, start: int, forms: Forms) -> Iterator[Reading]:
        text = self.text
        for verb in text.at(start, "skill", "skill_short"):
            yield from self._skill(verb.value, verb.end) if verb.form in forms else ()
        yield from self._lanes(start, forms)
        verbs = [own.end for own in text.at(start, "capture") if own.form in forms]
        if skill := self.domain.skill_of("picture"):
            views = (end for at in verbs for end in text.past(at, "the_view"))
            yield from (((Deed(skill),), end) for end in views)
        for at in (
            end for lead in [*verbs, start] for end in text.maybe_past(lead, "picture_kind")
        ):
            for noun in text.at(at, "skill_noun"):
                if self.domain.skills[noun.value].does == "picture":
                    for end in text.maybe_past(noun.end, "skill_noun"):
                        yield from self._picture(noun.value, end)

    def _skill(self, name: str, start: int) -> Iterator[Reading]:
        text, skill, deed = self.text, self.domain.skills[name], Deed(name)
        if skill.has_aim:
            yield (deed, Aim("at", skill.target or str(skill.place), bool(skill.target))), start
        elif skill.does == "turn":
            turn_deg = skill.turn_deg or 90.0 * self._is_only_a_side(start)
            implied = (Angle(turn_deg, name),) if turn_deg else ()
            yield (Vague(turns=True), *implied), start
            yield from (((Vague(True), *aim), end) for aim, end in self.things(start, "toward"))
            for end in text.past(start, "the_start"):
                yield (Vague(True), Aim("toward", START, False)), end
        elif skill.does == "pace":
            yield (Pace(name, skill.speed_mps or 0.0, skill.speed_share or 0.0),), start
        elif skill.does in ("go_to", "follow", "go_round"):
            aims = [*self.things(start, "at")]
            is_line = text.at(start, "landmark") or self.noun(start)
            if skill.does == "go_to" and text.at(start - 1, "to") and not is_line:
                aims += self.named_places(start, "at")
            aims += self.aims(start, may_be_a_place=True) if skill.does == "go_to" else ()
            yield from (((deed, *aim), end) for aim, end in aims)
        elif skill.does == "picture":
            yield from self._picture(name, start)
        elif skill.does == "name_place":
            names = (own for own in self.named_places(start, "at"))
            yield from (((deed, *aim), end) for aim, end in names)
        else:
            ways = text.at(start, "short") if skill.does == "drive" else ()
            aheads = (own.end for own in ways if self.domain.goes_straight(own.value))
            yield from (((deed,), end) for end in (*aheads, start))

    def _is_only_a_side(self, start: int) -> bool:
        """With no angle, "look left" is a right angle, and needs no junction."""
        text = self.text
        ends = (
            end for at in text.maybe_past(start, "to_side") for end in text.past(at, "side_word")
        )
        return any(
            end == len(text.words)
            or (text.at(end, "comma", "and", "then") and not text.at(end + 1, "side_word"))
            for end in ends
        )

    def goings(self, start: int) -> Iterator[Reading]:
        if skill := self.domain.skill_of("go_to"):
            for verb in self.text.at(start, "come_back"):
                yield (Deed(skill), Aim("at", START, False)), verb.end
            for after in self.text.past(start, "get_to"):
                yield from (((Deed(skill), *aim), end) for aim, end in self.aims(after, True))

    def _picture(self, name: str, start: int) -> Iterator[Reading]:
        """The picture is of what lies ahead, so words that ask for another view are not read."""
        text, at = self.text, start
        if text.at(start, "picture_of"):
            while at < len(text.words) and not text.at(at, "comma", "and", "then", "so_as"):
                is_elsewhere = text.at(at, "elsewhere", "compass", "number", "weighty")
                is_of_a_side = at == start + 1 and text.at(at, "side_word")
                if is_elsewhere or is_of_a_side or self.orders_at(at):
                    break
                at += 1
        for comma in text.maybe_past(at, "comma"):
            yield from (((Deed(name),), end) for end in text.past(comma, "send_it"))
        yield from (((Deed(name),), end) for end in text.maybe_past(at, "again", "heading_ahead"))

    def _lanes(self, start: int, forms: Forms) -> Iterator[Reading]:
        """A verb, a side and the noun: "get into the left lane". The verb may be left out."""
        text = self.text
        change, keep = map(self.domain.skill_of, ("change_lane", "keep_lane"))
        found = [(change, start)]
        for verb in text.at(start, "go", "vague_turn", "shift", "come_back", "keep"):
            leads = text.past(verb.end, "into") + [verb.end] * (verb.kind in ("shift", "keep"))
            for at in leads if verb.form in forms else ():
                stays = verb.kind == "keep" or (verb.kind == "go" and text.words[at - 1] == "in")
                found.append((keep if stays else change, at))
        for skill, at in found:
            for side, end in self.named_lane(at) if skill else ():
                if not text.at(end, "remark_verb"):  # "The left lane is closed."
                    yield (Deed(str(skill)), side), end
            for own in text.maybe_past(at, "own_lane") if skill and skill == keep else ():
                yield from (((Deed(str(skill)),), end) for end in self._lane_nouns(own))

    def _lane_nouns(self, start: int) -> list[int]:
        nouns = self.text.at(start, "skill_noun")
        return [own.end for own in nouns if "lane" in self.domain.skills[own.value].does]

    def named_lane(self, start: int) -> Iterator[tuple[Side, int]]:
        text = self.text
        for lead in text.maybe_past(start, "lane_kind"):
            for side in text.at(lead, "side_word"):
                for at in text.maybe_past(side.end, "lane_kind"):
                    yield from ((Side(side.value), end) for end in self._lane_nouns(at))

    def sides(self, start: int, before: list[Piece]) -> Iterator[Reading]:
        """After "pull over" or "stop", "on the right" is no turn."""
        text, domain = self.text, self.domain
        clause = before[
            max((at for at, own in enumerate(before) if own in ("and", "then")), default=0) :
        ]
        verb = next((own for own in reversed(clause) if isinstance(own, Verb)), None)
        is_sided = isinstance(verb, Deed) and domain.skills[verb.skill].does in (
            "change_lane", "keep_lane", "pull_over", "go_round", "go_to",
        )  # fmt: skip
        stands = isinstance(verb, Order) and not domain.actions[verb.action].moves
        leads = text.past(start, "side", "into") if is_sided else text.past(start, "on") * stands
        for at in [*leads, *[start] * (is_sided and before[-1] in (verb, "correction"))]:
            yield from (((side,), end) for side, end in self.named_lane(at))
            for side in text.at(at, "side_word"):
                ends = text.maybe_past(side.end, "side_noun")
                ends += [
                    e
                    for own in ends
                    for of in text.past(own, "of")
                    for e in text.past(of, "path_place")
                ]
                yield from (((Side(side.value),), end) for end in ends)
