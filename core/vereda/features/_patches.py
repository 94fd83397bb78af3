"""Loops over the patches of a whole map.

The map is flat, with a margin of nodata, so a cell is one number and its neighbours lie at fixed
steps from it. Patch n's cells are `cells[starts[n] : starts[n + 1]]`, in row order.
"""

import math

import numpy as np

from vereda.engine import Array
from vereda.engine.compiler import compiled

NODATA = 65535
LEAF_BITS = 3
_SEVERAL = -1


@compiled
def group(labels: Array, numbers: Array, starts: Array, cells: Array) -> None:
    """Renumber the labels, and sort the cells by them. `starts` comes as zeros, one too many."""
    for cell in range(len(labels)):
        labels[cell] = numbers[np.uint32(labels[cell])]
        starts[np.uint32(labels[cell] + 2)] += 1
    for patch in range(2, len(starts)):
        starts[patch] += starts[patch - 1]
    for cell in range(len(labels)):
        following = np.uint32(labels[cell] + 1)
        cells[np.uint32(starts[following])] = cell
        starts[following] += 1


@compiled
def erosions(labels: Array, stride: int, survived: Array) -> None:
    """How many erosions by its side neighbours each cell survives, up to 254."""
    for cell in range(stride, len(labels) - stride):
        own = labels[cell]
        inner = (labels[cell - 1] == own) & (labels[cell + 1] == own)
        inner &= (labels[cell - stride] == own) & (labels[cell + stride] == own)
        survived[cell] = inner * min(survived[cell - 1] + 1, survived[cell - stride] + 1, 254)
    for cell in range(len(labels) - stride - 1, stride, -1):
        survived[cell] = min(survived[cell], survived[cell + 1] + 1, survived[cell + stride] + 1)


@compiled
def _extend(chain: Array, length: int, row: int, column: int, side: int) -> int:
    """Add a point to one side of a convex hull, and return that side's length."""
    while length > 1:
        top, edge = chain[length - 2, 0], chain[length - 2, 1]
        last_row, last_column = chain[length - 1, 0], chain[length - 1, 1]
        if side * ((last_column - edge) * (row - top) - (column - edge) * (last_row - top)) > 0:
            break
        length -= 1
    chain[length, 0], chain[length, 1] = row, column
    return length + 1


@compiled
def tally(labels: Array, stride: int, cells: Array, starts: Array, sizes: Array, to: Array) -> None:
    """Each patch's area, perimeter, edge count, summed contiguity, mean row and mean column."""
    down, one = np.uint64(stride), np.uint64(1)
    for patch in range(len(starts) - 1):
        area = perimeter = 0.0
        edges = links = rows = columns = 0
        for n in range(starts[patch], starts[patch + 1]):
            cell = np.uint64(cells[np.uint64(n)])
            own, row = labels[cell], np.uint32(cell) // np.uint32(stride)
            beside = (labels[cell - one] == own) + (labels[cell + one] == own)
            upright = (labels[cell - down] == own) + (labels[cell + down] == own)
            links += (labels[cell - down - one] == own) + (labels[cell - down + one] == own)
            links += (labels[cell + down - one] == own) + (labels[cell + down + one] == own)
            links += 2 * (beside + upright)
            edges += 4 - beside - upright
            area += sizes[row, 0] * sizes[row, 1]
            perimeter += (2 - upright) * sizes[row, 0] + (2 - beside) * sizes[row, 1]
            rows += int(np.int64(row))
            columns += int(np.int64(cell) - np.int64(row) * stride)
        count = starts[patch + 1] - starts[patch]
        to[0, patch], to[1, patch], to[2, patch], to[3, patch] = area, perimeter, edges, links
        to[4, patch], to[5, patch] = rows / count, columns / count


@compiled
def gyration(stride: int, cells: Array, starts: Array, centres: Array, sizes: Array) -> Array:
    """The summed distances of each patch's cells from its centre. `sizes` is by patch."""
    sums = np.zeros(len(sizes))
    for patch in range(len(sizes)):
        for n in range(starts[patch], starts[patch + 1]):
            row = cells[n] // stride
            across = (cells[n] - row * stride - centres[1, patch]) * sizes[patch, 0]
            sums[patch] += math.sqrt(across**2 + ((row - centres[0, patch]) * sizes[patch, 1]) ** 2)
    return sums


