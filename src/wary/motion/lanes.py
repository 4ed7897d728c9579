"""The way ahead on an OpenDRIVE map. CARLA's frame is left-handed, and ROS's is not."""

import itertools
import math
from typing import Any
from xml.etree import ElementTree

import numpy as np

from wary.errors import BadInputError
from wary.geometry import Points, Pose, lengths_m
from wary.motion.path import Path
from wary.motion.progress import NoWayError
from wary.motion.ways import OFF_ROUTE, Branch, Post, Stretch
from wary.profile import RouteSettings
from wary.support.optional import import_optional

_STEP_M = 0.5
_FURTHEST_M, _WIDEST_JUNCTION_M, _RUN_OUT_M = 1000.0, 150.0, 6.0
_SIGNALS_BEFORE_M, _SIGNALS_INSIDE_M = 8.0, 4.0
_ON_LANE_M, _ON_LANE_RAD = 1.0, math.radians(45)
# The corners of the vehicle that sweep widest, from its rear axle.
_CORNERS = np.array([[3.0, 0.9], [3.0, -0.9], [0.0, 0.9], [0.0, -0.9]])


def pose_on(waypoint: Any) -> Pose:
    at = waypoint.transform
    return Pose(at.location.x, -at.location.y, -math.radians(at.rotation.yaw))


def _points(waypoints: list[Any]) -> Points:
    return np.array([(pose.x_m, pose.y_m) for pose in map(pose_on, waypoints)])


def _turn_deg(start: Any, end: Any) -> float:
    return math.remainder(start.transform.rotation.yaw - end.transform.rotation.yaw, 360)


def _walk(start: Any, length_m: float, while_in_junction: bool | None = None) -> list[Any]:
    """Takes the straightest lane where there is a choice."""
    way = [start]
    while len(way) * _STEP_M < length_m and (options := way[-1].next(_STEP_M)):
        following = min(options, key=lambda option: abs(_turn_deg(way[-1], option)))
        if while_in_junction not in (None, following.is_junction):
            break
        way.append(following)
    return way


