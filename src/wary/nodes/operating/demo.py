"""The demo: a tour that is narrated in the terminal and kept as an animation."""

import logging
import textwrap
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from sensor_msgs.msg import Image as ImageMessage

from wary.nodes.operating.tour import Tour
from wary.perception.camera.encodings import frame_of
from wary.sim.scenario import load_scenario
from wary.support.files import replacing

_log = logging.getLogger(__name__)
_SIZE_PX = (480, 360)
_CAPTION_LINES, _LINE_PX = 4, 17
_SPEED_UP = 2
# The tour answers at once, but a viewer needs time to read the question.
_QUESTION_S = 6.0


class _Film:
    def __init__(self) -> None:
        self._frames: list[tuple[float, Image.Image]] = []
        self._order = self._status = ""
        self._font = ImageFont.load_default(13)
        self._started_s: float | None = None
        self._newest: Any = None
        self._paused_s = 0.0

    def tell(self, line: str) -> None:
        self._started_s = self._started_s or time.monotonic()
        print(f"{time.monotonic() - self._started_s:5.1f} s  {line}", flush=True)
        if line.startswith("operator"):
            self._order = line
        else:
            self._status = line
        if line.startswith("wary") and line.endswith("?") and self._newest:
            self.add(self._newest)
            self._paused_s += _QUESTION_S

    def add(self, message: Any) -> None:
        self._newest = message
        if not self._order:
            return
        page = Image.new("RGB", (_SIZE_PX[0], _SIZE_PX[1] + _CAPTION_LINES * _LINE_PX + 8))
        page.paste(Image.fromarray(frame_of(message, "wary/annotated")).resize(_SIZE_PX))
        lines = [self._order, *textwrap.wrap(self._status, 74, max_lines=_CAPTION_LINES - 1)]
        for number, line in enumerate(lines):
            at = (8, _SIZE_PX[1] + 4 + number * _LINE_PX)
            ImageDraw.Draw(page).text(at, line, "white" if number else "gold", self._font)
        self._frames.append((time.monotonic() + self._paused_s, page))

    def save(self, path: Path) -> None:
        if not self._frames:
            return
        times_s = [at_s for at_s, _ in self._frames]
        gaps_s = [b - a for a, b in zip(times_s, [*times_s[1:], times_s[-1] + 3], strict=True)]
        # One palette and no dithering, or the camera's noise makes every pixel news in every frame.
        samples = [np.asarray(page) for _, page in self._frames[::10]]
        palette = Image.fromarray(np.vstack(samples)).quantize(64, Image.Quantize.FASTOCTREE)
        first, *rest = (
            page.quantize(palette=palette, dither=Image.Dither.NONE) for _, page in self._frames
        )
        durations_ms = [round(1000 * gap_s / _SPEED_UP) for gap_s in gaps_s]
        with replacing(path) as scratch:
            first.save(scratch, save_all=True, append_images=rest, duration=durations_ms, loop=0)
        print(f"The animation is {path}.")


def hand_over(profile: str, overrides: Mapping[str, object], scenario: str, out: Path) -> None:
    # In the usual namespace, so that `wary command` and `wary stop` reach it too.
    with Tour(profile, {"network.namespace": "", **overrides}, out) as tour:
        tour.hand_over(load_scenario(scenario))


def run_demo(profile: str, overrides: Mapping[str, object], scenario: str, out: Path) -> bool:
    """Whether the tour was completed with every rule kept, by the simulator's ground truth."""
    film, tour_plan = _Film(), load_scenario(scenario)
    with Tour(profile, overrides, out) as tour:
        _log.info("starting %s", ", ".join(tour.profile.nodes))
        tour.operator.node.create_subscription(ImageMessage, "wary/annotated", film.add, 2)
        score = tour.drive(tour_plan, film.tell)
    film.save(out / "tour.gif")
    completed = score.arrived and set(score.outcomes) == {"done"}
    print(
        f"The tour was {'' if completed else 'not '}completed. "
        f"Rules broken: {', '.join(score.violations) or 'none'}. "
        f"Collisions: {', '.join(score.collisions) or 'none'}."
    )
    return completed and not score.violations and not score.collisions
