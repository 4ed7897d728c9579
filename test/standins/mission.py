"""A stand-in for the nodes round the mission."""

import math

from common import DOMAIN, PROFILE
from wary.clarify import question_about
from wary.gate import Gate
from wary.judgement import Draft
from wary.mission import messages as m
from wary.mission.machine import step
from wary.mission.state import Mission

GATE = Gate(DOMAIN, PROFILE)


class Run:
    """Answers the machine's requests from one scene, and stops at any other effect."""

    def __init__(self, seen, command, profile=PROFILE, line_ahead_m=math.nan, readings=()):
        self.readings = readings
        self.seen, self.state, self.effects = seen, Mission(DOMAIN, profile), []
        self.state = step(self.state, m.Located(line_ahead_m), 0.0)[0]
        self.send(m.Commanded(command))

    def send(self, event, now_s=0.0):
        self.state, effects = step(self.state, event, now_s)
        self.effects += effects
        match effects[-1:]:
            case [m.Observe(request)]:
                self.send(m.Replied(request, self.seen))
            case [m.Clarify(request, command, seen)]:
                self.send(m.Replied(request, question_about(DOMAIN, command, seen)))
            case [m.Propose(request)] if self.readings is not None:
                self.send(m.Replied(request, m.Proposals(self.readings)))
            case [m.Judge(request, leg, seen, draft)]:
                self.send(m.Replied(request, GATE.judge(draft, seen, leg)))
        return self.last

    @property
    def last(self):
        return self.effects[-1]

    def plan(self, text, *opinion):
        return self.send(m.Replied(self.last.request, Draft(text, None, *opinion)))
