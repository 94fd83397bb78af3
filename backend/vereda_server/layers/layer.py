"""A raster seen at any zoom."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np
from affine import Affine
from rasterio.crs import CRS

from vereda.engine import Block, Grid, Raster, Window
from vereda.engine.ground import Ground
from vereda.engine.statistics import percentile_range
from vereda.engine.warp import warp
from vereda.errors import NeedsNativePixels
from vereda.segment.outlines import are_segments

TILE_PX = 256
WEB_MERCATOR = CRS.from_epsg(3857)
_WORLD_M = 2 * math.pi * 6378137
_MOST_NATIVE_PER_TILE_PIXEL = 4  # along a side, for layers that cannot use overviews
_STRETCH_PX = 512
_GLANCE_PX = 64


class Layer:
    def __init__(self, raster: Raster) -> None:
        self.raster = raster
        self.outlined = are_segments(raster)
        """Whether it shows as the lines between its values."""
        self.bounds = raster.grid.lonlat_bounds
        latitude = math.radians((self.bounds[1] + self.bounds[3]) / 2)
        pixel_m = Ground(raster.grid).pixel_width_m / math.cos(latitude)
        self._exact_zoom = math.log2(_WORLD_M / TILE_PX / pixel_m)
        # Caches of methods would be cycles, and keep a dropped layer's model and files in memory.
        self._reduced = lru_cache(maxsize=16)(partial(_reduce, raster))
        self.stretch = partial(_stretch, raster.grid, self._reduced)
        self.default_stretch = lru_cache(maxsize=16)(self.stretch)

    @property
    def native_zoom(self) -> int:
        """The first zoom that shows every pixel."""
        return max(0, math.ceil(self._exact_zoom))

    @cached_property
    def min_zoom(self) -> int:
        nearest = max(0, math.ceil(self._exact_zoom - math.log2(_MOST_NATIVE_PER_TILE_PIXEL)))
        if self.outlined:  # from further away, the lines would hide all else
            return nearest
        try:
            self.raster.coarser(2)
        except NeedsNativePixels:
            if self.raster.grid.window.size > (TILE_PX * _MOST_NATIVE_PER_TILE_PIXEL) ** 2:
                return nearest
        return 0

    @cached_property
    def default_bands(self) -> tuple[int, ...]:
        numbers = self._of_clearest_date()
        roles = [self.raster.bands[number - 1].role for number in numbers]
        for wanted in (("red", "green", "blue"), ("nir", "red", "green")):
            if set(wanted) <= set(roles):
                return tuple(numbers[roles.index(role)] for role in wanted)
        return numbers[2::-1] if len(roles) >= 3 and not self.raster.info.legend else numbers[:1]

    def _of_clearest_date(self) -> tuple[int, ...]:
        """All the bands' numbers or, as a series may open on cloud, those of one clear date."""
        dates = {number: band.date for number, band in enumerate(self.raster.bands, 1)}
        if len(set(dates.values()) - {None}) < 2:
            return tuple(dates)
        small = self._reduced(tuple(dates), max(self.raster.grid.window) // _GLANCE_PX)
        middle = Window(small.grid.height // 2, small.grid.width // 2, 0, 0).padded(_GLANCE_PX)
        clearest = dates[int(small.read(middle).band_valid.sum(axis=(1, 2)).argmax()) + 1]
        return tuple(number for number, date in dates.items() if date == clearest)

    def tile(self, bands: tuple[int, ...], z: int, x: int, y: int) -> Block:
        """Computed on the raster's own grid, and warped last. Segments get a margin of a pixel."""
        if z < self.min_zoom:
            raise NeedsNativePixels(
                f"This layer shows from zoom {self.min_zoom}. Zoom in, or run it."
            )
        size = _WORLD_M / 2**z
        corner = Affine.translation(x * size - _WORLD_M / 2, _WORLD_M / 2 - y * size)
        transform = corner @ Affine.scale(size / TILE_PX, -size / TILE_PX)
        factor = 2 ** max(0, math.floor(self._exact_zoom - z))
        grid = Grid(WEB_MERCATOR, transform, TILE_PX, TILE_PX)
        if self.outlined:  # a line may run along the tile's edge
            return warp(self.raster, grid.part(grid.window.padded(1))).read()
        return warp(self._reduced(bands, factor), grid).read()


def _stretch(
    grid: Grid,
    reduced: Callable[[tuple[int, ...], int], Raster],
    bands: tuple[int, ...],
    percent: float = 2,
    bbox: tuple[float, ...] = (),
) -> tuple[list[float], list[float]]:
    """Each band's low and high value, over the layer or a view of it, from overviews."""
    side = max(_window(grid, bbox)[2:])
    raster = reduced(bands, 2 ** max(0, math.ceil(math.log2(max(side, 1) / _STRETCH_PX))))
    window = _window(raster.grid, bbox)
    if max(window.height, window.width) > 2 * _STRETCH_PX:  # no overviews: take the middle
        middle = Window(window.row + window.height // 2, window.column + window.width // 2, 0, 0)
        window = window.overlap(middle.padded(_STRETCH_PX // 2))
    ranges = [percentile_range(plane, percent) for plane in raster.read(window).floats()]
    return [low for low, _ in ranges], [high for _, high in ranges]


def _reduce(raster: Raster, bands: tuple[int, ...], factor: int) -> Raster:
    raster = raster.select(bands)
    try:
        return raster.coarser(factor) if factor > 1 else raster
    except NeedsNativePixels:
        return raster


def _window(grid: Grid, bbox: tuple[float, ...]) -> Window:
    return grid.window_around(*np.meshgrid(bbox[::2], bbox[1::2])) if bbox else grid.window
