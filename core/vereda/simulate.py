"""A simulated landscape whose true classes are known everywhere. Nothing in it is real."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
from affine import Affine
from rasterio.crs import CRS

from vereda.engine import (
    Acquisition,
    Array,
    ArrayRaster,
    Band,
    Grid,
    Legend,
    LegendClass,
    Raster,
    RasterInfo,
    Samples,
)
from vereda.engine.bands import Role
from vereda.formats.geotiff import write_geotiff
from vereda.formats.masks import usable

_ROLES: tuple[Role, ...] = ("blue", "green", "red", "nir", "swir1", "swir2")
# Name, colour, reflectance x 10,000 in each band, and roughness from pixel to pixel.
_COVERS = (
    ("Forest", "#1b7837", (260, 460, 300, 3000, 1400, 580), 0.10),
    ("Regrowth", "#7fbf7b", (300, 560, 380, 3450, 1750, 760), 0.06),
    ("Pasture", "#f0e442", (480, 800, 760, 2900, 2600, 1350), 0.04),
    ("Cropland", "#e69f00", (560, 860, 980, 2650, 2900, 1800), 0.03),
    ("Water", "#0072b2", (420, 560, 440, 330, 150, 100), 0.02),
    ("Settlement", "#d55e00", (900, 1120, 1300, 2200, 2750, 2200), 0.16),
)
_FOREST, _REGROWTH, _PASTURE, _CROPLAND, _WATER, _SETTLEMENT = range(1, 7)
_LEGEND = Legend.of(
    LegendClass(code=code, name=cover[0], colour=cover[1]) for code, cover in enumerate(_COVERS, 1)
)
_PLOTS_PER_CLASS = 12


@dataclass(frozen=True)
class Landscape:
    """The pan band, the radar and the dates are made when they are first asked for."""

    image: ArrayRaster
    truth: ArrayRaster
    training: Samples
    test: Samples
    seed: int = 0

    @cached_property
    def pan(self) -> ArrayRaster:
        """One band at 15 m."""
        from vereda.simulated_sensors import pan_band

        return pan_band(self.image, self.truth.values[0], np.random.default_rng([self.seed, 1]))

    @cached_property
    def radar(self) -> ArrayRaster:
        """Speckled amplitude in HH and HV."""
        from vereda.simulated_sensors import radar_scene

        return radar_scene(self.image, self.truth.values[0], np.random.default_rng([self.seed, 2]))

    @cached_property
    def stored_dates(self) -> tuple[ArrayRaster, ...]:
        """The `dates` as files hold them: integers, with a scale in each band's description."""
        from vereda.simulated_sensors import cloudy_dates

        return cloudy_dates(self.image, self.truth.values[0], np.random.default_rng([self.seed, 3]))

    @property
    def dates(self) -> tuple[Raster, ...]:
        """Six scenes through a year, with cloud, shadow and gaps, in reflectance and kelvin."""
        return tuple(map(usable, self.stored_dates))

    def save(self, folder: Path) -> None:
        """Write image.tif, truth.tif, training.gpkg and test.gpkg."""
        import pyogrio.raw

        write_geotiff(self.image, folder / "image.tif")
        write_geotiff(self.truth, folder / "truth.tif")
        for name, samples in (("training", self.training), ("test", self.test)):
            pyogrio.raw.write(
                folder / f"{name}.gpkg",
                shapely.to_wkb(samples.geometries),
                [np.array([samples.legend[code].name for code in samples.codes], object)],
                ["class"],
                geometry_type="Polygon",
                crs=str(samples.crs),
            )


