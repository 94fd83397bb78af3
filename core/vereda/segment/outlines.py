"""Tell segments from other rasters, and outline the one at a place."""

import numpy as np
import shapely

from vereda.engine import ArrayRaster, Band, Raster, Shapes
from vereda.engine.grid import WGS84
from vereda.engine.regions import on_ground, regions
from vereda.errors import LimitExceeded, UnsuitableInput

SEGMENT_BANDS, SEGMENT_TYPE = (Band(name="segment"),), np.dtype("uint32")
_REACHES_PX = (64, 256, 1024)


def are_segments(raster: Raster) -> bool:
    names = [band.name for band in raster.bands]
    return names == [SEGMENT_BANDS[0].name] and raster.info.dtype == SEGMENT_TYPE


def segment_at(segments: Raster, lon: float, lat: float) -> tuple[shapely.Geometry, int]:
    """The segment's outline in longitude and latitude, and how many pixels it has."""
    pixel = segments.grid.pixel_at(lon, lat)
    if not (number := segments.read(pixel).filled(0).item()):
        raise UnsuitableInput("There is no segment here. Click inside the outlines.")
    for reach in _REACHES_PX:
        window = pixel.padded(reach)
        inside = segments.read(window).filled(0)[0] == number
        if not (inside[[0, -1]].any() or inside[:, [0, -1]].any()):
            break
    else:
        raise LimitExceeded(
            f"This segment reaches over {reach:,} pixels from here, which is too much for one "
            "sample. Draw a polygon in it."
        )
    grid = segments.grid.part(window)
    found = regions(ArrayRaster.on(grid, inside.view(np.uint8), nodata=0))
    outlines = on_ground(np.concatenate([part.outlines for part in found]), grid)
    moved = Shapes(geometries=outlines, crs=grid.crs).in_crs(WGS84)
    return moved[0] if len(moved) == 1 else shapely.multipolygons(moved), int(inside.sum())
