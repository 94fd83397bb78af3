"""K nearest neighbours."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from vereda.classify.arrays import (
    ScaledPredictor,
    checked,
    checked_labels,
    require,
    scaled,
    standard_scaling,
)
from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.engine import Array, Context
from vereda.engine.values import Arrays

_MAX_ROWS = 2**23  # the kernel adds two row numbers in float32


class Neighbours(ScaledPredictor):
    def __init__(self, arrays: Arrays, k: int, by_distance: bool) -> None:
        from vereda.classify.kernels.neighbours import build_index

        super().__init__(arrays)
        points = checked(arrays, "points", np.float32, None, len(self.centre))
        weights = checked(arrays, "class_weights", np.float64, None)
        require(len(points) <= _MAX_ROWS and weights.min() > 0, "its rows are out of range")
        labels = checked_labels(arrays, "labels", len(points), len(weights))
        self.classes, self._index = len(weights), build_index(points)
        self._rule = labels, weights, min(k, len(points)), by_distance

    def fill(self, features: Array, outputs: Array) -> None:
        from vereda.classify.kernels.neighbours import poll, similar_first

        features = scaled(features, {"centre": self.centre, "gain": self.gain})
        poll(self._index, features, similar_first(self._index, features), *self._rule, outputs)


class NearestNeighbours(Classifier):
    """Give each pixel the commonest class among the training pixels most like it.

    Distance is Euclidean, on bands standardised over the training pixels, so a band that is only
    noise does harm. The scores are the vote shares. After Cover and Hart (1967).
    """

    name = "knn"
    title = "K nearest neighbours"

    neighbours: int = Field(default=5, ge=1, le=200, description="How many training pixels vote.")
    weighting: Literal["equal", "distance"] = Field(
        default="equal", description="With distance, a vote counts as 1 / distance."
    )

    def candidates(self) -> list[dict[str, Any]]:
        return [{"neighbours": k} for k in (5, 1, 3, *range(7, 26, 2))]

    def fit(self, training: Training, context: Context) -> Arrays:
        scaling = standard_scaling(training.features)
        weights = np.bincount(training.labels, training.row_weights) / np.bincount(training.labels)
        return scaling | {
            "points": np.ascontiguousarray(scaled(training.features, scaling).T),
            "labels": training.labels.astype(np.uint16),
            "class_weights": weights,
        }

    def predictor(self, arrays: Arrays) -> Predictor:
        return Neighbours(arrays, self.neighbours, self.weighting == "distance")
