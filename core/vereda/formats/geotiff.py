"""Write a raster block by block, as a tiled or a Cloud Optimized GeoTIFF."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from rasterio._err import CPLE_BaseError, CPLE_OutOfMemoryError
from rasterio.enums import Resampling
from rasterio.errors import RasterioIOError

from vereda.engine.context import Context
from vereda.engine.grid import Window
from vereda.engine.raster import Raster, RasterInfo
from vereda.engine.values import Array
from vereda.errors import VeredaError
from vereda.formats.atomic import atomic, scratch_beside
from vereda.formats.raster_file import RasterFile
from vereda.formats.tags import TAG, Description

_TILE_PX = 256
_MOST_BANDS_TOGETHER = 16
_LAYOUT: dict[str, Any] = {
    "driver": "GTiff",
    "tiled": True,
    "blockxsize": _TILE_PX,
    "blockysize": _TILE_PX,
    "interleave": "band",
    "bigtiff": "IF_SAFER",
}
_PACKING: dict[str, Any] = {"compress": "zstd", "zstd_level": 1}


def write_geotiff(
    raster: Raster,
    path: Path,
    context: Context | None = None,
    cog: bool = False,
    compress: bool = True,
) -> None:
    """Compute the raster on all threads. The file appears only once it is whole."""
    context, info = context or Context(), raster.info
    with atomic(path) as partial, rasterio.Env(GDAL_PAM_ENABLED=False), _write_failures():
        if not cog:
            # Floats hardly compress, so trying only costs time.
            compress = compress and info.dtype.kind != "f"
            _write_tiles(raster, partial, context, _PACKING if compress else {})
            return
        # The COG driver can only copy, and would hold a raster given by blocks in memory.
        with scratch_beside(path) as tiles:
            _write_tiles(raster, tiles, context.stage(0, 0.7), {})
            with _overviews(tiles, info, context.stage(0.7, 0.8)):
                options = _cog_options(info)
                rasterio.shutil.copy(tiles, partial, num_threads=context.threads, **options)
        _check_whole(partial)


def write_scene(raster: Raster, path: Path, context: Context) -> None:
    """Convert a user's image to a COG."""
    if len(raster.bands) * raster.info.dtype.itemsize <= 32 and not raster.striped:
        # Sentinel-2's JPEG 2000 tiles are this wide, and smaller blocks decode each many times.
        context = replace(context, block_px=max(context.block_px, 1024))
    write_geotiff(raster, path, context, cog=True)


@contextmanager
def _overviews(path: Path, info: RasterInfo, context: Context) -> Iterator[None]:
    """Halve the file again and again, into the sidecars where GDAL looks for overviews.

    The COG driver's own way takes time by the square of the bands, and cannot be cancelled.
    """
    # An average of codes, of quality bits or of segment numbers means nothing.
    labels = (
        info.legend is not None
        or info.dtype == np.uint32
        or any(b.role == "quality" for b in info.bands)
    )
    resampling, left = Resampling.nearest if labels else Resampling.average, 1.0
    with ExitStack() as sidecars:
        while max((finer := RasterFile(path, trusted=True)).grid.window) > _TILE_PX:
            path = path.with_name(f"{path.name}.ovr")
            sidecars.callback(path.unlink, missing_ok=True)
            stage, left = context.stage(1 - left, 1 - left / 4), left / 4
            with atomic(path) as partial:  # or GDAL would read from it while it is half written
                _write_tiles(finer.coarser(2, resampling), partial, stage, {})
        yield


