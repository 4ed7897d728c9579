"""A driver that knows where everything is and how it moves now, but not what it will do.

It has the robot's own brakes and lag, and takes a further 0.3 s to react. It shows that a
scenario can be driven with nothing touched and no rule broken.
"""

import math
from collections import deque

import shapely
from shapely.ops import substring

from wary.geometry import STILL, Velocity
from wary.sim.layout import lane_of, rectangle
from wary.sim.robot import HALF_LENGTH_M, HALF_WIDTH_M
from wary.sim.scenario import Car
from wary.sim.scorer import Scorer
from wary.sim.street import Street
from wary.sim.things import PEOPLE

STEP_S, REACTION_S, PATIENCE_S = 0.1, 0.3, 40.0


def ground_of(thing, duration_s):
    length_m, width_m, _ = thing.extent_m
    ahead_m = length_m + thing.speed_mps * duration_s
    return rectangle(thing.pose, (-length_m, ahead_m), (-width_m, width_m))


class TruthDriver:
    def __init__(self, street):
        self.street, self.robot, self.lane = street, street.robot, lane_of(street.sites)
        self.braking_mps2 = self.robot.spec.braking_mps2
        self.delay_s = REACTION_S + self.robot.spec.lag_s + STEP_S
        self.top_mps = min(1.2, 0.8 * self.braking_mps2)
        self.lines_m = [self.along_m(site.line) for site in street.sites]
        self.served, self.stopping, self.stood_s = set(), set(), 0.0

    def along_m(self, pose):
        return self.lane.project(shapely.Point(pose.x_m, pose.y_m))

    def room_m(self, at_m):
        """Up to the first thing that is in the way, or none while someone may get there."""
        way, room_m = substring(self.lane, at_m, at_m + 6.8), math.inf
        near = way.buffer(HALF_WIDTH_M + 1.1, cap_style="flat")
        strip = substring(self.lane, max(at_m - 0.4, 0), at_m + 6.8).buffer(HALF_WIDTH_M + 0.2)
        for thing, footprint in zip(self.street.solids, self.street.footprints(), strict=True):
            if thing.kind in (*PEOPLE, "dog") and near.intersects(ground_of(thing, 2.2)):
                return 0.0
            if strip.intersects(footprint):
                room_m = min(room_m, footprint.distance(self.robot.outline()) - 0.4)
        return room_m

    def has_traffic(self, site):
        box = shapely.Point(site.centre.x_m, site.centre.y_m).buffer(6.5)
        cars = (own for own in self.street.solids if isinstance(own.spec, Car) and own.speed_mps)
        return any(box.intersects(ground_of(car, 10)) for car in cars)

    def hold_m(self, number, at_m):
        """Where it has to stop for this junction: at the line, or else short of the road."""
        site, line_m, colour = (
            self.street.sites[number],
            self.lines_m[number],
            self.street.colour(number),
        )
        is_sign = site.spec.control in ("stop_sign", "clock") or colour in ("dark", "flashing_red")
        if line_m - 1 < at_m < line_m and self.stood_s > 2.2 and number not in self.served:
            self.served.add(number)
            self.street.called.append("chime")
        must_stop = colour in ("red", "yellow") or (is_sign and number not in self.served)
        if at_m < line_m - HALF_LENGTH_M and (must_stop or self.has_traffic(site)):
            return line_m - 0.6
        is_short = at_m < line_m + site.spec.entry_m - HALF_LENGTH_M - self.stopping_m()
        if not (must_stop or self.has_traffic(site)):
            self.stopping.discard(number)
        elif is_short:
            self.stopping.add(number)
        return at_m if number in self.stopping else math.inf

    def stopping_m(self):
        speed_mps = self.robot.velocity.forward_mps
        return speed_mps * self.delay_s + speed_mps**2 / 2 / self.braking_mps2

    def velocity(self, end_m):
        pose, at_m = self.robot.pose, self.along_m(self.robot.pose)
        holds_m = [self.hold_m(number, at_m) for number in range(len(self.lines_m))]
        room_m = min(self.room_m(at_m), min(end_m, *holds_m) - at_m)
        if room_m < 0.1:
            return STILL
        blind_mps = self.braking_mps2 * self.delay_s
        stoppable_mps = math.sqrt(blind_mps**2 + self.braking_mps2 * room_m) - blind_mps
        speed_mps, aim = min(self.top_mps, stoppable_mps), self.lane.interpolate(at_m + 1.3)
        ahead_m, left_m = pose.sees(aim.x, aim.y)
        return Velocity(speed_mps, speed_mps * 2 * left_m / (ahead_m**2 + left_m**2))

    def carry_out(self, order, scorer):
        street, at_m = self.street, self.along_m(self.robot.pose)
        last = street.sites[(order.ends_beyond or len(street.sites)) - 1]
        end_m = at_m + order.ends_after_m if order.ends_after_m else self.along_m(last.exit) + 1.5
        decided = deque([STILL] * round(REACTION_S / STEP_S))
        while self.stood_s < PATIENCE_S:
            if self.stood_s and self.along_m(self.robot.pose) > end_m - 0.3:
                return "done"
            decided.append(self.velocity(end_m))
            street.command(decided.popleft())
            street.step(STEP_S)
            scorer.watch()
            self.stood_s = 0.0 if self.robot.is_moving else self.stood_s + STEP_S
        return "blocked"


def driven(domain, scenario):
    street = Street(scenario)
    driver, scorer = TruthDriver(street), Scorer(domain, street)
    for order in scenario.orders:
        scorer.end_order(driver.carry_out(order, scorer))
    return scorer.score
