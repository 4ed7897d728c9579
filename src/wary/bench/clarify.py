"""When to ask, and what, on a split of MM-IGLU. Each figure comes with a 95% bootstrap interval."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from wary.blocks import Asked, BlocksClarifier
from wary.blocks.categories import CATEGORIES, category_of
from wary.blocks.data import Row, read_question_bank, read_split
from wary.blocks.ranking import Ranker
from wary.clarify.learned.linear import FOLDS, best_threshold
from wary.profile import Profile

_RESAMPLES = 1000
# Hromei et al., on the test split; the ranking figure is the competition's third place.
_PUBLISHED = {
    "bart": {"f1_clear": 0.938, "f1_ambiguous": 0.546, "macro_f1": 0.744},
    "llava_13b": {"f1_clear": 0.964, "f1_ambiguous": 0.672, "macro_f1": 0.818},
    "competition": {"macro_f1": 0.766, "mrr": 0.38},
    "bleu_1_to_4": [0.124, 0.063, 0.037, 0.026],
}


def _estimate(table: NDArray[Any], figure: Callable[[NDArray[Any]], float]) -> list[float] | None:
    """The figure, and the two ends of its interval."""
    if not len(table):
        return None
    draws = np.random.default_rng(0).integers(len(table), size=(_RESAMPLES, len(table)))
    ends = np.quantile([figure(table[drawn]) for drawn in draws], [0.025, 0.975])
    return [round(float(value), 3) for value in (figure(table), *ends)]


def _mean(values: Sequence[float]) -> list[float] | None:
    return _estimate(np.array(values, float), lambda table: float(table.mean()))


def _f1s(rows: Sequence[Row], asked: Sequence[bool]) -> dict[str, Any]:
    def f1(table: NDArray[Any], ask: bool) -> float:
        is_so = table == ask
        return float(2 * is_so.all(axis=1).sum() / max(is_so.sum(), 1))

    table = np.array([[row.ask for row in rows], asked], bool).T
    return {
        "f1_clear": _estimate(table, lambda own: f1(own, False)),
        "f1_ambiguous": _estimate(table, lambda own: f1(own, True)),
        "macro_f1": _estimate(table, lambda own: (f1(own, False) + f1(own, True)) / 2),
    }


def _tfidf_baseline(train: Sequence[Row], rows: Sequence[Row]) -> list[bool]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=4, solver="liblinear")
    )
    commands, asks = [row.command for row in train], np.array([row.ask for row in train])
    chances = cross_val_predict(model, commands, asks, cv=FOLDS, method="predict_proba")[:, 1]
    found = model.fit(commands, asks).predict_proba([row.command for row in rows])[:, 1]
    return [bool(chance) for chance in found >= best_threshold(chances, asks)]


def _bleus(pairs: Sequence[tuple[Row, Asked]]) -> list[list[float] | None]:
    from sacrebleu.metrics.bleu import BLEU

    def score(order: int) -> list[float] | None:
        bleu = BLEU(lowercase=True, max_ngram_order=order, effective_order=True)
        return _mean([bleu.sentence_score(a.question, [r.question]).score / 100 for r, a in pairs])

    return [score(order) for order in (1, 2, 3, 4)]


def _ranking(
    folder: Path, train: Sequence[Row], rows: Sequence[Row], clarifier: BlocksClarifier
) -> dict[str, Any]:
    bank = read_question_bank(folder)

    def usable(own: Sequence[Row]) -> list[Row]:
        return [r for r in own if r.question_id in r.candidates and r.question_id in bank]

    def mrr() -> list[float] | None:
        return _mean([1 / (ranker.rank(row).index(row.question_id) + 1) for row in usable(rows)])

    ranker = Ranker(bank, clarifier.linear)
    plain = mrr()
    if usable(train):
        ranker.fit(usable(train))
    return {"mrr": mrr(), "mrr_of_bm25": plain}


def bench_clarify(folder: Path, split: str, profile: Profile) -> dict[str, Any]:
    train, rows, clarifier = (
        read_split(folder, "train"),
        read_split(folder, split),
        BlocksClarifier(profile),
    )
    results = [
        clarifier.clarify(row.command, row.world, row.image, always=bool(row.ask))
        for row in tqdm(rows, desc="clarifying", unit="row")
    ]
    ambiguous = [(row, asked) for row, asked in zip(rows, results, strict=True) if row.ask]
    by_category = {}
    for name in CATEGORIES:
        own = [asked for row, asked in ambiguous if category_of(row.question) == name]
        by_category[name] = {
            "commands": len(own),
            "asked": _mean([asked.ask for asked in own]),
            "same_category": _mean([asked.category == name for asked in own]),
        }
    return {
        "commands": len(rows),
        "ambiguous": len(ambiguous),
        **_f1s(rows, [asked.ask for asked in results]),
        "slipped": _mean([not asked.ask for _, asked in ambiguous]),
        "bleu_1_to_4": _bleus(ambiguous),
        **_ranking(folder, train, rows, clarifier),
        "model_labelled_categories": by_category,
        "tfidf_baseline": _f1s(rows, _tfidf_baseline(train, rows)),
        "published": _PUBLISHED,
    }
