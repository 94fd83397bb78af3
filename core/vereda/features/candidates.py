"""Textures at chosen pixels only, with the values that the `glcm` operation gives there."""

from collections.abc import Sequence

import numpy as np

from vereda.engine import Array, Context, Window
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
    squares = rows // _SQUARE_PX << 32 | columns // _SQUARE_PX
    order = np.argsort(squares, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(squares[order])) + 1)
    found = np.empty((len(windows), len(measures), len(places)), np.float32)

    def measure(group: Array) -> None:
        row, column = rows[group], columns[group]
        top, left = int(row.min()), int(column.min())
        around = Window(top, left, int(np.ptp(row)) + 1, int(np.ptp(column)) + 1)
        around = around.padded(max(windows) // 2)
        pairs = Pairs(grey.of(grey.plane.read(around)), grey.levels)
        runs, positions = _runs(row - around.row, column - around.column, max(windows) // 2)
        for number, window in enumerate(windows):
            found[number][:, group] = pairs.measure(runs, window, measures)[:, positions]

    list(context.map(measure, groups))
    return found


def _runs(rows: Array, columns: Array, reach: int) -> tuple[Array, Array]:
    """Runs of (row, first column, length) that hold the pixels, and each pixel's place along them.

    Sliding a window across a gap of up to `reach` costs less than filling the largest anew.
    """
    starts = np.append(True, (np.diff(rows) != 0) | (np.diff(columns) > reach))
    run, first = np.cumsum(starts) - 1, columns[starts]
    lengths = columns[np.append(starts[1:], True)] - first + 1
    positions = (np.cumsum(lengths) - lengths - first)[run] + columns
    return np.column_stack([rows[starts], first, lengths]), positions