class LaneGraph:
    def __init__(self, opendrive: str, settings: RouteSettings, where: object) -> None:
        self._carla, self._settings = import_optional("carla"), settings
        try:  # CARLA's own parser may end the process on what is no map.
            has_roads = ElementTree.fromstring(opendrive).find("road/planView") is not None
        except ElementTree.ParseError as error:
            raise BadInputError(f"{where}: not an OpenDRIVE map: {error}") from error
        if not has_roads:
            raise BadInputError(f"{where}: not an OpenDRIVE map: it has no roads")
        self.map = self._carla.Map("map", opendrive)
        self.waypoints = self.map.generate_waypoints(_STEP_M)
        self._places = _points(self.waypoints).reshape(-1, 2)
        self._yaws_rad = np.array([pose_on(waypoint).yaw_rad for waypoint in self.waypoints])
        self._u_turns: dict[tuple[int, int], Points | None] = {}

    def waypoint_at(self, pose: Pose) -> Any:
        """Lanes overlap in a junction, so the heading decides too."""
        gaps_m = np.hypot(*(self._places - (pose.x_m, pose.y_m)).T)
        off = 1 - np.cos(self._yaws_rad - pose.yaw_rad)
        near = np.flatnonzero((gaps_m < _ON_LANE_M) & (off < 1 - math.cos(_ON_LANE_RAD)))
        return self.waypoints[near[(gaps_m + 10 * off)[near].argmin()]] if len(near) else None

    def ahead(self, pose: Pose) -> Stretch | None:
        here = self.waypoint_at(pose)
        if here is None:
            return None
        way = (
            _walk(here, _WIDEST_JUNCTION_M, while_in_junction=True) if here.is_junction else [here]
        )
        way += _walk(way[-1], _FURTHEST_M, while_in_junction=False)[1:]
        entries = [entry for entry in way[-1].next(_STEP_M) if entry.is_junction]
        points = _points(way)
        along_m = lengths_m(points)
        line = int(np.searchsorted(along_m, along_m[-1] - self._settings.hold_before_m))
        branches = []
        for entry in entries:
            through = _walk(entry, _WIDEST_JUNCTION_M, while_in_junction=True)
            beyond = _points(through + _walk(through[-1], _RUN_OUT_M)[1:])
            turn_deg = _turn_deg(way[-1], through[-1])
            branches.append(Branch(np.concatenate([points[line + 1 :], beyond]), turn_deg))
        if not branches:
            return Stretch(points)
        if (u_turn := self._u_turn(way[-1])) is not None:
            past = _first_beyond(u_turn, pose_on(way[-1]))
            branches.append(Branch(np.concatenate([points[line + 1 :], u_turn[past:]]), 180.0))
        return Stretch(points[: line + 1], branches, self._posts(way[-1]))

    def _posts(self, last: Any) -> list[Post]:
        """Maps note a lane's signals just before its junction, or just inside."""
        before = last.previous(_SIGNALS_BEFORE_M)
        start, reach_m = (before[0], _SIGNALS_BEFORE_M) if len(before) == 1 else (last, 0.0)
        places = {
            (landmark, own.id): own.transform.location
            for landmark, kind in self._settings.map_signals.items()
            for own in start.get_landmarks_of_type(reach_m + _SIGNALS_INSIDE_M, kind)
        }
        return [Post(landmark, at.x, -at.y) for (landmark, _), at in places.items()]

    def beside(self, pose: Pose) -> tuple[dict[int, float], dict[int, float]]:
        """To the left (1) and the right (-1): the edge of our way, and the next lane's middle."""
        if (here := self.waypoint_at(pose)) is None:
            raise NoWayError(OFF_ROUTE)
        kinds, edges_m, lanes_m = self._carla.LaneType, dict[int, float](), dict[int, float]()
        for side in (1, -1):
            lane, outermost = here, here
            while (lane := lane.get_left_lane() if side > 0 else lane.get_right_lane()) is not None:
                is_paved = lane.lane_type in (kinds.Driving, kinds.Shoulder, kinds.Parking)
                if lane.lane_id * here.lane_id < 0 or not is_paved:
                    break
                if lane.lane_type == kinds.Driving and outermost is here:
                    lanes_m[side] = pose.to(pose_on(lane)).y_m
                outermost = lane
            edges_m[side] = pose.to(pose_on(outermost)).y_m + side * outermost.lane_width / 2
        return edges_m, lanes_m

    def _u_turn(self, last: Any) -> Points | None:
        key = (last.road_id, last.lane_id)
        if key not in self._u_turns:
            back = self._oncoming(last)
            self._u_turns[key] = self._bulb(pose_on(last), back) if back else None
        return self._u_turns[key]

    def _oncoming(self, waypoint: Any) -> Any:
        """The nearest oncoming lane, unless one of our own lies between."""
        beside = waypoint
        for _ in range(4):
            is_ours = beside.lane_id * waypoint.lane_id > 0
            beside = beside.get_left_lane() if is_ours else beside.get_right_lane()
            if beside is None:
                return None
            if beside.lane_type == self._carla.LaneType.Driving:
                return beside if beside.lane_id * waypoint.lane_id < 0 else None
        return None

    def _bulb(self, start: Pose, back: Any) -> Points | None:
        """Maps have no lane for it. It swings out before and after, as far as it has to."""
        radius_m, target = self._settings.turn_radius_m, pose_on(back)
        apart_m = start.sees(target.x_m, target.y_m)[1]
        radius_m = max(radius_m, apart_m / 2)
        total = 1 + apart_m / 2 / radius_m  # The sum of the two swings' cosines.
        for lead_m, share in itertools.product(range(1, 14), (0.5, 0.25, 0.75, 0.0, 1.0)):
            out_rad, in_rad = (math.acos(1 - part * (2 - total)) for part in (share, 1 - share))
            home_m = lead_m + 2 * radius_m * (math.sin(out_rad) - math.sin(in_rad))
            turns_rad = (-out_rad, math.pi + out_rad + in_rad, -in_rad)
            arcs = [(abs(turn_rad) * radius_m, turn_rad) for turn_rad in turns_rad]
            if home_m < 0:
                continue
            points = Path.of(start, [(lead_m, 0.0), *arcs, (home_m, 0.0)]).points[::10]
            if self._is_paved(points, back.transform.location.z):
                return np.concatenate([points, _points(_walk(back, _RUN_OUT_M)[1:])])
        return None

    def _is_paved(self, points: Points, height_m: float) -> bool:
        kinds = self._carla.LaneType
        paved = kinds.Driving | kinds.Shoulder | kinds.Bidirectional | kinds.Parking
        yaws_rad = np.arctan2(np.gradient(points[:, 1]), np.gradient(points[:, 0]))
        return all(
            self.map.get_waypoint(self._carla.Location(x_m, -y_m, height_m), False, kinds(paved))
            for point, yaw_rad in zip(points.tolist(), yaws_rad.tolist(), strict=True)
            for x_m, y_m in Pose(point[0], point[1], yaw_rad).place(_CORNERS).tolist()
        )


def _first_beyond(points: Points, pose: Pose) -> int:
    return next(at for at, point in enumerate(points.tolist()) if pose.sees(*point)[0] > 0.1)
