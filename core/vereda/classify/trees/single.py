"""Prediction from one tree, where a pixel's leaf settles everything."""

from collections.abc import Mapping

import numpy as np

from vereda.classify.trees.table import read_table
from vereda.engine.compiler import compiled

_BATCH = 2048


class SingleTree:
    """Features are contiguous float32 as (feature, pixel). Damaged arrays raise ValueError."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._table = table = read_table(arrays)
        if len(table.roots) != 1:
            raise ValueError("there must be one tree")
        shares = np.vstack([np.eye(table.shares.shape[1]), table.shares])
        self._labels: np.ndarray = shares.argmax(axis=1).astype(np.uint16)
        self._scores = np.ascontiguousarray(shares.T, np.float32)

    def labels(self, features: np.ndarray) -> np.ndarray:
        return self._labels.take(self._leaves(features))

    def scores(self, features: np.ndarray) -> np.ndarray:
        return self._scores.take(self._leaves(features), axis=1)

    def _leaves(self, features: np.ndarray) -> np.ndarray:
        roots, feature, threshold, children, _ = self._table
        if len(features) <= feature.max(initial=-1):
            raise ValueError("it was trained on more bands")
        features = np.ascontiguousarray(features, np.float32)
        starts = feature.astype(np.uint64) * np.uint64(features.shape[1])
        leaves = np.full(features.shape[1], ~roots[0], np.intp)
        if len(feature):
            _descend(features.ravel(), starts, threshold, children.ravel(), leaves)
        return leaves


@compiled
def _descend(
    values: np.ndarray,
    starts: np.ndarray,
    threshold: np.ndarray,
    children: np.ndarray,
    leaves: np.ndarray,
) -> None:
    pixels, splits = np.empty(_BATCH, np.uint64), np.empty(_BATCH, np.uint32)
    for start in range(0, len(leaves), _BATCH):
        count = np.uint64(min(_BATCH, len(leaves) - start))
        for i in range(count):
            pixels[i], splits[i] = start + i, 0
        while count:  # all step down a level together, which leaves no branch to mispredict
            kept = np.uint64(0)
            for i in range(count):
                pixel, split = pixels[i], splits[i]
                above = np.uint32(values[starts[split] + pixel] > threshold[split])
                link = children[split + split + above]
                pixels[kept], splits[kept], leaves[pixel] = pixel, link, ~link
                kept += np.uint64(link >= 0)
            count = kept
