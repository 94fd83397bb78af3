"""Grow a sample from one pixel, through the neighbours that look like it."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from rasterio.features import shapes

from vereda.engine import Array, Raster, Window
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput

# Leaving out lone noisy pixels would riddle the outline, and understate the class's variance.
_SPECK_PX = 2


class Region(NamedTuple):
    polygon: Any
    """In longitude and latitude, along the edges of pixels."""
    pixel_count: int


def similar_pixels(values: Array, tolerance: float) -> Array:
    """The patch around the centre of a square (band, row, column), within its inscribed circle.

    A pixel joins, through a shared edge, if the root mean square of its differences from the
    centre is at most `tolerance`. One with NaN in a band never does.
    """
    from scipy import ndimage

    radius = values.shape[1] // 2
    distance = np.sqrt(np.square(values - values[:, radius, radius, None, None]).mean(axis=0))
    offsets = np.arange(-radius, radius + 1)
    allowed = (np.hypot(offsets, offsets[:, None]) <= radius) & np.isfinite(distance)
    patches, _ = ndimage.label(allowed & (distance <= tolerance))
    patch = patches == patches[radius, radius]
    holes, _ = ndimage.label(~patch, structure=np.ones((3, 3)))
    specks = np.bincount(holes.ravel())[holes] <= _SPECK_PX
    return np.asarray(patch | (specks & allowed))


def grow_region(
    image: Raster, lon: float, lat: float, tolerances: ArrayLike, radius_px: int
) -> Region:
    """The pixels that resemble the one at a place, given a tolerance for each band.

    Bands in which that pixel has no value, such as those of a cloudy date, are not compared.
    """
    seed = image.grid.pixel_at(lon, lat)
    window = seed.padded(radius_px)
    values = image.read(window).floats()
    known = np.isfinite(values[:, radius_px, radius_px])
    if not known.any():
        raise UnsuitableInput("The image has no data there. Choose a place on the image.")
    scales = np.maximum(np.broadcast_to(tolerances, len(values)), 1e-12)
    patch = similar_pixels(values[known] / scales[known, None, None], 1)
    return Region(_outline(image, window, patch, lon), int(patch.sum()))


def _outline(image: Raster, window: Window, patch: Array, near_lon: float) -> Any:
    def to_degrees(corners: Array) -> Array:
        lon, lat = image.grid.part(window).to_ground(corners[:, 0], corners[:, 1], WGS84)
        return np.column_stack([lon + 360 * np.round((near_lon - lon) / 360), lat])

    ((outline, _),) = shapes(patch.astype(np.uint8), mask=patch)
    return shapely.transform(shapely.geometry.shape(outline), to_degrees)
