"""Keeps a user's calibration or certificate with the shipped perception that it was made for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wary.errors import BadInputError
from wary.support.files import digest, read_bytes, read_json
from wary.support.hub import model_id
from wary.support.resources import shipped

_HEAD, _CALIBRATION = ("perception", "head"), ("perception", "calibration")
_CERTIFICATE = ("gate", "certificate")
# What the `sim` profile names, and what it named in release 0.1.
_SUPERSEDES = {
    _HEAD: ("models/perception/proving_head.safetensors", "models/perception/sim_head.safetensors"),
    _CALIBRATION: ("calibration/proving_perception.json", "calibration/sim_perception.json"),
    _CERTIFICATE: ("calibration/proving_certificate.json", "calibration/sim_certificate.json"),
}


def perception_identity(settings: Mapping[str, Any]) -> str:
    """What a certificate notes of a profile's `perception` section."""
    if settings["calibration"]:  # It names the head and the base models in its turn.
        return digest(read_json(Path(settings["calibration"])))
    head = settings["head"] and digest(read_bytes(Path(settings["head"])))
    return digest([model_id(settings["detector"]), model_id(settings["encoder"]), head])


def _made_for(path: Path, part: str) -> object:
    made_for = read_json(path).get("made_for")
    return made_for.get(part) if isinstance(made_for, dict) else None


def _needs_earlier(setting: tuple[str, str], earlier: Mapping[str, Any]) -> bool:
    own, then = Path(earlier[setting[0]][setting[1]]), shipped(_SUPERSEDES[setting][1])
    try:
        if setting == _HEAD:
            return read_bytes(own) == read_bytes(then)
        if setting == _CALIBRATION:
            return _made_for(own, "head") == _made_for(then, "head")
        return _made_for(own, "perception") == perception_identity(earlier["perception"])
    except BadInputError:
        return False  # The part that needs the file says what is wrong with it.


def with_fitting_files(content: dict[str, Any]) -> dict[str, Any]:
    """A profile's content. If a file of its own needs the earlier shipped ones, it gets those."""
    earlier, own = dict(content), []
    for (section, key), (now, then) in _SUPERSEDES.items():
        if content[section][key] == str(shipped(now)):
            earlier[section] = earlier[section] | {key: str(shipped(then))}
        elif content[section][key]:
            own.append((section, key))
    is_needed = earlier != content and any(_needs_earlier(setting, earlier) for setting in own)
    return earlier if is_needed else content