def _cog_options(info: RasterInfo) -> dict[str, Any]:
    # The predictor for floats saves a tenth of the space, and nearly doubles the time. Older
    # programs know no other for float64.
    predictor = 3 if info.dtype == np.float64 else 2
    if len(info.bands) > _MOST_BANDS_TOGETHER:
        # The COG driver puts all bands in one tile, so showing three of a long series would
        # unpack hundreds.
        return _LAYOUT | _PACKING | {"copy_src_overviews": True, "predictor": predictor}
    is_map = info.legend is not None
    return {
        "driver": "COG",
        "blocksize": _TILE_PX,
        "bigtiff": "IF_SAFER",
        "compress": "deflate" if is_map else "zstd",  # maps go to programs that may lack ZSTD
        "level": 1,
        "predictor": "no" if is_map else predictor,
        "overviews": "force_use_existing",  # or it shrinks the mask anew, unlike the values
    }


def _write_tiles(raster: Raster, path: Path, context: Context, packing: dict[str, Any]) -> None:
    info, grid = raster.info, raster.grid
    nodata = np.nan if info.dtype.kind == "f" else info.nodata
    paletted = (
        info.legend is not None and len(info.bands) == 1 and info.dtype in ("uint8", "uint16")
    )

    def compute(window: Window) -> tuple[Array, Array | None]:
        block = raster.read(window)
        if block.band_valid.all():
            return np.ascontiguousarray(block.values), None
        return block.filled(nodata or 0), block.valid if nodata is None else None

    with rasterio.open(
        path,
        "w",
        count=len(info.bands),
        height=grid.height,
        width=grid.width,
        dtype=info.dtype,
        crs=grid.crs,
        transform=grid.transform,
        nodata=nodata,
        **_LAYOUT,
        photometric="palette" if paletted else "minisblack",
        **packing,
    ) as target:
        _label(target, info, paletted)
        windows = context.windows(raster)
        unmasked: list[Window] | None = []
        for window, (values, valid) in zip(windows, context.map(compute, windows), strict=True):
            target.write(values, window=_for_gdal(window))
            # Integers with no spare value for gaps get a mask band, from the first gap on.
            if unmasked is not None and valid is None:
                unmasked.append(window)
                continue
            for part, shown in [*((earlier, None) for earlier in unmasked or []), (window, valid)]:
                shown = np.ones((part.height, part.width), bool) if shown is None else shown
                target.write_mask(shown, window=_for_gdal(part))
            unmasked = None
    _check_whole(path)


def _label(target: Any, info: RasterInfo, paletted: bool) -> None:
    target.update_tags(**{TAG: Description.of(info).model_dump_json()})
    target.descriptions = [band.name for band in info.bands]
    target.scales = [band.scale for band in info.bands]
    target.offsets = [band.offset for band in info.bands]
    if info.legend is not None:
        target.update_tags(1, **{f"CLASS_{c.code}": c.name for c in info.legend.classes})
        if paletted:
            target.write_colormap(1, {c.code: (*c.rgb, 255) for c in info.legend.classes})


def _check_whole(path: Path) -> None:
    """GDAL writes its last tiles on closing, and only logs it if the disk is then full."""
    length = path.stat().st_size
    with rasterio.open(path, driver="GTiff") as written:
        for band in written.indexes:
            for (row, column), _ in written.block_windows(band):
                size = written.block_size(band, row, column)
                start = written.get_tag_item(f"BLOCK_OFFSET_{column}_{row}", "TIFF", band)
                if int(start) + size > length:
                    raise RasterioIOError("the file was cut short")


@contextmanager
def _write_failures() -> Iterator[None]:
    """GDAL gives no errno. Whatever it fails to read has been reported as a `VeredaError`."""
    try:
        yield
    except CPLE_OutOfMemoryError as error:
        raise MemoryError(str(error)) from error
    except (RasterioIOError, CPLE_BaseError) as error:
        if isinstance(error.__cause__, CPLE_OutOfMemoryError):
            raise MemoryError(str(error.__cause__)) from error
        raise VeredaError(
            "The image could not be written, most likely because the disk is full. Make room, "
            f"then try again. GDAL said: {error.__cause__ or error}"
        ) from error


def _for_gdal(window: Window) -> Any:
    return rasterio.windows.Window(window.column, window.row, window.width, window.height)
