"""Textures at chosen pixels only, with the values that the `glcm` operation gives there."""

from collections.abc import Sequence

import numpy as np

from vereda.engine import Array, Context, Window
from vereda.engine.places import At, at_pixels
from vereda.features.cooccurrence import Measure, Pairs
from vereda.features.glcm import GreyLevels

_SQUARE_PX = 128


def textures_at(
    grey: GreyLevels,
    places: Array,
    windows: Sequence[int],
    measures: Sequence[Measure],
    context: Context,
) -> Array:
    """(window, measure, pixel) at ascending `places`, each row x width + column."""
    rows, columns = np.divmod(places, grey.plane.grid.width)
    reach = max(windows) // 2

    def measure(window: Window, at: At) -> Array:
        pairs = Pairs(grey.of(grey.plane.read(window.padded(reach))), grey.levels)
        runs, positions = _runs(at[0] + reach, at[1] + reach, reach)
        return np.array([pairs.measure(runs, side, measures)[:, positions] for side in windows])

    found = np.empty((len(windows), len(measures), len(places)), np.float32)
    return at_pixels(context, rows, columns, measure, found, _SQUARE_PX)


def _runs(rows: Array, columns: Array, reach: int) -> tuple[Array, Array]:
    """Runs of (row, first column, length) that hold the pixels, and each pixel's place along them.

    Sliding a window across a gap of up to `reach` costs less than filling the largest anew.
    """
    starts = np.append(True, (np.diff(rows) != 0) | (np.diff(columns) > reach))
    run, first = np.cumsum(starts) - 1, columns[starts]
    lengths = columns[np.append(starts[1:], True)] - first + 1
    positions = (np.cumsum(lengths) - lengths - first)[run] + columns
    return np.column_stack([rows[starts], first, lengths]), positions
