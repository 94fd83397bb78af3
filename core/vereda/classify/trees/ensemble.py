"""Prediction from a node table."""

from collections.abc import Mapping

import numpy as np
from numba import njit

from vereda.classify.trees.table import Table, read_table


class Ensemble:
    """Trees ready to predict, from any number of threads at once."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._table = read_table(arrays)

    def labels(self, features: np.ndarray) -> np.ndarray:
        """Give each pixel of (feature, pixel) its class index."""
        return np.asarray(_walk(self._table, features).argmax(axis=0), np.uint16)

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Give the mean leaf shares as (class, pixel)."""
        return np.asarray(_walk(self._table, features), np.float32)


@njit(cache=True, nogil=True)
def _walk(table: Table, features: np.ndarray) -> np.ndarray:
    roots, feature, threshold, children, shares = table
    classes = shares.shape[1]
    sums = np.zeros((classes, features.shape[1]))
    for root in roots:
        for pixel in range(features.shape[1]):
            link = root
            while link >= 0:
                link = children[link, int(features[feature[link], pixel] > threshold[link])]
            if ~link < classes:
                sums[~link, pixel] += 1
            else:
                for label in range(classes):
                    sums[label, pixel] += shares[~link - classes, label]
    return sums / len(roots)
