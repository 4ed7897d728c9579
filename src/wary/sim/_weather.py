"""What a real camera adds to a clean rendering: fog, glare, dirt, blur and noise."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from wary.sim.scenario import Weather
from wary.support.images import Frame

_BLUR_PX = 2.0
# The thickest fog lets a third of the light through at this depth.
_FOG_DEPTH_M = 16.0
_DIRT = (92, 82, 70)


def _blend(
    frame: Frame,
    colour: tuple[int, int, int],
    centre: tuple[float, float],
    radius: float,
    strength: float,
) -> Frame:
    """A soft disc, with its centre and radius as shares of the frame's width."""
    height_px, width_px = frame.shape[:2]
    rows, columns = np.ogrid[: height_px // 8, : width_px // 8]
    squared = ((columns + 0.5) * 8 / width_px - centre[0]) ** 2 + (
        (rows + 0.5) * 8 / width_px - centre[1]
    ) ** 2
    coarse = np.minimum(strength * np.exp(-squared / radius**2), 1).astype(np.float32)
    share = cv2.resize(coarse, (width_px, height_px))
    return np.asarray(
        cv2.blendLinear(frame, np.full_like(frame, colour), 1 - share, share), np.uint8
    )


def through_fog(frame: Frame, depths_m: NDArray[np.float32], weather: Weather) -> Frame:
    clear = np.exp(depths_m * np.float32(-weather.fog / _FOG_DEPTH_M))
    mist = np.full_like(frame, [round(255 * level) for level in weather.mist])
    return np.asarray(cv2.blendLinear(frame, mist, clear, 1 - clear), np.uint8)


def through_lens(
    frame: Frame,
    weather: Weather,
    sun_bearing_rad: float,
    smudge_at: tuple[float, float] | None,
    noise: np.random.Generator,
) -> Frame:
    """Glare and blur vary from frame to frame, as with a sun behind leaves and a shaky mast."""
    if weather.glare and math.cos(sun_bearing_rad) > 0.3:
        sun = (0.5 - math.tan(sun_bearing_rad) / 2, 0.27)
        frame = _blend(frame, (255, 248, 225), sun, 0.3, weather.glare * noise.uniform(0.45, 0.85))
    if weather.smudge and smudge_at:
        frame = _blend(frame, _DIRT, smudge_at, 0.035, 2.2 * weather.smudge)
    softness_px = 0.55 + _BLUR_PX * weather.blur * noise.uniform(0.2, 1.0)
    soft = cv2.GaussianBlur(frame, (0, 0), softness_px)
    grain = noise.integers(0, 4 + round(8 * weather.dusk), frame.shape, dtype=np.uint8)
    return np.asarray(cv2.add(soft, grain), np.uint8)
