"""Carries a mission out in line on one frame, up to the first thing that needs a robot."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

from wary.clarify import Clarifier, Question, question_about
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.mission.machine import Mission, step
from wary.profile import Profile, load_profile
from wary.scene import Scene

if TYPE_CHECKING:
    from wary.planning import Planner
from wary.support.images import Frame


@dataclass(frozen=True)
class Decision:
    """`plan` and `actions` are empty unless the outcome is `execute`.

    `judgements` holds every plan that the gate saw. With `look_again`, `question` is what would be
    asked if the next looks showed no more than this one.
    """

    outcome: Literal["execute", "look_again", "ask", "refuse"]
    reason: str
    scene: Scene
    plan: str = ""
    actions: tuple[str, ...] = ()
    question: Question | None = None
    judgements: tuple[Judgement, ...] = ()


def decide_on(
    mission: Mission,
    gate: Gate,
    scene: Scene,
    command: str,
    make_plan: Callable[[m.MakePlan], Draft],
    further_looks: Iterable[Scene] = (),
    clarifier: Clarifier | None = None,
) -> Decision:
    ask = clarifier.question_about if clarifier else partial(question_about, mission.domain)
    looks = iter(further_looks)
    judgements: list[Judgement] = []
    event: m.Event = m.Commanded(command)
    while True:
        mission, effects = step(mission, event, 0.0)
        so_far = Decision("refuse", mission.status, scene, judgements=tuple(judgements))
        match effects[-1]:
            case m.Observe(request, None):
                event = m.Observed(request, scene)
            case m.Observe(request) if again := next(looks, None):
                event = m.Observed(request, scene := again)
            case m.Observe(doubt=doubt) if doubt:
                unseen = doubt.cause == "landmark"
                question = (
                    question_about(mission.domain, mission.command, scene) if unseen else None
                )
                return replace(so_far, outcome="look_again", reason=doubt.reason, question=question)
            case m.Clarify(request, parsed):
                event = m.Clarified(request, ask(parsed, scene))
            case m.Ask(question):
                return replace(so_far, outcome="ask", question=question)
            case m.MakePlan(request) as wanted:
                event = m.Planned(request, make_plan(wanted))
            case m.Judge(request, leg, _, draft):
                judgements.append(gate.judge(draft, scene, leg))
                event = m.Judged(request, judgements[-1])
            case m.Follow():
                last = judgements[-1]
                actions = tuple(made.action for made in last.verdict.steps)
                return replace(
                    so_far, outcome="execute", reason=last.reason, plan=last.plan, actions=actions
                )
            case m.Finish("done"):
                stand = mission.domain.action_of("stand")
                plan = f"1. {mission.domain.actions[stand].says.capitalize()}."
                return replace(so_far, outcome="execute", plan=plan, actions=(stand,))
            case m.Finish("bad_command", reason):
                raise BadInputError(reason)
            case _:
                return so_far


class Decider:
    """The whole stack in one process, for single frames. It needs no ROS and moves nothing."""

    def __init__(self, profile: Profile | None = None) -> None:
        from wary.perception.scene_builder import SceneBuilder

        self._profile = profile or load_profile()
        self.domain = load_domain(self._profile.domain)
        self._gate = Gate(self.domain, self._profile)
        self._clarifier = Clarifier(self.domain, self._profile)
        self._scene_builder = SceneBuilder(self.domain, self._profile)

    @cached_property
    def _planner(self) -> "Planner":
        from wary.planning import Planner

        return Planner(self.domain, self._profile)

    def decide(self, frame: Frame, command: str) -> Decision:
        """`frame` is an 8-bit RGB array, height by width by 3."""
        return decide_on(
            Mission(self.domain, self._profile),
            self._gate,
            self._scene_builder.perceive(frame),
            command,
            lambda wanted: self._planner.plan(frame, wanted.scene, wanted.leg, wanted.broken),
            clarifier=self._clarifier,
        )
