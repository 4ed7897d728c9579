"""What the page shows, gathered from the stack's messages."""

import math
from typing import Any

from wary.console._above import above
from wary.console._endings import ENDINGS, Mood
from wary.domain import Domain
from wary.logic.verification import rules_in_force
from wary.motion.base import STOPS
from wary.profile import Profile
from wary.records.from_ros import or_none

SILENT_S = 2.0
_KEPT_PLANS = 6
# A stop and the ending that it causes come on two topics, in either order.
_TOGETHER_S = 1.0
_MEANT_STOPS = ("operator", "not_armed")
_DRIVERS = ("mission", "base", "executor", "perception")
_NEEDED = (*_DRIVERS, "camera", "sim", "clarifier", "planner", "gate")
_READY = {"armed": "Armed.", "shadow": "Shadow mode: the robot decides, and does not move."}


class Board:
    """Times come from a steady clock."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._profile = domain, profile
        self.status: Any = None
        self.question: Any = None
        self.base: Any = None
        self.progress: Any = None
        self.tracks: tuple[float, Any] = (-math.inf, None)
        self.scene: tuple[float, Any] = (-math.inf, None)
        self.overview: tuple[float, Any] = (-math.inf, None)
        self.beats: dict[str, tuple[float, Any]] = {}
        self.speed_mps = 0.0
        self._verdicts: list[Any] = []
        self._command, self._understood, self._is_unread = "", "", False
        self._entered_s = self._switched_s = -math.inf
        self._was_stopped = False

    def hear_event(self, event: Any) -> None:
        if event.kind == "command":
            self._command, self._understood = "Resumed: " * bool(event.result) + event.text, ""
        if event.kind == "command" and event.result != "resumed":
            self._verdicts = []
        if event.kind == "reading":
            self._understood, self._is_unread = event.text, event.result == "unread"
        elif event.kind in ("answer", "end") and self._is_unread:
            self._understood, self._is_unread = "", False

    def hear_verdict(self, verdict: Any) -> None:
        self._verdicts = [verdict, *self._verdicts][:_KEPT_PLANS]

    def hear_status(self, status: Any, now_s: float) -> None:
        if not self.status or status.request != self.status.request:
            self._entered_s, self._was_stopped = now_s, self.mode != "armed"
        self.status = status

    def hear_base(self, base: Any, now_s: float) -> None:
        if self.base and base.mode != self.base.mode:
            self._switched_s = now_s
            self._was_stopped |= base.mode != "armed" and now_s - self._entered_s < _TOGETHER_S
        self.base = base

    @property
    def mode(self) -> str:
        return str(self.base.mode) if self.base else "stopped"

    @property
    def phase(self) -> str:
        return str(self.status.phase) if self.status else "idle"

    @property
    def question_number(self) -> int | None:
        """Of the one that waits for an answer."""
        is_open = self.phase == "asking" and self.question and self.question.text
        return int(self.status.request) if is_open else None

    def _base_problem(self) -> str:
        words = STOPS.get(self.base.cause) if self.base else ""
        return f"{words}." if words else self.base.reason if self.base else ""

    def _health(self, now_s: float) -> list[dict[str, str]]:
        nodes = []
        for name in self._profile.nodes:
            heard_s, beat = self.beats.get(name, (-math.inf, None))
            if now_s - heard_s > SILENT_S:
                level = "error"
                words = "It has stopped answering." if beat else "It has not started."
            else:
                is_meant = name == "base" and self.base and self.base.cause in _MEANT_STOPS
                is_ill = beat.problem and not is_meant
                level = "error" if is_ill else "warning" if beat.problem or beat.warning else "ok"
                words = (self._base_problem() if name == "base" else beat.problem) or beat.warning
            nodes.append({"name": name, "level": level, "text": words})
        return nodes

    def _outcome(self) -> str:
        outcome = str(self.status.outcome) if self.status else ""
        return "stopped" if outcome == "blocked" and self._was_stopped else outcome

    def _ending(self) -> dict[str, str] | None:
        if not (ending := ENDINGS.get(outcome := self._outcome())):
            return None
        is_settled = outcome == "shadow" and self.mode == "armed"
        return {
            "outcome": outcome,
            "mood": ending.mood,
            "title": ending.title,
            "reason": "" if outcome == "stopped" or is_settled else self.status.text,
            "advice": ""
            if is_settled
            else ending.advice + ending.if_resumable * bool(self.status.resume),
        }

    def _headline(self, health: list[dict[str, str]], now_s: float) -> tuple[Mood, str]:
        for node in health:
            is_silent = now_s - self.beats.get(node["name"], (-math.inf,))[0] > SILENT_S
            if is_silent and node["name"] in (_DRIVERS if self.phase != "idle" else _NEEDED):
                return "stopped", f"The {node['name']} node: {node['text']}"
        if not (self.base and self.status):
            return "standing", "Starting."
        can_resume = bool(self.status.resume)
        if problem := self._base_problem():
            button = "Resume to go on, or Arm" if can_resume else "Arm to go on"
            return "stopped", problem + f" Press {button}." * (self.base.cause in STOPS)
        if self.base.driving:
            return "moving", self.status.text
        if self.phase != "idle":
            return "asking" if self.phase == "asking" else "standing", self.status.text
        ending = ENDINGS.get(outcome := self._outcome())
        if ending and outcome != "stopped" and self._switched_s < self._entered_s:
            return ending.mood, f"{ending.title}. {self.status.text}"
        ready = "Resume, or give a command." if can_resume else "Ready for a command."
        return "ready", f"{_READY.get(self.mode, '')} {ready if ending else self.status.text}"

    def _legs(self) -> list[dict[str, str]]:
        if not self.status:
            return []
        first = {"": "current", "done": "done"}.get(self.status.outcome, "broken_off")
        legs = [{"text": text, "state": "done"} for text in self.status.legs_done]
        return legs + [
            {"text": text, "state": "waiting" if at else first}
            for at, text in enumerate(self.status.legs)
        ]

    def _stage(self, verdict: Any) -> str:
        """Only a plan that runs or has run through may look approved."""
        if not verdict.approved:
            return "rejected"
        progress = self.progress
        if not progress or progress.plan_id != verdict.plan_id:
            is_latest = verdict is self._verdicts[0]
            return "finished" if not is_latest else "ended" if self.phase == "idle" else "running"
        if progress.footing == "done":
            return "finished"
        return "running" if self.phase == "executing" else "ended"

    def _plan(self, verdict: Any) -> dict[str, Any]:
        broken = {own.rule: own for own in verdict.violations}
        rules = {
            n: r.says for n, r in rules_in_force(self._domain.rules, verdict.leg.action).items()
        }
        rules |= {name: own.explanation for name, own in broken.items()}
        steps = [own.text or own.action for own in verdict.steps] or verdict.plan.splitlines()
        is_told = self.progress and self.progress.plan_id == verdict.plan_id
        stage, step = self._stage(verdict), max(self.progress.step, 0) if is_told else 0
        return {
            "stage": stage,
            "reason": verdict.reason,
            "score": or_none(verdict.decision_score),
            "threshold": verdict.threshold,
            "steps": steps,
            "current": step if stage == "running" else None,
            "broken": [own.step - 1 for own in verdict.violations if own.step],
            "rules": [{"text": says, "kept": name not in broken} for name, says in rules.items()],
        }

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

    def _question(self, now_s: float) -> dict[str, Any] | None:
        if (number := self.question_number) is None:
            return None
        candidates = [
            {"box": own.box.tolist(), "place": [or_none(own.ahead_m), or_none(own.left_m)]}
            for own in self.question.candidates
        ]
        asked = {"text": self.question.text, "choices": list(self.question.choices)}
        left_s = max(self._entered_s + self._profile.mission.answer_timeout_s - now_s, 0)
        return asked | {"number": number, "candidates": candidates, "left_s": math.floor(left_s)}

    def state(self, now_s: float) -> dict[str, Any]:
        health, (shown_s, overview) = self._health(now_s), self.overview
        mood, headline = self._headline(health, now_s)
        warners = (self.beats[name][1] for name in ("gate", "perception") if name in self.beats)
        return {
            "mood": mood,
            "headline": headline,
            "phase": self.phase,
            "mode": self.mode,
            "cause": self.progress.cause if self.progress and self.phase == "executing" else "",
            "is_uncertified": any(beat.warning for beat in warners),
            "speed_mps": self.speed_mps if self.base and self.base.driving else 0.0,
            "command": self._command,
            "understood": self._understood,
            "is_unread": self._is_unread,
            "legs": self._legs(),
            "ending": self._ending(),
            "resume": self.status.resume if self.status else "",
            "no_resume": self.status.no_resume if self.status else "",
            "question": self._question(now_s),
            "scene": self._seen(now_s),
            "above": above(self._domain, overview) if now_s - shown_s < SILENT_S else None,
            "perception_threshold": self._profile.perception.threshold,
            "plans": [self._plan(verdict) for verdict in self._verdicts],
            "nodes": health,
        }
