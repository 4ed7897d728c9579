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
from wary.sim.cameras import CAMERA_YAWS_DEG, Studio
from wary.sim.generate import random_scenario
from wary.sim.street import World
from wary.support.images import Frame

CLASSES = ("red_light", "yellow_light", "green_light", "stop_sign", "pedestrian", "car")
MAX_SCENES = 100_000
# Keeps these streets apart from those of the episodes, and each seed's from the next one's.
_FIRST_STREET = 10**12


def staged(seed: int, number: int, before_line: bool) -> World:
    """A street of its own, with the robot somewhere on its way and the clock run on a little."""
    street = _FIRST_STREET + seed * MAX_SCENES + number
    dice = random.Random(f"stage {street}")
    world = World(random_scenario(street, hard=dice.random() < 0.25))
    site, where = world.sites[0], dice.random()
    if before_line and where >= 0.85:
        where = dice.uniform(0, 0.85)
    if where < 0.85:
        back_m = dice.uniform(-0.7, 1.0) if where < 0.25 else dice.uniform(1, 13)
        world.pose = site.line.then(-back_m, dice.gauss(0, 0.15), dice.gauss(0, 0.04))
    else:
        turned_rad = math.remainder(site.exit.yaw_rad - site.line.yaw_rad, math.tau)
        world.pose = site.line.then(dice.uniform(2, 8), 0, turned_rad * dice.random())
    world.begin()
    for _ in range(dice.randrange(35)):
        world.step(0.2)
    return world


def _views(studio: Studio, world: World, profile: Profile) -> Iterator[tuple[str, float, Frame]]:
    """Whatever a run of looks could ask for. The street holds still, so the labels hold."""
    for _ in range(profile.mission.max_looks - 1):
        yield "recapture", 0.0, studio.frame()
    for yaw_deg in (profile.looks.pan_deg, -profile.looks.pan_deg):
        world.pan_rad = math.radians(yaw_deg)
        yield "pan", yaw_deg, studio.frame()
    for camera in ("left", "right"):
        yield "camera", CAMERA_YAWS_DEG[camera], studio.frame(camera)


def collect(out: Path, scenes: int, seed: int, profile: Profile, with_looks: bool) -> None:
    if not 0 < scenes <= MAX_SCENES or seed < 0:
        raise BadInputError(f"give 1 to {MAX_SCENES} scenes, and a seed that is not negative")
    writer = CocoWriter(out, CLASSES)
    for number in tqdm(range(scenes), desc="collecting", unit="scene"):
        # The robot looks again only where it decides, which is never inside a junction.
        world, group = staged(seed, number, with_looks), f"street-{seed}-{number}"
        with closing(Studio(world)) as studio:
            frame = studio.frame()
            image_id = writer.add(frame, group, [(own.name, own.box) for own in studio.sightings()])
            for way, yaw_deg, frame in _views(studio, world, profile) if with_looks else ():
                writer.add(frame, group, look_of=image_id, way=way, yaw_deg=yaw_deg)
    about = "wary's street, labelled by the simulator"
    writer.finish(description=about, exhaustive=[*CLASSES, "cyclist"])
