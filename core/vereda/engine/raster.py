"""Rasters are read by window, and compute their pixels only when asked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.engine.bands import Acquisition, Band, find_band
from vereda.engine.grid import Grid, Window
from vereda.engine.legend import Legend
from vereda.engine.values import Array
from vereda.errors import NeedsNativePixels

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class RasterInfo:
    """All that is known of a raster before any pixel is computed."""

    grid: Grid
    bands: tuple[Band, ...]
    dtype: np.dtype[Any]
    nodata: float | None = None
    """What marks a gap in a file of integers. Files of floats use NaN."""
    legend: Legend | None = None
    """The classes that the first band holds, if the raster is a map."""
    acquisition: Acquisition = field(default_factory=Acquisition)
    training_digest: str | None = None
    """Identifies the samples that trained a map, without giving them away."""
    notes: tuple[str, ...] = ()

    def image(self, bands: Sequence[Band | str], fit: str | None = None) -> "RasterInfo":
        """Describe float32 bands on the same grid."""
        named = tuple(Band(name=b, fit=fit) if isinstance(b, str) else b for b in bands)
        return RasterInfo(self.grid, named, np.dtype("float32"), acquisition=self.acquisition)

    def class_map(self, legend: Legend) -> "RasterInfo":
        """Describe a map of these classes on the same grid."""
        dtype, nodata = legend.storage
        return RasterInfo(self.grid, (Band(name="class"),), dtype, nodata, legend, self.acquisition)

    def only(self, indexes: Sequence[int]) -> "RasterInfo":
        bands = tuple(self.bands[index] for index in indexes)
        return replace(self, bands=bands, legend=self.legend if indexes[0] == 0 else None)


@dataclass(frozen=True)
class Block:
    """The pixels of one window, as (band, row, column). Values in gaps mean nothing."""

    values: Array
    band_valid: Mask
    """Shaped like `values`, or with one plane that holds for every band."""
    window: Window

    @cached_property
    def valid(self) -> Mask:
        """(row, column): where every band has a value."""
        planes = self.band_valid
        return np.asarray(planes[0] if len(planes) == 1 else planes.all(axis=0))

    def floats(self) -> NDArray[np.float32]:
        """A float32 copy with NaN in each band's gaps."""
        return self.filled(np.nan, np.float32)

    def filled(self, value: float, dtype: Any = None) -> Array:
        """A contiguous copy with `value` in each band's gaps."""
        with np.errstate(over="ignore", invalid="ignore"):  # nodata can be -1.7e308
            values = self.values.astype(dtype or self.values.dtype, order="C")
        if not self.band_valid.all():
            np.copyto(values, values.dtype.type(value), where=~self.band_valid)
        return values

    def part(self, window: Window) -> "Block":
        """The same pixels in another window. What this block does not cover is a gap."""
        if window == self.window:
            return self
        shared = window.overlap(self.window)
        source = (slice(None), *shared.within(self.window).slices)
        if shared == window:
            return Block(self.values[source], self.band_valid[source], window)
        values = np.zeros((len(self.values), window.height, window.width), self.values.dtype)
        valid = np.zeros((len(self.band_valid), window.height, window.width), bool)
        target = (slice(None), *shared.within(window).slices)
        if shared.size:
            values[target], valid[target] = self.values[source], self.band_valid[source]
        return Block(values, valid, window)

    @classmethod
    def of(cls, values: Array, window: Window, nodata: float | None = None) -> "Block":
        """A block whose gaps are the values that are not finite, or that equal `nodata`."""
        if values.dtype.kind == "f":
            valid = np.isfinite(values)
            if nodata is not None and np.isfinite(nodata):
                with np.errstate(over="ignore"):
                    valid &= values != values.dtype.type(nodata)
        elif nodata is None or not float(nodata).is_integer():
            valid = np.ones((1, *values.shape[1:]), bool)
        else:
            valid = values != int(nodata)
        return cls(values, valid, window)


class Raster(ABC):
    """An image or map. One recursive `read` serves both tiles and whole scenes, from any thread."""

    info: RasterInfo
    striped: bool = False
    """Whether whole rows are much cheaper to read than squares."""
    on_disk: bool = False
    """Whether its pixels wait in a scratch file of its own, and so are cheap to read again."""
    identity: tuple[object, ...] | None = None
    """If known, what stands for these pixels from one job to the next."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"identity": None}  # a copy is made in order to be changed

    @property
    def grid(self) -> Grid:
        return self.info.grid

    @property
    def bands(self) -> tuple[Band, ...]:
        return self.info.bands

    @property
    def notes(self) -> tuple[str, ...]:
        return self.info.notes

    def read(self, window: Window | None = None) -> Block:
        """The pixels of a window, or all of them. Those past the edge are gaps."""
        window = window or self.grid.window
        inside = window.overlap(self.grid.window)
        if inside.size:
            return self._read(inside).part(window)
        shape = (window.height, window.width)
        values = np.zeros((len(self.bands), *shape), self.info.dtype)
        return Block(values, np.zeros((1, *shape), bool), window)

    def select(self, bands: Sequence[int | str]) -> "Raster":
        """These bands, by number from 1, role or name. The other bands' gaps do not apply."""
        indexes = [find_band(self.bands, band) for band in bands]
        if indexes == list(range(len(self.bands))):
            return self
        selected = self._select(indexes)
        selected.identity = self.identity and (*self.identity, tuple(indexes))
        return selected

    def described(self, **changes: Any) -> "Raster":
        """The same pixels with other `RasterInfo` fields."""
        return _View(self, replace(self.info, **changes), None)

    def coarser(self, factor: int) -> "Raster":
        """An approximation on `grid.coarser(factor)`, for a zoomed-out view."""
        raise NeedsNativePixels("This layer looks at neighbouring pixels. Zoom in, or run it.")

    @abstractmethod
    def _read(self, window: Window) -> Block:
        """The pixels of a window that lies inside the grid. Callers never write to them."""

    def _select(self, indexes: list[int]) -> "Raster":
        return _View(self, self.info.only(indexes), indexes)


class ArrayRaster(Raster):
    """Pixels in memory. NaN and `info.nodata` are gaps."""

    def __init__(self, values: Array, info: RasterInfo) -> None:
        self.values, self.info = values.reshape(-1, *values.shape[-2:]), info

    @classmethod
    def on(cls, grid: Grid, values: Array, nodata: float | None = None) -> "ArrayRaster":
        count = len(values) if values.ndim == 3 else 1
        bands = tuple(Band(name=f"Band {number + 1}") for number in range(count))
        return cls(values, RasterInfo(grid, bands, values.dtype, nodata))

    def _read(self, window: Window) -> Block:
        return Block.of(self.values[(slice(None), *window.slices)], window, self.info.nodata)


class _View(Raster):
    def __init__(self, source: Raster, info: RasterInfo, indexes: list[int] | None) -> None:
        self._source, self.info, self._indexes = source, info, indexes
        self.striped = source.striped

    def _read(self, window: Window) -> Block:
        block = self._source.read(window)
        if self._indexes is None:
            return block
        valid = block.band_valid if len(block.band_valid) == 1 else block.band_valid[self._indexes]
        return Block(block.values[self._indexes], valid, window)

    def _select(self, indexes: list[int]) -> Raster:
        if self._indexes is None:  # let the source skip the other bands
            return _View(self._source._select(indexes), self.info.only(indexes), None)
        return super()._select(indexes)

    def coarser(self, factor: int) -> Raster:
        info = replace(self.info, grid=self.grid.coarser(factor))
        return _View(self._source.coarser(factor), info, self._indexes)
