"""Renders a street from the robot's cameras, and tells the truth about what is in their view."""

import math
import os
import random
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from wary.errors import UnavailableError
from wary.geometry import Pose
from wary.scene import Box
from wary.sim._lens import through_fog, through_lens
from wary.sim._shapes import EXTENTS, LAMPS, stop_sign_face
from wary.sim.scenery import CAMERA_HEIGHT_M, HEIGHT_PX, WIDTH_PX, model_of
from wary.sim.street import Street, Thing
from wary.support.images import Frame

CAMERA_YAWS_DEG = {"front": 0.0, "left": 60.0, "right": -60.0}
_ASPECT = WIDTH_PX / HEIGHT_PX
_MIN_VISIBLE_SHARE = 0.4


@dataclass(frozen=True)
class Sighting:
    """`name` is a class of the domain, or one of a class's `dataset_names`."""

    thing: Thing
    name: str
    box: Box


def _import_mujoco() -> Any:
    os.environ.setdefault("MUJOCO_GL", "egl")
    os.environ.setdefault("EGL_LOG_LEVEL", "fatal")
    try:
        import mujoco
    except (ImportError, AttributeError, RuntimeError) as error:
        raise UnavailableError(
            "the street needs MuJoCo and an EGL driver such as Mesa: "
            f"pip install '.[sim]' ({error})"
        ) from error
    return mujoco


def _heading(yaw_rad: float) -> list[float]:
    return [math.cos(yaw_rad / 2), 0, 0, math.sin(yaw_rad / 2)]


def _box_of(thing: Thing, eye: Pose) -> Box | None:
    """Not yet cut to the frame. At 90 degrees, the focal length is half the width."""
    half_length_m, half_width_m, *heights_m = EXTENTS[thing.kind]
    corners = [
        thing.pose.then(x, y)
        for x, y in product((-half_length_m, half_length_m), (-half_width_m, half_width_m))
    ]
    seen = [eye.sees(corner.x_m, corner.y_m) for corner in corners]
    if max(ahead_m for ahead_m, _ in seen) < 0.3:
        return None
    xs = [0.5 - left_m / max(ahead_m, 0.1) / 2 for ahead_m, left_m in seen]
    ys = [
        0.5 - (z_m - CAMERA_HEIGHT_M) / max(ahead_m, 0.1) / 2 * _ASPECT
        for ahead_m, _ in seen
        for z_m in heights_m
    ]
    return min(xs), min(ys), max(xs), max(ys)


class Cameras:
    def __init__(self, street: Street) -> None:
        self._mujoco = mujoco = _import_mujoco()
        self._street = street
        self._model = mujoco.MjModel.from_xml_string(
            model_of(street), {"stop.png": stop_sign_face()}
        )
        self._data = mujoco.MjData(self._model)
        self._renderer: Any = None
        self._noise = np.random.default_rng(street.scenario.seed)
        self._sun_rad = random.Random(f"sun {street.scenario.seed}").uniform(-0.5, 0.1)
        first = _box_of(street.things[0], street.pose) or (0, 0, 0, 0)
        self._smudge_at = ((first[0] + first[2]) / 2, (first[1] + first[3]) / 2 / _ASPECT)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()

    def _arrange(self, eye: Pose) -> None:
        for number, pose in enumerate([*(thing.pose for thing in self._street.things), eye]):
            self._data.mocap_pos[number] = (pose.x_m, pose.y_m, CAMERA_HEIGHT_M * (pose is eye))
            self._data.mocap_quat[number] = _heading(pose.yaw_rad)
        self._mujoco.mj_kinematics(self._model, self._data)
        self._mujoco.mj_comPos(self._model, self._data)
        self._mujoco.mj_camlight(self._model, self._data)

    def _switch_lamps(self) -> None:
        for number, thing in enumerate(self._street.things):
            if thing.kind == "light":
                ours = self._street.colour(thing.site)
                lit = ours if thing.is_ours else "green" if ours == "red" else "red"
                for colour, rgb in LAMPS.items():
                    lamp = self._model.geom(f"thing{number}_{colour}")
                    lamp.rgba[:3] = np.multiply(rgb, 1.0 if colour == lit else 0.07) + 0.02

    def frame(self, camera: str = "front") -> Frame:
        street, mujoco = self._street, self._mujoco
        yaw_rad = street.pan_rad if camera == "front" else math.radians(CAMERA_YAWS_DEG[camera])
        eye = street.pose.then(0, 0, yaw_rad)
        self._arrange(eye)
        self._switch_lamps()
        self._renderer = self._renderer or mujoco.Renderer(self._model, HEIGHT_PX, WIDTH_PX)
        self._renderer.update_scene(self._data, "eye")
        flags = self._renderer.scene.flags
        flags[mujoco.mjtRndFlag.mjRND_SHADOW] = flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        frame, weather = self._renderer.render(), street.scenario.weather
        if weather.fog:  # MuJoCo's own fog is worked out per vertex, and the road has eight.
            self._renderer.enable_depth_rendering()
            frame = through_fog(frame, self._renderer.render(), weather)
            self._renderer.disable_depth_rendering()
        smudge_at = self._smudge_at if camera == "front" else None
        sun_rad = self._sun_rad - eye.yaw_rad
        return through_lens(frame, weather, sun_rad, smudge_at, self._noise)

    def sightings(self) -> list[Sighting]:
        """What a clean front camera, facing ahead, has at least two fifths of in view."""
        street = self._street
        self._arrange(eye := street.pose.then(0, 0))
        found = []
        for number, thing in enumerate(street.things):
            name, box = self._class_of(thing), _box_of(thing, eye)
            if name and box:
                left, top, right, bottom = np.clip(box, 0, 1).tolist()
                inside = (right - left) * (bottom - top) / ((box[2] - box[0]) * (box[3] - box[1]))
                if inside and inside * self._unhidden(number, eye) >= _MIN_VISIBLE_SHARE:
                    found.append(Sighting(thing, name, (left, top, right, bottom)))
        return found

    def _class_of(self, thing: Thing) -> str | None:
        if thing.kind in ("light", "stop_sign", "clock"):
            faces_us = math.cos(thing.pose.yaw_rad - self._street.pose.yaw_rad) < -0.7
            name = (
                f"{self._street.colour(thing.site)}_light" if thing.kind == "light" else thing.kind
            )
            return name if thing.is_ours and faces_us else None
        return {"person": "pedestrian", "car": "car"}.get(thing.kind)

    def _unhidden(self, number: int, eye: Pose) -> float:
        thing, own = self._street.things[number], self._model.body(f"thing{number}").id
        half_length_m, _, lowest_m, highest_m = EXTENTS[thing.kind]
        start, hit = np.array([eye.x_m, eye.y_m, CAMERA_HEIGHT_M]), np.zeros(1, np.int32)
        clear = []
        for along, up in product((-0.6, 0.6), (0.2, 0.5, 0.8)):
            point = thing.pose.then(along * half_length_m, 0)
            ray = np.array([point.x_m, point.y_m, lowest_m + up * (highest_m - lowest_m)]) - start
            reach = self._mujoco.mj_ray(self._model, self._data, start, ray, None, 1, own, hit)
            clear.append(not 0 <= reach < 1)
        return sum(clear) / len(clear)
