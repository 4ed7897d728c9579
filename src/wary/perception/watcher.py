"""Says whether something stands right before the camera, which a detector does not.

It is a small network on the encoder's description of the whole frame.
"""

from wary.perception.perceptron import SCALE, chances_of
from wary.perception.runtime import Floats
from wary.scene import State
from wary.support.tensors import Tensors

# Its classes: nothing near; something near that is not yet in the way; something in the way.
STATES = (State.ABSENT, State.UNSURE, State.PRESENT)
_CLEAR_FROM = 0.7


def close_ahead(layers: Tensors, embedding: Floats) -> State:
    clear, _, blocked = chances_of(layers, "", SCALE * embedding)
    return STATES[0 if clear >= _CLEAR_FROM else 2 if blocked >= 0.5 else 1]
