"""Reads the road's edges, a cross street and a stop line from the colour of the ground.

It takes the ground for flat, and the road for whatever looks like the patch straight ahead.
"""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from wary.geometry import Points
from wary.lens import Lens
from wary.profile import CameraSettings
from wary.scene import Road
from wary.support.images import Frame

Flags = NDArray[np.bool_]
_AHEAD_M = np.geomspace(0.9, 36, 190)
_STEP_M = 0.1
_LEFT_M = np.arange(-140, 141) * _STEP_M
_MIDDLE = len(_LEFT_M) // 2
_OWN = np.abs(_LEFT_M) <= 0.8
# As logarithms of ratios: the road's own shades, its tint, and how much brighter paint is.
_SHADE, _TINT, _PAINT = 0.17, 0.1, 0.3
_BLACK, _HAZE_M, _STIFFNESS, _GROWINGS, _FITS = 12.0, 25.0, 0.02, 7, 0.07
# Markings are narrower than this, and a pavement is wider.
_MARKING = np.ones((1, 7), np.uint8)
_EDGE_SLOPES, _EDGE_SLACK_M, _EDGE_ROWS = np.linspace(-0.3, 0.3, 61), 0.12, 14
_MAX_PITCH_ERROR_RAD = math.radians(1.6)
_BESIDE_M = np.arange(0.5, 1.9, 0.15)
_STREET_M = (3.0, 14.0)
_MAX_LINE_M, _LINE_DEPTH_M = 8.0, 0.55


@lru_cache(maxsize=4)
def _ground_px(
    lens: Lens, mount: CameraSettings, width_px: int, height_px: int
) -> tuple[Points, Flags]:
    """Where each cell of the ground lies in the picture, and whether it does."""
    ahead_m, left_m = np.meshgrid(_AHEAD_M, _LEFT_M, indexing="ij")
    cos, sin = math.cos(pitch_rad := math.radians(mount.pitch_deg)), math.sin(pitch_rad)
    depth_m = np.maximum(ahead_m * cos + mount.height_m * sin, 1e-3)
    sights = np.stack([-left_m, mount.height_m * cos - ahead_m * sin], axis=-1) / depth_m[..., None]
    (right, low), (left, _) = lens.sights(np.array([[1.0, 1.0], [0.0, 1.0]]))
    # Beyond the picture, a lens's formula may fold back into it.
    is_inside = (sights[..., 0] > left) & (sights[..., 0] < right) & (sights[..., 1] < low)
    shares = lens.shares(sights.reshape(-1, 2)).reshape(sights.shape)
    is_inside &= ((shares > 0.004) & (shares < 0.996)).all(axis=-1)
    return (shares * (width_px, height_px) - 0.5).astype(np.float32), is_inside


def _likeness(ground: Points, places: Points, is_known: Flags) -> tuple[Flags, Flags]:
    """Which cells look like the road, and which like paint.

    Glare and haze change the road's colour smoothly, so a surface is grown from the patch ahead.
    """
    x, y = 2 * places[is_known].T - 1
    haze = np.broadcast_to(1 - np.exp(-_AHEAD_M[:, None] / _HAZE_M), is_known.shape)[is_known]
    terms = np.stack([x**0, x, x**2, x**3, x**4, y, y**2, x * y, x**2 * y, haze], axis=1)
    colours = ground[is_known] + _BLACK
    is_near = _AHEAD_M[:, None] < 3 * _AHEAD_M[is_known[:, _MIDDLE].argmax()]
    is_ahead, shades = (is_near & _OWN)[is_known], np.log(colours).mean(axis=1)
    fits = is_ahead & (np.abs(shades - np.quantile(shades[is_ahead], 0.3)) < _SHADE)
    some, stiffness = slice(None, None, 7), _STIFFNESS * np.diag([0, *[1] * (terms.shape[1] - 1)])
    fits, weights = fits[some], np.zeros((terms.shape[1], 3))
    for _ in range(_GROWINGS):
        own = terms[some][fits]
        weights = np.linalg.lstsq(own.T @ own + stiffness, own.T @ colours[some][fits], rcond=None)[
            0
        ]
        fits = np.abs(colours[some] / (terms[some] @ weights).clip(_BLACK) - 1).max(axis=1) < _FITS
    off = np.zeros((*is_known.shape, 3))
    off[is_known] = np.log(colours / (terms @ weights).clip(_BLACK))
    lighter = off.mean(axis=-1)
    is_tinted = np.abs(off - lighter[..., None]).max(axis=-1) > _TINT
    return (np.abs(lighter) < _SHADE) & ~is_tinted & is_known, lighter > _PAINT


