"""Where to cut one band of a node.

A node's rows lie class by class, in runs, whose weights are `room.totals`. A `column` holds the
rows' values of the band, or for the best cut their ranks.
"""

import numpy as np
from numba import float32, float64, int64, uint64

from vereda.classify.grower.room import COUNT_MASK, COUNT_SHIFT, RANK_SHIFT, RUN_MASK, Room, step
from vereda.engine import Array

_TAG = 2**RANK_SHIFT - 1
# Vector units convert no 64-bit integers, but a count added to these bits reads as 2^52 + count.
_AS_FLOAT = int(np.float64(2**52).view(np.int64))
# Scores are the bits of impurities, which order alike and whose minimum compiles to vector code.
_NEVER = int(np.float64(np.inf).view(np.int64))


@step
def apart(low: float, high: float) -> bool:
    """Values closer than this are never parted."""
    return bool(high > low + float32(1e-7))


@step
def impurity(weight: int, squares: int) -> float:
    """Gini's, times the weight. Ties between cuts depend on how this very form rounds."""
    return weight * (1 - squares / (weight * weight))


@step
def weight_and_squares(totals: Array, runs: int) -> tuple[int, int]:
    weight = squares = int64(0)
    for run in range(uint64(runs)):
        weight, squares = weight + totals[run], squares + totals[run] * totals[run]
    return weight, squares


@step
def impurity_at(
    column: Array, size: int, cut: float, totals: Array, runs: int, below: Array, least: int
) -> float:
    """The impurity after this cut, of rows that were each drawn once."""
    left = left_squares = right_squares = end = counted = int64(0)
    for i in range(uint64(size)):
        left += column[i] <= cut
        below[i] = left
    if min(left, size - left) < least:
        return np.inf
    for run in range(uint64(runs)):
        end += totals[run]
        count = below[uint64(end - 1)] - counted
        left_squares, counted = left_squares + count * count, counted + count
        right_squares += (totals[run] - count) * (totals[run] - count)
    return float(impurity(size - left, right_squares) + impurity(left, left_squares))


@step
def best_cut(
    size: int, levels: Array, runs: int, least: int, to_beat: float, room: Room
) -> tuple[float, int]:
    """The lowest impurity under `to_beat` and the last of `room.items` on its left, or else -1."""
    items, totals, left, sums, scores = room.items, room.totals, room.left, room.sums, room.scores
    for run in range(uint64(runs)):
        left[run] = 0
    # Three plain loops, the second in vector instructions, beat one that branches.
    cuts, moved, left_squares, products = uint64(0), _AS_FLOAT, _AS_FLOAT, _AS_FLOAT
    for i in range(uint64(size - least)):
        item = items[i]
        run, count = uint64(item & RUN_MASK), item >> COUNT_SHIFT & COUNT_MASK
        before = left[run]
        left[run], moved = before + count, moved + count
        left_squares += count * (2 * before + count)
        products += count * totals[run]
        sums[0, cuts], sums[1, cuts] = i, moved
        sums[2, cuts], sums[3, cuts] = left_squares, products
        cuts += uint64(item | _TAG < items[i + uint64(1)])
    weight, squares = weight_and_squares(totals, runs)
    lowest = _NEVER
    for cut in range(cuts):
        a, a_squares = _float(sums[1, cut]), _float(sums[2, cut])
        b, b_squares = weight - a, squares - 2 * _float(sums[3, cut]) + a_squares
        score = int64(np.float64(impurity(b, b_squares) + impurity(a, a_squares)).view(np.int64))
        scores[cut] = score = score if sums[0, cut] + 1 >= least else _NEVER
        lowest = min(lowest, score)
    while np.int64(lowest).view(np.float64) < to_beat:
        cut = uint64(0)
        while scores[cut] != lowest:
            cut += uint64(1)
        if _may_cut(items, sums[0, cut], levels):
            return np.int64(lowest).view(np.float64), sums[0, cut]
        lowest = _NEVER
        for cut in range(cuts):
            scores[cut] = scores[cut] if _may_cut(items, sums[0, cut], levels) else _NEVER
            lowest = min(lowest, scores[cut])
    return to_beat, -1


@step
def _float(offset: int) -> float64:
    return np.int64(offset).view(np.float64) - 2.0**52


@step
def _may_cut(items: Array, last: int, levels: Array) -> bool:
    return bool(apart(levels[items[last] >> RANK_SHIFT], levels[items[last + 1] >> RANK_SHIFT]))
