"""One-against-one decisions with a Gaussian kernel."""

import numpy as np

from vereda.classify.kernels.lanes import (
    WIDTH,
    exp2,
    highest_row,
    if_less,
    load,
    new_rows,
    put,
    spread,
    store,
    take_scaled,
)
from vereda.engine import Array
from vereda.engine.compiler import compiled

_VECTORS_AT_ONCE = 128  # their kernel values stay in the first cache
_ODDS = 2 * np.log2(np.e)  # a pixel on the margin has odds of e^2 to 1


@compiled
def decide(
    features: Array,
    centre: Array,
    gain: Array,
    vectors: Array,
    bounds: Array,
    coefficients: Array,
    intercepts: Array,
    outputs: Array,
) -> None:
    """Fill row 0 of `outputs` with the labels, and any further rows with the scores.

    Features and `vectors` are scaled so that the kernel is 2 ** -(squared distance). `bounds` says
    where each class's vectors start. `coefficients` and `intercepts` are laid out as in LIBSVM.
    """
    classes, bands = len(bounds) - 1, len(centre)
    pixels, kernels = new_rows(bands), new_rows(_VECTORS_AT_ONCE)
    decisions, votes, against = new_rows(len(intercepts)), new_rows(classes), new_rows(classes)
    for start in range(0, features.shape[1], WIDTH):
        take_scaled(features, start, centre, gain, pixels)
        for pair in range(len(intercepts)):
            store(decisions, pair, spread(intercepts[pair]))
        for own in range(classes):
            for first in range(bounds[own], bounds[own + 1], _VECTORS_AT_ONCE):
                count = min(_VECTORS_AT_ONCE, bounds[own + 1] - first)
                for v in range(count):
                    power = spread(0)
                    for f in range(bands):
                        gap = load(pixels, f) - vectors[np.uint64(first + v), f]
                        power = power - gap * gap
                    store(kernels, v, power)
                for v in range(count):
                    store(kernels, v, exp2(load(kernels, v)))
                for row in range(classes - 1):
                    low, high = (row, own) if row < own else (own, row + 1)
                    pair = low * (2 * classes - low - 1) // 2 + high - low - 1
                    total = spread(0)
                    for v in range(count):
                        total = total + load(kernels, v) * coefficients[row, np.uint64(first + v)]
                    store(decisions, pair, load(decisions, pair) + total)

        votes[:], against[:], pair = 0, 1, 0
        for low in range(classes):
            for high in range(low + 1, classes):
                decision = load(decisions, pair)
                store(votes, low, load(votes, low) + if_less(0, decision, 1, 0))
                store(votes, high, load(votes, high) + if_less(0, decision, 0, 1))
                odds = exp2(decision * _ODDS)
                store(against, low, load(against, low) + 1 / odds)
                store(against, high, load(against, high) + odds)
                pair += 1
        put(outputs, 0, start, highest_row(votes, classes))
        total = spread(0)
        for k in range(classes):  # the pairwise coupling of Price et al. (1995)
            total = total + 1 / load(against, k)
        for k in range(len(outputs) - 1):
            put(outputs, 1 + k, start, 1 / load(against, k) / total)
