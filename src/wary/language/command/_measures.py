"""The grammar of a command's angles, headings, speeds and times."""

from collections.abc import Iterator

from wary.language.command._pieces import (
    Angle,
    Duration,
    Heading,
    Order,
    Pace,
    Piece,
    Reading,
    Vague,
)
from wary.language.command._places import PlaceGrammar

# A smaller number with no unit is more likely a count.
_LEAST_BARE_DEG = 10


class MeasureGrammar(PlaceGrammar):
    def _numbers(self, start: int, lead: str) -> Iterator[tuple[float, int]]:
        for after in self.text.maybe_past(start, lead):
            for at in self.hedged(after):
                yield from ((own.value, own.end) for own in self.text.at(at, "number"))

    def angles(self, start: int, is_turning: bool = False) -> Iterator[Reading]:
        """After a word for turning, the unit may be left out."""
        text = self.text
        for degrees, after in self._numbers(start, "angle_lead"):
            units = [
                end for at in text.maybe_past(after, "more") for end in text.past(at, "degrees")
            ]
            is_over = after == len(text.words) or text.at(
                after, "ends_phrase", "comma", "angle_noun"
            )
            is_bare = is_over or any(
                text.at(at, "short") for at in text.maybe_past(after, "to_side")
            )
            units += [after] * bool(is_turning and is_bare and degrees >= _LEAST_BARE_DEG)
            for noun in (end for at in units for end in text.maybe_past(at, "angle_noun")):
                yield from (((Angle(degrees),), end) for end in text.maybe_past(noun, "more"))

    def _headings(self, start: int) -> Iterator[Reading]:
        text = self.text
        for lead in text.maybe_past(start, "to_side", "to"):
            for facing in text.maybe_past(lead, "facing"):
                for at in text.maybe_past(facing, "due"):
                    for way in text.at(at, "compass"):
                        is_faced = facing > lead or text.words[start].startswith("toward")
                        ends = text.maybe_past(way.end, "again", "heading_noun")
                        yield from (((Heading(way.value, is_faced),), end) for end in ends)

    def _speeds(self, start: int, skill: str) -> Iterator[Reading]:
        text = self.text
        for number, after in self._numbers(start, "speed_lead"):
            speeds = [(own.value, own.end) for own in text.at(after, "speed_unit")]
            for unit in text.at(after, "unit"):
                times = (
                    own
                    for at in text.maybe_past(unit.end, "per")
                    for own in text.at(at, "time_unit")
                )
                speeds += [(unit.value / own.value, own.end) for own in times]
            yield from (((Pace(skill, number * each_mps),), end) for each_mps, end in speeds)

    def measures(self, start: int, last: Piece | None) -> Iterator[Reading]:
        turns = isinstance(last, Order) and self.domain.actions[last.action].motion.turn_deg
        is_sided = self.text.at(start + 1, "side_word")
        yield from self.angles(start, bool(turns or is_sided) or last == Vague(turns=True))
        yield from self._headings(start) if self.domain.skill_of("turn") else ()
        yield from self._speeds(start, skill) if (skill := self.domain.skill_of("pace")) else ()
        for number, after in self._numbers(start, "for"):
            for at in self.text.maybe_past(after, "more"):
                times = self.summed(number, at, "time_unit")
                yield from (((Duration(seconds),), end) for seconds, end in times)
