"""Exact nearest neighbours, by sending groups of similar pixels through a k-d tree together.

Node 1 is the root, and the children of node n are 2n and 2n + 1. Each level halves the rows.
"""

from typing import NamedTuple

import numpy as np

from vereda.classify.kernels.lanes import (
    WIDTH,
    any_at_most,
    higher,
    if_equal,
    if_less,
    load,
    lower,
    new_rows,
    spread,
    store,
)
from vereda.engine import Array
from vereda.engine.compiler import compiled, inlined

_LEAF_LEVELS = 4  # the last levels only sort the pixels: their 8 to 16 rows are searched as one


class Index(NamedTuple):
    points: Array  # (row, feature), in the tree's order
    rows: Array  # each point's training row, as float32
    spans: Array  # (node, 2): its points
    axes: Array  # (node,)
    cuts: Array  # (node,)
    lows: Array  # (searched node, feature)
    highs: Array


def build_index(points: Array) -> Index:
    levels = max(_LEAF_LEVELS, (len(points) - 1).bit_length())
    order = np.arange(len(points), dtype=np.uint32)
    spans, axes = np.zeros((2 << levels, 2), np.int64), np.zeros(1 << levels, np.uint32)
    cuts = np.zeros(len(axes), np.float32)
    lows, highs = np.zeros((2, 2 << (levels - _LEAF_LEVELS), points.shape[1]), np.float32)
    _halve(points, order, spans, axes, cuts, lows, highs)
    return Index(points[order], order.astype(np.float32), spans, axes, cuts, lows, highs)


@compiled
def _halve(
    points: Array, order: Array, spans: Array, axes: Array, cuts: Array, lows: Array, highs: Array
) -> None:
    spans[1, 1], values = len(order), np.empty(len(order), np.float32)
    for node in range(1, len(axes)):
        first, end = spans[node, 0], spans[node, 1]
        middle = (first + end) // 2
        spans[2 * node, 0], spans[2 * node, 1] = first, middle
        spans[2 * node + 1, 0], spans[2 * node + 1, 1] = middle, end
        widest = np.float32(-1)
        for f in range(points.shape[1]):
            low, high = np.float32(np.inf), np.float32(-np.inf)
            for i in range(np.uint64(first), np.uint64(end)):
                low, high = min(low, points[order[i], f]), max(high, points[order[i], f])
            if node < len(lows):
                lows[node, f], highs[node, f] = low, high
            if high - low > widest:
                widest, axes[node] = high - low, f
        if end - first > 1:
            for i in range(first, end):
                values[i] = points[order[i], axes[node]]
            _select(values, order, first, end - 1, middle)
            below = values[first]
            for i in range(first, middle):
                below = max(below, values[i])
            cuts[node] = (below + values[middle]) / 2


@inlined
def _select(values: Array, order: Array, first: int, last: int, middle: int) -> None:
    """Hoare's selection: leave no higher value before `middle`, and no lower one after it."""
    while first < last:
        pivot, i, j = values[middle], first, last
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j], order[i], order[j] = values[j], values[i], order[j], order[i]
                i, j = i + 1, j - 1
        first, last = i if j < middle else first, j if middle < i else last


@compiled
def similar_first(index: Index, features: Array) -> Array:
    """An order of the pixels in which neighbours are alike."""
    axes, cuts, count = index.axes, index.cuts, features.shape[1]
    cells = np.ones(count, np.uint32)
    for start in range(0, count, 1024):
        level = 1
        while level < len(axes):  # level by level, so that the pixels' steps overlap
            level *= 2
            for p in range(np.uint64(start), np.uint64(min(start + 1024, count))):
                cells[p] = 2 * cells[p] + (features[axes[cells[p]], p] > cuts[cells[p]])
    starts, order = np.zeros(2 * len(axes) + 1, np.int64), np.empty(count, np.uint32)
    for cell in cells:
        starts[cell + 1] += 1
    for n in range(1, len(starts)):
        starts[n] += starts[n - 1]
    for p in range(count):
        order[starts[cells[p]]] = p
        starts[cells[p]] += 1
    return order


@compiled
def poll(
    index: Index,
    features: Array,
    order: Array,
    labels: Array,
    class_weights: Array,
    k: int,
    by_distance: bool,
    outputs: Array,
) -> None:
    """Fill row 0 of `outputs` with the labels, and any further rows with the vote shares.

    Of rows at equal distance the earlier counts, so the grouping cannot change a result.
    """
    points, rows, spans, axes, cuts, lows, highs = index
    bands = len(features)
    pixels, nearest, found = new_rows(bands), new_rows(k), new_rows(k)
    pending, votes = np.empty(64, np.int64), np.empty(len(class_weights))
    for start in range(0, len(order), WIDTH):
        for lane in range(WIDTH):
            pixel = order[min(start + lane, len(order) - 1)]
            for f in range(bands):
                pixels[f, lane] = features[f, pixel]
        nearest[:], found[:] = np.inf, 0
        pending[0], waiting = 1, 1
        while waiting:
            waiting -= 1
            node = np.uint64(pending[waiting])
            distance = spread(0)
            for f in range(bands):
                value = load(pixels, f)
                gap = value - lower(higher(value, lows[node, f]), highs[node, f])
                distance = distance + gap * gap
            if not any_at_most(distance, load(nearest, k - 1)):
                continue
            left = 2 * pending[waiting]
            if left < len(lows):
                upper = pixels[axes[node], WIDTH // 2] > cuts[node]
                pending[waiting], pending[waiting + 1] = left + 1 - upper, left + upper
                waiting += 2
                continue
            for point in range(np.uint64(spans[node, 0]), np.uint64(spans[node, 1])):
                distance = spread(0)
                for f in range(bands):
                    gap = load(pixels, f) - points[point, f]
                    distance = distance + gap * gap
                if not any_at_most(distance, load(nearest, k - 1)):
                    continue
                row = spread(rows[point])
                for rank in range(k):
                    held, holder = load(nearest, rank), load(found, rank)
                    nearer = if_less(distance, held, row, holder)
                    nearer = if_equal(distance, held, lower(row, holder), nearer)
                    store(nearest, rank, lower(distance, held))
                    store(found, rank, nearer)
                    distance, row = higher(distance, held), row + holder - nearer

        for lane in range(min(WIDTH, len(order) - start)):
            for label in range(len(votes)):
                votes[label] = 0
            total = 0.0
            for rank in range(k):
                label = labels[np.uint32(found[rank, lane])]
                vote = class_weights[label]
                if by_distance:  # exact matches take the whole vote
                    vote /= np.sqrt(min(max(np.float64(nearest[rank, lane]), 1e-100), 1e100))
                votes[label] += vote
                total += vote
            winner, pixel = 0, order[start + lane]
            for label in range(1, len(votes)):
                winner = label if votes[label] > votes[winner] else winner
            outputs[0, pixel] = winner
            for label in range(len(outputs) - 1):
                outputs[1 + label, pixel] = votes[label] / total
