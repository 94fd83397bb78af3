"""Grey-level co-occurrence measures on arrays, without ever building a matrix.

Six measures are functions of sums over a window's pairs, which summed-area tables give at a cost
that does not depend on the window. Entropy and the second moment come from a sliding histogram.
All the sums are integers, so no result depends on where a block starts.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from vereda.engine import Array

Measure = Literal[
    "mean", "variance", "homogeneity", "contrast",
    "dissimilarity", "entropy", "second_moment", "correlation",
]  # fmt: skip
MEASURES: tuple[Measure, ...] = get_args(Measure)
OFFSETS = {0: (0, 1), 45: (-1, 1), 90: (-1, 0), 135: (-1, -1)}
"""(row, column) for each angle in degrees."""
MAX_WINDOW, MAX_LEVELS = 63, 256  # the packed sums have room for these
_STRIP_ROWS = 64  # keeps the summed-area tables in the processor's cache


def quantise(values: Array, low: float, high: float, levels: int) -> Array:
    """Grey levels from 0, and -1 for NaN."""
    scaled = np.floor(levels * (values.astype(np.float64) - low) / (high - low))
    return np.asarray(np.where(np.isnan(scaled), -1, scaled.clip(0, levels - 1)), np.int16)


def textures(
    padded: Array,
    levels: int,
    window: int,
    measures: Sequence[Measure] = MEASURES,
    angles: Sequence[int] = tuple(OFFSETS),
) -> Array:
    """(measure, row, column) of grey levels that have `window // 2` extra pixels on every side."""
    radius = window // 2
    height, width = (side - 2 * radius for side in padded.shape)
    found = np.empty((len(measures), height, width), np.float32)
    for top in range(0, height, _STRIP_ROWS):
        rows = min(_STRIP_ROWS, height - top)
        runs = np.array([(radius + row, radius, width) for row in range(rows)])
        pairs = Pairs(padded[top : top + rows + 2 * radius], levels, angles)
        along = pairs.measure(runs, window, measures)
        found[:, top : top + rows] = along.reshape(-1, rows, width)
    return found


class Pairs:
    """The neighbouring pairs in a plane of grey levels, ready for windows of any size."""

    def __init__(self, grey: Array, levels: int, angles: Sequence[int] = tuple(OFFSETS)) -> None:
        from vereda.features import _cooccurrence as kernels

        self._grey, self._levels = np.ascontiguousarray(grey, np.int16), levels
        self._offsets = np.array([OFFSETS[angle] for angle in angles])
        self._cells, self._areas = kernels.index_pairs(self._grey, self._offsets, _terms(levels))

    def measure(self, runs: Array, window: int, measures: Sequence[Measure]) -> Array:
        """(measure, pixel) along runs of (row, first column, length), averaged over directions."""
        from vereda.features import _cooccurrence as kernels

        radius, (rows, columns, lengths) = window // 2, runs.T
        height, width = self._grey.shape
        ends = (rows - radius, columns - radius, height - 1 - radius - rows)
        if np.min([*ends, width - radius - columns - lengths]) < 0 or window > MAX_WINDOW:
            raise ValueError("every window must lie inside the plane, and be at most 63 wide")
        wanted = np.array([MEASURES.index(measure) for measure in measures])
        sliding = not {"entropy", "second_moment"}.isdisjoint(measures)
        histogram = _histogram_tables(self._levels, window)
        planes = (self._grey, self._cells, self._areas)
        found: Array = kernels.measure_runs(
            *planes, self._offsets, np.ascontiguousarray(runs), window, wanted, sliding, *histogram
        )
        return found


@lru_cache(maxsize=8)
def _terms(levels: int) -> Array:
    """What a pair in each cell of the lower triangle adds to the sums. Cell 0 is a gap."""
    from vereda.features._cooccurrence import pack_terms

    return np.vstack([np.zeros((1, 3), np.int64), pack_terms(*np.tril_indices(levels))])


@lru_cache(maxsize=32)
def _histogram_tables(levels: int, window: int) -> tuple[Array, Array, Array, int, float]:
    """The empty histogram, what each further pair adds, c ln c by total, a shift and a unit.

    One word holds the sum of c ln c above the sum of c squared, over the symmetric matrix's counts.
    A pair adds 1 to two cells, or 2 to one on the diagonal, or nothing in a gap, so each of those
    kinds counts from its own place in the table of steps.
    """
    most = window * (window - 1)
    shift = (4 * most**2).bit_length()
    counts = np.arange(2 * most + 1)
    information = counts * np.log(counts.clip(1))
    unit = 2 ** (62 - shift - int(information[-1]).bit_length())
    fixed = np.rint(information * unit).astype(np.int64)
    words = (fixed << shift) + counts**2
    steps = np.concatenate(
        [np.diff(2 * words[: most + 1]), np.diff(words[::2]), np.zeros(most, int)]
    )
    first, second = np.tril_indices(levels)
    empty = np.concatenate([[2 * most], most * (first == second)]).astype(np.uint32)
    return empty, steps, fixed[::2].copy(), shift, 1 / unit
