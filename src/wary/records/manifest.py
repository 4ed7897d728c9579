"""The file in each record that says which profile, rules, models and calibrations were in force."""

import os
from pathlib import Path
from typing import Any

from wary import __version__
from wary.profile import TRAINED_FILES, Profile, RecordSettings, shown_settings
from wary.support.files import digest, read_bytes, read_json, read_text
from wary.support.hub import model_id
from wary.support.schema import Section, versioned

FORMAT = 1
MANIFEST = "record.json"


class Manifest(Section):
    """`domain` is the file's text. `models` and `files` identify what the profile names."""

    format: int = FORMAT
    version: str
    profile: dict[str, Any]
    domain: str
    models: dict[str, str]
    files: dict[str, str]


def file_digests(profile: Profile) -> dict[str, str]:
    settings, keys = profile.model_dump(), (*TRAINED_FILES, ("route", "file"))
    paths = {f"{section}.{key}": settings[section][key] for section, key in keys}
    return {
        key: digest(read_bytes(Path(path))) for key, path in paths.items() if os.path.exists(path)
    }


def model_ids(profile: Profile) -> dict[str, str]:
    return {
        "perception.detector": model_id(profile.perception.detector),
        "perception.encoder": model_id(profile.perception.encoder),
        "planner.model": model_id(profile.planner.model),
    }


def manifest_of(profile: Profile) -> Manifest:
    return Manifest(
        version=__version__,
        profile=shown_settings(profile),
        domain=read_text(Path(profile.domain)),
        models=model_ids(profile),
        files=file_digests(profile),
    )


def read_manifest(folder: Path) -> Manifest:
    return versioned(Manifest, read_json(folder / MANIFEST), FORMAT, folder / MANIFEST)


def records_folder(settings: RecordSettings) -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return Path(settings.folder) if settings.folder else data / "wary" / "records"


def record_folders(folder: Path, depth: int = 3) -> list[Path]:
    """The record itself, or those in the folder."""
    patterns = ("*/" * level + MANIFEST for level in range(depth + 1))
    found = (path for pattern in patterns for path in folder.glob(pattern))
    return sorted(path.parent for path in found) if os.path.isdir(folder) else []
