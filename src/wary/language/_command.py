"""The one reader of command text: legs, and whatever else the words hold."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wary.command import Command, Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language._conditions import ConditionGrammar, Facts
from wary.language._lexicon import Lexicon, Match, lexicon_of, plain, words_of
from wary.steps import cleared_by_going, cleared_by_seeing

MAX_COMMAND_CHARACTERS = 500
MAX_COUNT = 20

# Where a phrase ends, and what taking it does to the command so far.
_Reading = tuple[int, Callable[[], None]]


def read_command(domain: Domain, text: str) -> Command:
    if not text.strip():
        raise BadInputError("the command is empty")
    if len(text) > MAX_COMMAND_CHARACTERS:
        raise BadInputError(f"the command is longer than {MAX_COMMAND_CHARACTERS} characters")
    lexicon = lexicon_of(domain)
    words = words_of(re.sub(r"[!;]+|\.+(?!\d)|\n", ", ", plain(text)))
    lattice = lexicon.lattice([_spelt_right(word, lexicon) for word in words])
    return _Reader(ConditionGrammar(domain, lattice, None)).read()


def _spelt_right(word: str, lexicon: Lexicon) -> str:
    """Mend two swapped letters, or one slip in a long word, if just one known word fits.

    One changed letter in a short word often gives another word: "night", "lift", "shop".
    """
    if word in lexicon.vocabulary or not word.isalpha() or len(word) < 4:
        return word
    near = process.extract(word, sorted(lexicon.vocabulary), scorer=OSA.distance, score_cutoff=1)
    fits = [known for known, _, _ in near if sorted(known) == sorted(word)]
    fits = fits or [known for known, _, _ in near if len(known) >= 7]
    return fits[0] if len(fits) == 1 else word


@dataclass
class _Draft:
    leg: Leg = field(default_factory=Leg)
    actions: list[str] = field(default_factory=list)
    loosely_ahead: bool = False
    needs_direction: bool = False

    def has_motion(self) -> bool:
        return bool(self.actions) or self.loosely_ahead or self.needs_direction


class _Reader:
    """Takes the longest known phrase at each word; a word that none covers is left over."""

    def __init__(self, grammar: ConditionGrammar) -> None:
        self._grammar, self._text, self._domain = grammar, grammar.text, grammar.domain
        self._ahead = self._domain.action_of("drive")
        self._drafts = [_Draft()]
        self._leftover: list[str] = []
        self._defiant = False
        self._link = ""

    def read(self) -> Command:
        at = 0
        readers = (self._defiance, self._proviso, self._prohibition, self._manoeuvre,
                   self._place, self._amount, self._small_word)  # fmt: skip
        while at < len(self._text.words):
            found = [reading for reader in readers for reading in reader(at)]
            if found:
                at, apply = max(found, key=lambda reading: reading[0])
                apply()
            else:
                self._leftover.append(self._text.words[at])
                at += 1
        drafts = [d for d in self._drafts if d.has_motion() or d.leg != Leg()] or [_Draft()]
        return Command(tuple(map(self._finished, drafts)), tuple(self._leftover), self._defiant)

    def _finished(self, draft: _Draft) -> Leg:
        leg, actions = draft.leg, list(dict.fromkeys(draft.actions))
        if not actions and not draft.needs_direction and (draft.loosely_ahead or leg.distance_m):
            actions = [self._ahead]
        turns = [a for a in actions if self._domain.actions[a].motion.turn_deg]
        if draft.needs_direction and not turns:
            actions = []
        if len(actions) == 1 and actions[0] not in leg.forbidden:
            return replace(leg, action=actions[0], joined_by="")
        return replace(leg, choices=tuple(actions))

    def _change(self, **changes: object) -> None:
        self._drafts[-1].leg = replace(self._drafts[-1].leg, **changes)  # type: ignore[arg-type]

    def _actions_at(self, start: int) -> list[tuple[str, int]]:
        found = []
        for verb in self._text.at(start, "action", "short", "go", "make"):
            if verb.kind in ("go", "make") or verb.value == self._ahead:
                found += [(short.value, short.end) for short in self._text.at(verb.end, "short")]
            if verb.value:
                found.append((verb.value, verb.end))
        return sorted(found, key=lambda pair: -pair[1])[:1]

    def _manoeuvre(self, start: int) -> list[_Reading]:
        readings: list[_Reading] = []
        for action, end in self._actions_at(start):
            readings.append((end, partial(self._add_action, action)))
        for verb in self._text.at(start, "vague_turn", "somewhere", "go"):
            readings.append((verb.end, partial(self._add_loose, verb)))
        return readings

    def _add_loose(self, verb: Match) -> None:
        draft = self._drafts[-1]
        if draft.actions and verb.kind != "somewhere" and self._link != "or":
            self._drafts.append(draft := _Draft())
        draft.loosely_ahead |= verb.kind == "go"
        draft.needs_direction |= verb.kind != "go"
        self._link = ""

    def _add_action(self, action: str) -> None:
        draft = self._drafts[-1]
        together = any(self._text.at(at, "together") for at in range(len(self._text.words)))
        # "Left, right" may be a correction; after a place or a straight it is the next leg.
        follows = draft.leg != Leg() or (draft.actions == [self._ahead] and self._link == "and")
        if draft.actions and self._link in ("and", "comma") and follows and not together:
            self._drafts.append(draft := _Draft())
        if draft.actions:
            self._change(joined_by="or" if self._link == "or" else "and")
        draft.actions.append(action)
        self._link = ""

    def _prohibition(self, start: int) -> list[_Reading]:
        def forbid(action: str) -> None:
            if self._domain.actions[action].moves:
                self._change(forbidden=(*self._drafts[-1].leg.forbidden, action))
            else:
                self._defiant = True

        return [
            (end, partial(forbid, action))
            for after in self._text.past(start, "not", "without")
            for action, end in self._actions_at(after)
        ]

    def _defiance(self, start: int) -> list[_Reading]:
        def defy() -> None:
            self._defiant = True

        ends = [
            end
            for at in self._text.past(start, "defy", "ignore")
            for _, end in self._grammar.noun(at)
        ]
        return [(end, defy) for end in [*ends, *self._text.past(start, "ignore")]]

    def _proviso(self, start: int) -> list[_Reading]:
        """ "When it opens": what the rules will wait for anyway names a landmark, and no more."""
        readings: list[_Reading] = []
        for link in self._text.past(start, "after", "when"):
            for (said, *more), end in self._grammar.statement(link, True):
                awaited = not more and said.holds and cleared_by_seeing(self._domain, said.facts)
                if awaited and (name := self._landmark_of(said.facts)):
                    readings.append((end, partial(self._set_landmark, name)))
        return readings

    def _landmark_of(self, facts: Facts) -> str | None:
        landmarks = self._domain.landmarks.items()
        return next((name for name, landmark in landmarks if facts <= set(landmark.facts)), None)

    def _set_landmark(self, name: str, count: int = 1) -> None:
        draft = self._drafts[-1]
        if draft.leg.landmark not in (None, name) and draft.actions and self._link:
            self._drafts.append(draft := _Draft())
        if draft.leg.landmark not in (None, name):
            if not self._domain.landmarks[name].facts:
                return  # "At the gate in the hall": the landmark that can be seen says more.
            if self._domain.landmarks[str(draft.leg.landmark)].facts:
                self._leftover.append(self._domain.landmarks[name].says)
                return
        self._change(landmark=name, count=max(count, draft.leg.count))

    def _place(self, start: int) -> list[_Reading]:
        text = self._text
        readings: list[_Reading] = []
        for reach in text.maybe_past(start, "reach"):
            firsts = [(m.value, m.end) for m in text.at(reach, "nth") if m.value <= MAX_COUNT]
            for count, at in [
                *firsts,
                *((1, end) for end in text.maybe_past(reach, "next", "modifier")),
            ]:
                named = [(m.value, m.end) for m in text.at(at, "landmark")]
                for facts, end in self._grammar.noun(at):
                    # Where a thing that comes and goes is "past" or "after" is not clear.
                    vague = facts <= cleared_by_going(self._domain) and reach == start
                    if (name := self._landmark_of(facts)) and not vague:
                        named.append((name, end))
                for name, after in named:
                    end = text.maybe_past(after, "here")[0]
                    readings.append((end, partial(self._set_landmark, name, count)))
        for through in text.past(start, "through"):
            readings += [(end, lambda: None) for end in text.past(through, "path_place")]
        return readings

    def _set_amount(self, **changes: object) -> None:
        leg = self._drafts[-1].leg
        if leg.distance_m or leg.count > 1 or leg.uncounted:
            self._leftover.append("a second amount")
        self._change(**changes)

    def _amount(self, start: int) -> list[_Reading]:
        text = self._text
        found: list[tuple[int, dict[str, object]]] = []
        for at in text.maybe_past(start, "about"):
            for number in text.at(at, "number"):
                for unit in text.at(number.end, "unit"):
                    found.append((unit.end, {"distance_m": number.value * unit.value}))
                if number.value.is_integer() and number.value <= MAX_COUNT:
                    found += [
                        (end, {"count": int(number.value)})
                        for end in text.past(number.end, "stretch")
                    ]
        for at in text.maybe_past(start, "about", "reach"):
            for several in text.past(at, "several"):
                things = [
                    m.end for m in text.at(several, "stretch", "unit", "thing") if m.end > several
                ]
                found += [(end, {"uncounted": " ".join(text.words[several:end])}) for end in things]
                found.append((several, {"uncounted": "metres"}))
        return [(end, partial(self._set_amount, **changes)) for end, changes in found]

    def _small_word(self, start: int) -> list[_Reading]:
        def link(kind: str) -> None:
            if kind == "then" and self._drafts[-1].has_motion():
                self._drafts.append(_Draft())
            elif kind == "or" or (kind in ("and", "comma") and self._link != "or"):
                self._link = kind

        kinds = ("then", "or", "and", "comma", "polite", "together")
        return [(m.end, partial(link, m.kind)) for m in self._text.at(start, *kinds)]
