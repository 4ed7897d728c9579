"""Where each sensor really sits and how it really sees, beside what the robot says of it."""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from wary.geometry import Pose
from wary.sim.robot_spec import Camera, DepthCamera, Mount
from wary.sim.scenario import Scenario
from wary.support.images import Frame

SIDE_YAWS_DEG = {"left": 60.0, "right": -60.0}
Floats = NDArray[np.float64]


def rotation_of(mount: Mount) -> Rotation:
    angles_deg = [mount.yaw_deg, mount.pitch_deg, mount.roll_deg]
    return Rotation.from_euler("ZYX", angles_deg, degrees=True)


def mounts_of(scenario: Scenario) -> dict[str, Mount]:
    """As the robot says they are."""
    robot = scenario.robot
    place = robot.camera.model_dump(include={"ahead_m", "left_m", "height_m"})
    sides = {name: Camera(**place, yaw_deg=yaw_deg) for name, yaw_deg in SIDE_YAWS_DEG.items()}
    return {"front": robot.camera, **sides, "lidar": robot.lidar, "depth": robot.depth}


class RegionOfInterest(NamedTuple):
    x_offset: int = 0
    y_offset: int = 0
    width: int = 0
    height: int = 0


@dataclass(frozen=True)
class CameraInfo:
    """The fields of ROS's message of that name."""

    width: int
    height: int
    k: list[float]
    d: list[float]
    binning: int
    roi: RegionOfInterest
    distortion_model: str = "plumb_bob"


def info_of(camera: Camera | DepthCamera) -> CameraInfo:
    focal_px = camera.width_px / 2 / math.tan(math.radians(camera.field_of_view_deg) / 2)
    own = camera if isinstance(camera, Camera) else Camera()
    x_px, y_px = np.add(own.off_centre_px, (camera.width_px / 2, camera.height_px / 2)).tolist()
    k = [focal_px, 0.0, x_px, 0.0, focal_px, y_px, 0.0, 0.0, 1.0]
    d = [own.distortion, 0.0, 0.0, 0.0, 0.0]
    return CameraInfo(
        camera.width_px, camera.height_px, k, d, own.binning, RegionOfInterest(*own.roi_px or ())
    )


class Sensor:
    """`mount` is what the robot says. The errors are drawn once, from the scenario's seed."""

    def __init__(self, scenario: Scenario, name: str) -> None:
        self.mount, rng = mounts_of(scenario)[name], random.Random(f"{name} {scenario.seed}")
        errors = scenario.robot.mount_error * np.array([rng.uniform(-1, 1) for _ in range(7)])
        place = (self.mount.ahead_m, self.mount.left_m, self.mount.height_m)
        self._place = place + 0.02 * errors[:3]
        self._rotation = rotation_of(self.mount) * Rotation.from_rotvec(errors[3:6], degrees=True)
        self.focal_scale = 1 + 0.02 * float(errors[6])

    def placed(self, pose: Pose, pan_rad: float = 0.0) -> tuple[Floats, Rotation]:
        """In the street, with x forward and z up."""
        at = pose.then(self._place[0], self._place[1])
        turned = Rotation.from_euler("z", pose.yaw_rad + pan_rad)
        return np.array([at.x_m, at.y_m, self._place[2]]), turned * self._rotation

    def shares(self, sights: Floats) -> Floats:
        """Of a camera: where in its picture each sight lies, or how far outside."""
        assert isinstance(self.mount, Camera)
        info, flat = info_of(self.mount), sights * self.focal_scale
        left, top, width, height = self.mount.window_px
        # Beyond the picture, the lens's formula would fold back into it.
        squares = np.minimum((flat**2).sum(axis=1), (self.sights[[0, -1]] ** 2).sum(axis=-1).max())
        pixels = info.k[0] * flat * (1 + info.d[0] * squares[:, None]) + (info.k[2], info.k[5])
        return np.asarray((pixels - (left, top)) / (width, height))

    @cached_property
    def sights(self) -> Floats:
        """Of a camera: how far right and down each pixel looks, for each metre ahead."""
        assert isinstance(self.mount, Camera | DepthCamera)
        info = info_of(self.mount)
        left, top, width, height = info.roi if info.roi.width else (0, 0, info.width, info.height)
        xs = left + (np.arange(width // info.binning) + 0.5) * info.binning
        ys = top + (np.arange(height // info.binning) + 0.5) * info.binning
        pixels, k = np.stack(np.meshgrid(xs, ys), axis=-1), np.reshape(info.k, (3, 3))
        flat = cv2.undistortPoints(pixels.reshape(-1, 1, 2), k, np.array(info.d))
        return np.asarray(flat / self.focal_scale, float).reshape(pixels.shape)


class Lens:
    """The renderer draws a centred pinhole's picture, from which the real lens's is cut."""

    def __init__(self, sensor: Sensor) -> None:
        camera = sensor.mount
        assert isinstance(camera, Camera)
        self.focal_px = info_of(camera).k[0] * sensor.focal_scale / camera.binning
        self.size_px, self._map = (camera.width_px, camera.height_px), None
        if camera.roi_px or camera.binning > 1 or camera.distortion or any(camera.off_centre_px):
            half_px = np.ceil(np.abs(sensor.sights).max(axis=(0, 1)) * self.focal_px + 1)
            self.size_px = 2 * int(half_px[0]), 2 * int(half_px[1])
            self._map = (sensor.sights * self.focal_px + half_px - 0.5).astype(np.float32)

    @property
    def tall_deg(self) -> float:
        return 2 * math.degrees(math.atan2(self.size_px[1] / 2, self.focal_px))

    def picture(self, drawn: Frame) -> Frame:
        if self._map is None:
            return drawn
        xs, ys = self._map[..., 0], self._map[..., 1]
        return np.asarray(cv2.remap(drawn, xs, ys, cv2.INTER_LINEAR), np.uint8)
