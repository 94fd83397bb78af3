"""Patches of one tile of a map, held as runs of equal pixels along its rows.

A run's end is row x STRIDE + the column after its last pixel. Class -1 is nodata. A patch's rank is
its size and then its class in one number, so that the greater rank is the larger patch, or of
equal ones the lower code.
"""

import numpy as np

from vereda.engine import Array
from vereda.engine.compiler import compiled, inlined

_SHIFT = 10
STRIDE = 1 << _SHIFT
CODES = 1 << 16


@compiled
def runs_of(codes: Array) -> tuple[Array, Array]:
    height, width = codes.shape
    ends, classes, count = np.empty(codes.size, np.int32), np.empty(codes.size, np.int32), 0
    for row in range(height):
        line = codes[row]
        for column in range(1, width):
            ends[np.uint64(count)], classes[np.uint64(count)] = (
                row * STRIDE + column,
                line[column - 1],
            )
            count += line[column] != line[column - 1]
        ends[count], classes[count] = row * STRIDE + width, line[width - 1]
        count += 1
    return ends[:count], classes[:count]


@compiled
def paint(ends: Array, patches: Array, values: Array, pixels: Array) -> None:
    """Give each pixel its patch's value: mark where it changes, then carry it along."""
    flat, width = pixels.reshape(-1), pixels.shape[1]
    flat[:] = 0
    start, carried = np.uint64(0), flat[0]
    for run in range(len(ends)):
        value = values[patches[run]]
        flat[start], carried = value ^ carried, value
        start = np.uint64((ends[run] >> _SHIFT) * width + (ends[run] & (STRIDE - 1)))
    carried = flat[0]
    for pixel in range(1, len(flat)):
        carried ^= flat[np.uint64(pixel)]
        flat[np.uint64(pixel)] = carried


@compiled
def contacts(ends: Array, width: int, diagonal: bool) -> Array:
    """(pair, 2): the runs that touch from one row to the next."""
    pairs = np.empty((3 * len(ends) + 3, 2), np.uint32)
    upper, lower, count = 0, 1, 0
    while ends[lower - 1] != width:
        lower += 1
    while lower < len(ends):
        above, below = ends[np.uint64(upper)] + STRIDE, ends[np.uint64(lower)]
        at = np.uint64(count)
        pairs[at, 0], pairs[at, 1] = upper, lower
        pairs[at + np.uint64(1), 0], pairs[at + np.uint64(1), 1] = upper + 1, lower
        pairs[at + np.uint64(2), 0], pairs[at + np.uint64(2), 1] = upper, lower + 1
        count += 1 + 2 * (diagonal & (above == below) & (below & (STRIDE - 1) != width))
        upper, lower = upper + (above <= below), lower + (below <= above)
    return pairs[:count]


@inlined
def _root(parents: Array, member: int) -> int:
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member


@compiled
def join(pairs: Array, classes: Array) -> tuple[Array, int]:
    """Number the groups that pairs of one class connect. Returns the numbers and their count."""
    parents = np.empty(len(classes), np.uint32)
    for member in range(len(classes)):
        parents[member] = member
    alike, count = np.empty(len(pairs) + 1, np.uint32), 0
    for pair in range(len(pairs)):
        alike[np.uint64(count)] = pair
        count += classes[pairs[pair, 0]] == classes[pairs[pair, 1]]
    for pair in alike[:count]:
        early, late = min(pairs[pair, 0], pairs[pair, 1]), max(pairs[pair, 0], pairs[pair, 1])
        if parents[late] == late or parents[late] == parents[early]:  # nearly always: no search
            parents[late] = parents[early]
        else:
            a, b = _root(parents, early), _root(parents, late)
            parents[max(a, b)] = parents[early] = parents[late] = min(a, b)
    numbers, count = np.empty(len(classes), np.uint32), 0
    for member in range(len(classes)):  # a parent always comes before its children
        numbers[member] = count
        numbers[member] = numbers[parents[member]]
        count += parents[member] == member
    return numbers, count


