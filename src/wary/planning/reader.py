"""A model's readings of words that the grammar cannot read. They are only ever offered."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from wary.domain import Domain
from wary.domain.wording import listed
from wary.errors import BadInputError
from wary.language.command import Mentions, mentions_in, read_command, read_description
from wary.planning._search import likeliest
from wary.planning.adapter import beside_planner, read_adapter
from wary.planning.conversation import LocalConversation, Model
from wary.planning.local import load_model
from wary.planning.menu import NOTHING, menu_for
from wary.profile import Profile
from wary.scene import Scene, State
from wary.support.images import Frame

LEAST_CHANCE = 0.02
"""Whatever the calibration says, a reading under this is not worth the operator's time."""
# Nor is one with less than this share of the chance that the words order nothing at all.
_AGAINST_NOTHING = 0.1
_CREDIBLE, _MAX_UNWANTED = 0.5, 2


def in_view(domain: Domain, scene: Scene) -> list[str]:
    labels = {seen.label for seen in scene.objects if seen.confidence >= _CREDIBLE}
    facts = set(scene.named(State.PRESENT))
    return [
        own.says
        for name, own in domain.targets().items()
        if labels & domain.target_labels(name) or facts & domain.target_facts(name)
    ]


def prompt_for_reading(words: str, things: Sequence[str]) -> str:
    return f"In view: {listed(things) or NOTHING}.\nSay plainly: {words}"


def readings_of(
    model: Model,
    said: Mentions,
    things: Sequence[str],
    menu: Sequence[str],
    least_chance: float,
    checkpoint: Callable[[], None] = lambda: None,
) -> Iterator[tuple[str, float]]:
    conversation = LocalConversation(
        model, None, prompt_for_reading(said.words, things), checkpoint
    )
    of_nothing = 0.0
    for text, chance in likeliest(conversation, menu, least_chance):
        if text == NOTHING:
            of_nothing = chance
        elif chance >= _AGAINST_NOTHING * of_nothing:
            yield text, chance


class Reader:
    """The profile's server reads, if it has one, and else a small model that is loaded on use."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._planner, self._settings = domain, profile.planner, profile.clarifier

    @cached_property
    def _local(self) -> tuple[Model, float]:
        settings = beside_planner(self._planner, self._settings.reader)
        least_chance = read_adapter(settings)[1].get("least_chance")
        if not isinstance(least_chance, float):
            raise BadInputError(f"{settings.adapter}: not a reader; see `wary train reader`")
        return load_model(settings, sees=False), least_chance

    def propose(
        self,
        words: str,
        scene: Scene,
        places: Collection[str] = (),
        frame: Frame | None = None,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> tuple[str, ...]:
        """Best first, in words that the grammar understands, and no two that mean the same."""
        domain, command = self._domain, read_command(self._domain, words, places)
        if command.defiant or not (self._planner.server.url or self._settings.reader):
            return ()
        said, things = mentions_in(domain, words), in_view(domain, scene)
        menu = menu_for(domain, said, places, [n for leg in command.legs for n in leg.forbidden])
        if self._planner.server.url:
            from wary.planning._served import ServedModel

            served = ServedModel(domain, self._planner)
            texts: Iterable[str] = served.read(frame, words, things, menu, checkpoint)
        else:
            texts = self._local_readings(said, things, menu, checkpoint)
        fitting = (_in_singular(text) for text in texts if not _has_sides_swapped(text, said))
        return tuple(itertools.islice(self._distinct(fitting, places), self._settings.proposals))

    def _local_readings(
        self,
        said: Mentions,
        things: Sequence[str],
        menu: Sequence[str],
        checkpoint: Callable[[], None],
    ) -> Iterator[str]:
        """The small model overlooks a "don't", so what follows one is read first, and ruled out."""
        model, least_chance = self._local

        def read(words: str) -> Iterator[str]:
            found = readings_of(
                model, replace(said, words=words), things, menu, least_chance, checkpoint
            )
            return (text for text, _ in found)

        def deeds(text: str) -> set[object]:
            return {(leg.action, leg.side) for leg in read_command(self._domain, text).legs}

        firsts = (next(read(words), "") for words in said.unwanted[:_MAX_UNWANTED])
        unwanted = {deed for text in firsts if text for deed in deeds(text)}
        return (text for text in read(said.words) if unwanted.isdisjoint(deeds(text)))

    def _distinct(self, texts: Iterable[str], places: Collection[str]) -> Iterator[str]:
        """Two nouns for one kind of thing mean the same to the robot."""
        meant: list[object] = []
        for text in texts:
            own = read_command(self._domain, text, places)
            meaning = [
                (replace(leg, target=""), leg.target and read_description(self._domain, leg.target))
                for leg in own.legs
            ]
            if own.is_understood and not own.remarks and meaning not in meant:
                meant.append(meaning)
                yield text


def _has_sides_swapped(text: str, said: Mentions) -> bool:
    sides = set(re.findall(r"\b(?:left|right)\b", text))
    return bool(sides and said.sides and sides.isdisjoint(said.sides) and not said.unwanted)


def _in_singular(text: str) -> str:
    units = {"feet": "foot", "inches": "inch"}
    return re.sub(
        r"(?<![\d.])1 (feet|\w+s)\b", lambda own: f"1 {units.get(own[1], own[1][:-1])}", text
    )
