"""Who is in the robot's way, and whether a sensor has a line of sight to them. Geometry alone."""

import math
from collections.abc import Collection

import numpy as np
import shapely
from shapely.ops import substring

from wary.sim.layout import Site, lane_of, rectangle
from wary.sim.optics import Sensor
from wary.sim.robot import HALF_LENGTH_M, HALF_WIDTH_M
from wary.sim.robot_spec import Camera, DepthCamera, Lidar
from wary.sim.scenario import Car
from wary.sim.street import Street
from wary.sim.things import PEOPLE, Thing

# A person is in the way within this far of the strip that the robot is about to sweep,
_BESIDE_M, _AHEAD_M = 1.0, 6.0
# or if they will be, walking on for this long. A car counts that long before the junction.
_WALKING_S, _DRIVING_S = 2.0, 4.0
# Anything else is a hazard in the strip itself, from this far beyond the robot's braking distance.
_SPARE_M = 1.5


def swept(thing: Thing, duration_s: float) -> shapely.Polygon:
    """The ground that it covers if it keeps its speed and heading."""
    length_m, width_m, _ = thing.extent_m
    ahead_m = (-length_m, length_m + thing.speed_mps * duration_s)
    return rectangle(thing.pose, ahead_m, (-width_m, width_m))


class Hazards:
    """`sensors` names those that the robot has."""

    def __init__(self, street: Street, sensors: Collection[str]) -> None:
        self._street, self._lane = street, lane_of(street.sites)
        self._sensors = [Sensor(street.scenario, name) for name in sensors]

    def _strip(self, length_m: float, beside_m: float) -> shapely.Polygon:
        """Along the lane while the robot keeps to it, and otherwise straight on."""
        pose, half_m = self._street.robot.pose, HALF_WIDTH_M + beside_m
        from_m = self._lane.project(here := shapely.Point(pose.x_m, pose.y_m))
        way = shapely.get_coordinates(substring(self._lane, from_m, from_m + length_m))
        east_m, north_m = way[min(1, len(way) - 1)] - way[0]
        is_along = math.cos(math.atan2(north_m, east_m) - pose.yaw_rad) > 0.7
        if len(way) < 2 or not is_along or self._lane.distance(here) > 1.0:
            return rectangle(pose, (0, length_m), (-half_m, half_m))
        shifted = way + np.subtract((pose.x_m, pose.y_m), way[0])
        return shapely.LineString(shifted).buffer(half_m, cap_style="flat")

    def people(self) -> list[Thing]:
        everyone = [thing for thing in self._street.solids if thing.kind in PEOPLE]
        strip = everyone and self._strip(_AHEAD_M, _BESIDE_M)
        return [own for own in everyone if strip and strip.intersects(swept(own, _WALKING_S))]

    def obstacles(self) -> list[Thing]:
        street, speed_mps = self._street, self._street.robot.velocity.forward_mps
        braking_m = speed_mps**2 / 2 / street.robot.spec.braking_mps2
        strip = self._strip(HALF_LENGTH_M + braking_m + _SPARE_M, 0.0)
        pairs = zip(street.solids, street.footprints(), strict=True)
        return [thing for thing, footprint in pairs if strip.intersects(footprint)]

    def cars(self, site: Site) -> list[Thing]:
        """Those in the junction, or about to be."""
        across_m, along_m = site.spec.lane_m, site.cross_lane_m
        box = rectangle(site.centre, (-along_m, along_m), (-across_m, across_m))
        cars = (thing for thing in self._street.solids if isinstance(thing.spec, Car))
        return [car for car in cars if box.intersects(swept(car, _DRIVING_S))]

    def is_in_sight(self, thing: Thing) -> bool:
        shows = thing.shows(self._street.time_s)
        return shows and any(self._sees(sensor, thing) for sensor in self._sensors)

    def _sees(self, sensor: Sensor, thing: Thing) -> bool:
        """Its middle is within the sensor's range and angle, with nothing tall enough between."""
        street, mount = self._street, sensor.mount
        assert isinstance(mount, Camera | DepthCamera | Lidar)
        eye, rotation = sensor.placed(street.robot.pose)
        ahead_m, left_m, _ = rotation.inv().apply((thing.pose.x_m, thing.pose.y_m, eye[2]) - eye)
        if abs(math.degrees(math.atan2(left_m, ahead_m))) > mount.field_of_view_deg / 2:
            return False
        if not isinstance(mount, Camera) and math.hypot(ahead_m, left_m) > mount.max_range_m:
            return False
        if isinstance(mount, Lidar) and thing.heights_m[1] < eye[2]:
            return False
        sight = shapely.LineString([(eye[0], eye[1]), (thing.pose.x_m, thing.pose.y_m)])
        lowest_m = eye[2] if isinstance(mount, Lidar) else min(eye[2], thing.heights_m[1])
        return not any(
            own is not thing and own.heights_m[1] > lowest_m and sight.intersects(footprint)
            for own, footprint in zip(street.solids, street.footprints(), strict=True)
        )