def simulate(side_px: int = 640, seed: int = 0) -> Landscape:
    """A farming frontier on a river, in six Landsat-like bands at 30 m, with one corner missing."""
    from scipy.ndimage import gaussian_filter

    random = np.random.default_rng(seed)
    grid = Grid(CRS.from_epsg(32722), Affine(30, 0, 360_000, 0, -30, 9_640_000), side_px, side_px)
    truth, parcels = _land_cover(side_px, random)
    spectra = np.array([cover[2] for cover in _COVERS], float).T[:, truth - 1]
    roughness = np.array([cover[3] for cover in _COVERS])[truth - 1]
    by_parcel = random.normal(0, 0.045, (len(_ROLES), parcels.max() + 1))[:, parcels]
    by_parcel *= np.isin(truth, (_REGROWTH, _PASTURE, _CROPLAND))
    drift = np.stack([0.03 * _smooth_noise(side_px, 14, random) for _ in _ROLES])
    spectra *= 1 + by_parcel + drift + 1.6 * roughness * random.normal(size=truth.shape)
    # The sensor blurs, which mixes the pixels along every boundary.
    spectra = gaussian_filter(spectra, (0, 0.6, 0.6)) + random.normal(0, 40, spectra.shape)
    values = spectra.clip(1).astype(np.uint16)
    missing = np.add(*np.indices(truth.shape)) < side_px // 8
    values[:, missing], truth[missing] = 0, 0

    bands = tuple(Band(name=role.capitalize(), role=role, units="dn") for role in _ROLES)
    acquisition = Acquisition(sensor="Simulated", date=datetime.date(2020, 7, 15))
    info = RasterInfo(grid, bands, values.dtype, nodata=0, acquisition=acquisition)
    plots = _plots(truth, grid, random)
    training, test = (plots.subset(np.arange(start, len(plots), 2)) for start in (0, 1))
    image, classes = ArrayRaster(values, info), ArrayRaster(truth, info.class_map(_LEGEND))
    return Landscape(image, classes, training, test, seed)


def _smooth_noise(side_px: int, scale_px: float, random: np.random.Generator) -> Array:
    from scipy.ndimage import gaussian_filter

    noise: Array = gaussian_filter(random.normal(size=(side_px, side_px)), scale_px)
    noise /= noise.std()
    return noise


def _land_cover(side_px: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Each pixel's class and parcel. Clearing thins out with distance from a road."""
    rows, columns = np.indices((side_px, side_px))
    along = columns * 0.94 + rows * 0.34
    across = (rows - side_px * 0.35) * 0.94 - (columns - side_px * 0.5) * 0.34
    strip = (along // 22).astype(int)
    lot = ((across + random.uniform(0, 40, strip.max() + 1)[strip]) // 30).astype(int)
    parcels = np.unique(strip * 10_000 + lot, return_inverse=True)[1].reshape(rows.shape)
    distance = np.bincount(parcels.ravel(), np.abs(across).ravel()) / np.bincount(parcels.ravel())
    cleared = random.random(len(distance)) < 1.15 - 2.8 * distance / side_px
    uses = random.choice([_REGROWTH, _PASTURE, _CROPLAND], len(distance), p=[0.27, 0.45, 0.28])
    truth = np.where(cleared, uses, _FOREST)[parcels].astype(np.uint8)

    ragged = _smooth_noise(side_px, 5, random)
    town = np.hypot(across, (along - side_px * 0.55) * 0.7) + 3 * ragged < side_px / 16 + 6
    truth[town | (np.abs(across) < 0.8)] = _SETTLEMENT
    turn = columns / side_px
    course = side_px * (0.86 - 0.22 * turn + 0.06 * np.sin(11 * turn) + 0.02 * np.sin(29 * turn))
    from_river = np.abs(rows - course) + 1.5 * ragged - side_px / 90
    truth[from_river < 16] = _FOREST
    truth[from_river < 6] = _WATER
    return truth, parcels


def _plots(truth: Array, grid: Grid, random: np.random.Generator) -> Samples:
    """Square plots of 6 x 6 pixels, each within one class, none touching another."""
    cells = len(truth) // 8
    squares = truth[: cells * 8, : cells * 8].reshape(cells, 8, cells, 8)
    pure = np.where(np.ptp(squares, axis=(1, 3)) == 0, squares[:, 0, :, 0], 0)
    boxes, codes = [], []
    for code in _LEGEND.codes:
        for row, column in (
            8 * random.permutation(np.argwhere(pure == code))[: 2 * _PLOTS_PER_CLASS]
        ):
            x, y = grid.to_ground(column + np.array([1, 7]), row + np.array([7, 1]))
            boxes.append(shapely.box(x[0], y[0], x[1], y[1]))
            codes.append(code)
    return Samples.labelled(boxes, codes, grid.crs, _LEGEND)
