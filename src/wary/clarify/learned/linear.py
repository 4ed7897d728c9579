"""A linear model over hashed words and checked facts: small, quick, and with no torch."""

import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wary.conformal import quantile
from wary.errors import BadInputError
from wary.support.schema import check_made_for
from wary.support.tensors import load_tensors, save_tensors

FORMAT = 1
_BUCKETS = 1 << 16
_FACT_SCALE, _FACT_PAIR_SCALE = 0.25, 0.1
_STRENGTH = 3.0
FOLDS = 5


@dataclass(frozen=True)
class Case:
    words: Sequence[str]
    facts: frozenset[str]


def _bucket(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace")) % _BUCKETS


def _grams(case: Case) -> Counter[int]:
    pairs = map(" ".join, pairwise(["^", *case.words, "$"]))
    return Counter(map(_bucket, [*case.words, *pairs]))


def _features(case: Case, rarity: NDArray[Any]) -> dict[int, float]:
    weights = {at: (1 + math.log(n)) * float(rarity[at]) for at, n in _grams(case).items()}
    length = math.hypot(*weights.values()) or 1.0
    features = {at: weight / length for at, weight in weights.items()}
    features |= {_bucket(f"fact {name}"): _FACT_SCALE for name in case.facts}
    pairs = combinations(sorted(case.facts), 2)
    return features | {_bucket(f"facts {one} {other}"): _FACT_PAIR_SCALE for one, other in pairs}


@dataclass(frozen=True)
class LinearAsker:
    """`weights` has a row for asking and one for each category, with the bias last.

    `ambiguous` holds the chance of asking that each ambiguous command got from a model that was
    trained without it.
    """

    rarity: NDArray[Any]
    weights: NDArray[Any]
    categories: tuple[str, ...]
    ambiguous: tuple[float, ...]
    threshold: float
    made_for: Mapping[str, Any]

    def _logits(self, case: Case) -> NDArray[np.float64]:
        features = _features(case, self.rarity) | {_BUCKETS: 1.0}
        return np.asarray(self.weights[:, list(features)] @ np.array([*features.values()]), float)

    def chance(self, case: Case) -> float:
        return 0.5 + 0.5 * math.tanh(self._logits(case)[0] / 2)

    def category_chances(self, case: Case) -> dict[str, float]:
        logits = self._logits(case)[1:]
        odds = np.exp(logits - logits.max())
        return dict(zip(self.categories, (odds / odds.sum()).tolist(), strict=True))


def threshold_for(ambiguous: Sequence[float], slip: float) -> float:
    """At most the share `slip` of ambiguous commands gets a chance under it."""
    return -quantile([-chance for chance in ambiguous], slip)


def best_threshold(chances: NDArray[Any], asks: NDArray[Any]) -> float:
    """For macro-F1, smoothed over its neighbours, since the curve is flat and noisy."""
    from sklearn.metrics import f1_score

    grid = np.linspace(0.04, 0.96, 47)
    scores = [f1_score(asks, chances >= value, average="macro") for value in grid]
    return round(float(grid[np.convolve(scores, np.ones(5), "same").argmax()]), 2)


def folds_of(asks: NDArray[Any]) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """For each fold, the rows to learn from and those to test on."""
    from sklearn.model_selection import StratifiedKFold

    return list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(asks, asks))


def fit_linear(
    cases: Sequence[Case], categories: Sequence[str], made_for: Mapping[str, Any]
) -> tuple[LinearAsker, NDArray[Any]]:
    """An empty category means a clear command. Also gives each case's cross-validated chance."""
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    asks = np.array([bool(category) for category in categories])
    if min(asks.sum(), (~asks).sum()) < FOLDS or len(set(categories)) < 4:
        raise BadInputError(f"it takes {FOLDS} commands of each class, and 3 kinds of question")
    counts = np.bincount([at for case in cases for at in _grams(case)], minlength=_BUCKETS)
    rarity = (np.log((1 + len(cases)) / (1 + counts)) + 1).astype(np.float16)
    cells = [(n, *cell) for n, case in enumerate(cases) for cell in _features(case, rarity).items()]
    rows, columns, values = zip(*cells, strict=True)
    table = csr_matrix((values, (rows, columns)), shape=(len(cases), _BUCKETS))
    when = LogisticRegression(C=_STRENGTH, solver="liblinear", random_state=0)
    chances = cross_val_predict(when, table, asks, cv=folds_of(asks), method="predict_proba")[:, 1]
    what = LogisticRegression(C=_STRENGTH, max_iter=300).fit(
        table[asks], np.array(categories)[asks]
    )
    fitted = [np.column_stack([own.coef_, own.intercept_]) for own in (when.fit(table, asks), what)]
    model = LinearAsker(
        rarity=rarity,
        weights=np.vstack(fitted).astype(np.float16),
        categories=tuple(what.classes_.tolist()),
        ambiguous=tuple(np.sort(chances[asks]).round(4).tolist()),
        threshold=best_threshold(chances, asks),
        made_for=made_for,
    )
    return model, chances


def save_linear(model: LinearAsker, path: Path) -> None:
    tensors = {"rarity": model.rarity, "weights": model.weights}
    about = {"format": FORMAT} | {k: v for k, v in vars(model).items() if k not in tensors}
    save_tensors(tensors, about, path)


def load_linear(path: Path, made_for: Mapping[str, Any]) -> LinearAsker:
    tensors, about = load_tensors(path, "a linear clarifier", "categories", FORMAT)
    check_made_for(about["made_for"], dict(made_for), path, "wary train clarifier")
    lists = tuple(about["categories"]), tuple(about["ambiguous"])
    return LinearAsker(
        tensors["rarity"], tensors["weights"], *lists, about["threshold"], about["made_for"]
    )
