"""Feature values as ranks among a forest's thresholds, and an order that groups similar pixels.

One scale of ranks runs through all the features that the forest uses, which are its axes. An axis
has a rank for each distinct threshold and one for values above them all, so a value is at most a
threshold exactly when its rank is at most the threshold's.
"""

from typing import NamedTuple

import numpy as np

from vereda.classify.trees.table import Table
from vereda.engine.compiler import compiled

_KEY_BITS = 32
_BUCKETS_PER_THRESHOLD = 4
_BATCH = 512


class _Axis(NamedTuple):
    """One feature's thresholds, indexed by even buckets so that a search takes few steps."""

    feature: int
    first_rank: int
    thresholds: np.ndarray  # ascending, then infinities for the search to overrun into
    low: float
    buckets_per_unit: float
    starts: np.ndarray  # per bucket, how many thresholds lie in earlier buckets
    first_step: int


class Scale:
    """The ranks of a forest that has at least one split."""

    def __init__(self, table: Table) -> None:
        self.axes: list[_Axis] = []
        self.size = 0
        self.split_ranks = np.empty(len(table.feature), np.uint32)
        uses = np.bincount(table.feature)
        by_feature = np.argsort(table.feature.astype(np.uint16), kind="stable")
        splits_below = []
        for feature, splits in enumerate(np.split(by_feature, uses.cumsum()[:-1])):
            if len(splits):
                thresholds = table.threshold[splits]
                distinct, counts = np.unique(thresholds, return_counts=True)
                self.axes.append(_index(feature, self.size, distinct))
                ranks = np.empty(len(splits), np.uint32)
                _rank(self.axes[-1], thresholds, ranks)
                self.split_ranks[splits] = ranks
                self.size += len(distinct) + 1
                splits_below.append(np.append(0, counts.cumsum()))
        self._keys = _z_order_keys(splits_below)

    def rank(self, features: np.ndarray) -> np.ndarray:
        """Turn (feature, pixel) values into (axis, pixel) ranks."""
        ranks = np.empty((len(self.axes), features.shape[1]), np.uint32)
        for axis, row in zip(self.axes, ranks, strict=True):
            _rank(axis, features[axis.feature], row)
        return ranks

    def order(self, ranks: np.ndarray) -> np.ndarray:
        """List the pixels so that neighbours in the list take much the same paths."""
        keyed = np.empty(ranks.shape[1], np.uint64)
        _key_pixels(self._keys, ranks, keyed)
        keyed.sort()  # several times faster than argsort
        return keyed.astype(np.uint32)


def _index(feature: int, first_rank: int, thresholds: np.ndarray) -> _Axis:
    low, high = (float(end) for end in np.nan_to_num(thresholds[[0, -1]]))
    last = _BUCKETS_PER_THRESHOLD * len(thresholds)
    buckets_per_unit = last / (high - low) if high > low else 1.0
    buckets = np.empty(len(thresholds), np.uint32)
    _bucket(thresholds, low, buckets_per_unit, last, buckets)
    sizes = np.bincount(buckets, minlength=last + 1)
    reach = 1 << int(sizes.max()).bit_length()
    padded = np.append(thresholds, np.full(reach, np.inf, np.float32))
    starts = (sizes.cumsum() - sizes).astype(np.uint32)
    return _Axis(feature, first_rank, padded, low, buckets_per_unit, starts, reach // 2)


def _z_order_keys(splits_below: list[np.ndarray]) -> np.ndarray:
    """Give each rank its bits of a Morton key, from each axis's count of splits below each rank.

    Each bit halves the axis along which a cell still spans the most splits.
    """
    keys = [np.zeros(len(below), np.uint32) for below in splits_below]
    spans = np.array([below[-1] + 1.0 for below in splits_below])
    for bit in reversed(range(_KEY_BITS)):
        axis = spans.argmax()
        spans[axis] /= 2
        cells = (splits_below[axis] / spans[axis]).astype(np.uint32)
        keys[axis] |= (cells & 1) << bit
    return np.concatenate(keys)


@compiled
def _bucket(
    values: np.ndarray, low: float, buckets_per_unit: float, last: int, buckets: np.ndarray
) -> None:
    for i in range(len(values)):
        position = (values[i] - low) * buckets_per_unit
        position = position if position > 0 else 0.0
        buckets[i] = np.int32(position if position < last else last)


@compiled
def _rank(axis: _Axis, all_values: np.ndarray, all_ranks: np.ndarray) -> None:
    thresholds, starts = axis.thresholds, axis.starts
    for start in range(0, len(all_values), _BATCH):
        values, ranks = all_values[start : start + _BATCH], all_ranks[start : start + _BATCH]
        _bucket(values, axis.low, axis.buckets_per_unit, len(starts) - 1, ranks)
        for i in range(len(values)):
            ranks[i] = starts[ranks[i]]
        # The binary searches advance together and without branches, so none waits for another.
        step = axis.first_step
        while step:
            ahead = thresholds[step - 1 :]
            for i in range(len(values)):
                ranks[i] += step * (ahead[ranks[i]] < values[i])
            step //= 2
        for i in range(len(values)):
            ranks[i] += axis.first_rank


@compiled
def _key_pixels(keys: np.ndarray, ranks: np.ndarray, keyed: np.ndarray) -> None:
    """Put each pixel's key in the high half of a word, and its index in the low half."""
    for pixel in range(len(keyed)):
        key = 0
        for axis in range(len(ranks)):
            key |= keys[ranks[axis, pixel]]
        keyed[pixel] = key << 32 | pixel
