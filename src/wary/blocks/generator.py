"""A trained text or multimodal clarifier for the block world, and its file."""

from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import Field

from wary.blocks._prompts import multimodal_prompt, text_prompt
from wary.blocks.data import Row
from wary.clarify.learned.generative import Prompter, Strategy, chance_of_asking, written_question
from wary.clarify.learned.speakers import PictureSpeaker, Prompt, Speaker, TextSpeaker
from wary.profile import Profile
from wary.support.fitting import arrays_of, assign
from wary.support.hub import model_id
from wary.support.schema import Section, check_made_for, validate
from wary.support.tensors import load_tensors, save_tensors

FORMAT = 1


class Recipe(Section):
    """`with_facts` gives the text model the checked facts in place of the paper's description.

    To save time, it may learn only a `clear_share` of the clear commands, and a multimodal model
    only in its top `layers`.
    """

    kind: Literal["text", "multimodal"]
    base: str
    strategy: Strategy = "two_step"
    multitask: bool = False
    with_facts: bool = False
    clear_share: float = Field(default=1.0, gt=0, le=1)
    layers: int = Field(default=0, ge=0)
    rank: int = Field(default=8, gt=0, le=256)
    epochs: int = Field(default=2, gt=0)
    learning_rate: float = Field(default=5e-4, gt=0)


class Generator:
    """`ambiguous` holds the chances of held-out ambiguous commands, for a slip's threshold."""

    def __init__(self, recipe: Recipe, profile: Profile) -> None:
        self.recipe, self.threshold = recipe, 0.5
        self.ambiguous: tuple[float, ...] = ()
        torch.manual_seed(0)
        self.speaker: Speaker
        if recipe.kind == "text":
            self.speaker = TextSpeaker(recipe.base, profile.planner.device, recipe.rank)
        else:
            settings = profile.planner.model_copy(update={"model": recipe.base})
            self.speaker = PictureSpeaker(settings, recipe.rank, recipe.layers)

    def prompter(self, row: Row) -> Prompter:
        if self.recipe.kind == "text":
            return lambda task: Prompt(text_prompt(row, task, self.recipe.with_facts))
        return lambda task: Prompt(multimodal_prompt(row, task), row.image)

    def chance(self, row: Row) -> float:
        return chance_of_asking(self.speaker, self.prompter(row), self.recipe.strategy)

    def question(self, row: Row) -> str:
        return written_question(self.speaker, self.prompter(row))

    def save(self, path: Path) -> None:
        about: dict[str, Any] = {"format": FORMAT, "recipe": self.recipe.model_dump()}
        about |= {"threshold": self.threshold, "ambiguous": self.ambiguous}
        about["made_for"] = {"model": model_id(self.recipe.base)}
        save_tensors(arrays_of(self.speaker.weights), about, path)

    @classmethod
    def load(cls, path: Path, profile: Profile) -> "Generator":
        tensors, about = load_tensors(path, "a clarifier", "recipe", FORMAT)
        recipe = validate(Recipe, about["recipe"], path)
        check_made_for(
            about["made_for"], {"model": model_id(recipe.base)}, path, "wary train clarifier"
        )
        generator = cls(recipe, profile)
        generator.threshold, generator.ambiguous = about["threshold"], tuple(about["ambiguous"])
        assign(generator.speaker.weights, tensors)
        return generator
