"""Resample a raster onto another grid, with the same result at any block size."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from vereda.engine.grid import Floats, Grid, Window
from vereda.engine.kernel import kernel
from vereda.engine.raster import Block, Raster
from vereda.engine.separable import are_parallel, interpolate, positions_in
from vereda.engine.values import Array

Resampling = Literal["nearest", "bilinear", "cubic"]
Mapping = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From (columns, rows) of the new grid to (columns, rows) of the source."""

# Positions are exact on a lattice fixed to the grid and interpolated between. GDAL's warper
# chooses its exact points per request, so its pixels depend on the window.
_LATTICE_PX = 16
_MAX_SOURCE_PIXELS = 2048 * 2048


def warp(
    raster: Raster, grid: Grid, resampling: Resampling = "nearest", mapping: Mapping | None = None
) -> Raster:
    """The raster on `grid`. Class maps and quality bands always take the nearest pixel."""
    if mapping is None and (window := raster.grid.locate(grid)) is not None:
        return raster if window == raster.grid.window else _Cropped(raster, grid, window)
    return _Warped(raster, grid, resampling if raster.info.legend is None else "nearest", mapping)


class _Cropped(Raster):
    def __init__(self, source: Raster, grid: Grid, window: Window) -> None:
        self._source, self._window, self.striped = source, window, source.striped
        self.info = replace(source.info, grid=grid)

    def _read(self, window: Window) -> Block:
        block = self._source.read(window.shifted(self._window.row, self._window.column))
        return Block(block.values, block.band_valid, window)

    def _select(self, indexes: list[int]) -> Raster:
        return warp(self._source._select(indexes), self.grid)

    def coarser(self, factor: int) -> Raster:
        return warp(self._source.coarser(factor), self.grid.coarser(factor))


