"""Junctions from the shape of the road, each joined from several scenes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from wary.geometry import Points, Pose
from wary.scene import Road

_SAME_HEADING_RAD = math.radians(15)
_SAME_M, _SAME_SHARE = 1.5, 0.3
_KNOWN_FROM, _MOST_VOTES = 2, 6
# Between these distances, a junction that is there is mostly seen.
_PLAIN_M = (4.0, 14.0)
# From a stop line to its cross street: at the least, as a rule, and at the most.
MIN_ENTRY_M, _USUAL_ENTRY_M, MAX_ENTRY_M = 1.0, 4.0, 8.0
_KEPT, _NEW_SPOT_M, _REPEAT = 40, 0.3, 0.02
_SIDES = ("left_m", "right_m")
# Its value, how new its spot was, and how far ahead that lay.
_Reading = tuple[float, float, float]


def _median(readings: list[_Reading], weights: Points) -> float:
    order = np.argsort(values_m := np.array(readings)[:, 0])
    return float(values_m[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def _weights(readings: list[_Reading], name: str) -> Points:
    """On the ground, the error of a distance grows with its square.

    That distance is the one that they agree on, or a reading that is too short would weigh most.
    """
    _, novelties, spots_m = np.array(readings).T
    distances_m = np.maximum(_median(readings, novelties) - spots_m, 1.0)
    return np.asarray(novelties if name in _SIDES else novelties * distances_m**-4)


@dataclass(eq=False)
class Junction:
    """Its measures count from `frame`, where the robot was when it first saw it.

    It was read from no nearer than `read_from_m`, and may be misplaced by a share of that.
    """

    frame: Pose
    faced_at: Pose
    votes: float = 0.0
    read_from_m: float = math.inf
    _read_at_m: float = math.inf
    _readings: dict[str, list[_Reading]] = field(default_factory=dict)
    _measures_m: dict[str, float] = field(default_factory=dict)

    @property
    def has_corners(self) -> bool:
        """Otherwise only its stop line has shown, and its cross street is a guess."""
        return "near_m" in self._readings

    def add(self, road: Road, pose: Pose) -> None:
        ahead_m, aside_m = self.frame.sees(pose.x_m, pose.y_m)
        self.votes = min(self.votes + bool(road.near_m or not self.has_corners), _MOST_VOTES)
        self.read_from_m = min(self.read_from_m, road.near_m or math.inf)
        # From the same spot, a reading has the same error.
        novelty = min(abs(ahead_m - self._read_at_m), _NEW_SPOT_M) / _NEW_SPOT_M + _REPEAT
        self._read_at_m = ahead_m
        for name, own_m in ((name, own_m) for name, own_m in vars(road).items() if own_m):
            readings = self._readings.setdefault(name, [])
            readings.append((own_m + (aside_m if name in _SIDES else ahead_m), novelty, ahead_m))
            if len(readings) > _KEPT:
                del readings[_weights(readings, name).argmin()]
            self._measures_m[name] = _median(readings, _weights(readings, name))

    def seen_from(self, pose: Pose) -> dict[str, float]:
        """Those of a `Road`'s measures that are known, for a robot that heads for it."""
        seen, frame = {}, self.frame
        measures_m = dict(self._measures_m)
        near_m = measures_m.setdefault("near_m", measures_m.get("line_m", 0.0) + _USUAL_ENTRY_M)
        for name, own_m in measures_m.items():
            is_side = name in _SIDES
            point = frame.then(near_m, own_m) if is_side else frame.then(own_m, 0)
            seen[name] = pose.sees(point.x_m, point.y_m)[is_side]
        return seen

    def faces(self, pose: Pose) -> bool:
        return abs(self.frame.to(pose).yaw_rad) < _SAME_HEADING_RAD

    def is_left(self, pose: Pose) -> bool:
        """The robot has entered it, or driven another way. A glance aside is neither."""
        if self.faces(pose):
            return self.seen_from(pose)["near_m"] <= -1
        return self.faced_at.distance_m(pose) > _NEW_SPOT_M


class Junctions:
    """`last_lane_m` is the width of the last one that had to be guessed from its landmark."""

    def __init__(self) -> None:
        self.last_lane_m: float | None = None
        self._known: list[Junction] = []

    def ahead(self, pose: Pose, needs_corners: bool = True) -> Iterator[Junction]:
        """The nearest first. A stop line alone is enough to stand at, but not to turn at."""
        known = (own for own in self._known if own.votes >= _KNOWN_FROM and own.faces(pose))
        known = (own for own in known if own.has_corners or not needs_corners)
        return iter(sorted(known, key=lambda own: own.seen_from(pose)["near_m"]))

    def see(self, road: Road, pose: Pose) -> None:
        nears_m = {own: own.seen_from(pose)["near_m"] for own in self._known if own.faces(pose)}
        found = None
        if road.near_m:
            nearest = min(nears_m, key=lambda own: abs(nears_m[own] - road.near_m), default=None)
            if (
                nearest
                and abs(nears_m[nearest] - road.near_m) < _SAME_M + _SAME_SHARE * road.near_m
            ):
                found = nearest
            else:
                self._known.append(found := Junction(pose, pose))
        # The corners leave the picture before the line does, and then the next junction's may show.
        streets_m = nears_m | ({found: road.near_m} if found else {})
        beyond = (own for own, at_m in streets_m.items() if 0 < at_m - road.line_m < MAX_ENTRY_M)
        lined = min(beyond, key=streets_m.__getitem__, default=None)
        if road.line_m and not lined:
            self._known.append(lined := Junction(pose, pose))
        if road.line_m and lined and lined is not found:
            lined.add(replace(road, near_m=0.0, far_m=0.0), pose)
            road = replace(road, line_m=0.0)
        if found:
            found.add(road, pose)
        for own, near_m in nears_m.items():
            is_hidden = not road.near_m or road.near_m < near_m
            is_plain = _PLAIN_M[0] + _SAME_SHARE * own.read_from_m < near_m < _PLAIN_M[1]
            own.votes -= own is not found and not is_hidden and is_plain
            own.faced_at = pose
        self._known = [own for own in self._known if own.votes > 0 and not own.is_left(pose)]
