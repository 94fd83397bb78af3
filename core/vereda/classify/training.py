"""The rows that a classifier learns from, and how their classes are evened out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vereda.engine import Array

Balance = Literal["none", "weights", "undersample", "oversample"]


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that a classifier learns from: pixels, or anything else with features."""

    features: Array
    """float32 (feature, row)."""
    labels: Array
    """Each row's position in `class_names`. Every class has a row."""
    groups: Array
    """Rows of one sample share a number, and must stay on one side of any split."""
    class_names: Sequence[str]
    feature_names: Sequence[str]
    notes: list[str]
    """Add what the fit had to assume."""
    weights: Array | None = None
    """How much each row counts, if not all alike."""

    @property
    def row_weights(self) -> Array:
        return np.ones(len(self.labels)) if self.weights is None else self.weights

    @property
    def class_sizes(self) -> Array:
        return np.bincount(self.labels, minlength=len(self.class_names))

    def subset(self, rows: Array) -> "Training":
        return replace(
            self,
            features=np.ascontiguousarray(self.features[:, rows]),
            labels=self.labels[rows],
            groups=self.groups[rows],
            weights=None if self.weights is None else self.weights[rows],
        )

    def resized(self, sizes: Array, seed: int) -> "Training":
        """So many rows of each class, drawn at random. None repeats before all have been drawn."""
        if (sizes == self.class_sizes).all():
            return self
        random = np.random.default_rng(seed)
        members = (np.flatnonzero(self.labels == label) for label in range(len(sizes)))
        drawn = [np.resize(random.permutation(m), n) for m, n in zip(members, sizes, strict=True)]
        return self.subset(np.sort(np.concatenate(drawn)))

    def thinned(self, most: int, seed: int) -> "Training":
        """About `most` rows with the same class shares, except that small classes stay whole."""
        sizes = self.class_sizes
        floor = max(1, most // (4 * len(sizes)))
        return self.resized(np.minimum(sizes, np.maximum(sizes * most // sizes.sum(), floor)), seed)

    def balanced(self, balance: Balance, most: int, seed: int) -> "Training":
        """Classes that count alike, in at most `most` rows if they are resampled."""
        sizes = self.class_sizes
        if balance == "none":
            return self
        if balance == "weights":
            return replace(self, weights=(sizes.mean() / sizes)[self.labels])
        size = sizes.min() if balance == "undersample" else sizes.max()
        return self.resized(np.full_like(sizes, min(size, max(1, most // len(sizes)))), seed)
