"""Adaptive speckle filters on linear intensity. NaN is a gap, and never enters a window."""

import math
from typing import Literal

import numpy as np

from vereda.engine import Array
from vereda.engine.kernel import kernel

Method = Literal["lee", "enhanced_lee", "frost", "gamma_map"]


def filter_speckle(
    padded: Array, method: Method, window: int, looks: float = 1, damping: float = 1
) -> Array:
    """Filter a float32 plane that has `window // 2` extra pixels on every side, and drop those."""
    radius = window // 2
    centre = padded[radius:-radius, radius:-radius]
    mean, variation = np.empty(centre.shape, np.float32), np.empty(centre.shape, np.float32)
    _moments(padded, window, mean, variation)
    with np.errstate(all="ignore"):  # branches that `where` discards
        match method:
            case "lee":
                return _lee(centre, mean, variation, looks)
            case "enhanced_lee":
                return _enhanced_lee(centre, mean, variation, looks, damping)
            case "gamma_map":
                return _gamma_map(centre, mean, variation, looks)
            case "frost":
                return _frost(padded, variation, radius, damping)


def _lee(centre: Array, mean: Array, variation: Array, looks: float) -> Array:
    filtered: Array = centre - mean
    filtered *= np.maximum(1 - (1 / looks) / variation, 0)
    filtered += mean
    return filtered


def _enhanced_lee(
    centre: Array, mean: Array, variation: Array, looks: float, damping: float
) -> Array:
    found, noise, most = np.sqrt(variation), 1 / math.sqrt(looks), math.sqrt(1 + 2 / looks)
    weight = np.exp(-damping * np.maximum(found - noise, 0) / (most - found))
    return np.where(found >= most, centre, mean * weight + centre * (1 - weight))


def _gamma_map(centre: Array, mean: Array, variation: Array, looks: float) -> Array:
    # Written with 1 / alpha, which is 0 in uniform areas, where alpha itself is infinite.
    texture = np.maximum(variation * looks - 1, 0) / (looks + 1)
    half = (1 - (looks + 1) * texture) / 2
    ratio = np.maximum(centre / mean, 0, where=mean > 0, out=np.zeros_like(mean))
    estimate = mean * (half + np.sqrt(half * half + texture * looks * ratio))
    return np.where((variation >= 2 / looks) | np.isnan(centre), centre, estimate)


def _frost(padded: Array, variation: Array, radius: int, damping: float) -> Array:
    """Pixels at one distance share a weight, so a 7 x 7 window takes 9 exponentials, not 49."""
    offsets = np.indices((2 * radius + 1,) * 2).reshape(2, -1).T
    squared = ((offsets - radius) ** 2).sum(axis=1)
    distances = np.unique(squared)[1:]
    rings = np.searchsorted(distances, squared)
    order = np.argsort(squared, kind="stable")[1:]
    offsets, ends = offsets[order], np.bincount(rings[order]).cumsum()
    decays = (-damping * np.sqrt(distances)).astype(np.float32)[:, None]
    filtered = np.empty(variation.shape, np.float32)
    for top in range(0, len(filtered), 16):  # few enough rows for their weights to stay in cache
        # The floor keeps weights out of the subnormal range, where arithmetic is slow.
        weights = np.exp(np.maximum(variation[top : top + 16, None] * decays, -60))
        _weighted_mean(padded[top:], radius, offsets, ends, weights, filtered[top : top + 16])
    return filtered


@kernel
def _moments(padded: Array, window: int, mean: Array, variation: Array) -> None:
    """Each window's mean, and its variance (divisor n - 1) over the mean squared."""
    wide, width = padded.shape[1], mean.shape[1]
    columns, windows = np.empty((3, wide)), np.empty((3, width))
    counts, sums, squares = columns[0], columns[1], columns[2]
    for row in range(len(mean)):
        columns[:] = 0
        for down in range(window):
            line = padded[row + down]
            for x in range(wide):
                known = line[x] == line[x]
                value = np.float64(line[x]) if known else 0.0
                counts[x] += known
                sums[x] += value
                squares[x] += value * value
        windows[:] = 0
        for moment in range(3):
            totals = windows[moment]
            for across in range(window):
                shifted = columns[moment, across:]
                for x in range(width):
                    totals[x] += shifted[x]
        for x in range(width):
            count, total = windows[0, x], windows[1, x]
            spread = windows[2, x] * count - total * total
            mean[row, x] = np.float32(total) / np.float32(count)
            ratio = spread * count / (total * total * (count - 1))
            variation[row, x] = ratio if spread > 0 else 0.0


@kernel
def _weighted_mean(
    padded: Array, radius: int, offsets: Array, ends: Array, weights: Array, filtered: Array
) -> None:
    width = filtered.shape[1]
    sums, shares = np.empty(width), np.empty(width)
    for row in range(len(filtered)):
        centre = padded[row + radius, radius:]
        for x in range(width):
            sums[x], shares[x] = centre[x], 1.0
        start = 0
        for ring in range(len(ends)):
            weight = weights[row, ring]
            for first in range(start, ends[ring], 4):  # by symmetry, rings come in fours
                a = padded[row + offsets[first, 0], offsets[first, 1] :]
                b = padded[row + offsets[first + 1, 0], offsets[first + 1, 1] :]
                c = padded[row + offsets[first + 2, 0], offsets[first + 2, 1] :]
                d = padded[row + offsets[first + 3, 0], offsets[first + 3, 1] :]
                for x in range(width):
                    total = count = np.float32(0)
                    for value in (a[x], b[x], c[x], d[x]):
                        total += value if value == value else np.float32(0)
                        count += np.float32(value == value)
                    sums[x] += weight[x] * total
                    shares[x] += weight[x] * count
            start = ends[ring]
        for x in range(width):
            filtered[row, x] = sums[x] / shares[x]
