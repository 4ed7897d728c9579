"""Where the shipped configuration, weights and calibrations lie, however wary was installed."""

import os
from pathlib import Path

from wary.errors import BadInputError, UnavailableError
from wary.support.schema import suggestion


def shipped(*parts: str) -> Path:
    """A path under the folder that holds config/, models/ and calibration/."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_shipped"
    return (installed if installed.is_dir() else package.parents[1]).joinpath(*parts)


def find_config(kind: str, name_or_path: str | Path, beside: Path | None = None) -> Path:
    """The shipped domain or profile of that name, or else the user's file."""
    known = {path.stem: path for path in shipped("config", f"{kind}s").glob("*.yaml")}
    if isinstance(name_or_path, str) and name_or_path.lower() in known:
        return known[name_or_path.lower()]
    path = (beside or Path()) / os.path.expanduser(name_or_path)
    if not os.path.exists(path):
        raise BadInputError(
            f"{name_or_path}: no such file, and no shipped {kind} of that name"
            f"{suggestion(str(name_or_path), known)} (shipped: {', '.join(sorted(known))})"
        )
    return path


def cache_folder(*parts: str) -> Path:
    """A folder for what can be made again: converted models and extracted features."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(os.environ.get("WARY_CACHE") or Path(home, "wary")).joinpath(*parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnavailableError(
            f"{folder}: cannot be made: {error.strerror}; set WARY_CACHE to a folder of your own"
        ) from error
    return folder
