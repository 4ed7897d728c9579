"""Keeps a user's calibration or certificate with the shipped perception that it was made for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wary.errors import BadInputError
from wary.support.files import digest, read_bytes, read_json
from wary.support.hub import model_id
from wary.support.resources import shipped

_Setting = tuple[str, str]
_HEAD, _CALIBRATION = ("perception", "head"), ("perception", "calibration")
_CERTIFICATE = ("gate", "certificate")
_NOW = (
    "models/perception/general_head.safetensors",
    "calibration/general_perception.json",
    "calibration/proving_perception.json",
    "calibration/proving_certificate.json",
)
# What the `default` and the `sim` profile named in release 0.1.
_EARLIER = (
    {_HEAD: "models/perception/head.safetensors", _CALIBRATION: "calibration/perception.json"},
    {
        _HEAD: "models/perception/sim_head.safetensors",
        _CALIBRATION: "calibration/sim_perception.json",
        _CERTIFICATE: "calibration/sim_certificate.json",
    },
)


def perception_identity(settings: Mapping[str, Any]) -> str:
    """What a certificate notes of a profile's `perception` section."""
    if settings["calibration"]:  # It names the head and the base models in its turn.
        return digest(read_json(Path(settings["calibration"])))
    head = settings["head"] and digest(read_bytes(Path(settings["head"])))
    return digest([model_id(settings["detector"]), model_id(settings["encoder"]), head])


def _made_for(path: Path, part: str) -> object:
    made_for = read_json(path).get("made_for")
    return made_for.get(part) if isinstance(made_for, dict) else None


def _needs(setting: _Setting, then: Mapping[_Setting, str], content: Mapping[str, Any]) -> bool:
    own = Path(content[setting[0]][setting[1]])
    try:
        if setting == _HEAD:
            return read_bytes(own) == read_bytes(shipped(then[_HEAD]))
        if setting == _CALIBRATION:
            return _made_for(own, "head") == _made_for(shipped(then[_CALIBRATION]), "head")
        return _made_for(own, "perception") == perception_identity(content["perception"])
    except BadInputError:
        return False  # The part that needs the file says what is wrong with it.


def earlier_files(content: Mapping[str, Any]) -> dict[str, Any] | None:
    """A profile's content with the earlier shipped files, if a file of its own needs those."""
    paths = {(s, key): content[s][key] for s, key in (_HEAD, _CALIBRATION, _CERTIFICATE)}
    ours = [setting for setting, path in paths.items() if path in map(str, map(shipped, _NOW))]
    theirs = [setting for setting, path in paths.items() if path and setting not in ours]
    for then in _EARLIER:
        earlier = dict(content)
        for section, key in ours:
            path = then.get((section, key))
            earlier[section] = earlier[section] | {key: str(shipped(path)) if path else ""}
        if ours and any(_needs(setting, then, earlier) for setting in theirs):
            return earlier
    return None
