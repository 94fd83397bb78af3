"""Stack rasters as bands, and turn stored numbers into physical values."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from vereda.engine.grid import Window
from vereda.engine.raster import Block, Raster


def stack(rasters: Sequence[Raster]) -> Raster:
    """The bands of rasters that share a grid, one after another."""
    return rasters[0] if len(rasters) == 1 else _Stack(rasters)


def physical(raster: Raster) -> Raster:
    """Apply each band's scale and offset, so that no operation meets a scaled integer."""
    scaled = any((band.scale, band.offset) != (1, 0) for band in raster.bands)
    return _Scaled(raster) if scaled else raster


class _Stack(Raster):
    def __init__(self, parts: Sequence[Raster]) -> None:
        self._parts = parts
        dtype = np.result_type(*(part.info.dtype for part in parts))
        markers = {part.info.nodata for part in parts}
        if len(markers) > 1:  # one band's marker could be another's data, so gaps will be NaN
            dtype = np.result_type(dtype, np.float32)
        self.info = replace(
            parts[0].info,
            bands=tuple(band for part in parts for band in part.bands),
            dtype=dtype,
            nodata=None if dtype.kind == "f" else markers.pop(),
            legend=None,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        )
        self.striped = any(part.striped for part in parts)

    def _read(self, window: Window) -> Block:
        blocks = [part.read(window) for part in self._parts]
        values = np.concatenate([block.values for block in blocks], dtype=self.info.dtype)
        if all(block.band_valid.all() for block in blocks):
            return Block(values, blocks[0].band_valid[:1], window)
        planes = [np.broadcast_to(block.band_valid, block.values.shape) for block in blocks]
        return Block(values, np.concatenate(planes), window)

    def _select(self, indexes: list[int]) -> Raster:
        origins = [(part, n + 1) for part in self._parts for n in range(len(part.bands))]
        runs = groupby((origins[index] for index in indexes), key=lambda origin: origin[0])
        chosen = stack([part.select([number for _, number in run]) for part, run in runs])
        return chosen.described(acquisition=self.info.acquisition, notes=self.notes)

    def coarser(self, factor: int) -> Raster:
        return _Stack([part.coarser(factor) for part in self._parts])


class _Scaled(Raster):
    def __init__(self, stored: Raster) -> None:
        self._stored, self.striped = stored, stored.striped
        bands = [band.model_copy(update={"scale": 1.0, "offset": 0.0}) for band in stored.bands]
        self.info = replace(stored.info, bands=tuple(bands), dtype=np.dtype("float32"), nodata=None)

    def _read(self, window: Window) -> Block:
        block = self._stored.read(window)
        values = np.empty(block.values.shape, np.float32)
        with np.errstate(over="ignore", invalid="ignore"):  # in gaps
            for plane, stored, band in zip(values, block.values, self._stored.bands, strict=True):
                plane[:] = stored * np.float64(band.scale) + band.offset
        return Block(values, block.band_valid, window)

    def _select(self, indexes: list[int]) -> Raster:
        return _Scaled(self._stored.select([index + 1 for index in indexes]))

    def coarser(self, factor: int) -> Raster:
        return _Scaled(self._stored.coarser(factor))
