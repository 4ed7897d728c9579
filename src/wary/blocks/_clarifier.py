"""Decides whether a command in the block world needs a question, and words it."""

import logging
from dataclasses import dataclass
from pathlib import Path

from wary.blocks._facts import facts_of
from wary.blocks._prompts import linear_case
from wary.blocks._wording import is_grounded, possible_categories, question_for
from wary.blocks._world import BlockWorld
from wary.blocks.categories import category_of
from wary.blocks.data import Row
from wary.clarify.learned.linear import load_linear, threshold_for
from wary.profile import Profile, load_profile
from wary.support.files import digest, read_bytes

_log = logging.getLogger(__name__)
MADE_FOR = {"domain": "blocks"}


@dataclass(frozen=True)
class Asked:
    """`question` and `category` are what would be asked, whether or not it is needed."""

    ask: bool
    chance: float
    question: str
    category: str


class BlocksClarifier:
    """With `clarifier.generator` set, that model decides and writes in place of the linear one."""

    def __init__(self, profile: Profile | None = None) -> None:
        profile = profile or load_profile()
        settings, self._generator = profile.clarifier, None
        self.linear = load_linear(Path(settings.blocks_model), MADE_FOR)
        if settings.generator:
            from wary.blocks.generator import Generator

            self._generator = Generator.load(Path(settings.generator), profile)
        self._blended = None
        if settings.blocks_encoder and not settings.generator:
            from wary.blocks.encoder import Encoder

            linear = digest(read_bytes(Path(settings.blocks_model)))
            self._blended = Encoder.load(
                Path(settings.blocks_encoder), linear, profile.planner.device
            )
            if not self._blended:
                _log.info("the encoder was blended with another linear model, and is left aside")
        own = self._generator or (self._blended[1] if self._blended else self.linear)
        self.threshold = (
            threshold_for(own.ambiguous, settings.slip) if settings.slip else own.threshold
        )

    def clarify(
        self, command: str, world: BlockWorld, image: Path | None = None, always: bool = False
    ) -> Asked:
        """With `always`, a generator writes its question even where none is needed."""
        row = Row(command, world, image)
        case, facts = linear_case(row), facts_of(command, world)
        chance = self._generator.chance(row) if self._generator else self.linear.chance(case)
        if self._blended:
            encoder, blend = self._blended
            chance = float(blend.of(encoder.logits([row])[0], chance))
        ask = chance >= self.threshold
        if self._generator and (ask or always):
            question = self._generator.question(row)
            if question and is_grounded(question, command, world):
                return Asked(ask, chance, question, category_of(question))
        chances = self.linear.category_chances(case)
        category = max(possible_categories(facts), key=lambda name: chances.get(name, 0.0))
        return Asked(ask, chance, question_for(category, facts, world), category)
