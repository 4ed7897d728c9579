"""Decides again what a record decided. Each decision starts from the recorded ones before it."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from wary.clarify import Clarifier
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft, Judgement
from wary.mission.doubt import doubt_about, leg_to_look_for
from wary.perception import Perceiver
from wary.planning import Planner
from wary.profile import Profile
from wary.records.from_ros import command_of, judgement_of, scene_of
from wary.records.manifest import file_digests, model_ids
from wary.records.record import Record
from wary.scene import Scene
from wary.support.images import Frame

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReplayedDecision:
    """`at_s` counts from the command."""

    record: str
    at_s: float
    kind: str
    was: str
    now: str


def _in_words(judgement: Judgement) -> str:
    return f"{'approved' if judgement.approved else 'refused'}: {' '.join(judgement.plan.split())}"


def _optics(profile: Profile) -> tuple[object, ...]:
    camera = profile.camera
    mount = camera.field_of_view_deg, camera.height_m, camera.ahead_m, camera.pitch_deg
    return *mount, profile.perception.runtime


class Replayer:
    """A part that is the same as in the record gives what it gave then, unless `reruns` is set."""

    def __init__(self, profile: Profile, reruns: bool = False) -> None:
        self.profile, self._domain, self._reruns = profile, load_domain(profile.domain), reruns
        self._clarifier, self._gate = Clarifier(self._domain, profile), Gate(self._domain, profile)
        self._parts = model_ids(profile) | file_digests(profile)

    @cached_property
    def _perceiver(self) -> Perceiver:
        return Perceiver(self._domain, self.profile)

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._domain, self.profile)

    def _differs(self, record: Record, section: str) -> bool:
        then = record.manifest.models | record.manifest.files
        keys = (key for key in {*then, *self._parts} if key.startswith(f"{section}."))
        return any(then.get(key) != self._parts.get(key) for key in keys)

    def decisions(self, record: Record) -> Iterator[ReplayedDecision]:
        then = record.profile()
        domain = load_domain(then.domain)
        sees_anew = self._differs(record, "perception") or domain.facts != self._domain.facts
        sees_anew |= _optics(then) != _optics(self.profile)
        wording = {
            "decoding",
            "facts_in_prompt",
            "examples",
            "max_new_tokens",
            "load_in_4bit",
            "server",
        }
        plans_anew = self._reruns or sees_anew or self._differs(record, "planner")
        plans_anew |= domain != self._domain
        plans_anew |= then.planner.model_dump(include=wording) != self.profile.planner.model_dump(
            include=wording
        )
        scenes: dict[float, Scene] = {}

        def seen(message: Any) -> Scene:
            scene = scene_of(message)
            if sees_anew and scene.stamp_s not in scenes:
                frame = self._frame(record, scene)
                fresh = scene if frame is None else self._perceiver.perceive(frame)
                scenes[scene.stamp_s] = replace(fresh, stamp_s=scene.stamp_s)
            return scenes.get(scene.stamp_s, scene)

        self._check_legs(record)
        offered: list[str] = []
        last: Judgement | None = None
        for heard in record.events:
            event, kind = heard.message, getattr(heard.message, "kind", heard.name)
            if kind == "junction":
                offered = [name for name in event.actions if name in self._domain.actions]
                continue
            if kind == "look":
                leg = leg_to_look_for(self._domain, command_of(event))
                doubt = doubt_about(self._domain, seen(event.scene), leg, self.profile)
                was, now = event.result or "sure", str(doubt.cause) if doubt else "sure"
            elif kind == "clarify":
                asked = self._clarifier.question_about(
                    command_of(event), seen(event.scene), offered
                )
                was, now = event.text or "clear", asked.text if asked else "clear"
            elif kind == "verdict":
                old = judgement_of(event)
                is_retry = last and last.scene.stamp_s == old.scene.stamp_s and not last.approved
                broken = last.verdict.violated if last and is_retry else []
                draft, scene = Draft(old.plan, old.confidence), seen(event.scene)
                if plans_anew and (frame := self._frame(record, scene)) is not None:
                    draft = self._planner.plan(frame, scene, old.leg, broken)
                kind, last = "plan", old
                was, now = _in_words(old), _in_words(self._gate.judge(draft, scene, old.leg))
            else:
                continue
            at_s = round(heard.time_s - record.events[0].time_s, 2)
            yield ReplayedDecision(record.folder.name, at_s, kind, was, now)

    def _check_legs(self, record: Record) -> None:
        try:
            for heard in record.events:
                for leg in command_of(heard.message).legs if heard.name == "event" else ():
                    leg.check(self._domain)
        except BadInputError as error:
            raise BadInputError(f"{record.folder}: cannot be replayed: {error}") from error

    def _frame(self, record: Record, scene: Scene) -> Frame | None:
        if (frame := record.frame_at(scene.stamp_s)) is None:
            _log.warning("%s: a frame is missing, so what was made of it stands", record.folder)
        return frame
