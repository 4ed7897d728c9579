"""The simulated robot's build, as a scenario gives it. The defaults are a Clearpath Jackal's."""

import math

from pydantic import Field, model_validator

from wary.support.schema import Section


class Mount(Section):
    """From the robot's centre on the ground, as tf tells it. Pitch is positive downward."""

    ahead_m: float = Field(default=0.0, ge=-1, le=1)
    left_m: float = Field(default=0.0, ge=-1, le=1)
    height_m: float = Field(default=0.7, ge=0.05, le=3)
    yaw_deg: float = Field(default=0.0, ge=-180, le=180)
    pitch_deg: float = Field(default=0.0, ge=-45, le=45)
    roll_deg: float = Field(default=0.0, ge=-180, le=180)


class Camera(Mount):
    """The size and the horizontal field of view are the whole sensor's.

    The picture is its `roi_px` (left, top, width, height), with `binning` pixels joined each way.
    `off_centre_px` moves the principal point right and down. `distortion` is plumb_bob's k1.
    """

    width_px: int = Field(default=640, ge=32, le=1920)
    height_px: int = Field(default=480, ge=32, le=1200)
    field_of_view_deg: float = Field(default=90.0, ge=30, le=110)
    off_centre_px: tuple[float, float] = (0.0, 0.0)
    distortion: float = Field(default=0.0, ge=-0.08, le=0.3)
    binning: int = Field(default=1, ge=1, le=4)
    roi_px: tuple[int, int, int, int] | None = None

    @property
    def window_px(self) -> tuple[int, int, int, int]:
        return self.roi_px or (0, 0, self.width_px, self.height_px)

    @model_validator(mode="after")
    def _fits_its_sensor(self) -> "Camera":
        left, top, width, height = self.window_px
        if min(left, top) < 0 or left + width > self.width_px or top + height > self.height_px:
            raise ValueError("roi_px has to lie within width_px and height_px")
        if min(width, height) // self.binning < 32:
            raise ValueError("the picture has to be at least 32 pixels a side")
        if max(map(abs, self.off_centre_px)) > min(self.width_px, self.height_px) / 4:
            raise ValueError("off_centre_px can be a quarter of the shorter side at most")
        corner_px = math.hypot(self.width_px, self.height_px) / 2 + math.hypot(*self.off_centre_px)
        corner = corner_px / self.width_px * 2 * math.tan(math.radians(self.field_of_view_deg) / 2)
        # Such a lens folds back on itself from 4/27 on.
        if -self.distortion * corner**2 > 0.125:
            raise ValueError("so wide a lens cannot have so negative a distortion")
        return self


class Lidar(Mount):
    """With `sees_mast`, a post on the robot itself stands in its plane, just ahead of it."""

    height_m: float = Field(default=0.35, ge=0.05, le=3)
    beams: int = Field(default=720, ge=1, le=4000)
    field_of_view_deg: float = Field(default=360.0, gt=0, le=360)
    min_range_m: float = Field(default=0.1, ge=0, le=2)
    max_range_m: float = Field(default=12.0, gt=2, le=100)
    sees_mast: bool = False


class DepthCamera(Mount):
    height_m: float = Field(default=0.45, ge=0.05, le=3)
    pitch_deg: float = Field(default=10.0, ge=-45, le=45)
    width_px: int = Field(default=106, ge=8, le=424)
    height_px: int = Field(default=60, ge=8, le=240)
    field_of_view_deg: float = Field(default=87.0, ge=30, le=110)
    min_range_m: float = Field(default=0.2, ge=0, le=2)
    max_range_m: float = Field(default=8.0, gt=2, le=100)


class Correction(Section):
    """A step in the odometry's pose while the robot stays where it is, as a localiser makes it."""

    at_s: float = Field(ge=0)
    ahead_m: float = 0.0
    left_m: float = 0.0
    turn_deg: float = 0.0


class RobotSpec(Section):
    """At a `mount_error` of 1, each sensor sits up to 2 cm and 1 degree off what the robot says,
    and each focal length is up to 2% off. `slip` is the share of the wheels' way that is lost.
    """

    camera: Camera = Camera()
    lidar: Lidar = Lidar()
    depth: DepthCamera = DepthCamera()
    mount_error: float = Field(default=0.0, ge=0, le=5)
    braking_mps2: float = Field(default=3.0, ge=0.1, le=10)
    lag_s: float = Field(default=0.0, ge=0, le=2)
    slip: float = Field(default=0.0, ge=0, le=0.9)
    creep_mps: float = Field(default=0.0, ge=-1, le=1)
    corrected_every_s: float | None = Field(default=None, gt=0)
    corrections: tuple[Correction, ...] = ()


class Computer(Section):
    """Each stage takes `slowdown` times as long, and by chance up to `unevenness` of that more."""

    slowdown: float = Field(default=1.0, ge=0.1, le=20)
    unevenness: float = Field(default=0.0, ge=0, le=10)
