"""The model under refinement, with each picture encoded once and kept on disk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from wary.domain import Domain
from wary.language.prompt import CONFIDENCE_QUESTION, prompt_for
from wary.logic.verification import verify_for
from wary.planning.conversation import Embeddings, LocalConversation, Model
from wary.planning.decoding import Sampler, write_plan
from wary.planning.local import load_model, suits_openvino
from wary.planning.pictures import PictureCache
from wary.profile import PlannerSettings, Profile
from wary.refine.pool import Task
from wary.scene import Scene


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
        self.picture: Callable[[Path], Embeddings] = PictureCache(self._model, profile.planner)
        self._verdicts: dict[object, bool] = {}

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
        asked = text, tuple(scene.facts.items()), scene.in_view, task.leg.action
        if asked not in self._verdicts:
            verdict = verify_for(self.domain, text, scene, task.leg.action, "spot", encoding)
            self._verdicts[asked] = verdict.ok
        return self._verdicts[asked]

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
        # It is the faster on a processor, and learning is then on what the robot will see.
        if suits_openvino(profile.planner):
            self.picture = PictureCache(load_model(profile.planner), profile.planner)
