"""Whether the robot is where an order ends, from the street's geometry."""

import math

import shapely

from wary.sim.scenario import By, Order
from wary.sim.street import Street
from wary.sim.things import Thing

_FACING_DEG, _ASIDE_M = 8.0, 0.5
# From the robot's outline. One who walks is followed from further off.
_NEAR_M, _FOLLOWING_M = 2.5, 5.0


def thing_named(street: Street, name: str) -> Thing | None:
    return next((thing for thing in street.solids if thing.name == name), None)


def _is_by(street: Street, by: By) -> bool:
    """They count along the street's first direction. Behind all but a car is its far side."""
    if (thing := thing_named(street, by.thing)) is None:
        return False
    pose, footprint = street.robot.pose, thing.footprint()
    near_m, right_m, far_m, left_m = footprint.bounds
    gap_m = float(shapely.distance(street.robot.outline(), footprint))
    is_in_line = right_m - 0.3 < pose.y_m < left_m + 0.3
    sides = [pose.x_m < near_m, pose.x_m > far_m][:: 1 if thing.name.startswith("car") else -1]
    return gap_m < (
        _FOLLOWING_M if by.relation == "following" else _NEAR_M + 2 * (by.relation == "past")
    ) and {
        "behind": is_in_line and sides[0],
        "in_front": is_in_line and sides[1],
        "beside": near_m - 0.5 < pose.x_m < far_m + 0.5 and not is_in_line,
        "past": pose.x_m > far_m,
    }.get(by.relation, True)


def is_at_its_marks(street: Street, order: Order) -> bool | None:
    """None if the order gives no spot, side, heading or thing to end at."""
    pose, marks = street.robot.pose, list[bool]()
    if at := order.ends_at:
        marks.append(math.hypot(pose.x_m - at.x_m, pose.y_m - at.y_m) <= at.within_m)
    if order.ends_left_m is not None:
        marks.append(abs(pose.y_m - order.ends_left_m) <= _ASIDE_M)
    if order.ends_facing_deg is not None:
        off_deg = math.remainder(math.degrees(pose.yaw_rad) - order.ends_facing_deg, 360)
        marks.append(abs(off_deg) <= _FACING_DEG)
    if order.ends_by:
        marks.append(_is_by(street, order.ends_by))
    return all(marks) if marks else None
