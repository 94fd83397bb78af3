"""Patches of one tile of a map, held as runs of equal pixels along its rows.

A run's end is row x STRIDE + the column after its last pixel. Class -1 is nodata. A patch's rank is
its size and then its class in one number, so that the greater rank is the larger patch, or of
equal ones the lower code.
"""

from typing import Any

import numpy as np

from vereda.engine import Array
from vereda.engine.compiler import compiled, inlined

STRIDE = 1024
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
def merged_runs(ends: Array, patches: Array, classes: Array, width: int) -> tuple[Array, Array]:
    """The runs once each patch has taken its new class."""
    new_ends, new_classes, count = np.empty_like(ends), np.empty_like(ends), 0
    for run in range(len(ends)):
        own, following = classes[patches[run]], classes[patches[min(run + 1, len(ends) - 1)]]
        new_ends[count], new_classes[count] = ends[run], own
        count += (own != following) | (ends[run] & (STRIDE - 1) == width)
    return new_ends[:count], new_classes[:count]


@compiled
def paint(ends: Array, patches: Array, values: Array, pixels: Array) -> None:
    """Give each pixel its patch's value."""
    run = 0
    for row in range(len(pixels)):
        line = pixels[row]
        for column in range(len(line)):
            line[column] = values[patches[np.uint64(run)]]
            run += ends[np.uint64(run)] == row * STRIDE + column + 1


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
        a, b = _root(parents, pairs[pair, 0]), _root(parents, pairs[pair, 1])
        parents[max(a, b)] = min(a, b)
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


@inlined
def _note(offers: Array, count: Any, a: int, b: int, small: Array) -> Any:
    offers[count, 0], offers[count, 1] = a, b
    count += np.uint64(small[a] & (a != b))
    offers[count, 0], offers[count, 1] = b, a
    return count + np.uint64(small[b] & (a != b))


@compiled
def neighbours(
    ends: Array, pairs: Array, patches: Array, ranks: Array, on_edge: Array, width: int, least: int
) -> tuple[Array, Array]:
    """Each small patch's best rank among the inner patches that it touches, and the pairs of a
    small patch with one on the tile's edge, whose rank is not known here."""
    small = (ranks > 0) & (ranks < least * CODES)
    offers, count = np.empty((2 * (len(pairs) + len(ends)), 2), np.uint32), np.uint64(0)
    for pair in range(len(pairs)):
        count = _note(offers, count, patches[pairs[pair, 0]], patches[pairs[pair, 1]], small)
    for run in range(len(ends) - 1):
        beside = patches[run + 1] if ends[run] & (STRIDE - 1) != width else patches[run]
        count = _note(offers, count, patches[run], beside, small)
    best, inner, kept = np.zeros(len(ranks), np.int64), ranks * ~on_edge, np.uint64(0)
    last = np.full(len(ranks), len(ranks), np.uint32)
    for pair in range(count):
        own, other = offers[pair, 0], offers[pair, 1]
        best[own] = max(best[own], inner[other])
        offers[kept, 0], offers[kept, 1] = own, other
        kept += np.uint64((inner[other] != ranks[other]) & (last[own] != other))
        last[own] = other
    return best, offers[:kept]


@compiled
def offer(best: Array, pairs: Array, ranks: Array) -> None:
    """Raise each pair's first patch's `best` to the rank of its second."""
    for pair in range(len(pairs)):
        best[pairs[pair, 0]] = max(best[pairs[pair, 0]], ranks[pairs[pair, 1]])


def classes_of(ranks: Array) -> Array:
    return np.where(ranks > 0, CODES - 1 - (ranks & (CODES - 1)), -1).astype(np.int32)


def absorbed(ranks: Array, best: Array, least: int) -> Array:
    """Each patch's next class: a small one takes its best neighbour's, if that outranks it."""
    return classes_of(
        np.where((ranks > 0) & (ranks < least * CODES), np.maximum(ranks, best), ranks)
    )
