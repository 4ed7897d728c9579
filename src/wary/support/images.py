"""Image files as 8-bit RGB arrays."""

import contextlib
import io
import logging
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from wary.errors import BadInputError
from wary.support.files import natural_order, read_bytes, replacing

Frame = NDArray[np.uint8]
"""Height by width by 3, red first."""

MIN_SIDE_PX = 32
MAX_PIXELS = 64_000_000
IMAGE_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif"}
IMAGE_SUFFIXES |= {".bmp", ".tif", ".tiff", ".ppm", ".pgm"}
_UNREAD_SUFFIXES = {".heic", ".heif", ".avif", ".jxl", ".dng"}
_RECORDING_SUFFIXES = {".bag", ".db3", ".mcap", ".mp4", ".mov", ".mkv", ".avi"}
_SAME_VIEW_LEVELS = 12
_BROKEN = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
_log = logging.getLogger(__name__)


def check_size(
    width_px: int, height_px: int, where: object, min_side_px: int = MIN_SIDE_PX
) -> None:
    if min(width_px, height_px) < min_side_px or width_px * height_px > MAX_PIXELS:
        raise BadInputError(
            f"{where}: the image is {width_px}x{height_px}; wary takes from {MIN_SIDE_PX} pixels "
            f"a side up to {MAX_PIXELS // 1_000_000} megapixels"
        )


def read_image(path: Path | str) -> Frame:
    if Path(path).suffix.lower() in _RECORDING_SUFFIXES:
        raise BadInputError(f"{path}: not an image; `wary up replay --source` plays recordings")
    return decode_image(read_bytes(Path(path)), path)


def upright_size_px(path: Path) -> tuple[int, int] | None:
    """Width and height as `read_image` gives them, from the header alone, if that is sound."""
    with contextlib.suppress(*_BROKEN), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with Image.open(path) as image:
            # The base class's reading, since a PNG's own decodes the whole picture.
            is_turned = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            return (image.height, image.width) if is_turned else image.size
    return None


def decode_image(data: bytes, where: object) -> Frame:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            opened = Image.open(io.BytesIO(data))
            check_size(opened.width, opened.height, where)
            if opened.mode == "F":
                raise BadInputError(f"{where}: a depth image, not a colour one")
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
    except _BROKEN as error:
        raise BadInputError(f"{where}: a broken image: {error}") from error


def images_in(folder: Path) -> list[Path]:
    """The images of the folder and of its `images`, in natural order."""
    inner = (folder / "images").iterdir() if (folder / "images").is_dir() else ()
    files = [p for p in (*folder.iterdir(), *inner) if p.is_file() and not p.name.startswith(".")]
    paths = [path for path in files if path.suffix.lower() in IMAGE_SUFFIXES]
    for suffix in sorted({path.suffix.lower() for path in files} & _UNREAD_SUFFIXES):
        _log.warning("%s: the %s files are left out; convert them to JPEG", folder, suffix)
    if not paths:
        raise BadInputError(f"{folder}: the folder holds no images")
    return sorted(paths, key=lambda path: natural_order(path.name))


def encode_image(frame: Frame, kind: str, max_side_px: int | None = None) -> bytes:
    """`kind` is jpeg, or png, which loses nothing."""
    image, file = Image.fromarray(frame), io.BytesIO()
    if max_side_px:
        image.thumbnail((max_side_px, max_side_px), Image.Resampling.BILINEAR, reducing_gap=1)
    image.save(file, kind, quality=85, compress_level=1)
    return file.getvalue()


def save_frame(frame: Frame, path: Path) -> None:
    """As a JPEG that is fine enough to train on."""
    with replacing(path, syncs=False) as scratch:
        Image.fromarray(frame).save(scratch, quality=95, subsampling=0)


def thumbnail(frame: Frame) -> Frame:
    return np.asarray(Image.fromarray(frame).resize((64, 48), Image.Resampling.BOX))


def is_same_view(one: Frame, other: Frame) -> bool:
    """Of two thumbnails. They average a sensor's noise away, and a lamp that changes stays."""
    return bool(np.abs(one.astype(int) - other).max() <= _SAME_VIEW_LEVELS)
