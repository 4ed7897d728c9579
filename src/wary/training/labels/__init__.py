"""Labelled sets, in the layouts that CVAT, Label Studio and Roboflow export."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from wary.errors import BadInputError
from wary.records.manifest import record_folders
from wary.support.files import digest
from wary.support.resources import cache_folder
from wary.training.labels._coco import CocoFile, coco_files
from wary.training.labels._set import LabelledImage, LabelSet
from wary.training.labels._yolo import YoloFolder, names_file

__all__ = ["LabelSet", "LabelledImage", "has_labels", "label_sets"]


def _unzipped(path: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            key = digest([(own.filename, own.CRC) for own in archive.infolist()])
            if not (folder := cache_folder("labels") / key).exists():
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    archive.extractall(Path(scratch, key))
                    shutil.move(Path(scratch, key), folder)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise BadInputError(f"{path}: cannot be unpacked: {error}") from error
    inside = [own for own in folder.iterdir() if own.name != "__MACOSX"]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def has_labels(path: Path) -> bool:
    return _is_zip(path) or (os.path.isdir(path) and bool(coco_files(path) or names_file(path)))


def label_sets(path: Path) -> list[LabelSet]:
    """One for each of its splits. It may be a folder, a ZIP of one, or a file of COCO or YOLO."""
    source = _unzipped(path) if _is_zip(path) else path
    if os.path.exists(source) and source.is_file():
        is_yolo = source.suffix.lower() in (".yaml", ".yml", ".names")
        return [YoloFolder(source.parent, source) if is_yolo else CocoFile(source)]
    if not os.path.isdir(source):
        raise BadInputError(f"{path}: no such folder")
    if record_folders(source, depth=1):
        raise BadInputError(f"{path}: a record has no labels; see `wary export`")
    if files := coco_files(source):
        return [CocoFile(own) for own in files]
    if names := names_file(source):
        return [YoloFolder(source, names)]
    if strays := sorted(source.glob("[!.]*.json")):
        return [CocoFile(strays[0])]  # To say what is wrong with it.
    raise BadInputError(
        f"{path}: has no labels: expected annotations.json or another COCO file, "
        "or YOLO's data.yaml, obj.names or classes.txt"
    )
