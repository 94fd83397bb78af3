"""A multilayer perceptron of logistic units, taught by back-propagation."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from vereda.classify.arrays import ScaledPredictor, checked, range_scaling, require, scaled
from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.engine import Array, Context
from vereda.engine.values import Arrays
from vereda.errors import listing

_VALIDATION_SHARE = 0.3
_IMPROVEMENT = 0.999  # a smaller fall in the error does not put off stopping
_LAYOUTS = [
    (18,), (9,), (36,), (9, 9), (18, 9), (18, 18), (36, 18), (18, 18, 9), (18, 18, 18), (36, 18, 9),
]  # fmt: skip


def weight_count(sizes: Array) -> int:
    return int(((sizes[:-1] + 1) * sizes[1:]).sum())


def validation_rows(training: Training, random: np.random.Generator) -> Array:
    """Whole samples that hold about 30% of each class. A class's last sample is never taken."""
    held = np.zeros(len(training.labels), bool)
    for label in range(len(training.class_names)):
        groups, sizes = np.unique_counts(training.groups[training.labels == label])
        taken, wanted = 0, _VALIDATION_SHARE * sizes.sum()
        chosen = []
        for index in random.permutation(len(groups)).tolist():
            if taken + sizes[index] / 2 < wanted:
                taken += sizes[index]
                chosen.append(groups[index])
        held |= (training.labels == label) & np.isin(training.groups, chosen)
    return held


class Network(ScaledPredictor):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._sizes = sizes = checked(arrays, "sizes", np.int64, None)
        in_range = sizes.min() > 0 and sizes.max() < 2**16
        require(
            in_range and len(sizes) > 1 and sizes[0] == len(self.centre), "its layers are wrong"
        )
        weights = checked(arrays, "weights", np.float64, weight_count(sizes))
        self.classes, self._weights = int(sizes[-1]), (-np.log2(np.e) * weights).astype(np.float32)
        first = self._weights[: weight_count(sizes[:2])].reshape(sizes[1], -1)
        first[:, 0] += first[:, 1:].sum(axis=1) / 2  # the kernel's inputs are centred on 0, not 0.5

    def fill(self, features: Array, outputs: Array) -> None:
        from vereda.classify.kernels.perceptron import respond

        respond(features, self.centre, self.gain, self._sizes, self._weights, outputs)


class Perceptron(Classifier):
    """Teach a small neural network the classes, one pixel at a time.

    Inputs are scaled to 0.1 to 0.9 and every unit is logistic, so the scores are memberships that
    need not sum to 1. About 30% of each class's samples are held back, and the weights that did
    best on them are kept. As in Silva et al. (2014).
    """

    name = "mlp"
    title = "Multilayer perceptron"
    max_pixels = 5000
    tuning_pixels = 600
    gives_probabilities = False

    hidden: tuple[Annotated[int, Field(ge=1, le=256)], ...] = Field(
        default=(18,), min_length=1, max_length=5, description="The units in each hidden layer."
    )
    learning_rate: float = Field(default=0.01, gt=0, le=10, description="The size of each step.")
    momentum: float = Field(
        default=0.1, ge=0, lt=1, description="The share of the last step that is repeated."
    )
    max_epochs: int = Field(
        default=10_000, ge=1, le=100_000, description="The most passes over the training pixels."
    )
    patience: int = Field(
        default=200, ge=1, le=100_000, description="Stop after so many epochs without improvement."
    )

    def candidates(self) -> list[dict[str, Any]]:
        return [{"hidden": layout} for layout in _LAYOUTS]

    def fit(self, training: Training, context: Context) -> Arrays:
        from vereda.classify.kernels.perceptron import learn

        unit, random = range_scaling(training.features), np.random.default_rng(self.seed)
        middle = training.features.min(axis=1) / 2 + training.features.max(axis=1) / 2
        scaling = {"centre": middle, "gain": np.float32(0.8) * unit["gain"]}
        rows = np.ascontiguousarray(0.5 + scaled(training.features, scaling).T, np.float64)
        held = validation_rows(training, random)
        taught = np.flatnonzero(~held)
        # A class with nothing to hold back is judged by what it was taught, or it would not count.
        judged = np.flatnonzero(held | ~np.isin(training.labels, training.labels[held]))
        if not held.any():
            training.notes.append(
                "No sample could be held back, so learning stopped by the training error. Draw at "
                "least two samples of each class."
            )
        sizes = np.array([rows.shape[1], *self.hidden, len(training.class_names)], np.int64)
        weights = random.uniform(-1, 1, weight_count(sizes))
        steps, best = np.zeros_like(weights), weights.copy()
        lesson = rows, training.labels.astype(np.int64), training.row_weights
        rates = float(self.learning_rate), float(self.momentum)
        curve, lowest, mark, improved_at = [], np.inf, np.inf, 0
        for epoch in range(self.max_epochs):
            error = learn(*lesson, random.permutation(taught), sizes, weights, steps, *rates)
            validation = learn(*lesson, judged, sizes, weights, steps, 0.0, 0.0)
            curve.append((error, validation))
            if validation < lowest:
                lowest, best = validation, weights.copy()
            if validation < _IMPROVEMENT * mark:
                mark, improved_at = validation, epoch
            if epoch - improved_at >= self.patience:
                break
            context.progress(epoch / self.max_epochs)
        arrays = scaling | {"sizes": sizes, "weights": best, "curve": np.array(curve)}
        found = set(Network(arrays).labels(training.features).tolist())
        if lost := [name for k, name in enumerate(training.class_names) if k not in found]:
            training.notes.append(
                f"The perceptron stopped before it had learnt {listing(lost)}. Add samples, "
                "balance the classes, or use another method."
            )
        return arrays

    def predictor(self, arrays: Arrays) -> Predictor:
        return Network(arrays)
