"""Grow one tree of a forest, drawing bands and thresholds in the order that scikit-learn does."""

import numpy as np
from numba import float32, float64, int64, uint32, uint64

from vereda.classify.grower.cuts import apart, best_cut, impurity, impurity_at, weight_and_squares
from vereda.classify.grower.room import COUNT_SHIFT, RANK_SHIFT, Room, Rows, entry, step
from vereda.classify.grower.sorting import sort_few, sort_many
from vereda.engine import Array

LARGEST_DRAW = 2**31 - 1


@step
def _next_state(state: int) -> int:
    """Marsaglia's (2003) 32-bit xorshift. A draw is the state's low 31 bits."""
    state ^= state << 13 & 0xFFFFFFFF
    state ^= state >> 17
    return state ^ state << 5 & 0xFFFFFFFF


@step
def _round_down(threshold: float) -> float32:
    nearest = float32(threshold)
    return np.nextafter(nearest, float32(-np.inf)) if nearest > threshold else nearest


@step
def _gather(keys: Array, rows: Array, column: Array) -> tuple[float, float]:
    low, high = float32(np.inf), float32(-np.inf)
    for i in range(uint64(len(rows))):
        column[i] = key = keys[rows[i]]
        low, high = key if key < low else low, key if key > high else high
    return low, high


@step
def _find_runs(rows: Array, labels: Array, counts: Array, tags: Array, totals: Array) -> int:
    """Tag the rows, add up each class's weight, and give the number of classes."""
    runs, i, size = 0, uint64(0), uint64(len(rows))
    while i < size:
        label, total = labels[rows[i]], 0
        while i < size and labels[rows[i]] == label:
            count = int64(counts[rows[i]])
            tags[i], total, i = count << COUNT_SHIFT | runs, total + count, i + uint64(1)
        totals[runs], runs = total, runs + 1
    return runs


@step
def _part(rows: Array, column: Array, cut: float, spare: Array) -> int64:
    """Move the rows up to the cut to the front. Both sides keep their order."""
    kept = uint64(0)
    for i in range(uint64(len(rows))):
        rows[kept] = spare[i - kept] = rows[i]
        kept += uint64(column[i] <= cut)
    for i in range(uint64(len(rows)) - kept):
        rows[kept + i] = spare[i]
    return int64(kept)


@step
def _split(
    taught: Rows, rows: Array, runs: int, flat: int, state: int, extra: bool, least: int, room: Room
) -> tuple[int, float, int, int, int]:
    """Try the root of the number of bands, or more while all are flat, and part the rows.

    Gives the band, its threshold, how many rows went left (0 for none), and `flat` and `state`.
    """
    deck, items, totals, size = room.deck, room.items, room.totals, len(rows)
    best, chosen, cut, threshold, free = np.inf, 0, float32(0), float32(0), 0
    inherited, blanks, untried, draws = flat, 0, len(deck), 0
    while untried > flat and ((draws + 1) * (draws + 1) <= len(deck) or untried == len(deck)):
        state, draws = _next_state(state), draws + 1
        choices = untried - (flat - inherited) - blanks
        place = blanks + int64(uint32(state & LARGEST_DRAW) % uint32(choices))
        if place < inherited:  # a band that was flat in the parent still takes up a draw
            blanks += 1
            continue
        place += flat - inherited
        band, column = deck[place], room.columns[free]
        low, high = _gather(taught.keys[band], rows, column)
        levels = taught.levels[band]
        if not (apart(low, high) if extra else apart(levels[int(low)], levels[int(high)])):
            deck[place], deck[flat], flat = deck[flat], band, flat + 1
            continue
        untried -= 1
        deck[place], deck[untried] = deck[untried], band
        if extra:
            state = _next_state(state)
            drawn = (float64(high) - low) * (state & LARGEST_DRAW) / LARGEST_DRAW + low
            at = low if drawn == high else _round_down(drawn)
            after = impurity_at(column, size, at, totals, runs, room.spare_rows, least)
            if after < best:
                best, chosen, cut, threshold, free = after, band, at, at, 1 - free
            continue
        if size <= len(room.below):
            sort_few(column, size, room)
        else:
            sort_many(column, size, low, high, room)
        best, last = best_cut(size, levels, runs, least, best, room)
        if last >= 0:
            rank, next_rank = items[last] >> RANK_SHIFT, items[last + 1] >> RANK_SHIFT
            threshold = _round_down((float64(levels[rank]) + levels[next_rank]) / 2)
            chosen, cut, free = band, float32(rank), 1 - free
    if best == np.inf:
        return chosen, threshold, 0, flat, state
    weight, squares = weight_and_squares(totals, runs)
    room.gains[chosen] += impurity(weight, squares) - best
    return chosen, threshold, _part(rows, room.columns[1 - free], cut, room.spare_rows), flat, state


@entry
def grow_tree(
    taught: Rows, counts: Array, state: int, extra: bool, least: int, room: Room
) -> tuple[int, int]:
    """Grow on each row `counts` times, and give the numbers of splits and of mixed leaves."""
    labels, waiting = taught.labels, room.waiting
    first = end = flat = link = splits = mixed = depth = int64(0)
    for band in range(len(room.deck)):
        room.deck[band], room.gains[band] = band, 0
    for row in range(len(counts)):
        room.rows[end] = row
        end += counts[row] > 0
    while True:
        rows, left = room.rows[first:end], 0
        pure = labels[rows[0]] == labels[rows[-1]]
        if not pure and len(rows) >= 2 * least:
            runs = _find_runs(rows, labels, counts, room.tags, room.totals)
            band, cut, left, flat, state = _split(
                taught, rows, runs, flat, state, extra, least, room
            )
        if left:
            room.links[link], room.feature[splits], room.threshold[splits] = splits, band, cut
            link, splits = 2 * splits + 1, splits + 1
            waiting[depth, 0], waiting[depth, 1], waiting[depth, 2] = end, flat, link + 1
            end, depth = first + left, depth + 1
            continue
        if pure:
            room.links[link] = ~int64(labels[rows[0]])
        else:
            room.links[link] = ~(taught.classes + mixed)
            room.mixed[mixed, 0], room.mixed[mixed, 1], mixed = first, end, mixed + 1
        if not depth:
            return splits, mixed
        first, depth = end, depth - 1
        end, flat, link = waiting[depth, 0], waiting[depth, 1], waiting[depth, 2]


@entry
def add_leaves(labels: Array, counts: Array, rows: Array, spans: Array, totals: Array) -> None:
    for leaf in range(len(totals)):
        for i in range(spans[leaf, 0], spans[leaf, 1]):
            totals[leaf, labels[rows[i]]] += counts[rows[i]]
