"""For each frame of a drive: whether the robot would have stood there, and why."""

import math
from dataclasses import dataclass, replace

from wary.command import Leg
from wary.domain import Domain
from wary.geometry import Pose
from wary.lens import Lens
from wary.mission.doubt import doubt_about
from wary.mission.own_signal import scene_for
from wary.motion.rules import Rules
from wary.motion.supervisor import Limit, limits_of, objections, tightest
from wary.motion.surroundings import HORIZON_M, Surroundings
from wary.perception.camera.picture import Picture
from wary.perception.looks import Look
from wary.perception.scene_builder import SceneBuilder
from wary.review._sensors import Sensors
from wary.scene import Scene
from wary.support.bags import Recorded
from wary.world.model import World

# Of two frames with one stamp, the second would be no news to the world.
_LEAST_PERIOD_S = 1e-3
# The robot waits so long for a sensor's first reading without its being a fault of the drive's.
_WARM_UP_S = 1.0


@dataclass(frozen=True)
class Verdict:
    """`time_s` counts from the first frame. A `cause` is one of the executor's, or `doubt`.

    `limit_mps` is 0 where it would stand. `pose` and `speed_mps` are the recorded robot's.
    """

    time_s: float
    scene: Scene
    stands: bool
    cause: str
    reason: str
    limit_mps: float
    pose: Pose | None
    speed_mps: float


class Judge:
    """It runs perception, the world, the rules and the supervisor, and no planner.

    Unless it `remembers`, each picture gets a world of its own.
    """

    def __init__(self, domain: Domain, sensors: Sensors, leg: Leg, remembers: bool) -> None:
        self._remembers = remembers
        self._domain, self._sensors, self._profile = domain, sensors, sensors.profile
        # One place along the drive has the landmark, and all the others would be doubts.
        self._leg = replace(leg, landmark=None, count=1, target="", place="", relation="")
        self._builder, self._world = (
            SceneBuilder(domain, self._profile),
            World(domain, self._profile),
        )
        self._rules = Rules(domain, leg.manoeuvre(domain))
        self._first_s, self._stamp_s = math.nan, -math.inf

    @property
    def knows_place(self) -> bool:
        return self._builder.knows_place

    def hear(self, recorded: Recorded) -> None:
        self._sensors.hear(recorded, self._world)

    def _perceived(self, picture: Picture) -> Scene:
        series, lens = self._builder.series(), self._sensors.lens
        series.add(
            Look(), picture.frame, lens or Lens.of_angle(self._profile.camera.field_of_view_deg)
        )
        scene = self._builder.scene_of(series, self._stamp_s)
        return replace(
            scene, unfamiliar=not scene.fault and self._builder.is_unfamiliar(picture.frame)
        )

    def _limit(self) -> Limit:
        world, now_s = self._world, self._stamp_s
        if (
            fault := world.fault(max(now_s, world.odometer.stamp_s))
        ) and now_s - self._first_s > _WARM_UP_S:
            return Limit(0.0, reason=fault, cause="sensor")
        ahead = self._sensors.trail.ahead(world.odometer.reported, now_s, HORIZON_M)
        around = Surroundings(world, ahead, now_s)
        limits = [
            *objections(world, around, self._rules),
            *limits_of(world, around, HORIZON_M, now_s),
        ]
        # The pace of the recording says nothing of the robot's computer.
        kept = (own for own in limits if own.holds or own.cause != "sensor")
        return tightest(
            self._profile.executor, (own for own in kept if not (fault and own.blind_rad))
        )

    def judge(self, picture: Picture) -> Verdict:
        if not self._remembers:
            self._world = World(self._domain, self._profile)
        domain, world, has_odometry = self._domain, self._world, bool(self._sensors.trail)
        self._stamp_s = max(picture.time_s, self._stamp_s + _LEAST_PERIOD_S)
        self._first_s = self._stamp_s if math.isnan(self._first_s) else self._first_s
        if not has_odometry:
            world.hear_odometry(Pose(), max(self._stamp_s, world.odometer.stamp_s))
        world.see(scene := self._perceived(picture), self._stamp_s)
        own, limit = scene_for(domain, scene, self._leg, self._profile), self._limit()
        at_lines = {n: s for n, s in own.facts.items() if domain.facts[n].binds != "in_path"}
        cause, reason = str(limit.cause), limit.reason
        objection = "" if scene.fault else self._rules.objection(own.facts)
        if doubt := doubt_about(domain, own, self._leg, self._profile):
            cause, reason = "sensor" if scene.fault else "doubt", doubt.reason
        elif objection:
            cause, reason = (
                "signal" if self._rules.objection(at_lines) == objection else "rule",
                objection,
            )
        elif cause == "rule":
            reason = f"From earlier frames: {reason}"
        stands = bool(doubt or objection or limit.holds)
        return Verdict(
            self._stamp_s - self._first_s,
            scene,
            stands,
            cause if stands or reason else "",
            reason,
            0.0 if stands else limit.speed_mps,
            world.odometer.reported if has_odometry else None,
            world.odometer.velocity.forward_mps if has_odometry else math.nan,
        )
