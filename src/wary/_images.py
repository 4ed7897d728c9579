"""Image files as 8-bit RGB arrays."""

import io
import re
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from wary._files import read_bytes
from wary.errors import BadInputError

Frame = NDArray[np.uint8]
"""Height by width by 3, red first."""

MIN_SIDE_PX = 32
MAX_PIXELS = 64_000_000
IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".pgm", ".gif"}
_SAME_VIEW_LEVELS = 12


def check_size(
    width_px: int, height_px: int, where: object, min_side_px: int = MIN_SIDE_PX
) -> None:
    if min(width_px, height_px) < min_side_px or width_px * height_px > MAX_PIXELS:
        raise BadInputError(
            f"{where}: the image is {width_px}x{height_px}; wary takes from {MIN_SIDE_PX} pixels "
            f"a side up to {MAX_PIXELS // 1_000_000} megapixels"
        )


def read_image(path: Path | str) -> Frame:
    return decode_image(read_bytes(Path(path)), path)


def decode_image(data: bytes, where: object) -> Frame:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            opened = Image.open(io.BytesIO(data))
            check_size(opened.width, opened.height, where)
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            elif image.has_transparency_data:
                # What is transparent was not seen, so it turns black.
                backing = Image.new("RGBA", image.size, "black")
                image = Image.alpha_composite(backing, image.convert("RGBA"))
            return np.array(image.convert("RGB"))
    except BadInputError:
        raise
    except UnidentifiedImageError as error:
        raise BadInputError(f"{where}: not an image, or its header is broken") from error
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadInputError(f"{where}: a broken image: {error}") from error


def images_in(folder: Path) -> list[Path]:
    """The images of the folder, or of its `images`, in natural order: 2.jpg before 10.jpg."""
    folder = folder / "images" if (folder / "images").is_dir() else folder
    paths = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in IMAGE_SUFFIXES
        and not path.name.startswith(".")
        and path.is_file()
    ]
    if not paths:
        raise BadInputError(f"{folder}: the folder holds no images")
    return sorted(paths, key=lambda p: re.sub(r"\d+", lambda m: m[0].zfill(24), p.name.lower()))


def encode_image(frame: Frame, kind: str, max_side_px: int | None = None) -> bytes:
    """`kind` is jpeg, or png, which loses nothing."""
    image, file = Image.fromarray(frame), io.BytesIO()
    if max_side_px:
        image.thumbnail((max_side_px, max_side_px), Image.Resampling.BILINEAR)
    image.save(file, kind, quality=85, compress_level=1)
    return file.getvalue()


def thumbnail(frame: Frame) -> Frame:
    return np.asarray(Image.fromarray(frame).resize((64, 48), Image.Resampling.BOX))


def is_same_view(one: Frame, other: Frame) -> bool:
    """Of two thumbnails. They average a sensor's noise away, and a lamp that changes stays."""
    return bool(np.abs(one.astype(int) - other).max() <= _SAME_VIEW_LEVELS)
