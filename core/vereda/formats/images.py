"""Open the image files that a user brings as one image."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rasterio.crs import CRS

from vereda.engine.combine import physical, stack
from vereda.engine.raster import Raster
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.formats.raster_file import RasterFile

MAX_PIXELS = 20_000_000_000
MAX_BANDS = 2000


def open_image(paths: Sequence[Path], crs: CRS | None = None) -> Raster:
    """The files' bands, in the order given, in physical values."""
    return physical(open_stored(paths, crs))


def open_stored(paths: Sequence[Path], crs: CRS | None = None) -> Raster:
    """The same as stored numbers, before scale and offset. `crs` is for files that have none."""
    parts = [_open_one(path, crs) for path in paths]
    for path, part in zip(paths, parts, strict=True):
        if not part.grid.matches(parts[0].grid):
            raise UnsuitableInput(
                f"{path.name} ({part.grid}) is not on the grid of {paths[0].name} "
                f"({parts[0].grid}). Bring them onto one grid with the stack operation."
            )
    image = stack(parts)
    if image.grid.window.size > MAX_PIXELS or len(image.bands) > MAX_BANDS:
        raise LimitExceeded(
            f"{paths[0].name} is past the limit of {MAX_PIXELS:,} pixels and {MAX_BANDS:,} bands. "
            "Split it."
        )
    return image


def in_band_order(paths: Sequence[Path]) -> list[Path]:
    """Sort by name as people count, so that B2 comes before B10."""

    def natural(path: Path) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold())

    return sorted(paths, key=natural)


def _open_one(path: Path, crs: CRS | None) -> Raster:
    file = RasterFile(path)
    if file.grid.transform.is_degenerate:
        raise UnsuitableInput(f"{path.name} has pixels of no size. Georeference it again.")
    if file.grid.crs is None and crs is not None:
        note = f"{path.name} names no coordinate system, so the one given was used."
        return file.described(grid=replace(file.grid, crs=crs), notes=(*file.notes, note))
    return file