@compiled
def measure(
    ends: Array, classes: Array, patches: Array, count: int, width: int
) -> tuple[Array, Array]:
    """Each patch's rank, which is 0 for nodata, and (row, 2) patches at the two sides."""
    ranks, sides = np.zeros(count, np.int64), np.empty((ends[-1] // STRIDE + 1, 2), np.uint32)
    start = row = 0
    for run in range(len(ends)):
        patch, end = patches[run], ends[run] & (STRIDE - 1)
        if classes[run] >= 0:
            ranks[patch] = (ranks[patch] + (end - start) * CODES) | (CODES - 1 - classes[run])
        if start == 0:
            sides[row, 0] = patch
        start = end
        if end == width:
            sides[row, 1], start, row = patch, 0, row + 1
    return ranks, sides


@compiled
def borders(
    pairs: Array, ends: Array, width: int, patches: Array, ranks: Array, least: int
) -> Array:
    """(pair, 2): the patches of the `pairs`, and of the runs that follow each other in a row.

    Only a small patch changes, so pairs without one are left out, as are most repeats.
    """
    weight = np.empty(len(ranks), np.int8)
    for patch in range(len(ranks)):
        weight[patch] = (ranks[patch] < least * CODES) - 3 * (ranks[patch] == 0)
    kept, count = np.empty((len(pairs) + len(ends) + 1, 2), np.uint32), np.uint64(0)
    for pair in range(len(pairs)):
        a, b = patches[pairs[pair, 0]], patches[pairs[pair, 1]]
        kept[count, 0], kept[count, 1] = min(a, b), max(a, b)
        count += np.uint64((a != b) & (weight[a] + weight[b] > 0))
    for run in range(len(ends) - 1):
        a, b = patches[run], patches[run + 1]
        kept[count, 0], kept[count, 1] = min(a, b), max(a, b)
        count += np.uint64((ends[run] & (STRIDE - 1) != width) & (weight[a] + weight[b] > 0))
    keys, distinct = kept[:count].reshape(-1).view(np.uint64), np.uint64(0)
    seen = np.zeros(1 << 14, np.uint64)
    for key in keys:
        slot = key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(50)
        keys[distinct] = key
        distinct += np.uint64(seen[slot] != key)
        seen[slot] = key
    return kept[:distinct]


@compiled
def rim_of(
    edge: Array, pairs: Array, ranks: Array, least: int
) -> tuple[Array, Array, Array, Array, bool]:
    """Renumber the patches on the tile's edge.

    Gives those patches, the edge in their new numbers, each one's best rank among the inner patches
    that it touches, their pairs with each other, and whether an inner patch may still change.
    """
    numbers, rim, count = np.full(len(ranks), -1, np.int32), np.empty_like(edge), 0
    for patch in edge:
        if numbers[patch] < 0:
            numbers[patch], rim[count] = count, patch
            count += 1
    small = ranks < least * CODES
    watched = small & (numbers >= 0)
    best, among, kept = np.zeros(count, np.int64), np.empty_like(pairs), 0
    restless = False
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if not (watched[a] | watched[b]):
            restless = True
        elif numbers[a] >= 0 and numbers[b] >= 0:
            among[kept, 0], among[kept, 1] = numbers[a], numbers[b]
            kept += 1
        else:
            outer, inner = (a, b) if watched[a] else (b, a)
            best[numbers[outer]] = max(best[numbers[outer]], ranks[inner])
            restless |= small[inner]
    return rim[:count], numbers[edge].astype(np.uint32), best, among[:kept].copy(), restless


@compiled
def offer(best: Array, pairs: Array, ranks: Array) -> None:
    """Raise each patch's `best` to the highest rank that it is paired with."""
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        best[a], best[b] = max(best[a], ranks[b]), max(best[b], ranks[a])


@compiled
def pooled(ranks: Array, classes: Array, groups: Array, count: int) -> Array:
    """The ranks of groups of patches, each group being of one class."""
    total = np.zeros(count, np.int64)
    for patch in range(len(ranks)):
        if classes[patch] >= 0:
            size = (total[groups[patch]] & -CODES) + (ranks[patch] & -CODES)
            total[groups[patch]] = size | (CODES - 1 - classes[patch])
    return total


def classes_of(ranks: Array) -> Array:
    return np.where(ranks > 0, CODES - 1 - (ranks & (CODES - 1)), -1).astype(np.int32)


def absorbed(ranks: Array, best: Array, least: int) -> Array:
    """Each patch's next class: a small one takes its best neighbour's, if that outranks it."""
    return classes_of(
        np.where((ranks > 0) & (ranks < least * CODES), np.maximum(ranks, best), ranks)
    )
