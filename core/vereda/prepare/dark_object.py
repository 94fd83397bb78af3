"""Find the darkest real surface in each band, whose brightness is taken for haze."""

import numpy as np

from vereda.engine import Array, Context, Raster, Window

_ENOUGH_PIXELS = 1000
_LOWEST, _LEVELS = -2000, 70_000
# A band that is not in digital numbers is counted in the steps that its products are made in.
_STEPS = {"toa_reflectance": 1e-4, "radiance": 0.02}


def dark_level(counts: Array) -> int:
    """The lowest level that 1,000 pixels hold or, failing that, the 0.01th percentile."""
    below = np.cumsum(counts) - counts
    common = np.flatnonzero(counts >= _ENOUGH_PIXELS)
    # Over many fine levels, the first with 1,000 pixels can lie in the midst of ordinary land.
    fine = np.count_nonzero(counts) > 256
    if common.size and not (fine and below[common[0]] > 0.05 * counts.sum()):
        return int(common[0])
    return int(np.searchsorted(below + counts, max(1, 1e-4 * counts.sum())))


def dark_values(image: Raster, context: Context) -> Array:
    """Each band's dark value, in its own units, from every valid pixel. NaN if it has none."""
    steps = np.array([_STEPS.get(band.units or "", 1) for band in image.bands])

    def count(window: Window) -> Array:
        counts = []
        for plane, step in zip(image.read(window).floats(), steps, strict=True):
            levels = np.rint(plane[np.isfinite(plane) & (plane != 0)] / step) - _LOWEST
            bins = levels.clip(0, _LEVELS - 1).astype(np.intp)
            counts.append(np.bincount(bins, minlength=_LEVELS))
        return np.array(counts)

    totals = np.zeros((len(steps), _LEVELS), np.int64)
    for counts in context.map(count, context.windows(image)):
        totals += counts
    levels = [dark_level(band) + _LOWEST if band.any() else np.nan for band in totals]
    return np.asarray(steps * levels)
