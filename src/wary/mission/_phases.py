"""How a mission enters a phase, and how it ends."""

import math
from dataclasses import replace

from wary.mission import messages as m
from wary.mission.resuming import left_by
from wary.mission.state import Mission, Phase

Result = tuple[Mission, list[m.Effect]]


def after(effect: m.Effect, result: Result) -> Result:
    return result[0], [effect, *result[1]]


def enter(state: Mission, phase: Phase, status: str, now_s: float) -> Mission:
    settings = state.profile.mission
    # The executor limits its own waits, and the runner watches that it lives.
    limits_s = {Phase.ASKING: settings.answer_timeout_s, Phase.EXECUTING: math.inf}
    deadline_s = now_s + limits_s.get(phase, settings.reply_timeout_s)
    return replace(
        state, phase=phase, status=status, request=state.request + 1, deadline_s=deadline_s
    )


def finish(state: Mission, outcome: m.Outcome, reason: str) -> Result:
    idle = Mission(state.domain, state.profile, status=reason, request=state.request + 1)
    idle = replace(idle, pace_mps=state.pace_mps, told_places=state.told_places)
    ended = replace(state, ended=None, broken_off=None, question=None, unread=None)
    rest = left_by(ended, outcome, state.broken_off)
    idle = replace(idle, placed=state.placed, outcome=outcome, ended=ended, broken_off=rest)
    return idle, [m.Abandon(), m.Turn("end", outcome, reason)]
