"""Where pixels lie on the ground."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from affine import Affine
from numpy.typing import NDArray
from rasterio.crs import CRS

from vereda.errors import UnsuitableInput

WGS84 = CRS.from_epsg(4326)
Floats = NDArray[np.float64]


class Window(NamedTuple):
    """A rectangle of pixels. It may reach past the edge of its grid."""

    row: int
    column: int
    height: int
    width: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.row, self.row + self.height), slice(self.column, self.column + self.width)

    @property
    def size(self) -> int:
        return self.height * self.width

    def padded(self, margin: int) -> "Window":
        return Window(
            self.row - margin,
            self.column - margin,
            self.height + 2 * margin,
            self.width + 2 * margin,
        )

    def shifted(self, rows: int, columns: int) -> "Window":
        return Window(self.row + rows, self.column + columns, self.height, self.width)

    def within(self, outer: "Window") -> "Window":
        """The same pixels, counted from the corner of `outer`."""
        return self.shifted(-outer.row, -outer.column)

    def overlap(self, other: "Window") -> "Window":
        row, column = max(self.row, other.row), max(self.column, other.column)
        bottom = min(self.row + self.height, other.row + other.height)
        right = min(self.column + self.width, other.column + other.width)
        return Window(row, column, max(0, bottom - row), max(0, right - column))

    def split(self, height: int, width: int) -> Iterator["Window"]:
        for row in range(self.row, self.row + self.height, height):
            for column in range(self.column, self.column + self.width, width):
                yield Window(row, column, height, width).overlap(self)


@dataclass(frozen=True)
class Grid:
    crs: CRS | None
    transform: Affine
    height: int
    width: int

    @property
    def window(self) -> Window:
        return Window(0, 0, self.height, self.width)

    def part(self, window: Window) -> "Grid":
        corner = Affine.translation(window.column, window.row)
        return Grid(self.crs, self.transform @ corner, window.height, window.width)

    def coarser(self, factor: int) -> "Grid":
        """The same ground in pixels about `factor` times as wide."""
        height, width = max(1, self.height // factor), max(1, self.width // factor)
        scale = Affine.scale(self.width / width, self.height / height)
        return Grid(self.crs, self.transform @ scale, height, width)

    def locate(self, other: "Grid") -> Window | None:
        """The window that `other` covers, if its pixels coincide with this grid's."""
        if self.crs != other.crs:
            return None
        columns = np.array([0.0, other.width, 0.0])
        rows = np.array([0.0, 0.0, other.height])
        own_columns, own_rows = self.to_pixels(*other.to_ground(columns, rows), self.crs)
        row, column = round(own_rows[0]), round(own_columns[0])
        misfit = np.abs([own_columns - columns - column, own_rows - rows - row]).max()
        return Window(row, column, other.height, other.width) if misfit < 1e-3 else None

    def matches(self, other: "Grid") -> bool:
        return self is other or self.locate(other) == self.window

    def to_ground(self, columns: Any, rows: Any, crs: CRS | None = None) -> tuple[Floats, Floats]:
        """Coordinates of pixel positions, in `crs` or the grid's own. Centres lie at n + 0.5."""
        x, y = _apply(self.transform, columns, rows)
        return (x, y) if crs is None else reproject(x, y, self.crs, crs)

    def to_pixels(self, x: Any, y: Any, crs: CRS | None) -> tuple[Floats, Floats]:
        """Fractional (columns, rows) of coordinates given in `crs`."""
        return _apply(~self.transform, *reproject(x, y, crs, self.crs))

    def pixel_at(self, lon: float, lat: float) -> Window:
        """The one pixel under a place, which may be off the grid."""
        place = np.nan_to_num(self.to_pixels(lon, lat, WGS84), nan=-1).clip(-1e9, 1e9)
        column, row = np.floor(place).astype(int).tolist()
        return Window(row, column, 1, 1)

    def window_around(self, lon: Any, lat: Any) -> Window:
        """The part of the grid that these places span. It is empty if they span none."""
        columns, rows = np.nan_to_num(self.to_pixels(lon, lat, WGS84)).clip(-1e9, 1e9).astype(int)
        seen = Window(*map(int, (rows.min(), columns.min(), np.ptp(rows) + 1, np.ptp(columns) + 1)))
        return seen.overlap(self.window)

    def outline(self, crs: CRS | None = None) -> tuple[Floats, Floats]:
        """The edge as a ring, with enough vertices to bend in another projection."""
        corners, steps = np.arange(5), np.linspace(0, 4, 65)
        columns = np.interp(steps, corners, [0, self.width, self.width, 0, 0])
        rows = np.interp(steps, corners, [0, 0, self.height, self.height, 0])
        return self.to_ground(columns, rows, crs)

    @cached_property
    def lonlat_bounds(self) -> tuple[float, float, float, float]:
        """West, south, east, north. East passes 180 where the grid crosses the antimeridian."""
        lon, lat = self.outline(WGS84)
        on_earth = np.isfinite(lon) & np.isfinite(lat)
        if not on_earth.any() or np.abs(lat[on_earth]).max() > 91:
            raise UnsuitableInput(f"The image lies off the Earth in {self.crs}. Correct its CRS.")
        lon, lat = np.unwrap(lon[on_earth], period=360), lat[on_earth]
        return float(lon.min()), float(lat.min()), float(lon.max()), float(lat.max())

    def __str__(self) -> str:
        size = math.hypot(self.transform.a, self.transform.d)
        return f"{self.width} x {self.height} pixels of {size:g} in {crs_name(self.crs)}"


def crs_name(crs: CRS | None) -> str:
    if crs is None:
        return "no coordinate system"
    authority = crs.to_authority()
    return ":".join(authority) if authority else str(crs.to_proj4())


def reproject(x: Any, y: Any, source: CRS | None, target: CRS | None) -> tuple[Floats, Floats]:
    """Transform coordinates, x or longitude first. Those that have no image become infinite."""
    if source == target:
        return np.asarray(x, np.float64), np.asarray(y, np.float64)
    if source is None or target is None:
        raise UnsuitableInput(
            "One of the inputs has no coordinate system, so it cannot be laid over the other. "
            "Give its CRS, such as EPSG:32722."
        )
    new_x, new_y = _transformer(source.wkt, target.wkt).transform(x, y)
    return np.asarray(new_x), np.asarray(new_y)


@lru_cache(maxsize=64)
def _transformer(source_wkt: str, target_wkt: str) -> Any:
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        return Transformer.from_crs(source_wkt, target_wkt, always_xy=True)
    except ProjError as error:
        raise UnsuitableInput(
            "One of the inputs has a local coordinate system that is not tied to the Earth. "
            "Give its CRS, such as EPSG:32722."
        ) from error


def _apply(transform: Affine, x: Any, y: Any) -> tuple[Floats, Floats]:
    a, b, c, d, e, f = transform[:6]
    with np.errstate(invalid="ignore"):  # infinity marks a point that could not be projected
        return np.asarray(a * x + b * y + c), np.asarray(d * x + e * y + f)
