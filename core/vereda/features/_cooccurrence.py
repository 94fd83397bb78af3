"""The compiled loops of `cooccurrence`."""

import numpy as np

from vereda.engine import Array
from vereda.engine.compiler import compiled

# Sums share 64-bit words. A summed-area table may wrap round, but the sum over a window cannot.
_LEVEL_AT, _DISTANCE_AT, _SQUARED_DISTANCE_AT, _ONE = 12, 36, 32, 2**40


def pack_terms(high: Array, low: Array) -> Array:
    """(pair, word): the count, levels and distance; their squares; and the homogeneity."""
    distance = high - low
    plain = 1 + ((high + low) << _LEVEL_AT) + (distance << _DISTANCE_AT)
    squares = high**2 + low**2 + (distance**2 << _SQUARED_DISTANCE_AT)
    return np.column_stack([plain, squares, np.rint(_ONE / (1 + distance**2)).astype(np.int64)])


@compiled
def index_pairs(grey: Array, offsets: Array, terms: Array) -> tuple[Array, Array]:
    """Each pair's cell, held at the top left of the pair, and the terms' summed-area tables."""
    height, width = grey.shape
    cells = np.zeros((len(offsets), height, width), np.uint16)
    areas = np.empty((len(offsets), height + 1, 3, width + 1), np.int64)
    areas[:, 0] = 0
    areas[:, :, :, 0] = 0
    for way in range(len(offsets)):
        down, across = -offsets[way, 0], offsets[way, 1]
        for row in range(height):
            line = cells[way, row]
            if row + down < height:
                ones, others = grey[row + down, max(-across, 0) :], grey[row, max(across, 0) :]
                for x in range(width - abs(across)):
                    low, high = min(ones[x], others[x]), max(ones[x], others[x])
                    line[x] = 1 + (high * (high + 1) >> 1) + low if low >= 0 else 0
            above, here = areas[way, row], areas[way, row + 1]
            first = second = third = 0
            for x in range(width):
                first += terms[line[x], 0]
                second += terms[line[x], 1]
                third += terms[line[x], 2]
                here[0, x + 1] = above[0, x + 1] + first
                here[1, x + 1] = above[1, x + 1] + second
                here[2, x + 1] = above[2, x + 1] + third
    return cells, areas


@compiled
def _slide(
    cells: Array, stride: int, rows: int, columns: int, counts: Array, steps: Array, words: Array
) -> None:
    """Move a window right from the first of the flat `cells`, noting its word at each place."""
    word, pitch = 0, np.uint64(stride)  # unsigned indexes spare a test for negative ones
    for row in range(rows):
        for cell in cells[row * stride : row * stride + columns]:
            word += steps[counts[cell]]
            counts[cell] += 1
    words[0] = word
    for x in range(1, len(words)):
        leaving, entering = np.uint64(x - 1), np.uint64(x - 1 + columns)
        for _ in range(rows):
            old, new = cells[leaving], cells[entering]
            count = np.uint32(counts[old] - 1)
            counts[old] = count
            word -= steps[count]
            count = counts[new]
            counts[new] = count + 1
            word += steps[count]
            leaving += pitch
            entering += pitch
        words[x] = word


@compiled
def _box_sums(top: Array, bottom: Array, left: int, right: int, sums: Array) -> None:
    a, b, c, d = bottom[right:], bottom[left:], top[right:], top[left:]
    for x in range(len(sums)):
        sums[x] = a[x] - b[x] - c[x] + d[x]


@compiled
def _add_measures(
    sums: Array, length: int, information: Array, shift: int, unit: float, totals: Array
) -> None:
    """Add one direction's measures, in the order of `MEASURES`, and count it in the last row."""
    for x in range(length):
        plain, squares, word = sums[0, x], sums[1, x], sums[3, x]
        pairs = plain & (1 << _LEVEL_AT) - 1
        if pairs == 0:
            continue
        levels = (plain & (1 << _DISTANCE_AT) - 1) >> _LEVEL_AT
        contrast, share = squares >> _SQUARED_DISTANCE_AT, 0.5 / pairs
        spread = 2 * pairs * (squares & (1 << _SQUARED_DISTANCE_AT) - 1) - levels * levels
        total = totals[x]
        total[0] += levels * share
        total[1] += spread * share * share
        total[2] += sums[2, x] * share * (2 / _ONE)
        total[3] += 2 * contrast * share
        total[4] += 2 * (plain >> _DISTANCE_AT) * share
        total[5] += (information[pairs] - (word >> shift)) * unit * share
        total[6] += (word & (1 << shift) - 1) * share * share
        total[7] += 1 - 2 * pairs * contrast / max(spread, 1)
        total[8] += 1


@compiled
def measure_runs(
    grey: Array,
    cells: Array,
    areas: Array,
    offsets: Array,
    runs: Array,
    window: int,
    wanted: Array,
    sliding: bool,
    empty: Array,
    steps: Array,
    information: Array,
    shift: int,
    unit: float,
) -> Array:
    found = np.empty((len(wanted), runs[:, 2].sum()), np.float32)
    longest, stride, done = runs[:, 2].max(), grey.shape[1], 0
    sums, totals, counts = np.zeros((4, longest), np.int64), np.empty((longest, 9)), empty.copy()
    for run in range(len(runs)):
        row, column, length = runs[run, 0], runs[run, 1], runs[run, 2]
        top, left = row - window // 2, column - window // 2
        totals[:length] = 0
        for way in range(len(offsets)):
            rows, columns = window - abs(offsets[way, 0]), window - abs(offsets[way, 1])
            for word in range(3):
                above, below = areas[way, top, word], areas[way, top + rows, word]
                _box_sums(above, below, left, left + columns, sums[word, :length])
            if sliding:
                for cell in range(len(empty)):
                    counts[cell] = empty[cell]
                corner = cells[way].ravel()[top * stride + left :]
                _slide(corner, stride, rows, columns, counts, steps, sums[3, :length])
            _add_measures(sums, length, information, shift, unit, totals)
        for x in range(length):
            share = 1 / totals[x, 8] if grey[row, column + x] >= 0 else np.nan
            for slot in range(len(wanted)):
                found[slot, done + x] = totals[x, wanted[slot]] * share
        done += length
    return found
