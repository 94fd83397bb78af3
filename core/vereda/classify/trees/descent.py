"""Descent of the trees by a whole chunk of pixels at once, as bit masks.

A split divides the mask that reaches it with one AND, and an empty mask goes no further. The
pixels of a chunk are alike, so most of each tree is never visited.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import extending  # not its submodule first: two threads importing it would deadlock

from vereda.classify.trees.bits import WIDTH, anybody, count_ones, load, new_masks, nobody, store
from vereda.classify.trees.ranks import Scale
from vereda.classify.trees.table import Table
from vereda.engine.compiler import compiled

GROUP = 15  # trees that descend together; their votes for a class fit in four bits
_LEVEL = GROUP * WIDTH + 1  # each pixel is at one node of each tree, and one place is spare
LEAVES = 2 * _LEVEL  # the queue holds two levels of splits, then the leaves reached


class Layout(NamedTuple):
    """The trees as the descent reads them.

    Links are as in `Table`, but a pure leaf is `class * GROUP + tree % GROUP` and the mixed
    leaves follow those.
    """

    roots: np.ndarray
    splits: np.ndarray  # (split, 3): rank, link for the pixels in its mask, link for the rest
    shares: np.ndarray


class Sides(NamedTuple):
    """For every rank, the mask of a chunk's pixels on one side of it.

    Ranks with no pixel between them share a mask: a rank's is the one whose index is the number
    of occupied ranks up to and including it.
    """

    occupied: np.ndarray  # a bit per rank
    before: np.ndarray  # per word of `occupied`, the bits set in earlier words
    masks: np.ndarray
    ranks: np.ndarray  # (pixel, axis)
    everybody: np.ndarray  # one mask, full except in the last chunk


class Queue(NamedTuple):
    """Nodes to visit, each with the pixels that reach it."""

    links: np.ndarray
    masks: np.ndarray
    level: np.ndarray  # the splits being visited, with a mask's index in place of the rank


def lay_out(table: Table, scale: Scale) -> Layout:
    """Rewrite the table in ranks, with leaves that say where their vote goes."""
    layout = Layout(table.roots.copy(), np.empty((len(table.feature), 3), np.int32), table.shares)
    inverted = np.zeros(scale.axes[-1].feature + 1, np.uint8)
    inverted[[axis.feature for axis in scale.axes[1::2]]] = 1  # see `find_sides`
    _link(table, scale.split_ranks, inverted, np.empty(len(table.feature), np.uint8), layout)
    return layout


def new_sides(scale: Scale) -> Sides:
    """Make room for one chunk's masks."""
    words, axes = scale.size // 64 + 1, len(scale.axes)
    masks = new_masks(min(scale.size, axes * WIDTH) + 1)
    ranks = np.empty((WIDTH, axes), np.uint32)
    return Sides(np.empty(words, np.uint64), np.empty(words, np.uint32), masks, ranks, new_masks(1))


def new_queue() -> Queue:
    """Make room for one group's descent."""
    return Queue(
        np.empty(3 * _LEVEL, np.int32), new_masks(3 * _LEVEL), np.empty((_LEVEL, 3), np.int32)
    )


@compiled
def _link(
    table: Table, ranks: np.ndarray, inverted: np.ndarray, places: np.ndarray, layout: Layout
) -> None:
    classes = table.shares.shape[1]

    def relink(link: int, place: int) -> int:
        if link >= 0:
            places[link] = place
            return link
        return ~(~link * GROUP + place if ~link < classes else ~link + classes * (GROUP - 1))

    for tree in range(len(table.roots)):
        layout.roots[tree] = relink(table.roots[tree], tree % GROUP)
    for split in range(len(ranks)):
        layout.splits[split, 0] = ranks[split]
        for side in range(2):
            child = table.children[split, side ^ inverted[table.feature[split]]]
            layout.splits[split, 1 + side] = relink(child, places[split])


@extending.register_jitable
def _mask_index(occupied: np.ndarray, before: np.ndarray, rank: int) -> int:
    word = np.uint64(rank >> 6)
    index: int = before[word] + count_ones(occupied[word] << np.uint64(~rank & 63))
    return index


@extending.register_jitable
def find_sides(all_ranks: np.ndarray, pixels: np.ndarray, sides: Sides) -> None:
    """Fill `sides` for the given pixels of the (axis, pixel) ranks."""
    occupied, before, masks, ranks, everybody = sides
    axes = len(all_ranks)
    for word in range(len(occupied)):
        occupied[word] = 0
    for pixel in range(len(pixels)):
        for axis in range(axes):
            ranks[pixel, axis] = all_ranks[axis, pixels[pixel]]
    for pixel in range(len(pixels)):
        for axis in range(axes):
            rank = ranks[pixel, axis]
            occupied[np.uint64(rank >> 6)] |= 1 << (rank & 63)
    count = 0
    for word in range(len(occupied)):
        before[word] = count
        count += count_ones(occupied[word])

    for index in range(count + 1):
        store(masks, index, nobody())
    store(everybody, 0, nobody())
    for pixel in range(len(pixels)):
        everybody[0, pixel >> 6] |= 1 << (pixel & 63)
        for axis in range(axes):
            index = _mask_index(occupied, before, ranks[pixel, axis])
            masks[np.uint64(index), pixel >> 6] |= 1 << (pixel & 63)
    # Each pixel flips once per axis, so a mask holds the pixels at or below its rank on the
    # first axis, those above it on the second, and so on by turns.
    flipped = nobody()
    for index in range(count + 1):
        flipped = flipped ^ load(masks, index)
        store(masks, index, flipped)


@extending.register_jitable
def descend(roots: np.ndarray, splits: np.ndarray, sides: Sides, queue: Queue) -> int:
    """Send the chunk down a group of trees, a level at a time and without branches.

    The leaves reached are left in the queue, from `LEAVES` up to the place returned.
    """
    occupied, before, side_masks = sides.occupied, sides.before, sides.masks
    links, masks, level = queue

    def push(link: int, mask: Any, splits_end: int, leaves_end: int) -> tuple[int, int]:
        # An empty mask is written too, but the next one overwrites it.
        is_leaf, reached = link < 0, anybody(mask)
        place = leaves_end if is_leaf else splits_end
        links[np.uint64(place)] = link
        store(masks, place, mask)
        return splits_end + (reached > is_leaf), leaves_end + (reached & is_leaf)

    start, end, leaves_end = 0, 0, LEAVES
    for root in roots:
        end, leaves_end = push(root, load(sides.everybody, 0), end, leaves_end)
    while end > start:
        next_start = next_end = _LEVEL - start
        # Fetching the whole level first lets its cache misses overlap.
        for i in range(end - start):
            split = np.uint32(links[np.uint64(start + i)])
            for column in range(3):
                level[i, column] = splits[split, column]
        for i in range(end - start):
            level[i, 0] = _mask_index(occupied, before, level[i, 0])
        for i in range(end - start):
            arrived = load(masks, start + i)
            inside = arrived & load(side_masks, level[i, 0])
            first, second = level[i, 1], level[i, 2]
            next_end, leaves_end = push(first, inside, next_end, leaves_end)
            next_end, leaves_end = push(second, arrived ^ inside, next_end, leaves_end)
        start, end = next_start, next_end
    return leaves_end
