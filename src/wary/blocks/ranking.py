"""The IGLU competition's ranking task: BM25 over the question bank, and a linear reranker."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from num2words import num2words
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from wary.blocks._facts import count_of, facts_of, words_of
from wary.blocks._prompts import linear_case
from wary.blocks._world import COLOURS
from wary.blocks.categories import category_of
from wary.blocks.data import Row
from wary.clarify.learned.linear import LinearAsker

_DIGITS = {str(number): num2words(number) for number in range(1, 10)}


def _terms(text: str) -> list[str]:
    return [_DIGITS.get(word, word).removesuffix("s") for word in words_of(text) if word.isalnum()]


class Ranker:
    """Until it is fitted, it ranks by BM25 alone."""

    def __init__(self, bank: Mapping[str, str], asker: LinearAsker) -> None:
        self._asker, self._place = asker, {key: at for at, key in enumerate(bank)}
        self._terms = [_terms(question) for question in bank.values()]
        self._categories = [category_of(question) for question in bank.values()]
        self._bm25 = BM25Okapi(self._terms)
        self._weights: NDArray[np.float64] | None = None

    def _known(self, row: Row) -> list[str]:
        """A candidate whose text the bank lacks cannot be ranked."""
        return [key for key in row.candidates if key in self._place]

    def _features(self, row: Row) -> NDArray[np.float64]:
        terms, facts = _terms(row.command), facts_of(row.command, row.world)
        said, pairs = set(terms), set(pairwise(terms))
        scores, rarity = self._bm25.get_scores(list(said)), self._bm25.idf
        chances, table = self._asker.category_chances(linear_case(row)), []
        for at in (self._place[key] for key in self._known(row)):
            own, category = set(self._terms[at]), self._categories[at]
            colours, numbers = own.intersection(COLOURS), own.intersection(_DIGITS.values())
            is_missing = category == "BLOCK MISSING"
            table.append(
                [
                    scores[at] / 5,
                    sum(rarity[term] for term in own & said) / 5,
                    sum(rarity[term] for term in own - said) / 10,
                    len(pairs.intersection(pairwise(self._terms[at]))),
                    len(colours & said),
                    len(colours - said),
                    sum(not count_of(colour, row.world) for colour in colours - said),
                    len(numbers & said),
                    len(numbers - said),
                    len(colours.intersection(facts.added)),
                    is_missing * len(colours.intersection(facts.missing)),
                    is_missing * bool(facts.missing),
                    np.log(chances.get(category, 0.0) + 0.05),
                    bool(own & {"destroy", "remove", "break"}) * ("removes" not in facts.says),
                    len(own) / 10,
                ]
            )
        return np.array(table, float)

    def fit(self, rows: Sequence[Row]) -> None:
        """Makes each row's own question the likeliest of its candidates."""
        from scipy.optimize import minimize
        from scipy.special import log_softmax

        lists = [(self._features(row), self._known(row).index(row.question_id)) for row in rows]

        def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            total, slope = weights @ weights / 2, weights.copy()
            for table, right in lists:
                logs = log_softmax(table @ weights)
                total, slope = total - logs[right], slope + np.exp(logs) @ table - table[right]
            return float(total), slope

        self._weights = minimize(
            loss, np.zeros(lists[0][0].shape[1]), jac=True, method="L-BFGS-B"
        ).x

    def rank(self, row: Row) -> list[str]:
        table = self._features(row)
        scores = table[:, 0] if self._weights is None else table @ self._weights
        # Ties go by the id, since a data set may list the right question first.
        return [key for _, key in sorted(zip(-scores, self._known(row), strict=True))]
