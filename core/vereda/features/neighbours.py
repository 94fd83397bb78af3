"""Average each pixel with those of its neighbours that look like it."""

import numpy as np

from vereda.engine import Array
from vereda.engine.kernel import kernel


def likeness(squared_difference: Array, edge_strength: float) -> Array:
    """A neighbour's weight, from 1 for one that looks the same down towards 0."""
    return np.asarray(1 / (1 + edge_strength * squared_difference) ** 2)


def guided_mean(
    values: Array, valid: Array, offsets: Array, weights: Array, guide: Array, edge_strength: float
) -> Array:
    """The mean of float32 (band, row, column) over the valid neighbours at (row, column) `offsets`.

    Each counts by its weight times its `likeness` in `guide`: a joint bilateral filter (Petschnigg
    et al. 2004). All values must be finite, gaps included.
    """
    found = np.zeros(values.shape, np.float32)
    _accumulate(
        np.ascontiguousarray(values),
        valid.astype(np.float32),
        np.ascontiguousarray(offsets, np.int64),
        weights.astype(np.float32),
        np.ascontiguousarray(guide if edge_strength else guide[:0]),
        np.float32(edge_strength),
        found,
    )
    return found


@kernel
def _accumulate(
    values: Array,
    valid: Array,
    offsets: Array,
    weights: Array,
    guide: Array,
    strength: np.float32,
    found: Array,
) -> None:
    height, width = valid.shape
    shares, totals = np.empty(width, np.float32), np.empty(width, np.float32)
    for row in range(height):
        totals[:] = 1e-30
        for tap in range(len(offsets)):
            other, shift = row + offsets[tap, 0], offsets[tap, 1]
            start, count = max(0, -shift), width - abs(shift)
            if other < 0 or other >= height or count <= 0:
                continue
            shares[:] = 0
            for band in range(len(guide)):
                own, theirs = guide[band, row, start:], guide[band, other, start + shift :]
                for x in range(count):
                    shares[x] += (own[x] - theirs[x]) * (own[x] - theirs[x])
            known, total, weight = valid[other, start + shift :], totals[start:], weights[tap]
            for x in range(count):
                unlike = np.float32(1) + strength * shares[x]
                shares[x] = weight * known[x] / (unlike * unlike)
                total[x] += shares[x]
            for band in range(len(values)):
                sums, line = found[band, row, start:], values[band, other, start + shift :]
                for x in range(count):
                    sums[x] += shares[x] * line[x]
        for band in range(len(values)):
            sums = found[band, row]
            for x in range(width):
                sums[x] /= totals[x]
