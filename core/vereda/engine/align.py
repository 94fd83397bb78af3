"""Choose one grid for several rasters, and bring each onto it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from affine import Affine
from rasterio.crs import CRS

from vereda.engine.combine import stack
from vereda.engine.grid import Grid, Window
from vereda.engine.raster import Block, Raster
from vereda.engine.warp import Resampling, warp
from vereda.errors import LimitExceeded, UnsuitableInput

MAX_PIXELS = 20_000_000_000
_MAX_SOURCE_PIXELS = 2048 * 2048


def grid_covering(grids: Sequence[Grid], crs: CRS | None, pixel_size: float | None = None) -> Grid:
    """The north-up grid that holds all these, with the first one's corner and, by default, size."""
    first = grids[0]
    width, height = (pixel_size, pixel_size) if pixel_size else pixel_sides(first, crs)
    x, y = np.concatenate([grid.outline(crs) for grid in grids], axis=1)
    own_x, own_y = first.outline(crs)
    if not np.isfinite([x, y]).all():
        raise UnsuitableInput("An image lies outside that coordinate system. Choose another.")
    anchor = Grid(crs, Affine(width, 0, own_x.min(), 0, -height, own_y.max()), 1, 1)
    columns, rows = anchor.to_pixels(x, y, crs)
    top, left = math.floor(rows.min() + 1e-3), math.floor(columns.min() + 1e-3)
    bottom, right = math.ceil(rows.max() - 1e-3), math.ceil(columns.max() - 1e-3)
    grid = anchor.part(Window(top, left, max(1, bottom - top), max(1, right - left)))
    if grid.window.size > MAX_PIXELS:
        raise LimitExceeded(
            f"The grid would be {grid}, past the limit of {MAX_PIXELS:,} pixels. Choose larger "
            "pixels, or images that lie closer together."
        )
    return grid


def pixel_sides(grid: Grid, crs: CRS | None) -> tuple[float, float]:
    """A pixel's width and height at the grid's centre. In another CRS, a square of its area."""
    step = grid.transform
    if crs == grid.crs:
        return math.hypot(step.a, step.d), math.hypot(step.b, step.e)
    columns, rows = np.array([[0, 1, 0], [0, 0, 1]]) + np.array([[grid.width], [grid.height]]) / 2
    x, y = grid.to_ground(columns, rows, crs)
    side = math.sqrt(abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])))
    if not 0 < side < math.inf:
        raise UnsuitableInput("An image lies outside that coordinate system. Choose another.")
    return side, side


def onto(raster: Raster, grid: Grid, resampling: Resampling = "bilinear") -> Raster:
    """The raster on `grid`. Much finer pixels are averaged first, unless the nearest is asked for.

    Classes, segments, quality flags and compass directions always take the nearest pixel.
    """
    if resampling == "nearest" or raster.info.legend or raster.info.dtype == np.uint32:
        return warp(raster, grid)
    if raster.grid.locate(grid) is not None:
        return warp(raster, grid)
    coded = [band.role in ("quality", "aspect") for band in raster.bands]
    if all(coded):
        return warp(raster, grid)
    if any(coded):
        parts = [onto(raster.select([n + 1]), grid, resampling) for n in range(len(coded))]
        return stack(parts)
    sides = zip(pixel_sides(grid, grid.crs), pixel_sides(raster.grid, grid.crs), strict=True)
    factor = math.floor(min(wanted / own for wanted, own in sides) + 1e-6)
    return warp(_Averaged(raster, factor) if factor > 1 else raster, grid, resampling)


def overlaps(grid: Grid, other: Grid) -> bool:
    columns, rows = grid.to_pixels(*other.outline(), other.crs)
    return bool(
        columns.max() > 0
        and columns.min() < grid.width
        and rows.max() > 0
        and rows.min() < grid.height
    )


def dated(rasters: Sequence[Raster]) -> list[Raster]:
    """Rasters about to be stacked, with what differs between them moved onto their bands.

    The stack takes the first one's acquisition, which must not pass one scene's sun to another's.
    """
    known = [raster.info.acquisition for raster in rasters if raster.info.acquisition.date]
    if len({acquisition.date for acquisition in known}) < 2:
        shared = known[0] if known else rasters[0].info.acquisition
        return [raster.described(acquisition=shared) for raster in rasters]
    sensors = {acquisition.sensor for acquisition in known}
    shared = type(known[0])(sensor=sensors.pop() if len(sensors) == 1 else None)
    return [
        raster.described(
            acquisition=shared,
            bands=tuple(
                band.model_copy(update={"date": band.date or raster.info.acquisition.date})
                for band in raster.bands
            ),
        )
        for raster in rasters
    ]


class _Averaged(Raster):
    """The mean of each square of pixels. It is a gap if more than half of them are."""

    def __init__(self, source: Raster, factor: int) -> None:
        self._source, self._factor, fine = source, factor, source.grid
        height, width = -(-fine.height // factor), -(-fine.width // factor)
        grid = Grid(fine.crs, fine.transform @ Affine.scale(factor), height, width)
        self.info = replace(source.info, grid=grid, dtype=np.dtype("float32"), nodata=None)

    def _read(self, window: Window) -> Block:
        factor = self._factor
        means = np.empty((len(self.bands), window.height, window.width), np.float32)
        side = max(1, math.isqrt(_MAX_SOURCE_PIXELS // len(self.bands)) // factor)
        for part in window.split(side, side):
            block = self._source.read(Window(*(value * factor for value in part)))
            shape = (-1, part.height, factor, part.width, factor)
            sums = block.filled(0).reshape(shape).sum(axis=2, dtype=np.float64).sum(axis=3)
            counts = block.band_valid.reshape(shape).sum(axis=2).sum(axis=3)
            mean = sums / np.where(2 * counts >= factor**2, counts, np.nan)
            means[(slice(None), *part.within(window).slices)] = mean
        return Block.of(means, window)

    def _select(self, indexes: list[int]) -> Raster:
        return _Averaged(self._source.select([index + 1 for index in indexes]), self._factor)

    def coarser(self, factor: int) -> Raster:
        return warp(self._source.coarser(factor * self._factor), self.grid.coarser(factor))
