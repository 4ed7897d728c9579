"""One thing in the world, and one sighting of it."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np

from wary.geometry import Points, Pose
from wary.scene import SAME_RANGE_RATIO, Box

# A bearing is measured well, and a distance from a box poorly.
_BEARING_ERROR_RAD, _BOX_RANGE_ERROR, _RANGE_ERROR_M = math.radians(0.4), 0.35, 0.08
FAR_M = 10.0
_PLAIN = 0.6
_RIVAL_FACE = 0.3
# Beyond this, a post shifts so little as the robot drives that a poor box outweighs the shift.
_SHARP_M = 5.0
_BASELINE_M, _NEAREST_SHARE = 0.1, 0.3
_START_MPS, _SWERVE_MPS2 = 1.5, 2.0
_MOVING_MPS, _MAX_COAST_S = 0.4, 1.0
# How far a sighting may stray from where a thing has stood: across the line of sight, and along it.
_STRAY_M, _STRAY_PER_M, _STRAY_SHARE = 0.3, 0.03, 0.2
# From one scene to the next a first step shows sooner, unless the robot's own turn blurs it.
_STEP_M, _STEP_PER_M, _STEADY_RAD = 0.15, 0.012, 0.02
_TRAIL, _TRAIL_M = 600, 0.2
_WATCHED_S, _TRACKED_S = 1.5, 1.0


@dataclass(frozen=True)
class Sighting:
    """In the odometry's frame. `kind` is the same for all that one object can show or be called.

    `outline` holds points of its near side. Its range is measured if it `is_ranged`. If it
    `is_cut` by the frame, it may be nearer than `place`. `facts` are those that it may stand for.
    `elevation_rad` is that of its top, which a box tells well whatever the thing's size.
    A light `is_certain` if it is surely there, whether or not it is sure what it shows.
    One that `has_stayed` lies where it lay, though the side of it that shows has changed.
    """

    viewer: Pose
    place: Points
    outline: Points
    kind: str = ""
    label: str = ""
    confidence: float = 0.0
    facts: frozenset[str] = frozenset()
    sure: frozenset[str] = frozenset()
    top_m: float = 0.0
    elevation_rad: float = 0.0
    is_fixed: bool = False
    is_placed: bool = True
    is_ranged: bool = False
    is_cut: bool = False
    box: Box = (0.0, 0.0, 0.0, 0.0)
    faces: tuple[str, ...] = ()
    is_certain: bool = False
    has_stayed: bool = False

    @property
    def origin(self) -> Points:
        return np.array([self.viewer.x_m, self.viewer.y_m])

    @property
    def width_m(self) -> float:
        return math.hypot(*np.ptp(self.outline, axis=0))


def _strayed_m(viewer: Pose, was: Points, now: Points) -> tuple[float, float]:
    """Across the line of sight; and along it, as a share of the distance, outward."""
    (x, y), (new_x, new_y) = viewer.sees(*was), viewer.sees(*now)
    was_m, is_m = math.hypot(x, y), math.hypot(new_x, new_y)
    apart_rad = math.remainder(math.atan2(y, x) - math.atan2(new_y, new_x), math.tau)
    return abs(apart_rad) * is_m, (is_m - was_m) / max(was_m, 1e-6)


@dataclass(eq=False)
class Thing:
    """A Kalman filter over place and velocity. A light or a sign is fixed, and has no velocity.

    `last` is its latest sighting, and `named` the latest by a camera, at `named_s`. `chances` adds
    up what it was called.
    It was `in_a_row` times sure to show the same, and a camera has since had `misses`.
    It last stood for its `near_facts` at `near_s`, which is `not_near` scenes ago. It was last
    `plainly_seen` to show something `not_sure` scenes ago, and something else at `changed_s`.
    """

    number: int
    last: Sighting
    seen_s: float
    named: Sighting | None = None
    chances: dict[str, float] = field(default_factory=dict)
    ever_sure: frozenset[str] = frozenset()
    plainly_seen: Sighting | None = None
    near_facts: frozenset[str] = frozenset()
    sightings: int = 0
    cut_sightings: int = 0
    certain_sightings: int = 0
    in_a_row: int = 0
    not_near: int = 0
    not_sure: int = 0
    misses: int = 0
    top_m: float = 0.0
    still_s: float = 0.0
    travelled_m: float = 0.0
    named_s: float = -math.inf
    near_s: float = -math.inf
    changed_s: float = -math.inf
    ranged_s: float = -math.inf
    found_empty_s: float = -math.inf
    served_at: Points | None = None

    def __post_init__(self) -> None:
        self._mean, self._stamp_s = np.concatenate([self.last.place, [0, 0]]), self.seen_s
        self._covariance = np.diag([1e4, 1e4, *[_START_MPS**2 * (not self.is_fixed)] * 2])
        self._first = self._stood_at = self.last.place
        self._measured_from: Pose | None = None
        self._trail = deque([(self.seen_s, self.last.place)], _TRAIL)
        self._showed_s, self._face_votes = -math.inf, defaultdict[str, float](float)
        self._ranged_from_s, self._has_jumped = math.inf, False

    @property
    def is_fixed(self) -> bool:
        return self.last.is_fixed

    @property
    def kind(self) -> str:
        return self.named.kind if self.named else ""

    @property
    def showed(self) -> frozenset[str]:
        return self.plainly_seen.sure if self.plainly_seen else frozenset()

    @property
    def label(self) -> str:
        return max(self.chances, key=self.chances.__getitem__, default="")

    @property
    def faces(self) -> tuple[str, ...]:
        """Those that a light may have."""
        least = _RIVAL_FACE * max(self._face_votes.values(), default=0.0)
        return tuple(face for face, votes in self._face_votes.items() if votes >= least)

    @property
    def is_plain(self) -> bool:
        """What is really there, and faces the camera, is mostly named with confidence."""
        return sum(self.chances.values()) >= _PLAIN * max(self.sightings, 1)

    @property
    def place(self) -> Points:
        """Where it was last seen."""
        return np.asarray(self._mean[:2])

    @property
    def outline(self) -> Points:
        """A box that the frame cuts off may belong to something much nearer."""
        seen = self.last
        points = seen.outline + (self.place - seen.place)
        if seen.is_cut and self.sightings == self.cut_sightings:
            shares = np.linspace(_NEAREST_SHARE, 1, 8)[:, None, None]
            points = (seen.origin + shares * (points - seen.origin)).reshape(-1, 2)
        return np.concatenate([points, seen.outline])

    @property
    def nearest_place(self) -> Points:
        """No number of boxes shows that it is as large as the domain says."""
        return self.last.origin + (self.place - self.last.origin) / SAME_RANGE_RATIO

    @property
    def velocity_mps(self) -> Points:
        return np.asarray(self._mean[2:])

    @property
    def speed_mps(self) -> float:
        return math.hypot(*self.velocity_mps.tolist())

    @property
    def is_moving(self) -> bool:
        return self.still_s < _WATCHED_S / 2 and self.speed_mps > _MOVING_MPS

    def expected(self, stamp_s: float) -> Points:
        coast_s = min(max(stamp_s - self._stamp_s, -_MAX_COAST_S), _MAX_COAST_S)
        return self.place + self.velocity_mps * coast_s

    def place_at(self, stamp_s: float) -> Points:
        earlier = (place for at_s, place in reversed(self._trail) if at_s <= stamp_s)
        return next(earlier, self._trail[0][1])

    def is_ranged(self, stamp_s: float) -> bool:
        return stamp_s - self.ranged_s <= _MAX_COAST_S / 2

    def is_tracked(self, stamp_s: float) -> bool:
        """A range sensor has followed it for long enough to know its velocity."""
        return self.is_ranged(stamp_s) and stamp_s - self._ranged_from_s >= _TRACKED_S

    def name(self, seen: Sighting, stamp_s: float) -> None:
        """Takes what a camera makes of it."""
        self.in_a_row = self.in_a_row * (bool(self.named) and seen.sure == self.showed) + 1
        if seen.sure:
            self.changed_s = self._showed_s if self.showed - seen.sure else self.changed_s
            self.plainly_seen, self._showed_s, self.not_sure = seen, stamp_s, 0
        else:
            self.in_a_row, self.not_sure = 0, self.not_sure + 1
        self.named, self.misses, self.sightings = seen, 0, self.sightings + 1
        self.named_s = stamp_s
        self.chances[seen.label] = self.chances.get(seen.label, 0.0) + seen.confidence
        self.ever_sure |= seen.sure
        for face in seen.faces if seen.sure else ():  # An arrow shows the better, the larger it is.
            self._face_votes[face] += (seen.box[3] - seen.box[1]) ** 2 / len(seen.faces)
        self.cut_sightings += seen.is_cut
        self.certain_sightings += seen.is_certain
        self.not_near = 0 if seen.facts else self.not_near + 1
        if seen.facts:
            self.near_facts, self.near_s = seen.facts, stamp_s

    def miss(self) -> None:
        self.misses, self.not_near, self.in_a_row = self.misses + 1, self.not_near + 1, 0
        self.not_sure += 1

    def unname(self) -> None:
        """It is there, but it is not what the camera took it for."""
        self.named, self.near_facts, self.sightings = None, frozenset(), 0
        self.chances.clear()
        self._first, self.travelled_m = self.place, 0.0

    def locate(self, seen: Sighting, stamp_s: float, watched_s: float) -> None:
        """Sightings that lie further apart than `watched_s` do not show that it stood between."""
        # A box of the wrong size has the right elevation, so its top goes by the known distance.
        beyond_m = math.dist(seen.place, seen.origin) - math.dist(self.place, seen.origin)
        known_top_m = seen.top_m - beyond_m * math.tan(seen.elevation_rad)
        self.top_m = known_top_m if self.is_fixed else max(self.top_m, seen.top_m)
        if stamp_s < self._stamp_s:
            return
        before = self.place.copy()
        if seen.has_stayed:
            self._stood_at = seen.place
        if not self.is_fixed:
            self._note_stillness(seen, stamp_s - self.seen_s, max(watched_s, _WATCHED_S))
            self._predict(stamp_s - self._stamp_s)
        last = self._measured_from
        # From the same spot, a box has the same error.
        if not (self.is_fixed and last and last.distance_m(seen.viewer) < _BASELINE_M):
            self._correct(seen)
        self.last, self.seen_s, self._stamp_s = seen, stamp_s, stamp_s
        if seen.is_ranged:
            self._ranged_from_s = self._ranged_from_s if self.is_ranged(stamp_s) else stamp_s
            self.ranged_s = stamp_s
        if seen.has_stayed:
            self._mean[2:], self._first = 0.0, self._first + self.place - before
        self.travelled_m = max(self.travelled_m, math.dist(self._first, self.place))
        if math.dist(self._trail[-1][1], self.place) > _TRAIL_M:
            self._trail.append((stamp_s, self.place))

    def _note_stillness(self, seen: Sighting, unseen_s: float, watched_s: float) -> None:
        distance_m = math.dist(seen.origin, seen.place)
        across_m, along_share = _strayed_m(seen.viewer, self._stood_at, seen.place)
        is_steady = abs(seen.viewer.yaw_rad - self.last.viewer.yaw_rad) <= _STEADY_RAD
        step_m = _strayed_m(seen.viewer, self.last.place, seen.place)[0] * is_steady
        is_far = math.dist(seen.origin, self._stood_at) > FAR_M
        if seen.is_ranged and self.last.is_ranged:
            has_stayed = (
                math.dist(self._stood_at, seen.place) <= _STRAY_M + _STEP_PER_M * distance_m
            )
        else:
            # A far one that is partly hidden seems to recede, and one that does is no nearer.
            has_stayed = (
                across_m <= _STRAY_M + _STRAY_PER_M * distance_m
                and -_STRAY_SHARE <= along_share <= (math.inf if is_far else _STRAY_SHARE)
                and step_m <= _STEP_M + _STEP_PER_M * distance_m
            )
        # One far box that jumps is the detector's jitter, as long as the next one is back.
        is_excused = is_far and not (has_stayed or self._has_jumped or seen.is_ranged)
        self._has_jumped = is_excused
        if is_excused:
            return
        if has_stayed:
            self.still_s += unseen_s * (unseen_s <= watched_s)
            # Slowly, so that the odometry's drift is not taken for a walk.
            self._stood_at = self._stood_at + min(0.2 * unseen_s, 0.2) * (
                seen.place - self._stood_at
            )
        else:
            self.still_s, self._stood_at = 0.0, seen.place

    def _predict(self, elapsed_s: float) -> None:
        motion = np.eye(4) + np.eye(4, k=2) * min(elapsed_s, _MAX_COAST_S)
        push = np.vstack([np.eye(2) * elapsed_s**2 / 2, np.eye(2) * elapsed_s]) * _SWERVE_MPS2
        self._mean = motion @ self._mean
        self._covariance = motion @ self._covariance @ motion.T + push @ push.T

    def _correct(self, seen: Sighting) -> None:
        self._measured_from, sight = seen.viewer, seen.place - seen.origin
        range_m = max(math.hypot(*sight), 1e-3)
        # By the estimate's distance, or a box that is too large would also weigh too much.
        known_m, along = max(math.dist(self.place, seen.origin), 0.1), sight / range_m
        along_m, across_m = _BOX_RANGE_ERROR * known_m, _BEARING_ERROR_RAD * known_m
        if seen.is_ranged:
            along_m = across_m = _RANGE_ERROR_M + 0.1 * float(np.ptp(seen.outline, axis=0).max())
        elif self.is_fixed:
            # Either size may be the wrong one, so it pulls, but no harder than a box that fits.
            across_m *= max(range_m / _SHARP_M, 1)
            range_m = min(range_m, SAME_RANGE_RATIO * known_m)
            doubt = (30 if seen.is_cut else 1) / max(seen.confidence, 0.01)
            along_m, across_m = along_m * doubt, across_m * doubt
        else:
            range_m, across_m = min(range_m, known_m) if seen.is_cut else range_m, across_m + 0.05
        axes = np.array([[along[0], -along[1]], [along[1], along[0]]]) * (along_m, across_m)
        covariance = self._covariance
        gain = covariance[:, :2] @ np.linalg.inv(covariance[:2, :2] + axes @ axes.T)
        self._mean = self._mean + gain @ (seen.origin + along * range_m - self.place)
        covariance = covariance - gain @ covariance[:2]
        self._covariance = (covariance + covariance.T) / 2
