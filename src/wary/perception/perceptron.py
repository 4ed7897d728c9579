"""A network with one hidden layer, as the watcher and the lookout put on the encoder."""

import logging
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy.special import softmax

from wary.errors import BadInputError
from wary.perception.runtime import Floats
from wary.support.schema import check_made_for
from wary.support.tensors import Tensors, load_tensors, save_tensors

FORMAT = 1
# The encoder's embeddings have unit length, and are given at this one.
SCALE = 20.0
Role = Literal["watcher", "lookout"]
# A key that only the note of such a file has.
_MARKS = {"watcher": "states", "lookout": "mishaps"}
_log = logging.getLogger(__name__)


def chances_of(layers: Tensors, name: str, inputs: Floats) -> Floats:
    """The keys of its own layers start with its `name`."""
    hidden = np.maximum(inputs @ layers[f"{name}weights_0"] + layers[f"{name}biases_0"], 0)
    logits = hidden @ layers[f"{name}weights_1"] + layers[f"{name}biases_1"]
    if logits.shape[-1] == 1:  # Of two classes, only the second has a logit.
        logits = np.concatenate([0 * logits, logits], axis=-1)
    return np.asarray(softmax(logits, axis=-1), np.float32)


def save_layers(role: Role, layers: Tensors, made_for: dict[str, Any], path: Path) -> None:
    save_tensors(layers, {"format": FORMAT, "made_for": made_for, _MARKS[role]: True}, path)


def load_layers(role: Role, path: str, made_for: dict[str, Any]) -> Tensors | None:
    """Those for another encoder are left aside, so that a profile may change the encoder alone."""
    if not path:
        return None
    layers, about = load_tensors(Path(path), f"a {role}", _MARKS[role], FORMAT)
    try:
        check_made_for(about["made_for"], made_for, Path(path), f"wary train {role}")
    except BadInputError as error:
        _log.warning("there is no %s: %s", role, error)
        return None
    return layers
