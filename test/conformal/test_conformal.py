"""Conformal scores: the paper's worked values, and coverage in a seeded simulation."""

import numpy as np
import pytest

from common import data
from wary.conformal import (
    decision_nonconformity,
    decision_score,
    fit_fact_set,
    perception_score,
    quantile,
    size_needed,
)
from wary.errors import BadInputError
from wary.scene import State


def paper_scores(name):
    return np.genfromtxt(data("paper_scores", name), delimiter=",", names=True)["Softmax"].tolist()


def test_the_papers_worked_decision_score():
    scores = paper_scores("nc_scores.csv")
    assert decision_score(scores, 1 - 0.33535564, corrected=False) == pytest.approx(0.8275)
    assert decision_score(scores, 1 - 0.33535564) == pytest.approx(0.8275 * 400 / 401)


def test_the_papers_worked_perception_score():
    runner_up = 1 - 0.9815632207117169
    score = perception_score(
        paper_scores("conf_pred.csv"), [1 - runner_up, runner_up], corrected=False
    )
    assert score == pytest.approx(0.9994227994, abs=1e-9)


@pytest.mark.parametrize(("size", "alpha"), [(19, 0.05), (30, 0.1), (200, 0.05)])
def test_a_quantile_covers_as_promised_and_hardly_more(size, alpha):
    # For uniform scores, the coverage of a threshold is the threshold itself.
    draws = np.random.default_rng(1).uniform(size=(4000, size))
    coverage = np.mean([quantile(scores.tolist(), alpha) for scores in draws])
    assert 1 - alpha - 0.003 <= coverage <= 1 - alpha + 1 / (size + 1)


def test_a_true_fact_is_called_absent_at_most_alpha_of_the_time():
    random, missed, false_alarms = np.random.default_rng(2), [], []
    for _ in range(600):
        fitted = fit_fact_set(random.beta(3, 2, 39).tolist(), random.beta(2, 3, 39).tolist())
        missed += [fitted.state(score) == State.ABSENT for score in random.beta(3, 2, 50)]
        false_alarms += [fitted.state(score) == State.PRESENT for score in random.beta(2, 3, 50)]
    assert 0.04 <= np.mean(missed) <= 0.055
    assert 0.04 <= np.mean(false_alarms) <= 0.055


def test_the_perception_score_bounds_how_often_the_top_class_is_right():
    random = np.random.default_rng(3)
    confidences = random.dirichlet([0.3] * 4, 6000)
    truths = np.array([random.choice(4, p=row) for row in confidences])
    nonconformity = (1 - confidences[np.arange(1000), truths[:1000]]).tolist()
    scores = np.array([perception_score(nonconformity, row.tolist()) for row in confidences[1000:]])
    wrong = confidences[1000:].argmax(1) != truths[1000:]
    for level in (0.7, 0.9):
        assert 0 < np.mean(wrong & (scores >= level)) <= 1 - level


def test_a_collapsed_threshold_is_not_used_and_its_level_is_given():
    fitted = fit_fact_set([0.0] * 10 + [0.9] * 89, [0.0] * 99, floor=0.05)
    assert fitted.state(0.0) == State.ABSENT
    assert fitted.miss_level == pytest.approx(0.11)


def test_an_empty_set_and_a_score_that_is_no_number_are_unsure():
    fitted = fit_fact_set([0.9] * 19, [0.1] * 19)
    assert fitted.state(0.5) == fitted.state(float("nan")) == State.UNSURE


def test_a_small_sample_is_an_error_that_names_the_size_needed():
    assert size_needed(0.01) == 99
    with pytest.raises(BadInputError, match="at least 19 calibration scores, got 18"):
        quantile([0.5] * 18, 0.05)


def test_only_passing_plans_calibrate_the_decision_score():
    scores = decision_nonconformity([(0.9, True), (0.2, True), (0.99, False)])
    assert scores == pytest.approx([0.1, 0.8])
    assert decision_score(scores, None) == decision_score(scores, 0.49) == 0
