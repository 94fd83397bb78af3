"""Kernels that merge objects, over flat arrays that `_graph.Graph` owns and describes."""

import math

import numpy as np

from vereda.engine import Array
from vereda.engine.compiler import compiled_with
from vereda.segment._prefetch import prefetch

MULTIRESOLUTION, EDGE, WATERSHED = range(3)
SIZE, HETEROGENEITY, PERIMETER, TOP, LEFT, BOTTOM, RIGHT, BANDS = range(8)
"""An object's row. From BANDS on, each band has its mean, then its sum of squared deviations."""
FIRST, SECOND, SHARED, MARKED = range(4)
"""A border's row: its two objects, its length, and how much of that length is marked."""
NEVER = np.iinfo(np.int64).max
NOWHERE = np.iinfo(np.uint32).max
_LOPSIDED = 4
_AHEAD = 12  # borders; waiting for their objects' rows would take most of the time

# Nothing here allocates, and counting references to the arrays would cost more than the work.
_kernel = compiled_with(_nrt=False)


@_kernel
def _put(borders: Array, row: np.uint32, a: int, b: int, shared: int, marked: int) -> None:
    borders[row, FIRST], borders[row, SECOND] = a, b
    borders[row, SHARED], borders[row, MARKED] = shared, marked


@_kernel
def start(
    values: Array, valid: Array, marks: Array, top: int, left: int, objects: Array, borders: Array
) -> int:
    """Make an object of each pixel, and count the borders between the valid ones."""
    height, width = valid.shape
    count = np.uint32(0)
    for row in range(height):
        for column in range(width):
            own = row * width + column
            objects[own, SIZE], objects[own, PERIMETER] = valid[row, column], 4
            objects[own, TOP], objects[own, BOTTOM] = top + row, top + row + 1
            objects[own, LEFT], objects[own, RIGHT] = left + column, left + column + 1
            for band in range(len(values)):
                objects[own, BANDS + 2 * band] = values[band, row, column]
                objects[own, BANDS + 2 * band + 1] = 0
            for axis in range(2):
                r, c = row - 1 + axis, column - axis
                if r >= 0 and c >= 0 and valid[row, column] and valid[r, c]:
                    _put(borders, count, own, r * width + c, 1, marks[axis, row, column])
                    count = np.uint32(count + 1)
    return int(count)


@_kernel
def _root(parents: Array, own: np.uint32) -> np.uint32:
    while parents[own] != own:
        parents[own] = parents[parents[own]]
        own = parents[own]
    return own


@_kernel
def flatten(parents: Array) -> None:
    for own in range(len(parents)):
        parents[own] = _root(parents, parents[own])


@_kernel
def _join(objects: Array, parents: Array, changed: Array, a: np.uint32, b: np.uint32) -> None:
    """Make `a` part of `b`."""
    share = objects[a, SIZE] / (objects[a, SIZE] + objects[b, SIZE])
    for k in range(BANDS, objects.shape[1], 2):
        step = objects[a, k] - objects[b, k]
        objects[b, k] += step * share
        objects[b, k + 1] += objects[a, k + 1] + step * step * share * objects[b, SIZE]
    objects[b, SIZE] += objects[a, SIZE]
    parents[a] = b
    changed[a] = changed[b] = True


@_kernel
def _heterogeneity(objects: Array, a: np.uint32, b: np.uint32, shared: int, rule: Array) -> float:
    """That of the union of two objects, after Baatz and Schäpe."""
    size, product = objects[a, SIZE] + objects[b, SIZE], objects[a, SIZE] * objects[b, SIZE]
    colour = 0.0
    for k in range(BANDS, objects.shape[1], 2):
        step = objects[a, k] - objects[b, k]
        colour += math.sqrt(size * (objects[a, k + 1] + objects[b, k + 1]) + step * step * product)
    length = objects[a, PERIMETER] + objects[b, PERIMETER] - 2.0 * shared
    height = max(objects[a, BOTTOM], objects[b, BOTTOM]) - min(objects[a, TOP], objects[b, TOP])
    width = max(objects[a, RIGHT], objects[b, RIGHT]) - min(objects[a, LEFT], objects[b, LEFT])
    shape, compactness = rule[1], rule[2]
    form = compactness * math.sqrt(size) + (1 - compactness) * size / (2 * (height + width))
    return float((1 - shape) * colour + shape * length * form)


