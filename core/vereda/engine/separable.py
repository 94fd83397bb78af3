"""Resampling between grids whose rows and columns are parallel: along rows, then down columns."""

import numpy as np

from vereda.engine.grid import Floats, Grid, Window
from vereda.engine.kernel import kernel
from vereda.engine.values import Array


def are_parallel(grid: Grid, other: Grid) -> bool:
    """Whether a column of one lies along a column of the other, and so for rows."""
    step = ~other.transform @ grid.transform
    return grid.crs == other.crs and step.b == step.d == 0 and step.a > 0 and step.e > 0


def positions_in(source: Grid, grid: Grid, window: Window, at: float) -> tuple[Floats, Floats]:
    """The source's columns and rows under a window's. `at` is 0.5 for centres and 0 for edges."""
    step = ~source.transform @ grid.transform
    columns = np.arange(window.column, window.column + window.width) + at
    rows = np.arange(window.row, window.row + window.height) + at
    return _snapped(step.a * columns + step.c), _snapped(step.e * rows + step.f)


def _snapped(positions: Floats) -> Floats:
    """With few enough bits that counting from any block's corner rounds nothing."""
    return np.asarray(np.round(positions * 2**24) / 2**24)


def interpolate(planes: Array, columns: Floats, rows: Floats, cubic: bool) -> Array:
    """float32 (band, row, column) at positions at least 2 pixels inside `planes`.

    A pixel is NaN if any of the neighbours that it draws on is.
    """
    values = np.empty((len(planes), len(rows), len(columns)), np.float32)
    _two_passes(planes, *_taps(columns, cubic), *_taps(rows, cubic), values)
    return values


def _taps(positions: Floats, cubic: bool) -> tuple[Array, Array]:
    """(4, position) neighbours and their weights: Keys' cubic, or linear with two that repeat."""
    before = np.floor(positions - 0.5)
    t = positions - 0.5 - before
    if cubic:
        steps = [-1, 0, 1, 2]
        weights = [
            ((2 - t) * t - 1) * t / 2,
            ((3 * t - 5) * t * t + 2) / 2,
            ((4 - 3 * t) * t + 1) * t / 2,
            (t - 1) * t * t / 2,
        ]
    else:
        steps, weights = [0, 0, 1, 1], [0 * t, 1 - t, t, 0 * t]
    return np.add.outer(steps, before).astype(np.uint32), np.array(weights, np.float32)


@kernel
def _two_passes(
    planes: Array, columns: Array, across: Array, rows: Array, down: Array, values: Array
) -> None:
    # Weighting differences from one neighbour keeps flat areas exactly flat in float32.
    lines = np.empty((planes.shape[1], values.shape[2]), np.float32)
    for band in range(len(planes)):
        for row in range(len(lines)):
            source, line = planes[band, row], lines[row]
            for x in range(len(line)):
                near = source[columns[1, x]]
                line[x] = near + (
                    across[0, x] * (source[columns[0, x]] - near)
                    + across[2, x] * (source[columns[2, x]] - near)
                    + across[3, x] * (source[columns[3, x]] - near)
                )
        for y in range(values.shape[1]):
            a, b, c, d = lines[rows[0, y]], lines[rows[1, y]], lines[rows[2, y]], lines[rows[3, y]]
            wa, wc, wd, line = down[0, y], down[2, y], down[3, y], values[band, y]
            for x in range(len(line)):
                line[x] = b[x] + (wa * (a[x] - b[x]) + wc * (c[x] - b[x]) + wd * (d[x] - b[x]))
