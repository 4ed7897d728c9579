"""The trained head: for each proposal, the chance of each class of its kind, or of nothing."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wary.errors import BadInputError
from wary.perception.detector import Kind, Proposal
from wary.perception.encoder import COLOUR_FEATURES
from wary.perception.features import Observation
from wary.perception.runtime import Floats
from wary.perception.signals import ReaderWeights
from wary.support.files import digest
from wary.support.schema import check_made_for
from wary.support.tensors import Tensors, load_tensors, save_tensors

# A head with no signal reader is still written as format 1.
FORMAT = 2
_READER = "reader."
# A feature's scale sets how hard the training's penalty holds its weight down.
_EMBEDDING_SCALE = 6.0
_COLOUR_SCALE = 3.0
_BIAS_SCALE = 3.0

Chances = NDArray[np.float64]
"""Background first, then the kind's classes in order."""


def detector_logit(proposal: Proposal) -> float:
    confidence = min(proposal.confidence, 0.999)
    return float(np.log(confidence / (1 - confidence)))


def inputs_of(proposal: Proposal, features: Floats) -> Floats:
    embedding, colours = features[:-COLOUR_FEATURES], features[-COLOUR_FEATURES:]
    rest = np.array([detector_logit(proposal), _BIAS_SCALE], np.float32)
    parts = [embedding * _EMBEDDING_SCALE, colours * _COLOUR_SCALE, rest]
    return np.concatenate(parts).astype(np.float32)


def prior_logit(proposal: Proposal, kind: Kind) -> float:
    """With all weights zero, the head shares the detector's confidence among the classes."""
    return detector_logit(proposal) - float(np.log(len(kind.classes)))


@dataclass(frozen=True)
class Head:
    """`weights` holds folds by classes by inputs for each kind.

    Each fold was trained without some groups of frames, which `held_out` maps to it. So the
    training frames can calibrate the head too, each through a fold that never saw its group. On a
    new frame the folds are averaged. With no weights at all, it takes the detector at its word.

    A `reader` takes the lights and signs over. It has no folds, so the groups that it was
    trained on can neither calibrate its facts nor certify.
    """

    kinds: tuple[Kind, ...]
    weights: tuple[Floats, ...]
    held_out: dict[str, int]
    made_for: dict[str, Any]
    reader: ReaderWeights | None = None

    @property
    def reader_groups(self) -> frozenset[str]:
        return self.reader.groups if self.reader else frozenset()

    @property
    def fingerprint(self) -> str:
        read = self.reader.content if self.reader else b""
        return digest(b"".join(weights.tobytes() for weights in self.weights) + read)

    def blind_to(self, frame_fingerprint: str, group: str) -> "Head":
        fold = self.held_out.get(frame_fingerprint, self.held_out.get(group))
        if fold is None:
            return self
        return replace(self, weights=tuple(w[fold : fold + 1] for w in self.weights))

    def classify(self, seen: Observation) -> list[Chances]:
        averaged = [weights.mean(0) for weights in self.weights]
        chances = []
        for number, proposal in enumerate(seen.proposals):
            if proposal.chances:
                chances.append(np.array([max(1 - sum(proposal.chances), 0), *proposal.chances]))
                continue
            kind = self.kinds[proposal.kind]
            logits = np.array([0.0] + [prior_logit(proposal, kind)] * len(kind.classes))
            if averaged and number < len(seen.features):
                logits[1:] += averaged[proposal.kind] @ inputs_of(proposal, seen.features[number])
            odds = np.exp(logits - logits.max())
            chances.append(odds / odds.sum())
        return chances


def save_head(head: Head, path: Path) -> None:
    about = {"format": 1, "made_for": head.made_for, "held_out": head.held_out}
    tensors = {f"kind_{number}": weights for number, weights in enumerate(head.weights)}
    if reader := head.reader:
        about |= {
            "format": FORMAT,
            "reader": {"shows": reader.shows, "groups": sorted(reader.groups)},
        }
        tensors |= {f"{_READER}{name}": own for name, own in reader.layers.items()}
    save_tensors(tensors, about, path)


def load_head(path: Path, made_for: dict[str, Any]) -> Head:
    tensors, about = load_tensors(path, "a head", "held_out", FORMAT)
    check_made_for(about["made_for"], made_for, path, "wary train perception")
    kinds = tuple(Kind(tuple(c), tuple(labels)) for c, labels in made_for["classes"])
    count = sum(not name.startswith(_READER) for name in tensors)
    weights = tuple(tensors[f"kind_{n}"].astype(np.float32) for n in range(count))
    return Head(kinds, weights, about["held_out"], about["made_for"], _reader(tensors, about))


def _reader(tensors: Tensors, about: dict[str, Any]) -> ReaderWeights | None:
    layers = {n.removeprefix(_READER): own for n, own in tensors.items() if n.startswith(_READER)}
    noted = about.get("reader")
    return (
        ReaderWeights(layers, tuple(noted["shows"]), frozenset(noted["groups"])) if noted else None
    )


def load_reader(path: Path) -> ReaderWeights:
    """It reads pixels, so it suits any detector and encoder."""
    if reader := _reader(*load_tensors(path, "a head", "held_out", FORMAT)):
        return reader
    raise BadInputError(f"{path}: this head has no signal reader")
