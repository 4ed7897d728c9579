"""The grammar of the things and named places that a command points at."""

import re
from collections.abc import Collection, Iterator

from wary.command import START
from wary.domain import Domain
from wary.language.command._pieces import Aim, Reading
from wary.language.command._speech import Speech
from wary.language.command._spelling import is_word
from wary.language.conditions import Conditions, Facts, rule
from wary.language.lexicon import lexicon_of
from wary.language.standstills import StandstillGrammar

_MOST_ADJECTIVES, _LONGEST_NAME, _LONGEST_TAIL = 5, 4, 20


def _squeezed(name: str) -> str:
    return re.sub(r"\W", "", name)


class ThingGrammar(StandstillGrammar):
    """`places` are the names of those that the robot knows."""

    def __init__(self, domain: Domain, speech: Speech, places: Collection[str] = ()) -> None:
        self.lexicon, self._speech, self.words = lexicon_of(domain), speech, speech.words
        self._places = {_squeezed(name): name for name in places}
        super().__init__(domain, self.lexicon.lattice([word.text for word in self.words]), None)

    def quoted(self, start: int, end: int) -> str:
        """As typed, in whole words."""
        starts, ends = zip(*(own.typed for own in self.words[start:end]), strict=True)
        typed = self._speech.typed
        first = len(re.sub(r"\w*$", "", typed[: min(starts)]))
        return " ".join(typed[first : max(ends)].split())

    def _heard(self, start: int, end: int) -> str:
        words = self._speech.heard[self.words[start].heard[0] : self.words[end - 1].heard[1]]
        return " ".join(words.split()).replace(" ,", ",")

    def orders_at(self, start: int) -> bool:
        """Whether a new order may begin here."""
        verbs = self.text.at(start, "action", "go", "skill", "vague_turn")
        return any(verb.form == "base" for verb in verbs) and not self.words[start].article

    def _ends_phrase(self, at: int) -> bool:
        text = self.text
        if at >= len(text.words) or self.orders_at(at):
            return True
        is_known = text.words[at] in self.lexicon.vocabulary or is_word(text.words[at])
        return not is_known or bool(text.at(at, "ends_phrase", "weighty", "comma", "colon"))

    @rule
    def named(self, start: int) -> Iterator[tuple[str, int]]:
        """A kind of thing, with the words before its noun: "that white pickup truck"."""
        text, found = self.text, []
        for at in range(start, start + _MOST_ADJECTIVES + 1):
            if start < at < len(self.words) and self.words[at].article in ("the", "a"):
                break
            for noun in text.at(at, "object"):
                # "The cart stop" is a place of its own.
                is_place = any(own.end > noun.end for own in text.at(at, "thing", "not_a_thing"))
                halts = text.words[noun.end : noun.end + 1] == ("stop",)
                found += [] if is_place or halts else [(noun.value, noun.end)]
            is_owner = at < len(self.words) and self._heard(at, at + 1) == "'s"
            is_participle = "".join(text.words[at : at + 1]).endswith("ed") and text.at(
                at + 1, "object"
            )
            is_link = text.at(at, "preposition", "remark_verb", "relative") and not (
                is_owner or is_participle
            )
            if self._ends_phrase(at) or is_link or text.at(at, "number"):
                break
        yield from sorted(found, key=lambda own: -own[1])

    def _tail_ends(self, start: int, is_free: bool = False) -> list[int]:
        """Past what more is said of a thing: "on the left", "that is parked there"."""
        text = self.text
        opens = text.at(start, "preposition", "relative", "here", "about_thing")
        is_participle = "".join(text.words[start : start + 1]).endswith(("ing", "ed"))
        ends: list[int] = []
        for at in range(start, start + _LONGEST_TAIL) if is_free or opens or is_participle else ():
            joins_colours = text.at(at, "and") and text.at(at + 1, "colour")
            is_amount = any(
                text.at(own, "number") and text.words[own] != "one" for own in (at, at + 1)
            )
            is_to_do = text.at(at, "to") and not text.at(at + 1, "side_word", "it", "be")
            is_to_do = (
                is_to_do and not any(text.past(at - 1, "relation")) and not self.named(at + 1)
            )
            if (self._ends_phrase(at) and not joins_colours) or is_amount or is_to_do:
                break
            is_free = is_free or bool(text.at(at, "about_thing"))
            if text.at(at, "demand", "not_a_thing") or (text.at(at, "remark_verb") and not is_free):
                break
            # "Where it came from" ends on a preposition, but "near the" does not end there.
            is_last = at > start and (at + 1 == len(text.words) or text.at(at + 1, "comma"))
            ends += (
                [at + 1] if is_last or text.at(at, "here") or not text.at(at, "preposition") else []
            )
        return ends[::-1]

    @rule
    def described(self, start: int) -> Iterator[tuple[str, int]]:
        for kind, after in self.named(start):
            yield from ((kind, end) for end in [*self._tail_ends(after), after])

    @rule
    def statement(
        self, start: int, ended: bool, passed: bool = False
    ) -> Iterator[tuple[Conditions, int]]:
        """In "the cart on the left", nothing has left."""
        for said, end in super().statement(start, ended, passed):
            if not (self.words[end - 1].article and self.text.at(end - 1, "side_word")):
                yield said, end

    @rule
    def subject(self, start: int) -> Iterator[tuple[Facts, int]]:
        yield from super().subject(start)
        for kind, end in self.described(start):
            facts = self.domain.target_facts(kind) & self.can_go
            yield from [(facts, end)] if facts else []

    def _description(self, start: int, end: int) -> str:
        words = re.sub(r"\s*[,.!?]$", "", self._heard(start, end))
        return re.sub(r"^(?:that|this|those|these|the) ", "", words)

    def _antecedent_of(self, pronoun: int) -> str:
        """The thing named last, from its first adjective on; for "him", a person."""
        is_person, named = bool(self.text.at(pronoun, "someone")), ""
        people = {own.value for own in self.lexicon.lattice(["person"]).at(0, "object")}
        at = 0
        while at < pronoun:
            found = [(kind, end) for kind, end in self.described(at) if end <= pronoun]
            fits = found and (found[0][0] in people) == is_person
            if fits and (self.words[at].article or self.text.at(at, "next", "object", "colour")):
                named, at = self._description(at, found[0][1]), found[0][1] - 1
            at += 1
        return named or "person" * (is_person and bool(people))

    def things(self, start: int, relation: str, is_free: bool = False) -> Iterator[Reading]:
        """With `is_free`, a clause about it may follow: "where the cart came from"."""
        # A place that is known by name is meant, even if it is called "front desk".
        known = start
        for end in range(start + 1, min(start + _LONGEST_NAME, len(self.words)) + 1):
            if name := self._places.get(_squeezed(self._heard(start, end))):
                yield (Aim(relation, name, False),), (known := end)
        for after in (own for _, own in self.named(start) if own > known):
            for end in [*self._tail_ends(after, is_free), after]:
                said = self._description(start, after if is_free else end)
                yield (Aim(relation, said),), end
        for after in self.text.past(start, "it", "someone"):
            if said := self._antecedent_of(start):
                ends = self._tail_ends(after, is_free) if is_free else []
                yield from (((Aim(relation, said),), end) for end in [*ends, after])

    def named_places(self, start: int, relation: str) -> Iterator[Reading]:
        text = self.text
        yield from (((Aim(relation, START, False),), end) for end in text.past(start, "the_start"))
        if text.at(
            start,
            "short",
            "number",
            "compass",
            "it",
            "somewhere",
            "next",
            "in_place",
            "nobody_else",
        ):
            return
        for end in text.past(start, "not_a_thing"):
            yield (Aim(relation, self._description(start, end), False),), end
        for at in range(start, min(start + _LONGEST_NAME, len(text.words))):
            is_amount = text.at(at, "number") and text.at(at + 1, "unit", "degrees")
            is_over = at > start and (self.orders_at(at) or text.at(at, "polite", "correction"))
            is_defiant = any(
                self.noun(own) or self.states(own) for own in text.past(at, "defy", "ignore")
            )
            if (
                is_over
                or is_amount
                or is_defiant
                or text.at(at, "ends_phrase", "weighty", "comma", "preposition")
            ):
                break
            yield (Aim(relation, self._description(start, at + 1), False),), at + 1

    def aims(self, start: int, may_be_a_place: bool) -> Iterator[Reading]:
        text = self.text
        is_purpose = any(not self.words[end - 1].article for end in text.past(start, "so_as"))
        may_be_a_place = may_be_a_place and not is_purpose
        for lead in text.at(start, "relation"):
            yield from self.things(lead.end, lead.value)
            yield from self.named_places(lead.end, lead.value) if may_be_a_place else ()
        for after in text.past(start, "where"):
            yield from self.things(after, "at", is_free=True)