@_kernel
def contract(
    objects: Array,
    borders: Array,
    ranks: Array,
    parents: Array,
    changed: Array,
    heads: Array,
    chain: Array,
    moved: Array,
) -> tuple[int, int]:
    """Hand merged objects' borders to their unions, and put them last, the smaller object first.

    Returns how many borders are untouched, and how many there are. The first loops write every
    row and choose by counting, because a branch that goes either way would cost more.
    """
    kept = touched = np.uint32(0)
    for border in range(len(borders)):
        a, b = parents[borders[border, FIRST]], parents[borders[border, SECOND]]
        shared, marked = borders[border, SHARED], borders[border, MARKED]
        _put(borders, kept, a, b, shared, marked)
        _put(moved, touched, min(a, b), max(a, b), shared, marked)
        ranks[kept], stale = ranks[border], changed[a] | changed[b]
        kept, touched = np.uint32(kept + (not stale)), np.uint32(touched + (stale & (a != b)))
    for border in range(touched):
        a, b = moved[border, FIRST], moved[border, SECOND]
        swap = (a ^ b) * (objects[a, SIZE] > objects[b, SIZE])
        moved[border, FIRST], moved[border, SECOND] = a ^ swap, b ^ swap
    count = kept
    for border in range(touched):
        a, b = moved[border, FIRST], moved[border, SECOND]
        twin = heads[a]  # the smaller object has the shorter list
        while twin != NOWHERE and borders[twin, SECOND] != b:
            twin = chain[twin]
        if twin == NOWHERE:
            _put(borders, count, a, b, moved[border, SHARED], moved[border, MARKED])
            chain[count], heads[a], count = heads[a], count, np.uint32(count + 1)
        else:
            borders[twin, SHARED] += moved[border, SHARED]
            borders[twin, MARKED] += moved[border, MARKED]
    return int(kept), int(count)


@_kernel
def rank_borders(
    objects: Array,
    borders: Array,
    ranks: Array,
    changed: Array,
    heads: Array,
    method: int,
    rule: Array,
) -> None:
    """Rank by cost, then by size, which keeps flat areas growing evenly, then at random.

    Costs are compared to about 1%. On a smooth slope, exact costs would make each object wait for
    the next, all the way down.
    """
    for border in range(len(borders)):
        coming = min(border + _AHEAD, len(borders) - 1)
        prefetch(objects, borders[coming, FIRST])
        prefetch(objects, borders[coming, SECOND])
        a, b = borders[border, FIRST], borders[border, SECOND]
        heads[a], changed[a], changed[b], cost, allowed = NOWHERE, False, False, 0.0, True
        if method == MULTIRESOLUTION:
            cost = _heterogeneity(objects, a, b, borders[border, SHARED], rule)
            cost -= objects[a, HETEROGENEITY] + objects[b, HETEROGENEITY]
        elif method == WATERSHED:
            per_a, per_b = 1 / objects[a, SIZE], 1 / objects[b, SIZE]
            for k in range(BANDS, objects.shape[1], 2):
                spread = math.sqrt(objects[a, k + 1] * per_a) - math.sqrt(objects[b, k + 1] * per_b)
                cost += 0.5 * (abs(objects[a, k] - objects[b, k]) + abs(spread))
        else:
            allowed = 2 * borders[border, MARKED] < borders[border, SHARED]
            for k in range(BANDS, objects.shape[1], 2):
                cost = max(cost, abs(objects[a, k] - objects[b, k]))
        bits = np.int64(np.float32(cost).view(np.int32))
        bits ^= (bits >> 31) & 0x7FFFFFFF  # so that negative costs sort too
        size = np.int64(np.float32(objects[a, SIZE] + objects[b, SIZE]).view(np.int32)) >> 23
        scatter = (np.int64(a) * 0x2545F491 ^ np.int64(b)) * 0x5851F42D4C957F2D >> 40
        rank = bits >> 17 << 32 | size << 24 | scatter & 0xFFFFFF
        ranks[border] = rank + (NEVER - rank) * (not (allowed & (cost < rule[0])))


