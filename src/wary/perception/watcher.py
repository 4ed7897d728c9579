"""Says whether something stands right before the camera, which a detector does not.

It is a small network on the encoder's description of the whole frame.
"""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from wary.errors import BadInputError
from wary.perception.runtime import Floats
from wary.scene import State
from wary.support.schema import check_made_for
from wary.support.tensors import Tensors, load_tensors, save_tensors

FORMAT = 1
# Its classes: nothing near; something near that is not yet in the way; something in the way.
STATES = (State.ABSENT, State.UNSURE, State.PRESENT)
SCALE = 20.0
_CLEAR_FROM = 0.7
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Watcher:
    layers: Tensors
    made_for: dict[str, Any]

    def state(self, embedding: Floats) -> State:
        own = self.layers
        hidden = np.maximum(SCALE * embedding @ own["weights_0"] + own["biases_0"], 0)
        clear, _, blocked = softmax(hidden @ own["weights_1"] + own["biases_1"])
        return STATES[0 if clear >= _CLEAR_FROM else 2 if blocked >= 0.5 else 1]


def save_watcher(watcher: Watcher, path: Path) -> None:
    about = {"format": FORMAT, "made_for": watcher.made_for, "states": [s.value for s in STATES]}
    save_tensors(watcher.layers, about, path)


def load_watcher(path: Path, made_for: dict[str, Any]) -> Watcher | None:
    """One for another encoder is left aside, so that a profile may change the encoder alone."""
    layers, about = load_tensors(path, "a watcher", "states", FORMAT)
    try:
        check_made_for(about["made_for"], made_for, path, "wary train watcher")
    except BadInputError as error:
        _log.warning("nothing watches the ground close ahead: %s", error)
        return None
    return Watcher(layers, made_for)
