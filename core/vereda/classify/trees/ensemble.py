"""Prediction from a node table, by whichever kernel suits the model."""

from collections.abc import Mapping

import numpy as np

from vereda.classify.trees.descent import lay_out, new_queue, new_sides
from vereda.classify.trees.ranks import Scale
from vereda.classify.trees.table import read_table
from vereda.classify.trees.votes import TOO_CLOSE, new_tally, vote
from vereda.classify.trees.walk import walk

_RANKS_AT_ONCE = 2**22  # bounds each call's scratch memory, whatever the number of features


class Ensemble:
    """Trees ready to predict, from any number of threads at once.

    Features are finite float32 values as (feature, pixel). Damaged arrays raise ValueError.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._table = table = read_table(arrays)
        self._classes = table.shares.shape[1]
        used = np.flatnonzero(np.bincount(table.feature))
        self._features = int(used.max(initial=-1)) + 1
        # Making masks costs about as much as walking two trees, and half a tree per feature.
        masks_pay = len(used) > 0 and len(table.roots) > 2 + len(used) / 2
        self._scale = Scale(table) if masks_pay else None
        if self._scale:
            self._layout = lay_out(table, self._scale)

    def labels(self, features: np.ndarray) -> np.ndarray:
        """Give each pixel the index of its best-scoring class, the lowest if several tie."""
        return self._predict(features, scored_classes=0)[0]

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Give the mean of the trees' leaf shares, as (class, pixel)."""
        return self._predict(features, scored_classes=self._classes)[1]

    def _predict(self, features: np.ndarray, scored_classes: int) -> tuple[np.ndarray, np.ndarray]:
        features = np.ascontiguousarray(features, np.float32)
        if features.ndim != 2 or len(features) < self._features:
            raise ValueError(
                f"The trees need an array of (feature, pixel) with at least {self._features} "
                f"features, not one of shape {features.shape}."
            )
        labels = np.empty(features.shape[1], np.uint16)
        scores = np.empty((scored_classes, len(labels)), np.float32)
        if self._scale is None:
            walk(self._table, features, labels, scores)
            return labels, scores

        scratch = new_sides(self._scale), new_queue(), new_tally(self._classes)
        span = _RANKS_AT_ONCE // len(self._scale.axes)
        for start in range(0, len(labels), span):
            ranks = self._scale.rank(features[:, start : start + span])
            vote(self._layout, ranks, self._scale.order(ranks), *scratch, labels, scores, start)
        close = np.flatnonzero(labels == TOO_CLOSE)
        if len(close) and not scored_classes:
            exact = np.empty(len(close), np.uint16)
            walk(self._table, features.take(close, axis=1), exact, scores)
            labels[close] = exact
        return labels, scores
