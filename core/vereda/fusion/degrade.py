"""What a sensor with larger pixels would have seen."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from affine import Affine

from vereda.engine import Array, Block, Grid, Raster, Window
from vereda.engine.separable import are_parallel, positions_in
from vereda.engine.warp import warp

_LEAST_COVER = 0.9
_MAX_SOURCE_PX = 512


def degraded(raster: Raster, grid: Grid, ratio: float) -> Raster:
    """The mean over each pixel of `grid`, by area, so that offset grids shift nothing."""
    if not are_parallel(grid, raster.grid):
        raster = warp(raster, scaled(grid, 1 / math.ceil(ratio)), "cubic")
    return _AreaMeans(raster, grid, max(1, int(_MAX_SOURCE_PX / ratio)))


def scaled(grid: Grid, factor: float) -> Grid:
    """The grid from the same corner with pixels `factor` times as wide."""
    height, width = (math.ceil(length / factor - 0.01) for length in (grid.height, grid.width))
    return Grid(grid.crs, grid.transform @ Affine.scale(factor), height, width)


class _AreaMeans(Raster):
    def __init__(self, source: Raster, grid: Grid, side_px: int) -> None:
        self._source, self._side_px = source, side_px
        self.info = replace(source.info.image(source.bands), grid=grid)

    def _read(self, window: Window) -> Block:
        means = np.empty((len(self.bands), window.height, window.width), np.float32)
        for part in window.split(self._side_px, self._side_px):
            corners = part._replace(height=part.height + 1, width=part.width + 1)
            columns, rows = positions_in(self._source.grid, self.grid, corners, at=0)
            (left, across), (top, down) = _shares(columns), _shares(rows)
            block = self._source.read(Window(top, left, down.shape[1], across.shape[1]))
            cover, sums = (
                np.array([down @ plane @ across.T for plane in planes])
                for planes in (block.band_valid, block.filled(0))
            )
            mean = sums / np.where(cover >= _LEAST_COVER, cover, np.nan)
            means[(slice(None), *part.within(window).slices)] = mean
        return Block.of(means, window)


def _shares(edges: Array) -> tuple[int, Any]:
    """The first source pixel, and (pixel, source pixel): how much of each pixel that one covers."""
    from scipy.sparse import csr_array

    starts = np.arange(math.floor(edges[0]), math.ceil(edges[-1]))
    lengths = np.minimum(edges[1:, None], starts + 1) - np.maximum(edges[:-1, None], starts)
    return int(starts[0]), csr_array(lengths.clip(0) / np.diff(edges)[:, None])
