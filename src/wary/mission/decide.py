"""Carries a mission out in line on one frame, up to the first thing that needs a robot."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from wary.clarify import Clarifier, Question, question_about, read_command
from wary.clarify.targets import wanted_labels
from wary.command import Leg
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.mission.doubt import leg_to_look_for
from wary.mission.ports import LocalPorts, Reply
from wary.mission.runner import Runner
from wary.mission.state import Mission, Phase
from wary.profile import Profile, load_profile
from wary.scene import Scene
from wary.support.images import Frame

PlanMaker = Callable[[m.MakePlan], Draft]
Proposer = Callable[[m.Propose], tuple[str, ...]]


@dataclass(frozen=True)
class Decision:
    """`plan` and `actions` are empty unless the outcome is `execute`, or `planner.always_plans`.

    `judgements` holds every plan that the gate saw. With `look_again`, `question` is what would be
    asked if the next looks showed no more than this one. `understood` is what the robot says back.
    """

    outcome: Literal["execute", "look_again", "ask", "refuse"]
    reason: str
    scene: Scene
    plan: str = ""
    actions: tuple[str, ...] = ()
    question: Question | None = None
    judgements: tuple[Judgement, ...] = ()
    understood: str = ""


class _FramePorts(LocalPorts):
    """The scenes are given. Once they have run out, a further look gets no answer."""

    def __init__(
        self,
        clarifier: Clarifier,
        gate: Gate,
        scenes: Iterable[Scene],
        make_plan: PlanMaker,
        propose: Proposer,
    ) -> None:
        super().__init__(clarifier, gate)
        self._scenes, self._make_plan, self._propose = iter(scenes), make_plan, propose
        self.scene = next(self._scenes)

    def observe(self, request: m.Observe, reply: Reply[Scene]) -> None:
        if scene := next(self._scenes, None) if request.doubt else self.scene:
            self.scene = scene
            reply.give(scene)

    def propose(self, request: m.Propose, reply: Reply[m.Proposals]) -> None:
        reply.give(m.Proposals(self._propose(request)))

    def plan(self, request: m.MakePlan, reply: Reply[Draft]) -> None:
        reply.give(self._make_plan(request))


def decide_on(
    mission: Mission,
    clarifier: Clarifier,
    gate: Gate,
    scenes: Iterable[Scene],
    command: str,
    make_plan: PlanMaker,
    propose: Proposer = lambda _: (),
) -> Decision:
    """`scenes` holds the first look's, and that of each further look."""
    ports, turns = _FramePorts(clarifier, gate, scenes, make_plan, propose), list[m.Turn]()
    runner = Runner(mission, ports, turns.append)
    runner.send(m.Commanded(command))
    state, last, domain = runner.state, turns[-1], mission.domain
    decision = Decision("refuse", state.status, ports.scene, judgements=tuple(ports.judgements))
    taken = next((turn for turn in turns if turn.kind == "reading"), m.Turn("reading"))
    decision = replace(decision, understood=taken.text)
    match state.phase, last.result:
        case Phase.OBSERVING, "refused":
            return replace(decision, outcome="look_again", reason=ports.judgements[-1].reason)
        case Phase.OBSERVING, cause:
            is_missing = cause in ("landmark", "target")
            asked = question_about(domain, state.command, ports.scene) if is_missing else None
            return replace(decision, outcome="look_again", reason=last.text, question=asked)
        case Phase.ASKING, _:
            return replace(decision, outcome="ask", question=state.question)
        case Phase.EXECUTING, _:
            approved = ports.judgements[-1]
            decision = replace(decision, outcome="execute", reason=approved.reason)
            actions = tuple(made.action for made in approved.verdict.steps)
            return replace(decision, plan=approved.plan, actions=actions)
        case _, "done":
            leg = taken.command.legs[0] if taken.command else Leg(domain.action_of("stand"))
            plan = f"1. {leg.in_words(domain)}"
            return replace(decision, outcome="execute", plan=plan, actions=(str(leg.action),))
        case _, "bad_command":
            raise BadInputError(last.text)
    return decision


class Decider:
    """The whole stack in one process, for single frames. It needs no ROS and moves nothing."""

    def __init__(self, profile: Profile | None = None) -> None:
        from wary.perception.scene_builder import SceneBuilder
        from wary.planning import Planner
        from wary.planning.reader import Reader

        self._profile = profile or load_profile()
        self.domain = load_domain(self._profile.domain)
        self._gate = Gate(self.domain, self._profile)
        self._clarifier = Clarifier(self.domain, self._profile)
        self._scene_builder = SceneBuilder(self.domain, self._profile)
        self._planner = cache(lambda: Planner(self.domain, self._profile))
        self._reader = Reader(self.domain, self._profile)

    def decide(self, frame: Frame, command: str) -> Decision:
        """`frame` is an 8-bit RGB array, height by width by 3."""
        said = read_command(self.domain, command)
        scene = self._scene_builder.perceive(frame, wanted=wanted_labels(self.domain, said.legs[0]))
        decision = decide_on(
            Mission(self.domain, self._profile),
            self._clarifier,
            self._gate,
            [scene],
            command,
            lambda asked: self._planner().plan(frame, asked.scene, asked.leg, asked.broken),
            lambda asked: self._reader.propose(asked.words, asked.scene, asked.places, frame),
        )
        wants_plan = self._profile.planner.always_plans and not decision.plan
        return (
            self._with_plan(decision, frame, leg_to_look_for(self.domain, said))
            if wants_plan
            else decision
        )

    def _with_plan(self, decision: Decision, frame: Frame, leg: Leg) -> Decision:
        """The model's own, which does not run."""
        domain, scene, judgements = self.domain, decision.scene, decision.judgements
        if not judgements and leg.action and domain.actions[leg.counts_as(domain)].moves:
            judged = self._gate.judge(self._planner().plan(frame, scene, leg), scene, leg)
            judgements = (replace(judged, approved=False, reason=decision.reason),)
        if not judgements:
            return decision
        actions = tuple(made.action for made in judgements[-1].verdict.steps)
        return replace(decision, plan=judgements[-1].plan, actions=actions, judgements=judgements)
