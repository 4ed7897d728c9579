"""The files that make up a recording, in order."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from wary.errors import BadInputError
from wary.support.files import natural_order, read_yaml
from wary.support.gaps import Gaps

PACKED = ".zstd"
_PART = re.compile(r"[^.].*\.(?:bag(?:\.active)?|(?:db3|mcap)(?:\.zstd)?)", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*)_(\d{1,5})\.(?:bag|db3|mcap)\b.*", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    """What metadata.yaml says that the recording holds."""

    names: list[str]
    messages: int


def listing_in(folder: Path) -> Listing | None:
    with contextlib.suppress(BadInputError, LookupError, TypeError, ValueError):
        told = read_yaml(folder / "metadata.yaml")["rosbag2_bagfile_information"]
        # Up to version 3, each name begins with the folder's.
        names = [PurePosixPath(name).name for name in told["relative_file_paths"]]
        return Listing(names, int(told["message_count"]))
    return None


def _files_in(folder: Path) -> list[Path]:
    """A part is deleted only once it has been packed, so of two the plain one is whole."""
    names = {own.name for own in folder.glob("*") if _PART.fullmatch(own.name) and own.is_file()}
    kept = (n for n in names if not (n.endswith(PACKED) and n.removesuffix(PACKED) in names))
    return [folder / name for name in sorted(kept, key=natural_order)]


def is_bag(path: Path) -> bool:
    is_part = path.is_file() and _PART.fullmatch(path.name)
    return bool(is_part or _files_in(path) or listing_in(path))


def _numbers(files: list[Path], series: str) -> set[int]:
    matches = (_NUMBERED.fullmatch(own.name) for own in files)
    return {int(own[2]) for own in matches if own and own[1] == series}


def parts_of(path: Path, gaps: Gaps) -> list[Path]:
    if path.is_file():
        numbered = _NUMBERED.fullmatch(path.name)
        if numbered and (count := len(_numbers(_files_in(path.parent), numbered[1]))) > 1:
            gaps.note(f"{path}: this is one of {count} parts; name their folder to read them all")
        return [path]
    files, listing = _files_in(path), listing_in(path)
    if listing:
        found = {own.name.removesuffix(PACKED) for own in files}
        if missing := [name for name in listing.names if name.removesuffix(PACKED) not in found]:
            raise BadInputError(
                f"{path}: metadata.yaml lists {', '.join(missing)}, which the folder lacks; "
                "name one file to read only that part"
            )
        return files
    if any(own.suffix.lower() != ".bag" for own in files):
        gaps.note(f"{path}: no sound metadata.yaml, so it was cut off and its end may be missing")
    for series in {own[1] for file in files if (own := _NUMBERED.fullmatch(file.name))}:
        numbers = _numbers(files, series)
        if lacking := sorted(set(range(max(numbers))) - numbers):
            gaps.note(f"{path}: {len(lacking)} of its parts are missing, from number {lacking[0]}")
    return files
