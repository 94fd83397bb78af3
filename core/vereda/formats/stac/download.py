"""Copy the part of an item that an area needs."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from affine import Affine
from rasterio.errors import RasterioError

from vereda.engine import Acquisition, Block, Context, Grid, Raster, RasterInfo, Window
from vereda.engine.grid import WGS84
from vereda.engine.warp import warp
from vereda.errors import UnreadableFile, UnsuitableInput
from vereda.formats.geotiff import write_geotiff
from vereda.formats.guard import check_content, check_size
from vereda.formats.images import open_scene
from vereda.formats.masks import holds
from vereda.formats.options import ImportOptions
from vereda.formats.recognition import Products
from vereda.formats.scenes import SceneFiles
from vereda.formats.stac.assets import Asset, acquisition_of, band_assets
from vereda.formats.stac.catalogue import Box, Catalogue, Item
from vereda.formats.stac.network import RemoteFile


def download(
    catalogue: Catalogue,
    item: Item,
    area: Box,
    folder: Path,
    options: ImportOptions | None = None,
    context: Context | None = None,
) -> Raster:
    """The item's bands over the area, as stored numbers in files that are written to `folder`."""
    try:
        assets, acquisition = band_assets(item), acquisition_of(item)
    except (ValueError, TypeError, AttributeError) as error:
        raise UnreadableFile(f"The catalogue describes {item.id} wrongly.") from error
    if not assets:
        raise UnsuitableInput(f"{item.id} has no GeoTIFF or JPEG 2000 band with a known role.")
    # rasterio finds a Python file only from the thread that opened it.
    context = replace(context or Context(), threads=1, block_px=1024)
    paths = tuple(folder / f"band{number}.tif" for number in range(len(assets)))
    with rasterio.Env(GDAL_NUM_THREADS="1"), ExitStack() as opened:
        sources = [opened.enter_context(_remote(catalogue, a, acquisition)) for a in assets]
        # Cut along the coarsest pixels, so that the bands cover the same ground.
        west, south, east, north = area
        box = Grid(WGS84, Affine(east - west, 0, west, 0, south - north, north), 1, 1)
        coarsest = min((source.grid for source in sources), key=lambda grid: grid.window.size)
        ground = _part_over(coarsest, box, item)
        parts = [warp(source, _part_over(source.grid, ground, item)) for source in sources]
        finest = max(part.grid.window.size for part in parts)
        check_size(item.id, finest, sum(len(part.bands) for part in parts), 4)
        for done, (part, path) in enumerate(zip(parts, paths, strict=True)):
            write_geotiff(part, path, context.stage(done / len(parts), (done + 1) / len(parts)))
    return open_scene(SceneFiles(item.id, paths), Products(), options or ImportOptions())


def _part_over(grid: Grid, area: Grid, item: Item) -> Grid:
    columns, rows = np.nan_to_num(grid.to_pixels(*area.outline(), area.crs)).clip(-1e9, 1e9)
    top, left = math.floor(rows.min() + 1e-3), math.floor(columns.min() + 1e-3)
    bottom, right = math.ceil(rows.max() - 1e-3), math.ceil(columns.max() - 1e-3)
    window = Window(top, left, bottom - top, right - left).overlap(grid.window)
    if not window.size:
        raise UnsuitableInput(f"{item.id} does not cover the area. Choose another item.")
    return grid.part(window)


@contextmanager
def _remote(catalogue: Catalogue, asset: Asset, acquisition: Acquisition) -> Iterator[Raster]:
    file, name = RemoteFile(catalogue.session, asset.address), f"asset-{id(asset)}"
    driver = "GTiff" if file.read(2) in (b"II", b"MM") else "JP2OpenJPEG"

    def only_this_file(path: str, mode: str = "rb") -> RemoteFile:
        if path != name:
            raise FileNotFoundError(path)
        file.seek(0)
        return file

    try:
        with rasterio.open(name, driver=driver, opener=only_this_file) as dataset:
            check_content(dataset, asset.bands[0].name)
            if dataset.count != len(asset.bands) or not dataset.crs:
                raise UnreadableFile(
                    f"The asset {asset.bands[0].name} is not as the catalogue describes it, or is "
                    "not on a map grid. Download it, and add it as a file."
                )
            yield _Remote(dataset, file, asset, acquisition)
    except RasterioError as error:
        raise _unreadable(file, asset) from error


def _unreadable(file: RemoteFile, asset: Asset) -> Exception:
    return file.failure or UnreadableFile(f"The asset {asset.bands[0].name} is not a whole image.")


class _Remote(Raster):
    def __init__(
        self, dataset: Any, file: RemoteFile, asset: Asset, acquisition: Acquisition
    ) -> None:
        self._dataset, self._file, self._asset = dataset, file, asset
        self._marker = dataset.nodata if asset.nodata is None else asset.nodata
        dtype = np.dtype(dataset.dtypes[0])
        is_held = self._marker is not None and dtype.kind != "f" and holds(dtype, self._marker)
        grid = Grid(dataset.crs, dataset.transform, dataset.height, dataset.width)
        nodata = self._marker if is_held else None
        self.info = RasterInfo(grid, asset.bands, dtype, nodata, acquisition=acquisition)

    def _read(self, window: Window) -> Block:
        try:
            values = self._dataset.read(window=rasterio.windows.Window.from_slices(*window.slices))
        except RasterioError as error:
            raise _unreadable(self._file, self._asset) from error
        if self._file.failure:
            raise self._file.failure
        return Block.of(values, window, self._marker)
