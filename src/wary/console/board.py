"""What the page shows, gathered from the stack's messages."""

import math
from dataclasses import replace
from typing import Any

from wary.command import START, Leg
from wary.domain import Domain
from wary.logic.verification import rules_in_force
from wary.motion.status import MOVING, TO_THE_LINE
from wary.profile import Profile
from wary.records.from_ros import command_of, or_none

SILENT_S = 2.0
_KEPT_PLANS = 6
# Once it has turned this far, the same manoeuvre would start from the wrong heading.
_TURNED_RAD = math.radians(15)
_DRIVERS = ("mission", "base", "executor", "perception")
_NEEDED = (*_DRIVERS, "camera", "sim", "clarifier", "planner", "gate")
_INTERRUPTED = ("blocked", "failed", "cancelled", "shadow")


class Board:
    """Times come from a steady clock."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._profile = domain, profile
        self.status: Any = None
        self.question: Any = None
        self.base: Any = None
        self.tracks: tuple[float, Any] = (-math.inf, None)
        self.scene: tuple[float, Any] = (-math.inf, None)
        self.beats: dict[str, tuple[float, Any]] = {}
        self._verdicts: list[Any] = []
        self._command, self._outcome, self._understood = "", "", ""
        self._legs: tuple[Leg, ...] = ()
        self._gone_m = self._turned_rad = self._speed_mps = 0.0
        self._is_past_line = False

    def hear_event(self, event: Any) -> None:
        if event.kind == "command":
            self._command, self._outcome, self._verdicts, self._legs = event.text, "", [], ()
            self._understood = ""
        elif event.kind == "reading":
            self._understood = event.text
        elif event.kind == "look":
            self._legs = ()
        elif event.kind == "clarify" and not event.result:
            self._legs = command_of(event).unrolled(self._domain).legs
            self._gone_m, self._turned_rad, self._is_past_line = 0.0, 0.0, False
        elif event.kind == "end":
            self._outcome = event.result

    def hear_verdict(self, verdict: Any) -> None:
        self._verdicts = [verdict, *self._verdicts][:_KEPT_PLANS]

    def hear_motion(self, forward_mps: float, turn_radps: float, elapsed_s: float) -> None:
        self._speed_mps = forward_mps if math.isfinite(forward_mps) else 0.0
        self._gone_m += forward_mps * elapsed_s
        self._turned_rad += turn_radps * elapsed_s
        said = self.status.text if self.status else ""
        self._is_past_line |= said.startswith(MOVING) and said != TO_THE_LINE

    def rest_of_command(self) -> str:
        """What is left of a mission that was broken off, in words; empty if that is not plain."""
        if self._outcome not in _INTERRUPTED or not self._legs:
            return ""
        first, *later = self._legs
        if any(leg.place == START and leg.aim for leg in self._legs):
            return ""  # No words mean the spot where that command began.
        if first.distance_m:
            if not (left_m := round(first.distance_m - self._gone_m, 1)) * first.distance_m > 0:
                return ""
            first = replace(first, distance_m=left_m)
        elif first.turn_deg:
            first = replace(first, turn_deg=round(first.turn_deg - math.degrees(self._turned_rad)))
            if not first.turn_deg:
                return ""
        elif not (first.heading or first.place) and (
            self._is_past_line or not abs(self._turned_rad) < _TURNED_RAD
        ):
            return ""  # The same words would now mean the next junction, or another thing.
        return " Then ".join(leg.in_words(self._domain) for leg in (first, *later))

    def _health(self, now_s: float) -> list[dict[str, str]]:
        nodes = []
        for name in self._profile.nodes:
            heard_s, beat = self.beats.get(name, (-math.inf, None))
            if now_s - heard_s > SILENT_S:
                level = "error"
                words = "It has stopped answering." if beat else "It has not started."
            else:
                level = "error" if beat.problem else "warning" if beat.warning else "ok"
                words = beat.problem or beat.warning
            nodes.append({"name": name, "level": level, "text": words})
        return nodes

    def _headline(self, health: list[dict[str, str]], now_s: float) -> tuple[str, str]:
        for node in health:
            is_silent = now_s - self.beats.get(node["name"], (-math.inf,))[0] > SILENT_S
            if is_silent and node["name"] in (_DRIVERS if self._phase() != "idle" else _NEEDED):
                return "stopped", f"The {node['name']} node: {node['text']}"
        if self.base and self.base.reason:
            return "stopped", self.base.reason
        if self.base and self.base.driving:
            return "moving", self.status.text if self.status else ""
        return (
            "asking" if self._phase() == "asking" else "standing",
            self.status.text if self.status else "Starting.",
        )

    def _phase(self) -> str:
        return str(self.status.phase) if self.status else "idle"

    def _plan(self, verdict: Any, is_running: bool) -> dict[str, Any]:
        broken = {own.rule: own for own in verdict.violations}
        rules = {
            n: r.says for n, r in rules_in_force(self._domain.rules, verdict.leg.action).items()
        }
        rules |= {name: own.explanation for name, own in broken.items()}
        steps = [own.text or own.action for own in verdict.steps] or verdict.plan.splitlines()
        return {
            "approved": verdict.approved,
            "reason": verdict.reason,
            "score": or_none(verdict.decision_score),
            "threshold": verdict.threshold,
            "steps": steps,
            "current": self._current_step(verdict) if is_running and verdict.approved else None,
            "broken": [own.step - 1 for own in verdict.violations if own.step],
            "rules": [{"text": says, "kept": name not in broken} for name, says in rules.items()],
        }

    def _current_step(self, verdict: Any) -> int:
        """The executor names the standstill that it is at. On the way there, it is the first."""
        said = self.status.text
        named = (at for at, own in enumerate(verdict.steps) if own.text and own.text in said)
        is_early = said.startswith(("Approved", "Looking")) or said == TO_THE_LINE
        return 0 if is_early else next(named, len(verdict.steps) - 1)

    def _seen(self, now_s: float) -> dict[str, Any] | None:
        heard_s, scene = self.scene
        if now_s - heard_s > self._profile.executor.max_scene_age_s:
            return None
        boxed = max(self.scene, self.tracks, key=lambda own: own[0])[1]
        says = {name: fact.says for name, fact in self._domain.facts.items()}
        return {
            "score": or_none(scene.score),
            "fault": scene.fault,
            "facts": [{"text": says.get(f.name, f.name), "state": f.state} for f in scene.facts],
            "objects": [
                {
                    "label": o.label,
                    "box": o.box.tolist(),
                    "score": or_none(o.score),
                    "matters": o.matters,
                }
                for o in boxed.objects
            ],
        }

    def state(self, now_s: float) -> dict[str, Any]:
        health, phase = self._health(now_s), self._phase()
        mood, headline = self._headline(health, now_s)
        asked = self.question if phase == "asking" else None
        return {
            "mood": mood,
            "headline": headline,
            "phase": phase,
            "mode": self.base.mode if self.base else "stopped",
            "speed_mps": self._speed_mps if self.base and self.base.driving else 0.0,
            "command": self._command,
            "understood": self._understood,
            "candidates": [own.box.tolist() for own in asked.candidates] if asked else [],
            "resume": self.rest_of_command() if phase == "idle" else "",
            "question": {"text": asked.text, "choices": list(asked.choices)} if asked else None,
            "scene": self._seen(now_s),
            "perception_threshold": self._profile.perception.threshold,
            "plans": [
                self._plan(v, not at and phase == "executing")
                for at, v in enumerate(self._verdicts)
            ],
            "nodes": health,
        }
