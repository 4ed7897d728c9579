"""What the robot's sensors find in the street. Each is drawn or cast only when it is read."""

import math
import os
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from wary.errors import UnavailableError
from wary.scene import Box
from wary.sim._scenery import MAST_GROUP, model_of
from wary.sim._signals import LAMPS, stop_sign_face
from wary.sim._weather import through_fog, through_lens
from wary.sim.optics import Floats, Lens, Sensor, mounts_of
from wary.sim.robot_spec import Camera, Lidar
from wary.sim.scenario import OtherLight, Signal
from wary.sim.street import Street
from wary.sim.things import Thing
from wary.support.images import Frame

SCAN_HZ = 10
# The label of a light that shows no colour.
ANY_LIGHT = "traffic_light"
_MIN_VISIBLE_SHARE = 0.4
_LIDAR_NOISE_M, _DEPTH_NOISE_PER_M = 0.01, 0.004
_CLASSES = {"adult": "pedestrian", "child": "pedestrian", "cyclist": "cyclist", "car": "car"}


@dataclass(frozen=True)
class Sighting:
    """`name` is a class of the domain, or one of a class's `dataset_names`."""

    name: str
    box: Box


def beam_angles_rad(lidar: Lidar) -> tuple[float, float]:
    """The first beam's, and the step to the next."""
    sweep_rad = math.radians(lidar.field_of_view_deg)
    return -sweep_rad / 2, sweep_rad / lidar.beams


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