class _Warped(Raster):
    def __init__(
        self, source: Raster, grid: Grid, resampling: Resampling, mapping: Mapping | None
    ) -> None:
        self._source, self._resampling, self._mapping = source, resampling, mapping
        self.info = replace(source.info, grid=grid)
        if resampling != "nearest":
            self.info = replace(self.info, dtype=np.dtype("float32"), nodata=None)
        smooth = resampling != "nearest" and all(band.role != "quality" for band in source.bands)
        self._separable = smooth and mapping is None and are_parallel(grid, source.grid)

    def _to_source(self, columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
        if self._mapping is not None:
            return self._mapping(columns, rows)
        return self._source.grid.to_pixels(*self.grid.to_ground(columns, rows), self.grid.crs)

    def _read(self, window: Window) -> Block:
        if self._separable:
            return self._read_separably(window)
        top, left = window.row % _LATTICE_PX, window.column % _LATTICE_PX
        node_rows = np.arange(-top, window.height + _LATTICE_PX, _LATTICE_PX) + window.row
        node_columns = np.arange(-left, window.width + _LATTICE_PX, _LATTICE_PX) + window.column
        nodes = np.stack(self._to_source(*np.meshgrid(node_columns + 0.5, node_rows + 0.5)))
        needed = _covering(nodes).overlap(self._source.grid.window)
        if needed.size > _MAX_SOURCE_PIXELS and max(window.height, window.width) > _LATTICE_PX:
            return self._read_in_quarters(window)
        block = self._source.read(needed if needed.size else Window(-1, -1, 1, 1))
        positions = np.empty((2, window.height, window.width))
        _interpolate(nodes, top, left, block.window.column, block.window.row, positions)
        if self._resampling == "nearest":
            return _nearest(block, positions, window)
        values = np.empty((len(self.bands), window.height, window.width), np.float32)
        for band, plane, target in zip(self.bands, block.floats(), values, strict=True):
            taps = 1 if band.role == "quality" else 4 if self._resampling == "cubic" else 2
            _convolve(plane, positions, taps, target)
        return Block.of(values, window)

    def _read_separably(self, window: Window) -> Block:
        columns, rows = positions_in(self._source.grid, self.grid, window, at=0.5)
        needed = _covering(np.array([columns[[0, -1]], rows[[0, -1]]]))
        if needed.size > _MAX_SOURCE_PIXELS and window.size > 1:
            return self._read_in_quarters(window)
        block, cubic = self._source.read(needed), self._resampling == "cubic"
        planes, columns, rows = block.floats(), columns - needed.column, rows - needed.row
        values = interpolate(planes, columns, rows, cubic)
        if block.band_valid.all():
            return Block(values, np.ones((1, window.height, window.width), bool), window)
        for plane, target in zip(planes, values, strict=True):  # beside gaps, use what there is
            lacking = np.flatnonzero(np.isnan(target))
            positions = np.array(
                [[columns[lacking % window.width]], [rows[lacking // window.width]]]
            )
            mended = np.empty((1, len(lacking)), np.float32)
            _convolve(plane, positions, 2, mended)
            target.put(lacking, mended)
        return Block.of(values, window)

    def _read_in_quarters(self, window: Window) -> Block:
        shape = (len(self.bands), window.height, window.width)
        values, valid = np.empty(shape, self.info.dtype), np.empty(shape, bool)
        for part in window.split(-(-window.height // 2), -(-window.width // 2)):
            block, target = self._read(part), (..., *part.within(window).slices)
            values[target], valid[target] = block.values, block.band_valid
        return Block(values, valid, window)

    def _select(self, indexes: list[int]) -> Raster:
        return _Warped(self._source._select(indexes), self.grid, self._resampling, self._mapping)

    def coarser(self, factor: int) -> Raster:
        source, grid = self._source.coarser(factor), self.grid.coarser(factor)

        def mapping(columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
            native = self.grid.to_pixels(*grid.to_ground(columns, rows), grid.crs)
            ground = self._source.grid.to_ground(*self._to_source(*native))
            return source.grid.to_pixels(*ground, source.grid.crs)

        return _Warped(source, grid, self._resampling, mapping)


def _covering(nodes: Floats) -> Window:
    columns, rows = nodes[:, np.isfinite(nodes).all(axis=0)]
    if not rows.size:
        return Window(0, 0, 0, 0)
    top, left = math.floor(rows.min()), math.floor(columns.min())
    return Window(top, left, math.ceil(rows.max()) - top, math.ceil(columns.max()) - left).padded(3)


def _nearest(block: Block, positions: Floats, window: Window) -> Block:
    flat = np.empty((window.height, window.width), np.intp)
    _flat_indexes(positions, block.window.height, block.window.width, flat)
    values = block.values.reshape(len(block.values), -1).take(flat, axis=1)
    valid = (flat >= 0)[None]
    if not block.band_valid.all():
        valid = valid & block.band_valid.reshape(len(block.band_valid), -1).take(flat, axis=1)
    return Block(values, valid, window)


@kernel
def _interpolate(
    nodes: Array, top: int, left: int, first_column: int, first_row: int, positions: Array
) -> None:
    line = np.empty(nodes.shape[2])
    for axis in range(2):
        origin = first_row if axis else first_column
        for row in range(positions.shape[1]):
            node_row, down = (row + top) // _LATTICE_PX, (row + top) % _LATTICE_PX / _LATTICE_PX
            for node in range(len(line)):
                above = nodes[axis, node_row, node]
                line[node] = above + (nodes[axis, node_row + 1, node] - above) * down
            for column in range(positions.shape[2]):
                node, step = (column + left) // _LATTICE_PX, (column + left) % _LATTICE_PX
                position = line[node] + (line[node + 1] - line[node]) * (step / _LATTICE_PX)
                positions[axis, row, column] = position - origin


@kernel
def _flat_indexes(positions: Array, height: int, width: int, flat: Array) -> None:
    for row in range(flat.shape[0]):
        for column in range(flat.shape[1]):
            # The nudge settles centres that fall on a pixel's edge the same way everywhere.
            x, y = positions[0, row, column] + 1e-6, positions[1, row, column] + 1e-6
            inside = 0 <= x < width and 0 <= y < height
            flat[row, column] = int(y) * width + int(x) if inside else -1


@kernel
def _convolve(plane: Array, positions: Array, taps: int, target: Array) -> None:
    """Keys' cubic where all 16 neighbours exist, else bilinear over those of the 4 that do."""
    height, width = plane.shape
    weights = np.empty((2, 4))
    for row in range(target.shape[0]):
        for column in range(target.shape[1]):
            x, y = positions[0, row, column], positions[1, row, column]
            inside = 0 <= x + 1e-6 < width and 0 <= y + 1e-6 < height
            target[row, column] = plane[int(y + 1e-6), int(x + 1e-6)] if inside else np.nan
            if taps == 1 or np.isnan(target[row, column]):
                continue
            left, top = math.floor(x - 0.5), math.floor(y - 0.5)
            across, down = x - 0.5 - left, y - 0.5 - top
            total = np.nan
            if taps == 4 and 1 <= left < width - 2 and 1 <= top < height - 2:
                for axis, t in enumerate((across, down)):
                    weights[axis, 0] = ((2 - t) * t - 1) * t / 2
                    weights[axis, 1] = ((3 * t - 5) * t * t + 2) / 2
                    weights[axis, 2] = ((4 - 3 * t) * t + 1) * t / 2
                    weights[axis, 3] = (t - 1) * t * t / 2
                total = 0.0
                for i in range(4):
                    for j in range(4):
                        total += weights[1, i] * weights[0, j] * plane[top - 1 + i, left - 1 + j]
            if np.isnan(total):
                total = present = 0.0
                for i in range(max(top, 0), min(top + 2, height)):
                    for j in range(max(left, 0), min(left + 2, width)):
                        if not np.isnan(plane[i, j]):
                            weight = (1 - abs(y - 0.5 - i)) * (1 - abs(x - 0.5 - j))
                            total += weight * plane[i, j]
                            present += weight
                total /= present
            target[row, column] = total
