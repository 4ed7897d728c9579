"""Labelled frames from the street, as a COCO folder."""

import math
import random
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from wary.errors import BadInputError
from wary.profile import Profile
from wary.records.coco_writer import CocoWriter
from wary.sim.optics import SIDE_YAWS_DEG
from wary.sim.plain_streets import plain_scenario
from wary.sim.proving_ground import proving_scenario
from wary.sim.robot_spec import RobotSpec
from wary.sim.sensors import ANY_LIGHT, Sensors
from wary.sim.street import Street
from wary.support.images import Frame

CLASSES = ("red_light", "yellow_light", "green_light", "stop_sign", "pedestrian", "car")
_WITH_CYCLISTS = (*CLASSES, "cyclist")
MAX_SCENES = 100_000
# Keeps these streets apart from those of the episodes, and each seed's from the next one's.
_FIRST_STREET = 10**12
_CLEAR_M = 0.3


def _place_robot(street: Street, rng: random.Random, before_line: bool) -> None:
    site, where = street.sites[0], rng.random()
    if before_line and where >= 0.85:
        where = rng.uniform(0, 0.85)
    if where < 0.85:
        back_m = rng.uniform(-0.7, 1.0) if where < 0.25 else rng.uniform(1, 13)
        street.robot.pose = site.line.then(-back_m, rng.gauss(0, 0.15), rng.gauss(0, 0.04))
    else:
        turned_rad = math.remainder(site.exit.yaw_rad - site.line.yaw_rad, math.tau)
        street.robot.pose = site.line.then(rng.uniform(2, 8), 0, turned_rad * rng.random())


def staged(seed: int, number: int, with_looks: bool, is_plain: bool = True) -> Street:
    """A street of its own, with the robot somewhere on its way and the clock run on a little."""
    street_seed = _FIRST_STREET + seed * MAX_SCENES + number
    rng = random.Random(f"stage {street_seed}")
    scenario = plain_scenario(street_seed, hard=rng.random() < 0.25)
    if not is_plain:
        scenario = proving_scenario(street_seed)
        if with_looks:  # Looks are replayed through the profile's lens.
            scenario = scenario.model_copy(update={"robot": RobotSpec()})
    street = Street(scenario)
    # The robot looks again only where it decides, which is never inside a junction.
    _place_robot(street, rng, before_line=with_looks)
    while not is_plain and min(street.gaps_m().values(), default=math.inf) < _CLEAR_M:
        _place_robot(street, rng, before_line=with_looks)
    street.begin()
    for _ in range(rng.randrange(35)):
        street.step(0.2)
    return street


def _views(
    sensors: Sensors, street: Street, profile: Profile
) -> Iterator[tuple[str, float, Frame]]:
    """Whatever a run of looks could ask for. The street holds still, so the labels hold."""
    for _ in range(profile.mission.max_looks - 1):
        yield "recapture", 0.0, sensors.frame()
    for yaw_deg in (profile.looks.pan_deg, -profile.looks.pan_deg):
        street.robot.pan_rad = math.radians(yaw_deg)
        yield "pan", yaw_deg, sensors.frame()
    for camera, yaw_deg in SIDE_YAWS_DEG.items():
        yield "camera", yaw_deg, sensors.frame(camera)


def collect(
    out: Path, scenes: int, seed: int, profile: Profile, with_looks: bool, is_plain: bool = True
) -> None:
    if not 0 < scenes <= MAX_SCENES or seed < 0:
        raise BadInputError(f"give 1 to {MAX_SCENES} scenes, and a seed that is not negative")
    writer = CocoWriter(out, CLASSES if is_plain else (*_WITH_CYCLISTS, ANY_LIGHT))
    for number in tqdm(range(scenes), desc="collecting", unit="scene"):
        street = staged(seed, number, with_looks, is_plain)
        group = f"{'street' if is_plain else 'proving'}-{seed}-{number}"
        with closing(Sensors(street)) as sensors:
            frame = sensors.frame()
            image_id = writer.add(
                frame, group, [(own.name, own.box) for own in sensors.sightings()]
            )
            for way, yaw_deg, frame in _views(sensors, street, profile) if with_looks else ():
                writer.add(frame, group, look_of=image_id, way=way, yaw_deg=yaw_deg)
    about = "wary's street, labelled by the simulator"
    writer.finish(description=about, exhaustive=list(_WITH_CYCLISTS))
