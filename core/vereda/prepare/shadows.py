"""Find where clouds cast their shadows, by sliding each away from the sun over dark ground."""

import math

import numpy as np

from vereda.engine import Array, Grid
from vereda.engine.grid import WGS84
from vereda.engine.kernel import kernel

UNUSABLE, LIT, DARK, CLOUD = range(4)
"""What a pixel is. Water and nodata are unusable: water is dark whether shaded or not."""

_LOWEST_M, _HIGHEST_M, _HIGHEST_UNMATCHED_M = 200, 12_000, 3000
_GOOD_SCORE, _ENOUGH_PIXELS = 0.3, 50
_SCENE_SAMPLE, _CLOUD_SAMPLE = 200_000, 5000


def shadow_path(grid: Grid, elevation_deg: float, azimuth_deg: float) -> tuple[Array, Array]:
    """Cloud heights a pixel of shadow apart, and the (row, column) offset that each gives."""
    from pyproj import Geod

    centre = np.array([grid.width / 2, grid.height / 2])
    lon, lat = grid.to_ground(centre[0], centre[1], WGS84)
    away = Geod(ellps="WGS84").fwd(float(lon), float(lat), azimuth_deg + 180, 1000)[:2]
    per_metre = (np.array(grid.to_pixels(*away, WGS84)) - centre)[::-1] / 1000
    per_metre /= math.tan(math.radians(elevation_deg))
    speed = max(np.abs(per_metre).max(), 1 / _HIGHEST_M)
    highest = min(_HIGHEST_M, _LOWEST_M + max(grid.height, grid.width) / speed)
    heights = np.arange(_LOWEST_M, highest, 1 / speed)
    return heights, np.rint(heights[:, None] * per_metre).astype(np.int64)


def cast_shadows(ground: Array, heights: Array, offsets: Array) -> tuple[Array, float | None]:
    """The shadows of the clouds in `ground`, and the scene's cloud height if one fits."""
    from scipy import ndimage

    clouds, _ = ndimage.label(ground == CLOUD, np.ones((3, 3)))
    places = np.flatnonzero(clouds)
    scores, counted = _scores(ground, places, offsets, _SCENE_SAMPLE)
    scores[counted < _ENOUGH_PIXELS // 2] = 0
    best = int(scores.argmax())
    scene_m = float(heights[best]) if scores[best] > _GOOD_SCORE else None
    if scene_m is None:
        usual = heights <= _HIGHEST_UNMATCHED_M
    else:
        usual = np.abs(heights - scene_m) <= 0.25 * scene_m

    shadows = np.zeros(ground.shape, bool)
    numbers = clouds.ravel()[places]
    by_cloud, sizes = places[np.argsort(numbers, kind="stable")], np.bincount(numbers, minlength=1)
    ends, unmatched = np.cumsum(sizes), np.ones(len(sizes), bool)
    for number in np.flatnonzero(sizes >= _ENOUGH_PIXELS):
        cloud = by_cloud[ends[number - 1] : ends[number]]
        scores, counted = _scores(ground, cloud, offsets, _CLOUD_SAMPLE)
        scores[counted < _ENOUGH_PIXELS] = 0
        if scores.max() > _GOOD_SCORE:
            tied = np.flatnonzero(scores == scores.max())
            own = tied[np.abs(tied - best).argmin()]
            _shade(cloud, offsets[own : own + 1], shadows)
            unmatched[number] = False
    _shade(places[unmatched[numbers]], offsets[usual], shadows)
    return shadows, scene_m


def _scores(ground: Array, places: Array, offsets: Array, most: int) -> tuple[Array, Array]:
    """For each offset, the share of countable pixels that land on dark ground, and their number."""
    sample = np.ascontiguousarray(places[:: len(places) // most + 1])
    tally = np.zeros((len(offsets), 4), np.int64)
    _land(ground, sample, offsets, tally)
    counted = tally[:, LIT] + tally[:, DARK]
    # A handful of countable pixels can match perfectly by chance.
    scores = np.where(4 * counted >= len(sample), tally[:, DARK] / np.maximum(counted, 1), 0)
    return scores, counted


@kernel
def _land(ground: Array, places: Array, offsets: Array, tally: Array) -> None:
    height, width = ground.shape
    for place in places:
        row, column = divmod(place, width)
        for step in range(len(offsets)):
            y, x = row + offsets[step, 0], column + offsets[step, 1]
            if 0 <= y < height and 0 <= x < width:
                tally[step, ground[y, x]] += 1


@kernel
def _shade(places: Array, offsets: Array, shadows: Array) -> None:
    height, width = shadows.shape
    for place in places:
        row, column = divmod(place, width)
        for step in range(len(offsets)):
            y, x = row + offsets[step, 0], column + offsets[step, 1]
            if 0 <= y < height and 0 <= x < width:
                shadows[y, x] = True
