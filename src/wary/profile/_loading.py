"""Reads a profile from YAML files that extend each other, and applies overrides."""

import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wary.errors import BadInputError
from wary.profile._settings import Profile
from wary.support.files import read_yaml
from wary.support.resources import find_config, shipped
from wary.support.schema import check_format, identifier, suggestion, validate
from wary.support.trained_files import earlier_files

FORMAT = 1
# The settings that name a file which wary has trained or calibrated.
TRAINED_FILES = (
    ("perception", "int8_ranges"),
    ("perception", "head"),
    ("perception", "calibration"),
    ("perception", "watcher"),
    ("perception", "lookout"),
    ("clarifier", "model"),
    ("clarifier", "blocks_model"),
    ("clarifier", "generator"),
    ("clarifier", "blocks_encoder"),
    ("clarifier", "reader"),
    ("planner", "adapter"),
    ("planner", "second_opinion"),
    ("gate", "calibration"),
    ("gate", "certificate"),
)
_FILES = (
    *TRAINED_FILES,
    ("route", "file"),
    ("mission", "places"),
    ("records", "folder"),
    ("sim", "report"),
)
_MAYBE_FILES = (
    ("camera", "source"),
    ("perception", "detector"),
    ("perception", "encoder"),
    ("planner", "model"),
    ("sim", "scenario"),
)


def load_profile(
    name_or_path: str | Path = "default", overrides: Mapping[str, object] | None = None
) -> Profile:
    """Load a shipped profile by name or a YAML file by path.

    `overrides` maps dotted keys, such as `planner.decoding`, to values.
    """
    path = find_config("profile", name_or_path)
    return with_overrides(validate(Profile, _layers(path, ()), path), overrides or {})


def with_overrides(profile: Profile, overrides: Mapping[str, object]) -> Profile:
    content = profile.model_dump(mode="json")
    for dotted, value in overrides.items():
        for key in reversed(dotted.split(".")):
            value = {identifier(key): value}
        assert isinstance(value, dict)
        content = _merged(content, _anchored(copy.deepcopy(value), Path.cwd(), Path.cwd()))
    named = ", ".join(overrides)
    changed = validate(Profile, content, f"the setting{'s' * (len(overrides) > 1)} {named}")
    earlier = earlier_files(changed.model_dump(mode="json"))
    return Profile.model_validate(earlier) if earlier else changed


def _layers(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    path = path.resolve()
    if path in children:
        raise BadInputError(f"{path}: the profile extends itself")
    own = _with_plain_keys(read_yaml(path))
    check_format(own, FORMAT, path)
    known = [*Profile.model_fields, "extends"]
    for key in (key for key in own if key not in known):
        nested = f"; write `{key.replace('.', ': {', 1)}: ...}}`" if "." in key else ""
        raise BadInputError(f"{path}: unknown key '{key}'{nested or suggestion(key, known)}")
    # The shipped profiles name files from the top of the installation.
    is_shipped = path.parent == shipped("config", "profiles").resolve()
    own = _anchored(own, shipped() if is_shipped else path.parent, path.parent)
    if is_shipped and path.stem == "default":
        return _merged({}, own)
    if not (extended := own.pop("extends", "default")):
        raise BadInputError(f"{path}: `extends` names no profile; name one, or leave the key out")
    parent = find_config("profile", str(extended), beside=path.parent)
    return _merged(_layers(parent, (*children, path)), own)


def _with_plain_keys(content: dict[str, Any]) -> dict[str, Any]:
    return {
        identifier(key): _with_plain_keys(value) if isinstance(value, dict) else value
        for key, value in content.items()
    }


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for written, value in changes.items():
        key = identifier(written)
        old = merged.get(key)
        if isinstance(value, dict):
            merged[key] = _merged(old if isinstance(old, dict) else {}, value)
        elif value is not None or not isinstance(old, dict):
            merged[key] = "" if value is None else value
    return merged


def _anchored(content: dict[str, Any], folder: Path, domain_folder: Path) -> dict[str, Any]:
    """Make paths absolute, so that a profile means the same from any working folder."""
    if isinstance(content.get("domain"), str):
        content["domain"] = str(find_config("domain", content["domain"], domain_folder).resolve())
    for section, key in (*_FILES, *_MAYBE_FILES):
        settings = content.get(section)
        if isinstance(settings, dict) and isinstance(settings.get(key), str) and settings[key]:
            path = folder / os.path.expanduser(settings[key])
            if (section, key) in _FILES or path.exists():
                settings[key] = str(path)
    return content
