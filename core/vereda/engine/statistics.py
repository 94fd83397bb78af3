"""Scene-wide statistics from a bounded, regular sample of pixels."""

import math

import numpy as np
from numpy.typing import NDArray

from vereda.engine.context import Context
from vereda.engine.grid import Window
from vereda.engine.raster import Raster


def pixel_sample(raster: Raster, context: Context, limit: int = 1_000_000) -> NDArray[np.float32]:
    """(band, pixel) on a lattice of at most about `limit` pixels, with NaN in gaps.

    A raster that is small enough is taken whole. The block size changes nothing.
    """
    step = math.ceil(math.sqrt(raster.grid.window.size / limit))
    rows, columns = -(-raster.grid.height // step), -(-raster.grid.width // step)
    sample = np.empty((len(raster.bands), rows, columns), np.float32)

    def take(window: Window) -> None:
        found = raster.read(window).floats()[:, -window.row % step :: step]
        found = found[:, :, -window.column % step :: step]
        place = Window(-(-window.row // step), -(-window.column // step), *found.shape[1:])
        sample[(slice(None), *place.slices)] = found

    list(context.map(take, context.windows(raster)))
    return sample.reshape(len(sample), -1)


def percentile_range(values: NDArray[np.float32], percent: float = 2) -> tuple[float, float]:
    """The range that leaves `percent` of the valid values out at each end. It is never empty."""
    known = values[np.isfinite(values)].astype(np.float64)
    if not known.size:
        return 0.0, 1.0
    low, high = np.percentile(known, [percent, 100 - percent])
    if low == high:
        low, high = known.min(), known.max()
    return float(low), float(high if high > low else low + 1)