@_kernel
def merge_best(
    objects: Array,
    borders: Array,
    ranks: Array,
    parents: Array,
    changed: Array,
    held: Array,
    best: Array,
    chosen: Array,
    method: int,
    rule: Array,
) -> int:
    """Merge the objects that are each other's best, unless they are held, and count the merges."""
    allowed = count = np.uint32(0)
    for border in range(len(borders)):
        chosen[allowed], allowed = border, np.uint32(allowed + (ranks[border] != NEVER))
    for border in chosen[:allowed]:
        best[borders[border, FIRST]] = best[borders[border, SECOND]] = NEVER
    for border in chosen[:allowed]:
        a, b = borders[border, FIRST], borders[border, SECOND]
        best[a], best[b] = min(best[a], ranks[border]), min(best[b], ranks[border])
    for border in chosen[:allowed]:
        a, b, rank = borders[border, FIRST], borders[border, SECOND], ranks[border]
        fits = (best[a] == rank) & ((best[b] == rank) | (method != MULTIRESOLUTION))
        chosen[count], count = border, np.uint32(count + (fits > (held[a] | held[b])))
    merges = 0
    for place in range(np.int64(count)):
        border, coming = chosen[place], chosen[min(place + _AHEAD, int(count) - 1)]
        prefetch(objects, borders[coming, FIRST])
        prefetch(objects, borders[coming, SECOND])
        a, b = borders[border, FIRST], borders[border, SECOND]
        mutual = (best[b] == ranks[border]) > changed[b]
        # Taking turns, a lake would need a pass for each of its pixels.
        lopsided = (parents[b] == b) & (objects[b, SIZE] >= _LOPSIDED * objects[a, SIZE])
        if changed[a] >= (mutual | (lopsided & (method != MULTIRESOLUTION))):
            continue
        if method == MULTIRESOLUTION:
            shared = borders[border, SHARED]
            objects[b, HETEROGENEITY] = _heterogeneity(objects, a, b, shared, rule)
            objects[b, PERIMETER] += objects[a, PERIMETER] - 2.0 * shared
            for k in range(2):
                objects[b, TOP + k] = min(objects[a, TOP + k], objects[b, TOP + k])
                objects[b, BOTTOM + k] = max(objects[a, BOTTOM + k], objects[b, BOTTOM + k])
        _join(objects, parents, changed, a, b)
        merges += 1
    return merges


@_kernel
def merge_marked(objects: Array, borders: Array, parents: Array, changed: Array) -> None:
    for border in range(len(borders)):
        if borders[border, MARKED]:
            a, b = _root(parents, borders[border, FIRST]), _root(parents, borders[border, SECOND])
            if a != b:
                _join(objects, parents, changed, max(a, b), min(a, b))


@_kernel
def _nearest(
    objects: Array,
    borders: Array,
    parents: Array,
    held: Array,
    work: Array,
    following: Array,
    a: np.uint32,
) -> np.uint32:
    """The neighbour with the nearest spectrum, or `a` itself if it has none or must wait."""
    b, nearest, longest, waits = a, math.inf, 0, held[a]
    side, laps = work[a, 0], 0
    while laps < 2:  # the second lap clears the lengths
        other = _root(parents, borders[side >> 1, 1 - (side & 1)])
        if laps:
            work[other, 1] = 0
        elif other != a:
            work[other, 1] += borders[side >> 1, SHARED]
            waits |= held[other]
            distance, length = 0.0, work[other, 1]
            for k in range(BANDS, objects.shape[1], 2):
                distance += (objects[a, k] - objects[other, k]) ** 2
            longer = length > longest or (length == longest and other < b)
            if distance < nearest or (distance == nearest and longer):
                b, nearest, longest = other, distance, length
        side = following[side]
        laps += side == work[a, 0]
    return a if waits else b


@_kernel
def merge_small(
    objects: Array,
    borders: Array,
    parents: Array,
    changed: Array,
    held: Array,
    queues: Array,
    entries: Array,
    work: Array,
    following: Array,
) -> None:
    """Merge objects under `len(queues)` pixels, smallest first, unless a held one is involved.

    Each size has a queue, linked through `entries`. Each small object has a ring of the sides of
    its borders, linked through `following`; `work` holds one of them, and a length for ties.
    """
    least, queued = len(queues), 0
    for side in range(2 * len(borders)):
        own = borders[side >> 1, side & 1]
        if objects[own, SIZE] < least and work[own, 0] < 0:
            work[own, 0] = following[side] = side
        elif objects[own, SIZE] < least:
            following[side], following[work[own, 0]] = following[work[own, 0]], side
    for own in range(len(objects) - 1, -1, -1):
        if work[own, 0] >= 0:
            size = int(objects[own, SIZE])
            entries[queued, 0], entries[queued, 1], queues[size] = own, queues[size], queued
            queued += 1
    for size in range(1, least):
        while queues[size] >= 0:
            a, queues[size] = np.uint32(entries[queues[size], 0]), entries[queues[size], 1]
            if parents[a] != a or objects[a, SIZE] != size:
                continue
            b = _nearest(objects, borders, parents, held, work, following, a)
            if b == a:
                continue
            _join(objects, parents, changed, a, b)
            grown = int(objects[b, SIZE])
            if grown < least:
                one, two = work[a, 0], work[b, 0]
                following[one], following[two] = following[two], following[one]
                entries[queued, 0], entries[queued, 1], queues[grown] = b, queues[grown], queued
                queued += 1
