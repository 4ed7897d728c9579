"""All that stands or moves in the street, but for the robot."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import shapely

from wary.geometry import Pose
from wary.sim.layout import PAVEMENT_M, POST_FROM_KERB_M, TURNS_DEG, Site, rectangle
from wary.sim.scenario import Car, LeadCar, OtherLight, Person, Prop, Signal

# Half the length and width, and the height, in metres. Of a light or a sign, they are its head's.
EXTENTS = {
    "light": (0.14, 0.19, 1.0),
    "stop_sign": (0.02, 0.375, 0.75),
    "clock": (0.02, 0.3, 0.6),
    "adult": (0.27, 0.25, 1.7),
    "child": (0.17, 0.155, 1.05),
    "dog": (0.45, 0.14, 0.62),
    "cyclist": (0.9, 0.3, 1.75),
    "car": (2.05, 0.88, 1.5),
    "kiosk": (0.8, 0.8, 2.4),
    "bush": (0.7, 0.7, 1.5),
    "cone": (0.18, 0.18, 0.7),
    "barrier": (0.25, 1.0, 1.0),
    "box": (0.25, 0.25, 0.5),
    "slab": (0.25, 0.5, 0.12),
    "post": (0.06, 0.06, 1.0),
    "suitcase": (0.13, 0.23, 0.7),
    "bench": (0.25, 0.9, 0.9),
    "bin": (0.28, 0.28, 1.0),
}
PEOPLE = ("adult", "child", "cyclist")
CEILING_M = 3.2
_POLE_M = 0.05
_ROOMS_M, _AISLE_M = 10, 0.9
_FLICKER_S = 2.0


@dataclass(eq=False)
class Thing:
    """`extent_m` is as in EXTENTS. A head hangs at `centre_m`; its pole is `pole_m` to its left."""

    kind: str
    site: int
    pose: Pose
    spec: Person | Car | LeadCar | Prop | Signal | OtherLight | None
    extent_m: tuple[float, float, float]
    centre_m: float = 0.0
    pole_m: float = 0.0
    name: str = ""
    speed_mps: float = 0.0

    @property
    def size(self) -> float:
        return self.spec.size if self.spec else 1.0

    @property
    def heights_m(self) -> tuple[float, float]:
        half_m = self.extent_m[2] / 2
        return (
            (self.centre_m - half_m, self.centre_m + half_m) if self.centre_m else (0, 2 * half_m)
        )

    @property
    def is_solid(self) -> bool:
        """A clock hangs from the ceiling."""
        return self.kind != "clock"

    def footprint(self) -> shapely.Polygon:
        """Of a light or a sign, only the pole is in the way."""
        length_m, width_m = (_POLE_M, _POLE_M) if self.centre_m else self.extent_m[:2]
        return rectangle(self.pose.then(0, self.pole_m), (-length_m, length_m), (-width_m, width_m))

    def shows(self, time_s: float) -> bool:
        share = self.spec.shows_share if isinstance(self.spec, Prop) else 1.0
        return time_s % _FLICKER_S < share * _FLICKER_S


def _sized(
    kind: str, site: int, pose: Pose, spec: Person | Car | LeadCar | Prop | Signal | OtherLight
) -> Thing:
    length_m, width_m, height_m = (spec.size * own_m for own_m in EXTENTS[kind])
    return Thing(kind, site, pose, spec, (length_m, width_m, height_m))


def _head(kind: str, number: int, site: Site, spec: Signal | OtherLight) -> Thing:
    """One that hangs over our road has its pole at the right kerb."""
    kerb_m = -site.spec.lane_m / 2 - POST_FROM_KERB_M
    left_m = kerb_m if spec.left_m is None else spec.left_m
    yaw_rad = math.radians(spec.yaw_deg) if isinstance(spec, OtherLight) else math.pi
    thing = _sized(kind, number, site.line.then(spec.ahead_m, left_m, yaw_rad), spec)
    is_overhead = -site.spec.lane_m / 2 < left_m < 1.5 * site.spec.lane_m
    thing.centre_m, thing.pole_m = (
        spec.height_m,
        round((kerb_m - left_m) * math.cos(yaw_rad) * is_overhead, 3),  # Side-on, it has no arm.
    )
    return thing


def _heads(number: int, site: Site) -> Iterator[Thing]:
    spec = site.spec
    if spec.control != "none":
        yield _head(spec.control, number, site, spec.signal)
    if spec.control == "light":
        # The cross street's light, on the far left corner, shows us its lamps at a slant.
        far_m, left_m = spec.entry_m + 2 * site.cross_lane_m + 0.5, 1.5 * spec.lane_m + 0.4
        yield _head("light", number, site, OtherLight(ahead_m=far_m, left_m=left_m, yaw_deg=-90))
    for light in spec.other_lights:
        yield _head("light", number, site, light)


def _facing_rad(person: Person) -> float:
    """Toward where they will walk. One who only stands is turned half toward us."""
    if person.path:
        return math.atan2(
            person.path[0].left_m - person.left_m, person.path[0].ahead_m - person.ahead_m
        )
    way_m = 0.0 if person.walks_to_left_m is None else person.walks_to_left_m - person.left_m
    return math.copysign(math.pi / 2, way_m) if way_m else 2.5


def _rooms(number: int, site: Site, sites: Sequence[Site]) -> Iterator[Thing]:
    """A block fills each corner, up to the other junctions' corridors."""
    others = shapely.union_all([other.roads for other in sites if other is not site])
    for turn in TURNS_DEG:
        mouth, lane_m = site.arm(turn)
        for half_m in range(_ROOMS_M, 0, -1):
            pose = mouth.then(half_m + _AISLE_M, lane_m + half_m + _AISLE_M)
            block = Thing("rooms", number, pose, None, (half_m, half_m, CEILING_M))
            if not block.footprint().intersects(others):
                yield block
                break


def _hedges(number: int, site: Site) -> Iterator[Thing]:
    """One closes each arm that is missing."""
    for turn in sorted({"straight", "left", "right"} - {*site.spec.arms}):
        mouth, lane_m = site.arm(turn)
        extent_m = (0.4, lane_m + PAVEMENT_M, 1.4)
        yield Thing("hedge", number, mouth.then(PAVEMENT_M + 0.4, 0), None, extent_m)


def things_at(number: int, sites: Sequence[Site], is_indoors: bool) -> Iterator[Thing]:
    site, spec = sites[number], sites[number].spec
    yield from _heads(number, site)
    for person in spec.people:
        pose = site.line.then(person.ahead_m, person.left_m, _facing_rad(person))
        yield _sized(person.kind, number, pose, person)
    for car in spec.cars:
        mouth, lane_m = site.arm("straight" if car.comes_from == "ahead" else car.comes_from)
        yield _sized("car", number, mouth.then(car.distance_m, lane_m / 2, math.pi), car)
    for lead in spec.lead_cars:
        yield _sized("car", number, site.line.then(lead.ahead_m, 0), lead)
    for prop in spec.props:
        pose = site.line.then(prop.ahead_m, prop.left_m, math.radians(prop.yaw_deg))
        yield _sized(prop.kind.removeprefix("parked_"), number, pose, prop)
    yield from _hedges(number, site)
    yield from _rooms(number, site, sites) if is_indoors else ()
