"""Labelled frames from the street, as a COCO folder."""

import math
import random
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from PIL import Image
from tqdm import tqdm

from wary._files import replacing, write_json
from wary._images import Frame
from wary.errors import BadInputError
from wary.profile import Profile
from wary.sim._generate import random_scenario
from wary.sim._scenery import HEIGHT_PX, WIDTH_PX
from wary.sim._studio import CAMERA_YAWS_DEG, Studio
from wary.sim._world import World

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
    if (out / "annotations.json").exists():
        raise BadInputError(f"{out}: holds a set already; choose another folder")
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []

    def save(frame: Frame, group: str, **more: object) -> int:
        name = f"{'looks' if more else 'images'}/{len(images) + 1:06}.jpg"
        with replacing(out / name) as scratch:
            Image.fromarray(frame).save(scratch, quality=95, subsampling=0)
        size = {"width": WIDTH_PX, "height": HEIGHT_PX}
        images.append({"id": len(images) + 1, "file_name": name, **size, "group": group, **more})
        return len(images)

    for number in tqdm(range(scenes), desc="collecting", unit="scene"):
        # The robot looks again only where it decides, which is never inside a junction.
        world, group = staged(seed, number, with_looks), f"street-{seed}-{number}"
        with closing(Studio(world)) as studio:
            image_id = save(studio.frame(), group)
            for sighting in studio.sightings():
                left, top, right, bottom = sighting.box
                box = [left * WIDTH_PX, top * HEIGHT_PX]
                box += [(right - left) * WIDTH_PX, (bottom - top) * HEIGHT_PX]
                annotations.append(
                    {
                        "id": len(annotations) + 1,
                        "image_id": image_id,
                        "category_id": CLASSES.index(sighting.name) + 1,
                        "bbox": [round(value, 1) for value in box],
                    }
                )
            for way, yaw_deg, frame in _views(studio, world, profile) if with_looks else ():
                save(frame, group, look_of=image_id, way=way, yaw_deg=yaw_deg)
    info = {"description": "wary's street, labelled by the simulator"}
    write_json(
        out / "annotations.json",
        {
            "info": info | {"exhaustive": [*CLASSES, "cyclist"]},
            "categories": [{"id": at + 1, "name": name} for at, name in enumerate(CLASSES)],
            "images": images,
            "annotations": annotations,
        },
    )
