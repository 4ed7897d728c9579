"""The note that wary keeps in each of its safetensors files, beside the weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from wary.errors import BadInputError
from wary.support.files import read_bytes, replacing
from wary.support.schema import check_format

Tensors = dict[str, NDArray[Any]]


def save_tensors(tensors: Tensors, about: dict[str, Any], path: Path) -> None:
    # safetensors would write a transposed array's memory as if it were not.
    tensors = {name: np.ascontiguousarray(own) for name, own in tensors.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(safetensors.numpy.save(tensors, {"wary": json.dumps(about)}))


def load_tensors(
    path: Path, what: str, key: str, newest_format: int
) -> tuple[Tensors, dict[str, Any]]:
    """`key` is one that the note of every such file has, and that of no other kind."""
    data = read_bytes(path)
    try:
        tensors = safetensors.numpy.load(data)
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        about: dict[str, Any] = json.loads(header["__metadata__"]["wary"])
        check_format(about, newest_format, path)
        if not {key, "made_for"} <= about.keys():
            raise KeyError(key)
    except (SafetensorError, KeyError, json.JSONDecodeError) as error:
        raise BadInputError(f"{path}: not {what} that wary trained, or a broken one") from error
    return tensors, about
