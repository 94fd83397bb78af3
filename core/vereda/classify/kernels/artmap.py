"""Fuzzy ARTMAP's categories. Each is a box: its lower corner, then 1 less its upper corner."""

import numpy as np

from vereda.classify.kernels.lanes import (
    WIDTH,
    higher,
    if_less,
    load,
    lower,
    new_rows,
    put,
    spread,
    store,
    take_scaled,
)
from vereda.engine import Array
from vereda.engine.compiler import compiled


@compiled
def learn(
    inputs: Array,
    labels: Array,
    weights: Array,
    owners: Array,
    count: int,
    baseline: float,
    alpha: float,
    beta: float,
) -> tuple[int, bool]:
    """Present complement-coded (row, 2 x feature) inputs to the first `count` categories.

    `weights` is (2 x feature, category), with room for one more category a row. Returns the new
    count and whether anything changed.
    """
    bands, changed = inputs.shape[1] // 2, False
    overlaps, sizes = np.empty(len(owners)), weights.sum(axis=0)
    for row in range(len(inputs)):
        overlaps[:count] = 0
        for f in range(2 * bands):
            value, line = inputs[row, f], weights[f]
            for j in range(count):
                overlaps[j] += min(value, line[j])
        vigilance = baseline
        while True:  # a rejected category fails the raised vigilance, as do those ranked above it
            chosen, best, needed = -1, -1.0, vigilance * bands
            for j in range(count):
                if (overlaps[j] >= needed) & (
                    overlaps[j] > best * (alpha + sizes[j]) * (1 + 1e-15)
                ):
                    chosen, best = j, overlaps[j] / (alpha + sizes[j])
            if chosen < 0 or owners[chosen] == labels[row]:
                break
            vigilance = overlaps[chosen] / bands + 1e-10
        rate = beta
        if chosen < 0:
            chosen, count, rate, changed = count, count + 1, 1.0, True
            weights[:, chosen], owners[chosen] = 1, labels[row]
        sizes[chosen] = 0
        for f in range(2 * bands):
            if inputs[row, f] < weights[f, chosen]:
                weights[f, chosen] = rate * inputs[row, f] + (1 - rate) * weights[f, chosen]
                changed = True
            sizes[chosen] += weights[f, chosen]
    return count, changed


@compiled
def choose(
    features: Array,
    centre: Array,
    gain: Array,
    lows: Array,
    highs: Array,
    owners: Array,
    scales: Array,
    alpha: float,
    outputs: Array,
) -> None:
    """Fill row 0 of `outputs` with the labels, and any further rows with each class's best choice.

    1 - choice = (alpha + the distance to the box) x scale. Choices crowd towards 1, so this form
    keeps the differences that float32 would lose.
    """
    bands, classes = len(centre), len(outputs) - 1
    pixels, shortfalls = new_rows(bands), new_rows(classes)
    for start in range(0, features.shape[1], WIDTH):
        take_scaled(features, start, centre, gain, pixels)
        for f in range(bands):
            store(pixels, f, lower(higher(load(pixels, f), 0), 1))
        shortfalls[:] = 1
        least, winner = spread(np.inf), spread(0)
        for j in range(len(owners)):
            distance = spread(alpha)
            for f in range(bands):
                value = load(pixels, f)
                distance = distance + (higher(value, lows[j, f]) - lower(value, highs[j, f]))
            shortfall = distance * scales[j]
            winner = if_less(shortfall, least, owners[j], winner)
            least = lower(shortfall, least)
            if classes:
                store(shortfalls, owners[j], lower(shortfall, load(shortfalls, owners[j])))
        put(outputs, 0, start, winner)
        for k in range(classes):
            put(outputs, 1 + k, start, 1 - load(shortfalls, k))