@compiled
def spans(stride: int, height: int, cells: Array, starts: Array, sizes: Array) -> Array:
    """The squared longest distance between two corners of each patch. `sizes` is by patch."""
    longest = np.zeros(len(sizes))
    left, right = np.empty((height, 2), np.int64), np.empty((height, 2), np.int64)
    for patch in range(len(sizes)):
        n, end, row = np.int64(starts[patch]), starts[patch + 1], cells[starts[patch]] // stride
        lefts = rights = np.int64(0)
        while n < end:
            lefts = _extend(left, lefts, row, cells[n] - row * stride, np.int64(-1))
            while n < end and cells[n] < (row + 1) * stride:
                n += 1
            rights = _extend(right, rights, row, cells[n - 1] + 1 - row * stride, np.int64(1))
            row += 1
        for a in range(lefts):
            for b in range(rights):
                across = (right[b, 1] - left[a, 1]) * sizes[patch, 0]
                down = (abs(right[b, 0] - left[a, 0]) + 1) * sizes[patch, 1]
                longest[patch] = max(longest[patch], across**2 + down**2)
    return longest


@compiled
def nearby(
    labels: Array,
    codes: Array,
    survived: Array,
    cells: Array,
    starts: Array,
    sizes: Array,
    steps: Array,
) -> Array:
    """The distance to the nearest patch of the same class, or -1 if `steps` may not reach it.

    `steps` holds the flat step, the columns squared and the rows squared, nearest first.
    """
    found = np.empty(len(sizes))
    for patch in range(len(sizes)):
        first = cells[starts[patch]]
        own, code, best, tried = labels[first], codes[first], np.inf, len(steps)
        wide, high = sizes[patch, 0] ** 2, sizes[patch, 1] ** 2
        least = min(wide, high)
        for n in range(starts[patch], starts[patch + 1] if code != NODATA else 0):
            cell = cells[n]
            if survived[cell]:
                continue
            for step in range(tried):
                if (steps[step, 1] + steps[step, 2]) * least >= best:
                    tried = step
                    break
                other = np.uint64(cell + steps[step, 0])
                if (codes[other] == code) & (labels[other] != own):
                    best = min(best, steps[step, 1] * wide + steps[step, 2] * high)
        settled = code == NODATA or best <= (steps[-1, 1] + steps[-1, 2]) * least
        found[patch] = math.sqrt(best) if settled else -1
    return found


@compiled
def occupy(
    stride: int, cells: Array, starts: Array, patches: Array, levels: Array, tree: Array
) -> None:
    """Fill a quadtree in which a square names the one patch in it, none (0), or several.

    `levels` holds each level's place in the tree and its width, the finest first.
    """
    for patch in patches:
        for n in range(starts[patch], starts[patch + 1]):
            row = cells[n] // stride
            column = cells[n] - row * stride
            for level in range(len(levels)):
                bits = LEAF_BITS + level
                square = levels[level, 0] + (row >> bits) * levels[level, 1] + (column >> bits)
                if tree[square] == patch or tree[square] == _SEVERAL:
                    break
                tree[square] = _SEVERAL if tree[square] else patch


@compiled
def faraway(
    labels: Array,
    codes: Array,
    survived: Array,
    cells: Array,
    starts: Array,
    sizes: Array,
    patches: Array,
    levels: Array,
    tree: Array,
) -> Array:
    """The distance from these patches to the nearest other in the tree. The map is not flat."""
    height, stride = labels.shape
    found, stack = np.empty(len(patches)), np.zeros((4 * len(levels), 3), np.int64)
    for place in range(len(patches)):
        own, best, wide, high = patches[place], np.inf, sizes[place, 0], sizes[place, 1]
        for n in range(starts[own], starts[own + 1]):
            row = cells[n] // stride
            column = cells[n] - row * stride
            stack[0, 0], stack[0, 1], stack[0, 2] = len(levels) - 1, 0, 0
            waiting = 0 if survived[cells[n]] else 1
            while waiting:
                waiting -= 1
                level, top, left = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
                bits = LEAF_BITS + level
                side = 1 << bits
                down = max(top - row, row - top - side + 1, 0) * high
                across = max(left - column, column - left - side + 1, 0) * wide
                if down**2 + across**2 >= best or top >= height or left >= stride:
                    continue
                holder = tree[levels[level, 0] + (top >> bits) * levels[level, 1] + (left >> bits)]
                if holder == 0 or holder == own:
                    continue
                if level:
                    half = side >> 1
                    nearest = 2 * (row >= top + half) + (column >= left + half)
                    for turn in range(3, -1, -1):
                        quarter = nearest ^ turn
                        stack[waiting, 0] = level - 1
                        stack[waiting, 1] = top + half * (quarter >> 1)
                        stack[waiting, 2] = left + half * (quarter & 1)
                        waiting += 1
                    continue
                for y in range(top, min(top + side, height)):
                    for x in range(left, min(left + side, stride)):
                        if codes[y, x] == codes[row, column] and labels[y, x] != own:
                            best = min(best, ((y - row) * high) ** 2 + ((x - column) * wide) ** 2)
        found[place] = math.sqrt(best)
    return found
