"""Read a raster at scattered pixels, a square of ground at a time."""

from collections.abc import Callable

import numpy as np

from vereda.engine.context import Context
from vereda.engine.grid import Window
from vereda.engine.raster import Raster
from vereda.engine.values import Array

At = tuple[Array, Array]
"""Rows and columns within a window."""


def at_pixels(
    context: Context,
    rows: Array,
    columns: Array,
    read: Callable[[Window, At], Array],
    out: Array,
    square_px: int = 256,
) -> Array:
    """Fill the last axis of `out` by `read`, which gets the smallest window around some pixels."""
    squares = rows // square_px << 32 | columns // square_px
    order = np.argsort(squares, kind="stable")

    def fill(members: Array) -> None:
        top, left = int(rows[members].min()), int(columns[members].min())
        down, across = rows[members] - top, columns[members] - left
        window = Window(top, left, int(down.max()) + 1, int(across.max()) + 1)
        out[..., members] = read(window, (down, across))

    list(context.map(fill, np.split(order, np.unique(squares[order], return_index=True)[1])[1:]))
    return out


def values_at(context: Context, raster: Raster, places: Array) -> Array:
    """float32 (band, place), with NaN in each band's gaps. A place is row x width + column."""

    def read(window: Window, at: At) -> Array:
        block = raster.read(window)
        return np.where(block.band_valid[:, *at], block.values[:, *at], np.float32("nan"))

    rows, columns = np.divmod(places, raster.grid.width)
    values = np.empty((len(raster.bands), len(places)), np.float32)
    return at_pixels(context, rows, columns, read, values)
