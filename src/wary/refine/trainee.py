"""The model under refinement, with each picture encoded once and kept on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import safetensors.numpy
from tqdm import tqdm

from wary.domain import Domain
from wary.language.prompt import CONFIDENCE_QUESTION, prompt_for
from wary.logic.verification import verify_for
from wary.planning.conversation import Embeddings, LocalConversation, Model
from wary.planning.decoding import Sampler, write_plan
from wary.planning.local import load_model
from wary.profile import PlannerSettings, Profile
from wary.refine.pool import Task
from wary.scene import Scene
from wary.support.files import digest, read_bytes, replacing
from wary.support.hub import model_id
from wary.support.images import decode_image
from wary.support.resources import cache_folder


@dataclass(frozen=True)
class Attempt:
    text: str
    passes: bool
    confidence: float | None


class PlanWriter:
    """A planner that writes plans for tasks. It runs as it would on the robot."""

    def __init__(self, domain: Domain, profile: Profile, model: Model | None = None) -> None:
        self.domain, self.profile = domain, profile
        self._model = model or load_model(profile.planner)
        seen_by = [model_id(profile.planner.model), type(self._model).__name__]
        self._folder = cache_folder("pictures", digest(seen_by))

    def picture(self, path: Path) -> Embeddings:
        data = read_bytes(path)
        kept = self._folder / f"{digest(data)}.safetensors"
        if not kept.exists():
            seen = self._model.see(decode_image(data, path)).astype(np.float16)
            with replacing(kept) as scratch:
                safetensors.numpy.save_file({"picture": seen}, scratch)
        return safetensors.numpy.load_file(kept)["picture"]

    def shown(self, task: Task, settings: PlannerSettings) -> LocalConversation:
        prompt = prompt_for(self.domain, settings, task.picture.scene, task.leg, ())
        picture = cache(partial(self.picture, task.picture.path))
        return LocalConversation(self._model, picture, prompt)

    def write(
        self, conversation: LocalConversation, task: Task, decoding: str, rng: Sampler = None
    ) -> str:
        scene, most = task.picture.scene, self.profile.planner.max_new_tokens
        return write_plan(
            conversation, self.domain, scene, str(task.leg.action), decoding, most, rng
        )

    def passes(self, text: str, task: Task, scene: Scene | None = None) -> bool:
        """In the scene as it was perceived, unless another is given."""
        scene, encoding = scene or task.picture.scene, self.profile.gate.encoding
        return verify_for(self.domain, text, scene, task.leg.action, "spot", encoding).ok

    def attempt(self, task: Task, settings: PlannerSettings, decoding: str = "free") -> Attempt:
        """What the model has learnt shows only with no shield."""
        conversation = self.shown(task, settings)
        text = self.write(conversation, task, decoding)
        confidence = conversation.confidence(text, CONFIDENCE_QUESTION)
        return Attempt(text, self.passes(text, task), confidence)

    def examine(
        self, tasks: Sequence[Task], settings: PlannerSettings, decoding: str = "free"
    ) -> list[Attempt]:
        progress = tqdm(tasks, desc=f"writing plans, {decoding}", unit="plan", leave=False)
        return [self.attempt(task, settings, decoding) for task in progress]


class Trainee(PlanWriter):
    """One that can be trained."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        from wary.planning.vlm import VisionLanguageModel

        self.model = VisionLanguageModel(profile.planner)
        super().__init__(domain, profile, self.model)
