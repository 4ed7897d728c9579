"""The gate node: judges plans, and publishes every verdict."""

from typing import Any

from wary_ros.msg import Verdict
from wary_ros.srv import Judge

from wary.domain import load_domain
from wary.errors import WaryError
from wary.gate import Gate
from wary.language.command import warm_up
from wary.nodes.node import LATCHED, WaryNode
from wary.nodes.to_ros import verdict_message
from wary.profile import Profile
from wary.records.from_ros import draft_of, leg_of, scene_of


class GateNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._gate = Gate(domain := load_domain(profile.domain), profile)
        warm_up(domain)
        super().__init__("gate", profile)
        self._verdicts = self.ros.create_publisher(Verdict, "wary/verdict", LATCHED)
        self.ros.create_service(Judge, "wary/judge", self._judge)

    def warning(self) -> str:
        return "" if self._gate.certified_at else "The gate is uncertified; see `wary calibrate`."

    def summary(self) -> str:
        return f"The {self.profile.gate.kind} gate at {self._gate.threshold:g}, certified."

    def _judge(self, request: Any, _: Any) -> Any:
        draft = draft_of(request)
        try:
            judgement = self._gate.judge(draft, scene_of(request.scene), leg_of(request.leg))
        except WaryError as error:
            return Judge.Response(error=str(error))
        verdict = verdict_message(judgement, self.stamp())
        self._verdicts.publish(verdict)
        return Judge.Response(verdict=verdict)
