"""Read a raster file by window from many threads, without letting it name other files."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
import rasterio
from rasterio.enums import MaskFlags, Resampling
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from vereda.engine.bands import Band, Role
from vereda.engine.grid import Grid, Window
from vereda.engine.raster import Block, Raster, RasterInfo
from vereda.engine.warp import warp
from vereda.errors import UnreadableFile
from vereda.formats.guard import open_dataset, vetted
from vereda.formats.masks import holds, usable
from vereda.formats.tags import Description

# GDAL's cache would otherwise grow to 5% of the machine's memory. Blocks are read once, in order.
os.environ.setdefault("GDAL_CACHEMAX", "128")
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)  # a missing CRS is our refusal

_USUAL_REMEDY = (
    "it is damaged, cut short, or not a GeoTIFF, JPEG 2000, ERDAS, ENVI (with its .hdr), PNG or "
    "JPEG file. Copy or export it again."
)
_CONVERT = (
    "Vereda does not read this format. Convert it to GeoTIFF, for example with gdal_translate."
)
OTHER_FORMATS = (
    ".hdf",
    ".h5",
    ".he5",
    ".nc",
    ".ecw",
    ".sid",
    ".vrt",
    ".ntf",
    ".grd",
    ".asc",
    ".hgt",
)


def open_own(path: Path) -> Raster:
    """A GeoTIFF that Vereda wrote, in physical values."""
    return usable(RasterFile(path, trusted=True))


class RasterFile(Raster):
    """The numbers that a file stores, before scale and offset.

    A file that is not `trusted` is checked first, and its overviews are never read.
    """

    def __init__(self, path: Path, trusted: bool = False) -> None:
        self.path, self._trusted = path, trusted
        self._resampling = Resampling.nearest
        self._idle: list[DatasetReader] = []
        if not trusted:
            with _explained(path):
                self._idle.append(vetted(path))
        with self.dataset() as dataset:
            self.info = _describe(dataset, path)
            self._numbers = list(dataset.indexes)
            self._marker = dataset.nodata
            self._size = dataset.shape
            # GDAL also derives masks from a band tagged as alpha, which is often near infrared.
            self._has_mask = dataset.mask_flag_enums[0] == [MaskFlags.per_dataset]
            self.striped = dataset.block_shapes[0][1] == dataset.width > 1024

    @contextmanager
    def dataset(self) -> Iterator[DatasetReader]:
        """Borrow an open dataset. Sharing one between threads crashes the process."""
        with _explained(self.path):
            try:
                dataset = self._idle.pop()
            except IndexError:
                dataset = open_dataset(self.path)
            yield dataset
        self._idle.append(dataset)

    def _read(self, window: Window) -> Block:
        down, across = self._size[0] / self.grid.height, self._size[1] / self.grid.width
        stored = rasterio.windows.Window(
            window.column * across, window.row * down, window.width * across, window.height * down
        )
        shape = (window.height, window.width)
        with self.dataset() as dataset:
            values = dataset.read(
                self._numbers,
                window=stored,
                out_shape=(len(self.bands), *shape),
                resampling=self._resampling,
            )
            block = Block.of(values, window, self._marker)
            if self._has_mask:
                shown = dataset.read_masks(1, window=stored, out_shape=shape) > 0
                block = Block(values, block.band_valid & shown, window)
        return block

    def _select(self, indexes: list[int]) -> Raster:
        chosen = copy(self)
        chosen.info = self.info.only(indexes)
        chosen._numbers = [self._numbers[index] for index in indexes]
        return chosen

    def coarser(self, factor: int, resampling: Resampling = Resampling.nearest) -> Raster:
        if not self._trusted:
            return warp(self, self.grid.coarser(factor))
        reduced = copy(self)
        reduced.info = replace(self.info, grid=self.grid.coarser(factor))
        reduced._resampling = resampling
        return reduced


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise UnreadableFile(
            f"The band names of {path.name} are not UTF-8. Save its header as UTF-8, or remove "
            "the accents."
        ) from error
    except (RasterioError, CRSError) as error:
        remedy = _CONVERT if path.suffix.lower() in OTHER_FORMATS else _USUAL_REMEDY
        raise UnreadableFile(f"{path.name} cannot be read as an image: {remedy}") from error


def _describe(dataset: DatasetReader, path: Path) -> RasterInfo:
    grid = Grid(dataset.crs or None, dataset.transform, dataset.height, dataset.width)
    dtype, nodata = np.dtype(dataset.dtypes[0]), dataset.nodata
    if dtype.kind == "f" or nodata is None or not holds(dtype, nodata):
        nodata = None
    if len(set(dataset.dtypes)) > 1:
        raise UnreadableFile(f"{path.name} mixes bands of several types. Export it as a GeoTIFF.")
    if (own := Description.found_in(dataset)) is not None:
        return RasterInfo(grid, dtype=dtype, nodata=nodata, **dict(own))
    bands = []
    for index, description in enumerate(dataset.descriptions):
        name = (description or "").strip()[:300]
        if not name or re.fullmatch(r"(Band|Layer)[ _]\d+", name):  # ENVI's and ERDAS's defaults
            name = path.stem if dataset.count == 1 else f"Band {index + 1}"
        role: Any = name.lower() if name.lower() in get_args(Role) else None
        scale, offset = dataset.scales[index], dataset.offsets[index]
        if not (scale and np.isfinite([scale, offset]).all()):
            scale, offset = 1.0, 0.0
        bands.append(Band(name=name, role=role, scale=scale, offset=offset))
    return RasterInfo(grid, tuple(bands), dtype, nodata)
