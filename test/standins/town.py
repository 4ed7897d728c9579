"""A stand-in for CARLA's world: our vehicle, others that drive along their lanes, and a lidar."""

import math
import re
from dataclasses import dataclass

import carla
import cv2
import numpy as np

from standins.bicycle import Bicycle
from wary.geometry import Pose

KERB_M, CELL_M = 0.15, 0.25
SIZES_M = {"vehicle": (4.6, 1.9, 1.5), "walker": (0.5, 0.5, 1.75)}


def pose_on(waypoint):
    at = waypoint.transform
    return Pose(at.location.x, -at.location.y, -math.radians(at.rotation.yaw))


def before_a_junction(ways, way_m, fits=lambda waypoint, stretch: True):
    for waypoint in sorted(ways.waypoints, key=lambda own: (own.road_id, own.lane_id, own.s))[::20]:
        stretch = None if waypoint.is_junction else ways.ahead(pose_on(waypoint))
        if stretch and way_m < stretch.line_ahead_m < way_m + 15 and fits(waypoint, stretch):
            return waypoint
    raise LookupError("the map has no such place")


def with_signal(opendrive, waypoint, kind, aside_m=5.0):
    """The map, with a signal beside that lane. The maps that the tests have hold none."""
    start = re.search(rf'<road [^>]* id="{waypoint.road_id}"', opendrive).end()
    lane, side = waypoint.lane_id, math.copysign(aside_m, waypoint.lane_id)
    signal = (
        f'<signal id="9{waypoint.road_id}" name="Signal" s="{waypoint.s}" t="{side}" type="{kind}" '
        f'orientation="none" dynamic="yes"><validity fromLane="{lane}" toLane="{lane}"/></signal>'
    )
    end, signals = (
        r"(<signals>.*?</signals>\s*|<signals/>\s*)?</road>",
        f"<signals>{signal}</signals>",
    )
    return opendrive[:start] + re.sub(
        end, f"{signals}</road>", opendrive[start:], count=1, flags=re.S
    )


@dataclass
class Actor:
    """With a speed, it keeps to its lane for `drives_m`. At a junction it turns by `turn_deg`."""

    kind: str
    pose: Pose
    speed_mps: float = 0.0
    drives_m: float = math.inf
    turn_deg: float = 0.0
    waypoint: object = None

    def step(self, town_map, step_s):
        if not (self.speed_mps and self.drives_m > 0):
            return
        here = self.waypoint or town_map.get_waypoint(carla.Location(self.pose.x_m, -self.pose.y_m))

        def misfit(option):
            yaw_deg = math.degrees(pose_on(option.next(14)[0]).yaw_rad - self.pose.yaw_rad)
            return abs(math.remainder(yaw_deg - self.turn_deg, 360))

        self.waypoint = min(here.next(self.speed_mps * step_s), key=misfit)
        self.pose, self.drives_m = pose_on(self.waypoint), self.drives_m - self.speed_mps * step_s


class Town:
    """Its ground is level, but for a kerb at the road's edge. `closest_m` is of any other actor."""

    def __init__(self, town_map, axle):
        self.map, self.vehicle, self.actors, self.closest_m = town_map, Bicycle(axle), {}, math.inf
        waypoints = town_map.generate_waypoints(0.5)
        places = np.array([(own.x_m, own.y_m) for own in map(pose_on, waypoints)])
        self._corner = places.min(axis=0) - 100
        self._road = np.zeros(((np.ptp(places, axis=0) + 200) / CELL_M).astype(int)[::-1], np.uint8)
        for waypoint, cell in zip(waypoints, self._cells(places).tolist(), strict=True):
            cv2.circle(self._road, cell, round((waypoint.lane_width / 2 + 0.3) / CELL_M), 1, -1)

    def _cells(self, points):
        return ((points - self._corner) / CELL_M).astype(int)

    def step(self, controls, step_s):
        self.vehicle.step(controls, step_s)
        nose = self.vehicle.centre.place(
            np.array([(x, y) for x in (-2.3, 2.3) for y in (-1, 0, 1)])
        )
        for actor in self.actors.values():
            actor.step(self.map, step_s)
            outside_m = np.abs(actor.pose.view(nose)) - np.array(SIZES_M[actor.kind][:2]) / 2
            self.closest_m = min(self.closest_m, np.hypot(*outside_m.clip(0).T).min())

    def cloud(self, lidar, step_s):
        """For an entry of the objects' file. As in CARLA, a step has only its share of a turn."""
        share, height_m = min(lidar["rotation_frequency"] * step_s, 1), lidar["spawn_point"]["z"]
        count = round(lidar["points_per_second"] * step_s / lidar["channels"])
        pitches = np.radians(np.linspace(lidar["lower_fov"], lidar["upper_fov"], lidar["channels"]))
        pitch, yaw = (
            own.ravel() for own in np.meshgrid(pitches, np.linspace(0, share * math.tau, count))
        )
        rays, falls = np.column_stack([np.cos(yaw), np.sin(yaw)]), np.tan(-pitch).clip(1e-9)
        origin = self.vehicle.centre.then(lidar["spawn_point"]["x"], 0)
        ranges_m = np.minimum(height_m / falls, 1.5 * lidar["range"])
        columns, rows = self._cells(origin.place(rays * ranges_m[:, None])).T
        ranges_m *= 1 - KERB_M / height_m * (1 - self._road[rows, columns])
        for actor in self.actors.values():
            (length_m, width_m, top_m), seen = SIZES_M[actor.kind], actor.pose.to(origin)
            turned = Pose(yaw_rad=seen.yaw_rad).place(rays) + 1e-12
            half_m, start = np.array([length_m, width_m]) / 2, np.array([seen.x_m, seen.y_m])
            ends_m = (-half_m - start) / turned, (half_m - start) / turned
            in_m = np.maximum(np.minimum(*ends_m).max(axis=1), (height_m - top_m) / falls)
            ranges_m = np.where(
                in_m < np.minimum(np.maximum(*ends_m).min(axis=1), ranges_m), in_m, ranges_m
            )
        points = np.column_stack([rays * ranges_m[:, None], -ranges_m * falls])
        return points[ranges_m < lidar["range"]]
