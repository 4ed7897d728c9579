"""Base models: from a folder, from the local cache, or downloaded at their pinned revision."""

import hashlib
import logging
from pathlib import Path
from typing import Any

from wary.errors import BadInputError, UnavailableError
from wary.support.files import digest, read_yaml, replacing
from wary.support.resources import cache_folder, shipped

_log = logging.getLogger(__name__)
# Weights come as safetensors only, and no code comes at all.
_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]


def revision(name: str) -> str:
    return str(read_yaml(shipped("models", "base.yaml"))["revisions"].get(name, "main"))


def model_id(name: str) -> str:
    """What a head or a calibration records about the model that it was made with."""
    folder = Path(name)
    if not folder.is_dir():
        return f"{name}@{revision(name)[:12]}"
    weights = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            while block := file.read(1 << 24):
                weights.update(block)
    return f"folder@{weights.hexdigest()[:12]}"


def _marker(name: str) -> Path:
    """The hub's cache cannot tell a whole snapshot from one whose download broke off."""
    return cache_folder("downloads") / digest([name, revision(name)])


def folder_at_hand(name: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    if _marker(name).exists():
        folder = Path(_marker(name).read_text())
        if any(path.exists() for path in folder.glob("*.safetensors")):
            return folder
    return None


def model_folder(name: str) -> Path:
    if folder := folder_at_hand(name):
        return folder
    from huggingface_hub import snapshot_download

    _log.info("fetching %s", name)
    try:
        folder = Path(snapshot_download(name, revision=revision(name), allow_patterns=_FILES))
    except Exception as error:  # The hub client raises from several unrelated families.
        cause = str(error).strip().splitlines()[0] if str(error).strip() else repr(error)
        raise UnavailableError(
            f"{name}: not a folder, and the download failed ({cause[:200]}); "
            "check the name and the network, then run again"
        ) from error
    if not any(folder.glob("*.safetensors")):
        raise UnavailableError(f"{name}: has no safetensors weights, and wary loads no others")
    with replacing(_marker(name)) as scratch:
        scratch.write_text(str(folder))
    return folder


def quiet_transformers() -> None:
    from transformers.utils import logging as transformers_logging

    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()


def load_text_model(kind: Any, name: str, what: str, dtype: Any, **options: Any) -> tuple[Any, Any]:
    """Its tokenizer and its network. `kind` is one of transformers' Auto classes."""
    from transformers import AutoTokenizer

    quiet_transformers()
    folder = model_folder(name)
    try:
        return AutoTokenizer.from_pretrained(folder, trust_remote_code=False), kind.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, trust_remote_code=False, **options
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInputError(f"{name}: cannot be loaded as {what}: {str(error)[:200]}") from error