def _edge(is_road: Flags, is_known: Flags, side: int) -> tuple[float, float] | None:
    """The straight line that most rows' road ends on: its offset, and its slope."""
    road, known = (own[:, _MIDDLE::side] for own in (is_road, is_known))
    ends = road.argmin(axis=1)
    rows = np.flatnonzero((ends > 6) & known[np.arange(len(ends)), np.minimum(ends + 3, _MIDDLE)])
    if len(rows) < _EDGE_ROWS:
        return None
    ahead_m, aside_m = _AHEAD_M[rows], (ends[rows] - 0.5) * _STEP_M
    offsets_m = aside_m - _EDGE_SLOPES[:, None] * ahead_m
    slack_m = _EDGE_SLACK_M + 0.012 * ahead_m
    agrees = np.abs(offsets_m[:, :, None] - offsets_m[:, None, :]) < slack_m
    votes = agrees.sum(axis=2) - 20 * np.abs(_EDGE_SLOPES)[:, None]
    own = agrees[np.unravel_index(votes.argmax(), votes.shape)]
    if own.sum() < _EDGE_ROWS:
        return None
    slope, offset_m = np.polyfit(ahead_m[own], aside_m[own], 1, w=1 / slack_m[own])
    return (float(offset_m), float(slope)) if offset_m > 0.6 else None


def _runs(flags: Flags) -> list[tuple[int, int]]:
    steps = np.diff(flags.astype(int), prepend=0, append=0)
    return list(zip(np.flatnonzero(steps > 0), np.flatnonzero(steps < 0), strict=True))


def _opening(
    is_road: Flags, is_known: Flags, edge: tuple[float, float], side: int, ahead_m: Points
) -> tuple[float, float] | None:
    """Where road lies beside our own. Its far edge is 0 if it is not seen."""
    scales = (_AHEAD_M / ahead_m)[:, None]
    aside_m = edge[0] + edge[1] * _AHEAD_M[:, None] + _BESIDE_M * scales
    columns = (_MIDDLE + side * np.round(aside_m / _STEP_M).astype(int)).clip(0, 2 * _MIDDLE)
    road, known = (np.take_along_axis(own, columns, axis=1) for own in (is_road, is_known))
    is_seen = known.sum(axis=1) >= 3
    is_open = is_seen & (road.sum(axis=1) >= 0.5 * known.sum(axis=1))
    closed = cv2.morphologyEx(is_open.view(np.uint8)[None], cv2.MORPH_CLOSE, _MARKING[:, :5])[0]
    for first, last in _runs(closed.view(bool)):
        if first and last < len(ahead_m) and is_seen[first - 1] and is_seen[last]:
            near_m, far_m = ahead_m[[first - 1, first]].mean(), ahead_m[[last - 1, last]].mean()
            if _STREET_M[0] < far_m - near_m < _STREET_M[1]:
                return float(near_m), float(far_m)
    return None


def _line_m(is_road: Flags, is_paint: Flags, ahead_m: Points) -> float:
    """A thin band of paint right across our way, with road before it."""
    own = np.abs(_LEFT_M) <= 0.7
    # Unless the camera is level, the band slants through several rows.
    painted = cv2.dilate(is_paint.view(np.uint8), np.ones((3, 1), np.uint8))[:, own].mean(axis=1)
    for first, last in _runs(painted > 0.92):
        is_inside = first > 2 and last < len(ahead_m) - 2 and ahead_m[first] < _MAX_LINE_M
        if is_inside and is_road[first - 3, own].mean() > 0.8:
            depth_m = ahead_m[last - 2] - ahead_m[first + 1]
            if depth_m < _LINE_DEPTH_M and is_road[last + 1, own].mean() > 0.3:
                return float(ahead_m[first + 1])
    return 0.0


def read_road(frame: Frame, lens: Lens, mount: CameraSettings) -> Road:
    places_px, is_known = _ground_px(lens, mount, frame.shape[1], frame.shape[0])
    if is_known[:, _MIDDLE].sum() < 2 * _EDGE_ROWS:
        return Road()
    ground = cv2.remap(cv2.blur(frame, (3, 1)), places_px, None, cv2.INTER_LINEAR)
    is_bare, is_paint = _likeness(
        np.asarray(ground, float), places_px / frame.shape[1::-1], is_known
    )
    is_road = cv2.morphologyEx(is_bare.view(np.uint8), cv2.MORPH_CLOSE, _MARKING).view(bool)
    edges = {side: own for side in (1, -1) if (own := _edge(is_road, is_known, side))}
    # A road's edges are parallel. If they seem to close in, the camera is not pitched as stated.
    closing = -sum(own[1] for own in edges.values()) / (sum(own[0] for own in edges.values()) or 1)
    most = _MAX_PITCH_ERROR_RAD / mount.height_m
    ahead_m = 1 / np.maximum(1 / _AHEAD_M - min(max(closing, -most), most), 1e-3)
    openings = [
        own
        for side, edge in edges.items()
        if (own := _opening(is_road, is_known, edge, side, ahead_m))
    ]
    # Beside the lane that the robot keeps to, the corner is nearer and plainer.
    near_m, far_m = openings[-1] if openings else (0.0, 0.0)
    line_m = _line_m(is_bare, is_paint, ahead_m)
    aside_m = (side * edges[side][0] if side in edges else 0.0 for side in (1, -1))
    return Road(*aside_m, *(own_m and own_m + mount.ahead_m for own_m in (line_m, near_m, far_m)))
