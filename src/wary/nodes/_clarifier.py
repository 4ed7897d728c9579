"""The clarifier node: can this command be carried out here?"""

from typing import Any

from wary_ros.msg import Junction
from wary_ros.srv import Clarify

from wary.clarify import Clarifier, read_command
from wary.domain import load_domain
from wary.errors import WaryError
from wary.language.command import warm_up
from wary.nodes.node import LATCHED, WaryNode
from wary.nodes.to_ros import question_message
from wary.profile import Profile
from wary.records.from_ros import command_of, scene_of


class ClarifierNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._domain = load_domain(profile.domain)
        warm_up(self._domain)
        self._clarifier = Clarifier(self._domain, profile)
        super().__init__("clarifier", profile)
        self.ros.create_service(Clarify, "wary/clarify", self._clarify)
        self._junction = Junction()
        self.ros.create_subscription(Junction, "wary/junction", self._on_junction, LATCHED)

    def _on_junction(self, junction: Any) -> None:
        self._junction = junction

    def _clarify(self, request: Any, _: Any) -> Any:
        try:
            command = command_of(request)
            if request.text or not command.legs:
                command = read_command(self._domain, request.text, self._junction.places)
            question = self._clarifier.question_about(
                command, scene_of(request.scene), self._junction.actions, self._junction.places
            )
        except WaryError as error:
            return Clarify.Response(ask=True, error=str(error))
        return Clarify.Response(ask=question is not None, question=question_message(question))
