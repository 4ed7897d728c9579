"""The planner node: the vision-language model, on a thread of its own."""

from wary_ros.action import MakePlan

from wary.camera._encodings import frame_of
from wary.domain import load_domain
from wary.nodes._convert import leg_of, or_nan, scene_of
from wary.nodes._goals import Goal, Worker, serve
from wary.nodes._node import WaryNode
from wary.planning import Draft, Planner
from wary.profile import Profile


class PlannerNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._planner = Planner(load_domain(profile.domain), profile.planner)
        super().__init__("planner", profile)
        self._worker = Worker(self)
        serve(
            self,
            MakePlan,
            "wary/make_plan",
            self._start,
            lambda goal: goal.finish(False, error="Cancelled."),
        )

    def summary(self) -> str:
        return f"{self.profile.planner.model}, {self.profile.planner.decoding} decoding."

    def _start(self, goal: Goal) -> None:
        def plan() -> Draft:
            request = goal.request
            frame = frame_of(request.image, "the goal's image")
            scene, leg = scene_of(request.scene), leg_of(request.leg)
            return self._planner.plan(
                frame, scene, leg, request.broken_rules, checkpoint=goal.checkpoint
            )

        goal.report(status="Writing the plan.")
        self._worker.run(
            plan,
            lambda draft: goal.finish(True, plan=draft.text, confidence=or_nan(draft.confidence)),
            lambda reason: goal.finish(False, error=f"The planner failed: {reason}"),
        )