class Sensors:
    def __init__(self, street: Street) -> None:
        self._mujoco, self._street, scenario = _import_mujoco(), street, street.scenario
        self._sensors = {name: Sensor(scenario, name) for name in mounts_of(scenario)}
        cameras = {n: own for n, own in self._sensors.items() if isinstance(own.mount, Camera)}
        self._lenses = {name: Lens(camera) for name, camera in cameras.items()}
        largest_px = np.max([lens.size_px for lens in self._lenses.values()], axis=0).tolist()
        self._model = self._mujoco.MjModel.from_xml_string(
            model_of(street, largest_px), {"stop.png": stop_sign_face()}
        )
        self._data = self._mujoco.MjData(self._model)
        self._named = [own for n in range(self._model.ngeom) if (own := self._model.geom(n)).name]
        self._renderers: dict[tuple[int, int], Any] = {}
        self._noise = np.random.default_rng(scenario.seed)
        self._range_noise = np.random.default_rng([scenario.seed, 1])
        self._sun_rad = random.Random(f"sun {scenario.seed}").uniform(-0.5, 0.1)
        first = next(map(self._box_of, street.things), None) or (0, 0, 0, 0)
        self._smudge_at = ((first[0] + first[2]) / 2, (first[1] + first[3]) / 2 / self.aspect)

    @property
    def aspect(self) -> float:
        *_, width_px, height_px = self._street.scenario.robot.camera.window_px
        return width_px / height_px

    def close(self) -> None:
        for renderer in self._renderers.values():
            renderer.close()

    def _arrange(self, name: str, pan_rad: float = 0.0) -> tuple[Floats, Rotation]:
        """Puts everything in its place, and gives that of the sensor."""
        street, data = self._street, self._data
        shown = [(thing.pose, thing.shows(street.time_s)) for thing in street.things]
        for number, (pose, shows) in enumerate([*shown, (street.robot.pose, True)]):
            data.mocap_pos[number] = (pose.x_m, pose.y_m, 0 if shows else -100)
            data.mocap_quat[number] = math.cos(pose.yaw_rad / 2), 0, 0, math.sin(pose.yaw_rad / 2)
        place, rotation = self._sensors[name].placed(street.robot.pose, pan_rad)
        data.mocap_pos[-1], data.mocap_quat[-1] = place, np.roll(rotation.as_quat(), 1)
        self._mujoco.mj_kinematics(self._model, data)
        self._mujoco.mj_comPos(self._model, data)
        self._mujoco.mj_camlight(self._model, data)
        return place, rotation

    def _switch_lamps(self) -> None:
        for part in self._named:
            number, role, _ = part.name.split()
            light = self._street.things[int(number)]
            if role == "cover":
                part.rgba[3] = self._street.is_hidden(light.site)
            else:
                level = 1.0 if role == self._street.lamp_of(light) else 0.07
                part.rgba[:3] = np.multiply(LAMPS[role], level) + 0.02

    def frame(self, camera: str = "front") -> Frame:
        street, mujoco, lens = self._street, self._mujoco, self._lenses[camera]
        _, rotation = self._arrange(camera, street.robot.pan_rad * (camera == "front"))
        self._switch_lamps()
        if lens.size_px not in self._renderers:
            self._renderers[lens.size_px] = mujoco.Renderer(self._model, *lens.size_px[::-1])
        renderer, self._model.cam_fovy[0] = self._renderers[lens.size_px], lens.tall_deg
        renderer.update_scene(self._data, "eye")
        flags = renderer.scene.flags
        flags[mujoco.mjtRndFlag.mjRND_SHADOW] = flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        frame, weather = renderer.render(), street.scenario.weather
        if weather.fog:  # MuJoCo's own fog is worked out per vertex, and the road has eight.
            renderer.enable_depth_rendering()
            frame = through_fog(frame, renderer.render(), weather)
            renderer.disable_depth_rendering()
        smudge_at = self._smudge_at if camera == "front" else None
        sun_rad = self._sun_rad - float(rotation.as_euler("ZYX")[0])
        return through_lens(lens.picture(frame), weather, sun_rad, smudge_at, self._noise)

    def _cast(self, name: str, rays: Floats, reach_m: float) -> Floats:
        """How many of its own lengths each ray goes before it hits; infinite if it does not."""
        place, rotation = self._arrange(name)
        groups = np.array([1, 1, 1, 0, 0, 0], np.uint8)
        groups[MAST_GROUP] = name == "lidar"
        hits, lengths = np.zeros(len(rays), np.int32), np.zeros(len(rays))
        cast = (place, rotation.apply(rays).ravel(), groups, True, -1, hits, lengths, None)
        self._mujoco.mj_multiRay(self._model, self._data, *cast, len(rays), reach_m)
        return np.where(lengths < 0, np.inf, lengths)

    def scan(self) -> Floats:
        """As in a LaserScan: infinite with no return, and NaN where it is too near to measure."""
        lidar = self._street.scenario.robot.lidar
        first_rad, step_rad = beam_angles_rad(lidar)
        angles = first_rad + step_rad * np.arange(lidar.beams)
        rays = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
        ranges_m = self._cast("lidar", rays, lidar.max_range_m)
        ranges_m += self._range_noise.normal(0, _LIDAR_NOISE_M, lidar.beams)
        ranges_m[ranges_m > lidar.max_range_m] = np.inf
        return np.where(ranges_m < lidar.min_range_m, np.nan, ranges_m)

    def depth(self) -> NDArray[np.float32]:
        """Metres along the camera's axis, and NaN outside its range."""
        camera, sights = self._street.scenario.robot.depth, self._sensors["depth"].sights
        rays = np.concatenate([np.ones_like(sights[..., :1]), -sights], axis=-1).reshape(-1, 3)
        depths_m = self._cast("depth", rays, 2 * camera.max_range_m).reshape(sights.shape[:2])
        depths_m *= 1 + self._range_noise.normal(0, _DEPTH_NOISE_PER_M, depths_m.shape)
        is_valid = (depths_m >= camera.min_range_m) & (depths_m <= camera.max_range_m)
        return np.where(is_valid, depths_m, np.nan).astype(np.float32)

    def in_view(self) -> Iterator[tuple[Thing, Box, float]]:
        """For a clean front camera that faces ahead: the uncut box, and the share that shows."""
        eye = self._arrange("front")[0]
        for number, thing in enumerate(self._street.things):
            if box := self._box_of(thing):
                left, top, right, bottom = np.clip(box, 0, 1).tolist()
                inside = (right - left) * (bottom - top) / ((box[2] - box[0]) * (box[3] - box[1]))
                if inside:
                    yield thing, box, inside * self._unhidden(number, eye)

    def sightings(self) -> list[Sighting]:
        """Labels, of what is at least two fifths in view."""
        return [
            Sighting(name, tuple(np.clip(box, 0, 1).tolist()))
            for thing, box, share in self.in_view()
            if (name := self._class_of(thing)) and share >= _MIN_VISIBLE_SHARE
        ]

    def _box_of(self, thing: Thing) -> Box | None:
        """In the front camera's picture, and not yet cut to it."""
        (length_m, width_m, _), camera = thing.extent_m, self._sensors["front"]
        corners = thing.pose.place(np.array([*product((-length_m, length_m), (-width_m, width_m))]))
        eye, rotation = camera.placed(self._street.robot.pose)
        points = np.array([(*corner, z_m) for corner in corners for z_m in thing.heights_m])
        seen = rotation.inv().apply(points - eye)
        if seen[:, 0].max() < 0.3:
            return None
        shares = camera.shares(-seen[:, 1:] / np.maximum(seen[:, :1], 0.1))
        (left, top), (right, bottom) = shares.min(axis=0).tolist(), shares.max(axis=0).tolist()
        return left, top, right, bottom

    def _class_of(self, thing: Thing) -> str | None:
        """A signal has one only where it faces the robot, and is not the pedestrians'."""
        is_for_traffic = isinstance(thing.spec, OtherLight) and thing.spec.kind != "pedestrian"
        if not (is_for_traffic or isinstance(thing.spec, Signal)):
            return _CLASSES.get(thing.kind)
        name = f"{self._street.lamp_of(thing)}_light" if thing.kind == "light" else thing.kind
        faces_us = math.cos(thing.pose.yaw_rad - self._street.robot.pose.yaw_rad) < -0.7
        return name.replace("dark_light", ANY_LIGHT) if faces_us else None

    def _unhidden(self, number: int, eye: Floats) -> float:
        thing, own = self._street.things[number], self._model.body(f"thing{number}").id
        (lowest_m, highest_m), hit, clear = thing.heights_m, np.zeros(1, np.int32), []
        for along, up in product((-0.6, 0.6), (0.2, 0.5, 0.8)):
            point = thing.pose.then(along * thing.extent_m[0], 0)
            ray = np.array([point.x_m, point.y_m, lowest_m + up * (highest_m - lowest_m)]) - eye
            reach = self._mujoco.mj_ray(self._model, self._data, eye, ray, None, 1, own, hit)
            clear.append(not 0 <= reach < 1)
        return sum(clear) / len(clear)
