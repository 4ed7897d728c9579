"""The parser, backed by a learned model that can add a question but never remove one."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wary.clarify._question import Category, Question
from wary.clarify._questions import about_junction, question_about
from wary.clarify.learned.linear import Case, load_linear, threshold_for
from wary.command import Command, Leg
from wary.domain import Domain
from wary.places import names_in
from wary.profile import Profile
from wary.scene import Scene

_log = logging.getLogger(__name__)
# The parser has found nothing wrong, so the model has to be sure.
_SURE = 0.97


def case_of(domain: Domain, text: str, landmark: str | None, scene: Scene) -> Case:
    words = ["#" if word.isdecimal() else word for word in re.findall(r"\w+", text.lower())]
    is_missing = landmark and not scene.shows(domain, landmark)
    return Case(words, frozenset(["unseen"] if is_missing else []))


class Clarifier:
    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._model, settings = domain, None, profile.clarifier
        self._places, self._least_colour = names_in(profile.mission.places), settings.least_colour
        if not settings.model:
            return
        model = load_linear(Path(settings.model), {})
        if model.made_for.get("domain") != domain.name:
            _log.info(
                "%s is for another domain, so only the parser asks", Path(settings.model).name
            )
            return
        self._model = model
        self._threshold = threshold_for(model.ambiguous, settings.slip) if settings.slip else _SURE

    def question_about(
        self,
        command: Command,
        scene: Scene,
        offered: Sequence[str] = (),
        places: Sequence[str] = (),
    ) -> Question | None:
        """`offered` are the manoeuvres of the next junction, if they are known.

        `places` are names that the robot has been told, beside those of the profile's file.
        """
        domain = self._domain
        if command.only_stands(domain):  # The mission obeys a stop, whatever else is said.
            command = replace(command, leftover=())
        offered = [name for name in offered if name in domain.actions]
        question = question_about(
            domain, command, scene, [*self._places, *places], self._least_colour
        )
        question = question or about_junction(domain, command, offered)
        if question or not self._model or not command.said or command.remarks:
            return question
        # The model has learned from manoeuvres alone, and would doubt any other word.
        plain = [
            Leg(own.action, own.landmark, own.count, own.distance_m, forbidden=own.forbidden)
            for own in command.legs
        ]
        first = command.legs[0]
        if plain != list(command.legs) or not domain.actions.keys() >= {
            own.action for own in plain
        }:
            return None
        if first.does(domain) != "drive":
            return None
        case = case_of(domain, command.said, first.landmark, scene)
        if self._model.chance(case) < self._threshold:
            return None
        chances = self._model.category_chances(case)
        category = Category(max(chances, key=chances.__getitem__))
        text = f"Have I got it right? {first.in_words(domain, '?')}"
        return Question(category, text, ("yes", "no"), offer=first)
