"""A class map as pictures of a bounded size, whatever the size of the map."""

import io
import math

import numpy as np
from affine import Affine
from PIL import Image
from rasterio.crs import CRS

from vereda.engine import Context, Grid, Raster
from vereda.engine.warp import warp

LONGEST_SIDE_PX = 2048
_WEB_MERCATOR = CRS.from_epsg(3857)
_EARTH_RADIUS_M = 6378137
_MOST_ENLARGED = 4  # enough to draw the edges of a small map's pixels where they are


def coloured(class_map: Raster, grid: Grid, context: Context) -> Image.Image:
    """The map on a grid that covers it, with a palette if its classes fit one. Gaps are clear."""
    legend, source = class_map.info.legend, class_map.select([1])
    assert legend is not None
    if (factor := max(source.grid.window) // LONGEST_SIDE_PX) > 1:
        source = source.coarser(factor)
    colours = np.array([(0, 0, 0, 0), *((*entry.rgb, 255) for entry in legend.classes)], np.uint8)
    numbers = np.zeros(max(legend.codes) + 2, np.min_scalar_type(len(legend.classes)))
    numbers[legend.codes] = np.arange(1, len(colours))
    shown, places = warp(source, grid), np.empty((grid.height, grid.width), numbers.dtype)
    for block in context.map(shown.read, context.windows(shown)):
        codes = block.filled(len(numbers) - 1, np.int32)[0]
        places[block.window.slices] = numbers.take(codes, mode="clip")
    if len(colours) > 256:
        return Image.fromarray(colours[places.astype(np.intp)])
    picture = Image.fromarray(places)
    picture.putpalette(colours.tobytes(), "RGBA")
    return picture


def covering(grid: Grid, crs: CRS | None, box: tuple[float, float, float, float]) -> Grid:
    """A north-up grid on (west, south, east, north), fine enough to show `grid`'s pixels."""
    west, south, east, north = box
    side = min(LONGEST_SIDE_PX, _MOST_ENLARGED * max(grid.window))
    step = max(east - west, north - south) / side
    width, height = (max(1, round(span / step)) for span in (east - west, north - south))
    transform = Affine((east - west) / width, 0, west, 0, (south - north) / height, north)
    return Grid(crs, transform, height, width)


def web_overlay(class_map: Raster, context: Context) -> tuple[bytes, list[list[float]]]:
    """A PNG in Web Mercator, in which Leaflet stretches it, and its corners as Leaflet's."""
    west, south, east, north = class_map.grid.lonlat_bounds
    south, north = max(south, -85), min(north, 85)
    left, right = (_EARTH_RADIUS_M * math.radians(lon) for lon in (west, east))
    bottom, top = (_EARTH_RADIUS_M * math.asinh(math.tan(math.radians(y))) for y in (south, north))
    grid = covering(class_map.grid, _WEB_MERCATOR, (left, bottom, right, top))
    file = io.BytesIO()
    coloured(class_map, grid, context).save(file, "PNG", compress_level=3)
    return file.getvalue(), [[south, west], [north, east]]
