"""Exact Euclidean distances in ground metres, after Felzenszwalb and Huttenlocher (2012)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vereda.engine import Array, Block, Context, Grid, Raster, Window
from vereda.engine.grid import WGS84
from vereda.engine.ground import Ground
from vereda.engine.kernel import kernel
from vereda.errors import UnsuitableInput

_STRIP_ROWS = 256


def pixel_steps(grid: Grid) -> list[tuple[Array, Array]]:
    """The bearings in radians and the metres of a step across, then down, in each row's middle."""
    from pyproj import Geod

    rows, middle = np.arange(grid.height) + 0.5, np.full(grid.height, grid.width / 2)

    def step(across: float, down: float) -> tuple[Array, Array]:
        start = grid.to_ground(middle - across, rows - down, WGS84)
        end = grid.to_ground(middle + across, rows + down, WGS84)
        bearing, _, metres = Geod(ellps="WGS84").inv(*start, *end)
        return np.radians(bearing), metres

    return [step(0.5, 0), step(0, 0.5)]


@dataclass(frozen=True)
class Spacing:
    """Where each row lies down the grid, and how wide its pixels are, in metres."""

    down_m: Array
    width_m: Array

    @classmethod
    def of(cls, grid: Grid) -> "Spacing":
        ground, ((along, widths), (downward, heights)) = Ground(grid), pixel_steps(grid)
        if not np.abs(np.cos(along - downward)).max() < 0.03:
            raise UnsuitableInput(
                "This grid's pixels are slanted on the ground, as in the sinusoidal projection, "
                "so distances on it would be wrong. Stack the image onto a UTM grid first."
            )
        if ground.uniform_area_m2 is not None and np.allclose(widths, ground.pixel_width_m, 5e-3):
            widths[:], heights[:] = ground.pixel_width_m, ground.pixel_height_m
        return cls(np.cumsum(heights) - heights / 2, widths)


def within(targets: Array, metres: float, ground: Ground) -> Array:
    """Which pixels of an array lie no farther than `metres` from a target."""
    height, width = targets.shape
    down, none = np.arange(height) * ground.pixel_height_m, np.full(width, np.inf)
    distances = np.empty(targets.shape, np.float32)
    _transform(targets, down, np.full(height, ground.pixel_width_m), -none, none, distances)
    return distances <= metres + 1e-3


def distances_to(targets: Raster, context: Context) -> Raster:
    """Each pixel's distance to the nearest valid pixel of each band that is not 0.

    One pass notes, for each strip of rows, where the nearest target above and below it lies in
    every column. A strip then needs no other pixels, so the whole grid is never in memory.
    """
    grid, spacing = targets.grid, Spacing.of(targets.grid)
    strips = list(grid.window.split(_STRIP_ROWS, grid.width))

    def extremes(strip: Window) -> Array:
        present, down = _present(targets, strip), spacing.down_m[strip.slices[0]]
        first, last = present.argmax(axis=1), -1 - present[:, ::-1].argmax(axis=1)
        found = present.any(axis=1)
        return np.stack(
            [np.where(found, down[first], np.inf), np.where(found, down[last], -np.inf)]
        )

    first, last = np.stack(list(context.map(extremes, strips)), axis=1)
    none = np.full_like(first[:1], np.inf)
    above = np.maximum.accumulate(np.concatenate([-none, last[:-1]]))
    below = np.minimum.accumulate(np.concatenate([none, first[:0:-1]]))[::-1]
    return _Distances(targets, spacing, strips, above, below)


def _present(targets: Raster, strip: Window) -> Array:
    parts = (targets.read(part) for part in strip.split(strip.height, 2048))
    return np.concatenate([(part.values != 0) & part.band_valid for part in parts], axis=2)


class _Distances(Raster):
    striped = True

    def __init__(
        self, targets: Raster, spacing: Spacing, strips: list[Window], above: Array, below: Array
    ) -> None:
        self.info = targets.info.image(targets.bands)

        @lru_cache(maxsize=3)
        def measure(number: int) -> Array:
            present, rows = _present(targets, strips[number]), strips[number].slices[0]
            down, widths = spacing.down_m[rows], spacing.width_m[rows]
            distances = np.empty(present.shape, np.float32)
            for band, plane in enumerate(present):
                outside = above[number, band], below[number, band]
                _transform(plane, down, widths, *outside, distances[band])
            return distances

        self._measure = measure

    def _read(self, window: Window) -> Block:
        first, top = divmod(window.row, _STRIP_ROWS)
        last = (window.row + window.height - 1) // _STRIP_ROWS
        parts = [self._measure(number)[:, :, window.slices[1]] for number in range(first, last + 1)]
        return Block.of(np.concatenate(parts, axis=1)[:, top : top + window.height], window)


@kernel
def _transform(
    targets: Array, down_m: Array, width_m: Array, above: Array, below: Array, distances: Array
) -> None:
    """Find the nearest target along each column, then the lowest of those parabolas along rows."""
    height, width = targets.shape
    vertical = np.empty((height, width))
    nearest = above.copy()
    for row in range(height):
        for x in range(width):
            nearest[x] = down_m[row] if targets[row, x] else nearest[x]
            vertical[row, x] = down_m[row] - nearest[x]
    nearest = below.copy()
    apexes, starts, lifts = np.empty(width, np.int64), np.empty(width), np.empty(width)
    for row in range(height - 1, -1, -1):
        top = -1
        for x in range(width):
            nearest[x] = down_m[row] if targets[row, x] else nearest[x]
            lifts[x] = (min(vertical[row, x], nearest[x] - down_m[row]) / width_m[row]) ** 2
        for x in range(width):
            if lifts[x] == np.inf:
                continue
            crossing = -np.inf
            while top >= 0:
                other = apexes[top]
                crossing = ((lifts[x] - lifts[other]) / (x - other) + x + other) / 2
                if crossing > starts[top]:
                    break
                top -= 1
            top += 1
            apexes[top], starts[top] = x, crossing
        if top < 0:
            distances[row] = np.inf
            continue
        for x in range(width - 1, -1, -1):
            while starts[top] > x:
                top -= 1
            apex = apexes[top]
            distances[row, x] = np.sqrt((x - apex) ** 2 + lifts[apex]) * width_m[row]
