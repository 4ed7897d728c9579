"""Trains the head: for each kind, a linear softmax that corrects the detector's own guess."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from tqdm import tqdm

from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception.boxes import overlaps
from wary.perception.detector import Kind, Proposal, kinds_of
from wary.perception.head import Head, inputs_of, prior_logit
from wary.perception.runtime import Floats
from wary.training.coco import LabelledFrame
from wary.training.features import Sample

_log = logging.getLogger(__name__)
FOLDS = 5
# Per unit of weight; it pulls the head toward the detector where examples are few.
_PENALTY = 1.0


def possible_classes(frame: LabelledFrame, proposal: Proposal, kind: Kind) -> list[bool]:
    """What the labels allow a proposal to be: background first, then the kind's classes."""
    best, classes = 0.0, frozenset[str]()
    touched = False
    for label in frame.labels:
        if not label.classes.isdisjoint(kind.classes):
            of_union, of_smaller = overlaps(proposal.box, label.box)
            touched |= of_smaller > 0.3 and of_union > 0.08
            # Data sets draw the same object tightly or loosely, so a box inside a box counts.
            if of_union > best and (of_union > 0.3 or (of_smaller > 0.7 and of_union > 0.15)):
                best, classes = of_union, label.classes
    if classes:
        return [False, *(name in classes for name in kind.classes)]
    return [True, *(touched or name not in frame.exhaustive for name in kind.classes)]


def assign_folds(samples: Sequence[Sample], domain: Domain, folds: int) -> dict[str, int]:
    """Whole groups to folds, each to the fold that is shortest of the facts that it holds."""
    holds: dict[str, Counter[str]] = {}
    for sample in samples:
        true = [name for name, holds_here in sample.frame.truth(domain).items() if holds_here]
        holds.setdefault(sample.frame.group, Counter()).update(["frames", *true])
    if len(holds) < folds:
        raise BadInputError(f"training needs at least {folds} groups of frames, got {len(holds)}")
    totals = sum(holds.values(), Counter[str]())
    filled = [Counter[str]() for _ in range(folds)]
    assigned = {}
    for group in sorted(holds, key=lambda g: (-max(n / totals[f] for f, n in holds[g].items()), g)):
        crowding = [
            sum(n * fold[f] / totals[f] ** 2 for f, n in holds[group].items()) for fold in filled
        ]
        assigned[group] = int(np.argmin(crowding))
        filled[assigned[group]].update(holds[group])
    return assigned


@dataclass(frozen=True)
class _Crop:
    inputs: Floats
    prior: float
    allowed: list[bool]
    group: str


def _crops(samples: Sequence[Sample], number: int, kind: Kind) -> Iterator[_Crop]:
    for sample in samples:
        seen = sample.observation
        for at, proposal in enumerate(seen.proposals[: len(seen.features)]):
            if proposal.kind == number:
                allowed = possible_classes(sample.frame, proposal, kind)
                prior = prior_logit(proposal, kind)
                for features in () if all(allowed) else (seen.features[at], sample.altered[at]):
                    yield _Crop(inputs_of(proposal, features), prior, allowed, sample.frame.group)


def _taught(crops: Sequence[_Crop], kind: Kind) -> list[bool]:
    """For each class, whether a label names it alone."""
    named = {crop.allowed.index(True) for crop in crops if sum(crop.allowed) == 1}
    return [column in named for column, _ in enumerate(kind.classes, start=1)]


def _fit(crops: Sequence[_Crop], taught: list[bool], width: int) -> Floats:
    """Maximise the chance of the classes that each crop may be.

    One that is not `taught` keeps weights of zero, or it would learn never to be seen.
    """
    shape = (len(taught), width)
    if not (crops and any(taught)):
        return np.zeros(shape, np.float32)
    inputs = np.stack([crop.inputs for crop in crops])
    priors = np.array([[crop.prior] for crop in crops])
    allowed = np.array([crop.allowed for crop in crops])
    # The frames of a group are near copies, so a large group must not outvote the rest.
    sizes = Counter(crop.group for crop in crops)
    weights = np.array([[sizes[crop.group] ** -0.5] for crop in crops])

    def loss_and_slope(flat: Any) -> tuple[float, Any]:
        logits = np.pad(
            inputs @ flat.reshape(shape).T.astype(np.float32) + priors, [(0, 0), (1, 0)]
        )
        odds = np.exp(logits - logits.max(1, keepdims=True)) + 1e-300
        everything, right = odds.sum(1, keepdims=True), (odds * allowed).sum(1, keepdims=True)
        errors = (weights * (odds / everything - odds * allowed / right))[:, 1:] * taught
        loss = float((weights * np.log(everything / right)).sum()) + _PENALTY * flat @ flat / 2
        return loss, (errors.T.astype(np.float32) @ inputs).ravel() + _PENALTY * flat

    start = np.zeros(shape[0] * shape[1])
    best = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return np.asarray(best.x.reshape(shape), np.float32)


def fit_head(
    samples: Sequence[Sample], domain: Domain, made_for: dict[str, Any], quiet: bool = False
) -> Head:
    kinds = kinds_of(domain)
    fold_of = assign_folds(samples, domain, FOLDS)
    crops = [list(_crops(samples, number, kind)) for number, kind in enumerate(kinds)]
    taught = [_taught(own, kind) for kind, own in zip(kinds, crops, strict=True)]
    if not any(map(any, taught)):
        raise BadInputError("the detector finds none of the labelled objects")
    for kind, learns in zip(kinds, taught, strict=True):
        for name, is_taught in zip(kind.classes, learns, strict=True):
            if not (is_taught or quiet):
                _log.warning("nothing found is labelled '%s', so the detector's guess stands", name)
    width = next(len(crop.inputs) for own in crops for crop in own)
    weights = []
    with tqdm(total=len(kinds) * FOLDS, desc="training the head", disable=quiet) as progress:
        for own, learns in zip(crops, taught, strict=True):
            folds = []
            for fold in range(FOLDS):
                kept = [crop for crop in own if fold_of[crop.group] != fold]
                folds.append(_fit(kept, learns, width))
                progress.update()
            weights.append(np.stack(folds))
    held_out = fold_of | {sample.fingerprint: fold_of[sample.frame.group] for sample in samples}
    return Head(tuple(kinds), tuple(weights), held_out, made_for)
