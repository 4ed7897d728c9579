"""Carries out an approved leg that leaves the robot where it is."""

import math

from wary.command import START
from wary.domain.wording import facts_in_words
from wary.geometry import STILL
from wary.judgement import Judgement
from wary.motion.path import Path
from wary.motion.progress import Ending, Progress
from wary.motion.surroundings import HORIZON_M, Surroundings
from wary.scene import State
from wary.world.model import World


class StandingRun:
    """A wait, a service's call, or a name for this place."""

    step = 0

    def __init__(self, world: World, judgement: Judgement) -> None:
        self._world, self._leg, self._approved = world, judgement.leg, judgement.scene
        self._began_s, self._agreeing = math.inf, 0
        self._reply: str | None = None

    def see(self) -> None:
        is_news = self._leg.awaited and self._world.scene.stamp_s > self._approved.stamp_s
        self._agreeing = self._agreeing + 1 if is_news and self._is_over() else 0

    def hear_reply(self, failure: str) -> None:
        self._reply = failure

    def stand(self, status: str, outcome: Ending | None = None) -> Progress:
        return Progress(STILL, status, outcome, cause="step")

    def _is_over(self) -> bool:
        """One that stands aside is not waited for. A light has to show what clears it."""
        world, facts = self._world, self._world.domain.facts
        ahead = Path.of(world.pose, []).ahead(world.pose, HORIZON_M)
        states = {**world.scene.facts, **Surroundings(world, ahead, world.odometer.stamp_s).facts}
        clearings = (facts[name].cleared_by for name in self._leg.awaited)
        is_cleared = all(
            states.get(own.seeing) == State.PRESENT for own in clearings if own and own.seeing
        )
        is_gone = all(states.get(name) == State.ABSENT for name in self._leg.awaited)
        return is_gone and is_cleared and not world.scene.fault

    def tick(self, now_s: float) -> Progress:
        world, leg, settings = self._world, self._leg, self._world.profile.executor
        is_first, self._began_s = math.isinf(self._began_s), min(self._began_s, now_s)
        waited_s, doing = now_s - self._began_s, f"Standing: {leg.in_words(world.domain)}"
        if leg.does(world.domain) == "name_place":
            return self._name_place(now_s)
        if service := world.domain.service_of(str(leg.action)):
            if self._reply is not None:
                return self.stand(self._reply or "Done.", "failed" if self._reply else "done")
            if waited_s > settings.max_wait_s:
                return self.stand(f"The service {service} does not answer.", "failed")
            return Progress(STILL, doing, calls=service if is_first else None, cause="step")
        if not leg.awaited:
            return self.stand("Done.", "done") if waited_s >= leg.duration_s else self.stand(doing)
        if is_first:
            world.recall(self._approved)
        if self._agreeing >= settings.agreeing_scenes:
            return self.stand("Done.", "done")
        if waited_s > settings.max_wait_s:
            what = facts_in_words(world.domain, leg.awaited, "or")
            return self.stand(
                f"After {settings.max_wait_s:g} s there may still be {what}.", "blocked"
            )
        return self.stand(doing)

    def _name_place(self, now_s: float) -> Progress:
        world, name = self._world, self._leg.place
        if fault := world.odometry_fault(now_s):
            return self.stand(fault, "failed")
        if name == START or name in world.bearings.marks.places:
            return self.stand(f'The name "{name}" is taken.', "refused")
        here = world.bearings.name_here(name)
        return self.stand(
            f"This is the {name}, at x_m: {here.x_m:.2f}, y_m: {here.y_m:.2f}.", "done"
        )
