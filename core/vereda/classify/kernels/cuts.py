"""Where to cut one feature of a forest's node: at the best place, or at a given one.

A node's rows lie class by class, in runs. Its `column` holds their values of the feature, or for
the best cut their ranks. Indexes are unsigned, which spares numba's test for negative ones.

numba does not see changes to this file: delete the cached kernels beside it after an edit.
"""

import numpy as np
from numba import float32, float64, int32, int64, njit, uint32, uint64

from vereda.classify.kernels.lanes import WIDTH, if_less, load, spread, store
from vereda.engine import Array

# These kernels allocate nothing. Counting references to their arrays would slow small nodes.
bare = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
# Only kernels call a step, so it needs none of the wrappers that take longest to compile.
step = njit(
    error_model="numpy",
    _nrt=False,
    forceinline=True,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
)

DIGIT_BITS = 11  # a radix pass's counters stay in the processor's first cache
FEW = 3 * WIDTH  # up to here, comparing all pairs is quicker than radix passes
# A row to be sorted is one number: its rank, how often it was drawn, and its run.
RANK_SHIFT, COUNT_SHIFT = 40, 16
_COUNT_MASK, _RUN_MASK = 2**24 - 1, 2**16 - 1


@step
def apart(low: float, high: float) -> bool:
    """Values closer than this are never parted."""
    return bool(high > low + float32(1e-7))


@step
def impurity(weight: int, squares: int) -> float:
    """Gini's, times the weight. Ties between cuts depend on how this very form rounds."""
    return weight * (1 - squares / (weight * weight))


@step
def sort_few(column: Array, size: int, tags: Array, out: Array, below: Array, taken: Array) -> None:
    """Put each row after those of lower rank, which are counted without a branch."""
    for block in range((size + WIDTH - 1) // WIDTH):
        ranks, lower = load(column, block), spread(0)
        for i in range(uint64(size)):
            lower = lower + if_less(column[i], ranks, 1, 0)
        store(below, block, lower)
    for i in range(uint64(FEW)):
        taken[i] = i
    for i in range(uint64(size)):
        place = uint32(int64(below[i]))
        out[taken[place]] = int64(column[i]) << RANK_SHIFT | tags[i]
        taken[place] += 1


@step
def sort_many(
    column: Array, size: int, low: float, high: float, tags: Array, out: Array, spare: Array,
    places: Array,
) -> None:  # fmt: skip
    """A radix sort, in as few passes as the range of the ranks allows."""
    bits, widest = 1, 6
    while int64(high - low) >> bits:
        bits += 1
    while size >> widest - 1 and widest < DIGIT_BITS:
        widest += 1
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    source, target = (spare, out) if passes % 2 else (out, spare)
    for i in range(uint64(size)):
        source[i] = int64(int32(column[i])) << RANK_SHIFT | tags[i]
    mask, least = (1 << width) - 1, int64(low) << RANK_SHIFT
    for turn in range(passes):
        shift, total = RANK_SHIFT + turn * width, 0
        for digit in range(uint64(mask + 1)):
            places[digit] = 0
        for i in range(uint64(size)):
            places[uint64(source[i] - least >> shift & mask)] += 1
        for digit in range(uint64(mask + 1)):
            places[digit], total = total, total + places[digit]
        for i in range(uint64(size)):
            item = source[i]
            digit = uint64(item - least >> shift & mask)
            place = places[digit]
            target[place], places[digit] = item, place + 1
        source, target = target, source


@step
def best_cut(
    items: Array, size: int, levels: Array, totals: Array, runs: int, left: Array, least: int,
    to_beat: float,
) -> tuple[float, int]:  # fmt: skip
    """The lowest impurity under `to_beat` and the last sorted row on its left, or else -1."""
    whole = right_squares = left_squares = moved = 0
    for run in range(uint64(runs)):
        left[run] = 0
        whole, right_squares = whole + totals[run], right_squares + totals[run] * totals[run]
    last, bar = -1, (whole - to_beat) * (1 - 1e-9)
    for i in range(uint64(size - least)):
        item, following = items[i], items[i + uint64(1)]
        run, count = uint64(item & _RUN_MASK), item >> COUNT_SHIFT & _COUNT_MASK
        before = left[run]
        left[run], moved = before + count, moved + count
        gained = count * (2 * before + count)
        left_squares += gained
        right_squares += gained - 2 * count * totals[run]
        a, b = float64(moved), float64(whole - moved)
        rank, next_rank = uint64(item >> RANK_SHIFT), uint64(following >> RANK_SHIFT)
        # Most cuts are ruled out here, without a division.
        if (left_squares * b + right_squares * a > bar * a * b) & (rank != next_rank):
            mixed = impurity(whole - moved, right_squares) + impurity(moved, left_squares)
            if mixed < to_beat and int64(i) + 1 >= least and apart(levels[rank], levels[next_rank]):
                to_beat, last, bar = mixed, int64(i), (whole - mixed) * (1 - 1e-9)
    return to_beat, last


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
