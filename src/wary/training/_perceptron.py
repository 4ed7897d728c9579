"""Fits a network with one hidden layer, in the form that perception runs."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from wary.support.tensors import Tensors


def fit_perceptron(
    name: str, inputs: ArrayLike, classes: ArrayLike, hidden: int, **options: Any
) -> Tensors:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        network = MLPClassifier([hidden], random_state=0, **options).fit(inputs, classes)
    parts = {"weights": network.coefs_, "biases": network.intercepts_}
    return {
        f"{name}{part}_{n}": own[n].astype(np.float32)
        for part, own in parts.items()
        for n in (0, 1)
    }
