"""Decides again what a record decided. Each decision starts from the recorded ones before it."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from wary.clarify import Category, Clarifier, Question
from wary.command import Command
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.mission.ports import Ports, Reply
from wary.mission.runner import Runner
from wary.mission.state import Mission, Phase
from wary.perception import Perceiver
from wary.planning import Planner
from wary.profile import Profile
from wary.records.from_ros import command_of, draft_of, judgement_of, scene_of
from wary.records.manifest import file_digests, model_ids
from wary.records.record import Record
from wary.scene import Scene
from wary.support.images import Frame

_log = logging.getLogger(__name__)
_WORDING = {
    "decoding",
    "facts_in_prompt",
    "examples",
    "max_new_tokens",
    "load_in_4bit",
    "server",
    "open_question",
}


@dataclass(frozen=True)
class ReplayedDecision:
    """`at_s` counts from the command."""

    record: str
    at_s: float
    kind: str
    was: str
    now: str


def _optics(profile: Profile) -> tuple[object, ...]:
    camera = profile.camera
    mount = camera.field_of_view_deg, camera.height_m, camera.ahead_m, camera.pitch_deg
    return *mount, profile.perception.runtime


class Parts:
    """Each is loaded when it is first needed, and serves every record."""

    def __init__(self, profile: Profile) -> None:
        self.profile, self.domain = profile, (domain := load_domain(profile.domain))
        self.identities = model_ids(profile) | file_digests(profile)
        self.perceiver = cache(partial(Perceiver, domain, profile))
        self.clarifier = cache(partial(Clarifier, domain, profile))
        self.planner = cache(partial(Planner, domain, profile))
        self.gate = cache(partial(Gate, domain, profile))


class Replayer(Ports):
    """A part gives what it gave then if it is the same, or if its files are on another computer.

    With `reruns`, the planner runs even if it is the same.
    """

    def __init__(self, record: Record, parts: Parts, reruns: bool = False) -> None:
        self._record, self._parts, self._then = record, parts, record.profile()
        then, now, domain = self._then, parts.profile, load_domain(self._then.domain)
        if absent := record.absent_files(now):
            _log.warning("%s: not on this computer: %s", record.folder, ", ".join(sorted(absent)))
        self._absent = {key.partition(".")[0] for key in absent}
        used = record.manifest.models | record.manifest.files
        keys = {key for key in (*used, *parts.identities) if record.knows(key)} - absent
        other = {k.partition(".")[0] for k in keys if used.get(k) != parts.identities.get(k)}
        self._sees_anew = "perception" in other or domain.facts != parts.domain.facts
        self._sees_anew |= _optics(then) != _optics(now)
        self._plans_anew = reruns or self._sees_anew or "planner" in other or domain != parts.domain
        wordings = [own.planner.model_dump(include=_WORDING) for own in (then, now)]
        self._plans_anew |= wordings[0] != wordings[1]
        self._scenes: dict[float, Scene] = {}
        self._offered: list[str] = []
        self._places: list[str] = []
        self._line_ahead_m = math.nan
        self._turns: list[m.Turn] = []
        self._event: Any = None

    def decisions(self) -> Iterator[ReplayedDecision]:
        events = self._record.events
        last: Judgement | None = None
        for heard in events:
            self._event, kind = heard.message, getattr(heard.message, "kind", heard.name)
            if kind == "junction":
                self._offered, self._line_ahead_m = self._event.actions, self._event.line_ahead_m
                self._places = getattr(self._event, "places", [])
                continue
            if kind == "look":
                now = self._redo(Phase.OBSERVING, command_of(self._event), m.Observe(0)).result
                said = self._event.result or "sure", now or "sure"
            elif kind == "clarify":
                asked = m.Clarify(0, command := command_of(self._event), self._seen())
                now = self._redo(Phase.CLARIFYING, command, asked).text
                said = self._event.text or "clear", now or "clear"
            elif kind == "verdict":
                old = judgement_of(self._event)
                is_retry = last and last.scene.stamp_s == old.scene.stamp_s and not last.approved
                broken = tuple(last.verdict.violated if last and is_retry else ())
                wanted = m.MakePlan(0, old.leg, self._seen(), broken)
                turn = self._redo(Phase.PLANNING, Command((old.leg,)), wanted)
                was = f"{'approved' if old.approved else 'refused'}: {' '.join(old.plan.split())}"
                kind, last, said = (
                    "plan",
                    old,
                    (was, f"{turn.result}: {' '.join(turn.text.split())}"),
                )
            else:
                continue
            at_s = round(heard.time_s - events[0].time_s, 2)
            yield ReplayedDecision(self._record.folder.name, at_s, kind, *said)

    def _redo(self, phase: Phase, command: Command, request: m.Request) -> m.Turn:
        domain, self._turns = self._parts.domain, []
        try:
            for leg in command.legs:
                leg.check(domain)
        except BadInputError as error:
            raise BadInputError(f"{self._record.folder}: cannot be replayed: {error}") from error
        state = Mission(domain, self._parts.profile, phase, command=command, scene=self._seen())
        Runner(replace(state, line_ahead_m=self._line_ahead_m), self, self._turns.append).ask(
            request
        )
        return self._turns[0]

    def is_ready(self, node: str) -> bool:
        """Only up to the first decision, since the next starts from the record again."""
        return not self._turns

    def observe(self, request: m.Observe, reply: Reply[Scene]) -> None:
        reply.give(self._seen())

    def clarify(self, request: m.Clarify, reply: Reply[Question | None]) -> None:
        if "clarifier" in self._absent and not self._plans_anew:
            category, text = self._event.result, self._event.text
            reply.give(Question(Category(category), text) if text else None)
        else:
            clarifier = self._parts.clarifier()
            reply.give(
                clarifier.question_about(
                    request.command, request.scene, self._offered, self._places
                )
            )

    def plan(self, request: m.MakePlan, reply: Reply[Draft]) -> None:
        if self._plans_anew and (frame := self._frame(request.scene)) is not None:
            planner = self._parts.planner()
            reply.give(planner.plan(frame, request.scene, request.leg, request.broken))
        else:
            reply.give(draft_of(self._event))

    def judge(self, request: m.Judge, reply: Reply[Judgement]) -> None:
        old, then, now = judgement_of(self._event), self._then.gate, self._parts.profile.gate
        is_same = now == then.model_copy(update={"threshold": now.threshold})
        if is_same and not self._plans_anew and self._absent & {"perception", "planner", "gate"}:
            # The recorded score meets the new threshold, or the certificate's if that raised it.
            least = max(now.threshold, old.threshold * (old.threshold > then.threshold))
            passes = (
                bool(old.verdict.steps)
                and (old.verdict.ok or now.kind == "paper")
                and not old.is_opposed
            )
            reply.give(replace(old, approved=passes and old.decision_score >= least))
        else:
            reply.give(self._parts.gate().judge(request.draft, request.scene, request.leg))

    def _seen(self) -> Scene:
        scene = scene_of(self._event.scene)
        if self._sees_anew and scene.stamp_s not in self._scenes:
            frame = self._frame(scene)
            fresh = scene if frame is None else self._parts.perceiver().perceive(frame)
            self._scenes[scene.stamp_s] = replace(fresh, stamp_s=scene.stamp_s)
        return self._scenes.get(scene.stamp_s, scene)

    def _frame(self, scene: Scene) -> Frame | None:
        if (frame := self._record.frame_at(scene.stamp_s)) is None:
            _log.warning(
                "%s: a frame is missing, so what was made of it stands", self._record.folder
            )
        return frame
