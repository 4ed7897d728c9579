"""The grammar of where a command's step is made, and of how far it goes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from wary.language.command._pieces import Amount, Place, Reading
from wary.language.command._things import ThingGrammar
from wary.language.conditions import Facts

MAX_COUNT = 20


class PlaceGrammar(ThingGrammar):
    def landmark_of(self, facts: Facts) -> str | None:
        landmarks = self.domain.landmarks.items()
        return next((name for name, landmark in landmarks if facts <= set(landmark.facts)), None)

    def ordinals(self, start: int) -> list[tuple[int, int]]:
        nths = [(m.value, m.end) for m in self.text.at(start, "nth") if m.value <= MAX_COUNT]
        return [*nths, *((1, end) for end in self.text.past(start, "next"))]

    def _landmarks(self, start: int) -> Iterator[tuple[str, int]]:
        text = self.text
        yield from ((m.value, m.end) for m in text.at(start, "landmark"))
        if junction := self.domain.junction_landmark():
            yield from ((junction, end) for end in text.past(start, "line_place"))
        for facts, end in self.noun(start):
            # "The cart stop" is a place of its own.
            halts = [m for m in text.at(end, "action") if not self.domain.actions[m.value].moves]
            if (name := self.landmark_of(facts)) and not (halts and facts <= self.can_go):
                yield name, end

    def places(self, start: int) -> Iterator[Reading]:
        text = self.text
        leads = [
            (m.kind, m.end)
            for m in text.at(start, "reach", "beyond", "up_to", "approach", "short_of")
        ]
        leads += [("reach", end) for end in text.past(start, "exists")]
        for kind, reach in [*leads, ("", start)]:
            for count, at in [*self.ordinals(reach), (1, reach)]:
                for name, after in self._landmarks(at):
                    facts = frozenset(self.domain.landmarks[name].facts)
                    if facts and facts <= self.can_go:
                        continue  # One that comes and goes is a target.
                    further = text.words[reach] == "next"
                    relation: Literal["at", "up_to", "before", "after"] = "at"
                    if kind == "short_of":
                        relation = "before"
                    if kind == "beyond" and reach in text.past(start, "behind_it"):
                        relation = "after"
                    if kind in ("up_to", "approach"):
                        relation = "up_to"
                    ends = text.maybe_past(after, "here", "coming")
                    ends += text.past(after, "be") if text.words[start] == "where" else []
                    ends += [e for said, e in self.predicate(after, facts, False, False)
                             if facts and said.holds]  # fmt: skip
                    yield from (((Place(name, count, relation, further),), e) for e in ends)
        for along in text.past(start, "along", "beyond"):
            for at in text.maybe_past(along, "next"):
                yield from ((("polite",), end) for end in text.past(at, "path_place"))

    def places_named(self, start: int) -> Iterator[Reading]:
        yield from (((Place(name),), end) for name, end in self._landmarks(start))

    def _counted(self, start: int) -> Iterator[tuple[str | None, int]]:
        yield from self._landmarks(start)
        yield from ((None, end) for end in self.text.past(start, "stretch"))

    def hedged(self, start: int) -> list[int]:
        """Past any run of words such as "about"."""
        ends = [start]
        for at in ends:
            ends += [end for end in self.text.past(at, "roughly") if end not in ends]
        return ends

    def amounts(self, start: int) -> Iterator[tuple[Amount, int]]:
        text = self.text
        for lead in text.maybe_past(start, "about", "lead_up", "beyond", "along", "reach"):
            lead_up = lead in text.past(start, "lead_up", "reach")
            for at in self.hedged(lead):
                for amount, after in self._quantities(at, lead_up):
                    # "At two gates" names no one place.
                    if (
                        amount.distance_m
                        or amount.uncounted
                        or lead not in text.past(start, "reach")
                    ):
                        yield from ((amount, end) for end in text.maybe_past(after, "more"))
                        for end in text.past(after, "away"):
                            if not text.at(end, "path_place"):
                                yield replace(amount, lead_up=True), end

    def summed(self, number: float, start: int, kind: str) -> Iterator[tuple[float, int]]:
        """With a unit of that kind, and any smaller part: "two feet six inches"."""
        text = self.text
        for unit in text.at(start, kind):
            yield number * unit.value, unit.end
            for part in (
                own for at in text.maybe_past(unit.end, "and") for own in text.at(at, "number")
            ):
                for small in text.at(part.end, kind):
                    if (rest := part.value * small.value) < unit.value and small.value < unit.value:
                        yield number * unit.value + rest, small.end

    def _quantities(self, start: int, lead_up: bool) -> Iterator[tuple[Amount, int]]:
        text = self.text
        for number in text.at(start, "number"):
            for at in text.maybe_past(number.end, "more"):
                for distance_m, end in self.summed(number.value, at, "unit"):
                    rates = [
                        own
                        for per in text.maybe_past(end, "per")
                        for own in text.at(per, "time_unit")
                    ]
                    yield from [] if rates else [(Amount(distance_m, lead_up=lead_up), end)]
                if number.value.is_integer() and number.value <= MAX_COUNT:
                    for name, end in self._counted(at):
                        yield Amount(None, int(number.value), "", name, lead_up), end
        for several in text.past(start, "several"):
            for at in text.maybe_past(several, "more"):
                units = [(None, end) for end in text.past(at, "unit")]
                for name, end in [*self._counted(at), *units]:
                    yield Amount(None, 1, " ".join(text.words[at:end]), name, lead_up), end
        for end in text.past(start, "unit", "stretch"):
            if (plural := text.words[end - 1]).endswith("s") and not text.at(start, "landmark"):
                yield Amount(uncounted=plural, lead_up=lead_up), end
        for end in text.past(start, "some_way"):
            yield Amount(uncounted="metres", lead_up=lead_up, is_slight=True), end
