"""Pixel sizes and areas in ground metres, whatever the projection."""

import math

import numpy as np

from vereda.engine.grid import WGS84, Floats, Grid, Window
from vereda.errors import UnsuitableInput

_EQUATORIAL_RADIUS_M = 6378137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3
# UTM and national grids stay within this, and their users expect a 30 m pixel to cover 900 m2.
_TOLERATED_DISTORTION = 0.003


class Ground:
    """Measures a grid: nominally where the projection is true to scale, else on the ellipsoid."""

    def __init__(self, grid: Grid) -> None:
        if grid.crs is None:
            raise UnsuitableInput("Ground sizes need a coordinate system. Give the image's CRS.")
        self._rows = np.linspace(0.5, grid.height - 0.5, min(grid.height, 513))
        self._columns = np.linspace(0.5, grid.width - 0.5, min(grid.width, 17))
        columns, rows = np.meshgrid(self._columns, self._rows)
        across = _geocentric(grid, columns + 0.5, rows) - _geocentric(grid, columns - 0.5, rows)
        down = _geocentric(grid, columns, rows + 0.5) - _geocentric(grid, columns, rows - 0.5)
        self._areas: Floats = np.linalg.norm(np.cross(across, down), axis=-1)

        self.uniform_area_m2: float | None = None
        """The area of every pixel, or None where it varies."""
        self.pixel_width_m = float(np.nanmedian(np.linalg.norm(across, axis=-1)))
        self.pixel_height_m = float(np.nanmedian(np.linalg.norm(down, axis=-1)))
        if grid.crs.is_projected:
            unit_m, transform = grid.crs.linear_units_factor[1], grid.transform
            nominal = abs(transform.determinant) * unit_m**2
            if np.nanmax(np.abs(self._areas / nominal - 1)) < _TOLERATED_DISTORTION:
                self.uniform_area_m2 = nominal
                self.pixel_width_m = math.hypot(transform.a, transform.d) * unit_m
                self.pixel_height_m = math.hypot(transform.b, transform.e) * unit_m
        self._areas = np.nan_to_num(self._areas)

    def pixel_areas_m2(self, window: Window) -> Floats:
        """The area of each pixel of the window."""
        if self.uniform_area_m2 is not None:
            return np.full((window.height, window.width), self.uniform_area_m2)
        rows = np.arange(window.height) + window.row + 0.5
        columns = np.arange(window.width) + window.column + 0.5
        by_row = np.stack([np.interp(rows, self._rows, areas) for areas in self._areas.T], axis=1)
        shares = [np.interp(columns, self._columns, one) for one in np.eye(len(self._columns))]
        return np.asarray(by_row @ np.stack(shares))


def _geocentric(grid: Grid, columns: Floats, rows: Floats) -> Floats:
    with np.errstate(invalid="ignore"):  # corners of a world map lie off the Earth
        lon, lat = np.radians(grid.to_ground(columns, rows, WGS84))
        radius = _EQUATORIAL_RADIUS_M / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(lat) ** 2)
        flat = radius * np.cos(lat)
        height = radius * (1 - _ECCENTRICITY_SQUARED) * np.sin(lat)
        return np.stack([flat * np.cos(lon), flat * np.sin(lon), height], axis=-1)
