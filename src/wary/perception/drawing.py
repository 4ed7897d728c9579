"""A picture of what was seen: boxes with their scores, and a caption below."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from wary.perception.boxes import overlaps
from wary.scene import Box, Scene, SeenObject
from wary.support.images import Frame

_WIDTH_PX = 800
_FONT_PX = 15
_LINE_PX = 21
_MIN_CONFIDENCE = 0.25
_MATTERS, _TOO_FAR = (255, 214, 10), (170, 170, 170)


def _worth_drawing(scene: Scene) -> list[SeenObject]:
    """The likeliest first, without faint boxes and second boxes on the same thing."""
    kept: list[SeenObject] = []
    for seen in sorted(scene.objects, key=lambda seen: -seen.confidence):
        apart = all(
            overlaps(seen.box, other.box)[1] < 0.3 for other in kept if other.label == seen.label
        )
        if apart and seen.confidence >= _MIN_CONFIDENCE:
            kept.append(seen)
    return kept


def annotated(frame: Frame, scene: Scene, caption: Sequence[str] = ()) -> Frame:
    height_px = min(max(round(_WIDTH_PX * frame.shape[0] / frame.shape[1]), 1), 2 * _WIDTH_PX)
    lines = [piece for line in caption for piece in textwrap.wrap(line, 100) or [""]]
    page = Image.new("RGB", (_WIDTH_PX, height_px + (len(lines) + bool(lines)) * _LINE_PX))
    page.paste(Image.fromarray(frame).resize((_WIDTH_PX, height_px)))
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(_FONT_PX)
    labels: dict[Box, str] = {}
    for seen in _worth_drawing(scene):
        left, top, right, bottom = np.multiply(seen.box, [_WIDTH_PX, height_px] * 2).tolist()
        colour = _MATTERS if seen.matters else _TOO_FAR
        pen.rectangle((left, top, right, bottom), outline=colour, width=1 + seen.matters)
        if seen.matters:
            label = f"{seen.label} {seen.confidence:.0%}, score {seen.score:.2f}"
            x = min(left, _WIDTH_PX - pen.textlength(label, font))
            y = top - _LINE_PX if top > _LINE_PX else bottom + 3
            place = pen.textbbox((x, y), label, font, anchor="lt")
            if not any(overlaps(place, other)[1] for other in labels):
                labels[place] = label
    for place, label in labels.items():
        pen.text(place[:2], label, _MATTERS, font, "lt", stroke_width=2, stroke_fill="black")
    for number, line in enumerate(lines):
        pen.text((10, height_px + (number + 0.5) * _LINE_PX), line, "white", font)
    return np.array(page)
