"""The executor without ROS: it takes an approved plan by its id, and gives a velocity each tick."""

from collections.abc import Callable

from wary.domain import Domain
from wary.geometry import STILL
from wary.motion._approvals import Approvals
from wary.motion.nav2.navigator import Navigator
from wary.motion.nav2.run import NavigatedRun
from wary.motion.progress import Footing, Progress
from wary.motion.route_source import load_route_source
from wary.motion.run import PlanRun
from wary.motion.skills import refusal
from wary.motion.standing import StandingRun
from wary.profile import Profile
from wary.scene import Scene
from wary.world.model import World


class Executor:
    """All times are ROS time. The world outlasts a plan, and `ways` are those known beforehand."""

    run_type = PlanRun

    def __init__(self, domain: Domain, profile: Profile, now_s: float) -> None:
        self.approvals = Approvals(domain, profile.executor.max_plan_age_s, now_s)
        self.world, self.ways = World(domain, profile), load_route_source(profile.route)
        self.navigator: Navigator | None = None
        self.run: PlanRun | StandingRun | None = None
        # The operator's latest word on the speed, which takes the place of the leg's.
        self.pace_mps = 0.0
        self.expect("")

    def expect(self, plan_id: str) -> None:
        """With a new plan, the last one can no longer be resumed."""
        self.plan_id, self._jumps, self._is_done = plan_id, self.world.odometer.jumps, False
        self._broken_off: PlanRun | None = None

    def footing(self) -> Footing:
        """As to the latest plan, while it does not run."""
        if self.world.odometer.jumps != self._jumps:
            return "lost"
        if self._is_done:
            return "done"
        return self._broken_off.footing() if self._broken_off else "unmoved"

    def resume(self, plan_id: str, now_s: float) -> Progress:
        if plan_id != self.plan_id or not self._broken_off or self.footing() != "on_route":
            return Progress(STILL, "I am not on the route of that plan.", "refused")
        self._broken_off.resume(now_s)
        self.run, self._broken_off = self._broken_off, None
        return self.tick(now_s)

    def see(self, scene: Scene, now_s: float) -> None:
        if self.world.see(scene, now_s) and self.run:
            self.run.see()

    def take_as_clear(self, now_s: float) -> None:
        """A free way is no leave to cross, so a running plan keeps the signals that it has seen."""
        self.world.take_as_clear(now_s, keeps_signals=self.run is not None)

    def missing_map(self) -> str:
        profile = self.world.profile
        is_missing = profile.route.source == "map" and self.ways is None
        return f"No map has come on {profile.topics.map}." if is_missing else ""

    def is_outside_goal(self, plan_id: str, now_s: float) -> bool:
        """Another client's goal for Nav2 is run by its own id."""
        return bool(plan_id and self.navigator and self.navigator.is_waiting(plan_id, now_s))

    def start(self, plan_id: str, now_s: float) -> Progress:
        self.end()
        self.expect(plan_id)
        if self.navigator and self.is_outside_goal(plan_id, now_s):
            self.run = NavigatedRun(self.world, self.navigator, plan_id)
            return self.tick(now_s)
        judgement = self.approvals.take(plan_id, now_s)
        if isinstance(judgement, str):
            return Progress(STILL, judgement, "refused")
        if missing := self.missing_map():
            return Progress(STILL, missing, "failed")
        world, leg = self.world, judgement.leg
        if refused := refusal(world.domain, world.profile, leg):
            return Progress(STILL, refused, "refused")
        if not leg.travels(world.domain):
            self.run = StandingRun(world, judgement)
        elif self.navigator and leg.place and leg.does(world.domain) == "go_to":
            self.run = NavigatedRun(world, self.navigator, judgement)
        else:
            self.run = self.run_type(world, judgement, self.ways)
        self.run.see()
        return self.tick(now_s)

    def reply_taker(self) -> Callable[[str], None]:
        """Takes why a service failed, or nothing. It is for this plan, however late it comes."""
        return self.run.hear_reply if self.run else lambda _: None

    def pause(self, status: str, now_s: float) -> Progress:
        """The plan goes on with the next tick."""
        self.world.odometer.hear_command(STILL, now_s)
        if isinstance(self.run, PlanRun):
            return self.run.pause(status)
        return Progress(STILL, status, cause="node")

    def end(self) -> None:
        if isinstance(self.run, PlanRun) and not self._is_done:
            self._broken_off = self.run
        self.run = None
        if self.navigator:
            self.navigator.release()
        self.world.odometer.hear_command(None, 0.0)

    def tick(self, now_s: float) -> Progress:
        if self.run is None:
            return Progress(STILL, "Idle.")
        if isinstance(self.run, PlanRun):
            self.run.pace_mps = self.pace_mps
        progress = self.run.tick(now_s)
        self.world.odometer.hear_command(progress.velocity, now_s)
        if progress.outcome:
            self._is_done = progress.outcome == "done"
            self.end()
        return progress
