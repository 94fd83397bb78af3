"""Counting the votes of the leaves that a chunk's masks reach."""

from typing import NamedTuple

import numpy as np
from numba import extending  # not its submodule first: two threads importing it would deadlock

from vereda.classify.trees.bits import (
    WIDTH,
    WORDS,
    add_where,
    anybody,
    count_ones,
    load,
    new_masks,
    nobody,
    store,
)
from vereda.classify.trees.descent import GROUP, LEAVES, Layout, Queue, Sides, descend, find_sides
from vereda.classify.trees.table import MAX_CLASSES
from vereda.engine.compiler import compiled

TOO_CLOSE = MAX_CLASSES  # in place of a label that depends on the order in which shares are added
_ROUNDING = 1e-6  # more than a float64 sum over the most trees allowed can be off by


class Tally(NamedTuple):
    """One chunk's votes. Each step clears what it has read, ready for the next chunk."""

    hits: np.ndarray  # a mask per pure leaf of `Layout`
    digit: np.ndarray  # one mask, for handing a binary digit of the votes to `add_where`
    votes: np.ndarray  # (class, pixel), from pure leaves
    shares: np.ndarray  # (pixel, class), from mixed leaves
    leaders: np.ndarray  # (pixel,)
    most: np.ndarray  # (pixel,), the leaders' votes


def new_tally(classes: int) -> Tally:
    """Make an empty tally."""
    hits = new_masks(classes * GROUP)
    hits.fill(0)
    votes, shares = np.zeros((classes, WIDTH), np.uint16), np.zeros((WIDTH, classes))
    return Tally(hits, new_masks(1), votes, shares, *np.zeros((2, WIDTH), np.uint16))


@compiled
def vote(
    layout: Layout,
    ranks: np.ndarray,
    order: np.ndarray,
    sides: Sides,
    queue: Queue,
    tally: Tally,
    labels: np.ndarray,
    scores: np.ndarray,
    offset: int,
) -> None:
    """Fill `labels` and, unless it has no rows, `scores` for the ranked pixels from `offset` on."""
    trees = len(layout.roots)
    for start in range(0, len(order), WIDTH):
        pixels = order[start : start + WIDTH]
        find_sides(ranks, pixels, sides)
        any_mixed = False
        for first in range(0, trees, GROUP):
            end = descend(layout.roots[first : first + GROUP], layout.splits, sides, queue)
            any_mixed |= _collect_leaves(queue, end, layout.shares, tally)
            _count_hits(tally)

        for label in range(len(scores)):
            for pixel in range(len(pixels)):
                total = tally.votes[label, pixel] + tally.shares[pixel, label]
                scores[label, np.uint64(offset + pixels[pixel])] = total / trees
        if any_mixed:
            _elect_with_shares(tally)
        else:
            _elect(tally)
        for pixel in range(len(pixels)):
            labels[np.uint64(offset + pixels[pixel])] = tally.leaders[pixel]


@extending.register_jitable
def _collect_leaves(queue: Queue, end: int, leaf_shares: np.ndarray, tally: Tally) -> bool:
    """Move the queue's leaves into the hits or the shares, and tell whether any was mixed."""
    links, masks, hits, shares = queue.links, queue.masks, tally.hits, tally.shares
    any_mixed = False
    for place in range(LEAVES, end):
        leaf = ~links[place]
        if leaf < len(hits):
            store(hits, leaf, load(hits, leaf) | load(masks, place))
            continue
        any_mixed = True
        row = np.uint64(leaf - len(hits))
        for word in range(WORDS):
            bits = np.int64(masks[place, word])
            while bits:
                pixel = np.uint64(word * 64 + count_ones(~bits & (bits - 1)))  # the lowest bit
                bits &= bits - 1
                for label in range(shares.shape[1]):
                    shares[pixel, label] += leaf_shares[row, label]
    return any_mixed


@extending.register_jitable
def _count_hits(tally: Tally) -> None:
    """Turn a group's hits into votes, adding all pixels' counts at once, digit by digit."""
    hits, stored, votes = tally.hits, tally.digit, tally.votes
    for label in range(len(votes)):
        ones = twos = fours = eights = nobody()
        for leaf in range(label * GROUP, (label + 1) * GROUP):
            carry = load(hits, leaf)
            store(hits, leaf, nobody())
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, eights = fours ^ carry, eights | (fours & carry)
        for power, digit in enumerate((ones, twos, fours, eights)):
            if anybody(digit):
                store(stored, 0, digit)
                add_where(votes[label], stored[0], 1 << power)


@extending.register_jitable
def _elect(tally: Tally) -> None:
    """Choose the leaders when every leaf reached was pure."""
    leaders, most = tally.leaders, tally.most
    for pixel in range(WIDTH):
        leaders[pixel] = most[pixel] = 0
    for label in range(len(tally.votes)):
        votes = tally.votes[label]
        # Written with max rather than if, which the compiler would not vectorise.
        for pixel in range(WIDTH):
            leaders[pixel] = max(leaders[pixel], np.uint16(label * (votes[pixel] > most[pixel])))
            most[pixel] = max(most[pixel], votes[pixel])
            votes[pixel] = 0


@extending.register_jitable
def _elect_with_shares(tally: Tally) -> None:
    """Choose the leaders, leaving open those that rounding could have decided."""
    votes, shares = tally.votes, tally.shares
    for pixel in range(WIDTH):
        leader, most, second, mixed = 0, -1.0, -1.0, 0.0
        for label in range(len(votes)):
            total = votes[label, pixel] + shares[pixel, label]
            mixed += shares[pixel, label]
            votes[label, pixel] = shares[pixel, label] = 0
            if total > most:
                leader, most, second = label, total, most
            elif total > second:
                second = total
        tally.leaders[pixel] = TOO_CLOSE if mixed and most - second < _ROUNDING else leader
