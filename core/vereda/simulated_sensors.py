"""Other sensors' views of the simulated landscape: a pan band, a radar, and cloudy dates."""

import datetime
import math
from dataclasses import replace

import numpy as np
from affine import Affine
from scipy.ndimage import gaussian_filter, zoom

from vereda.engine import Acquisition, Array, ArrayRaster, Band, RasterInfo

_NOTES = ("Simulated: this scene comes from a seeded generator, and shows no real place.",)

# Tables by class code: nodata, forest, regrowth, pasture, cropland, water, settlement.
_PAN_GRAIN = np.array([0, 0.16, 0.08, 0.03, 0.02, 0.02, 0.22])
_BACKSCATTER_DB = {
    "hh": np.array([0, -7.5, -8.5, -14, -12, -22, -4]),
    "hv": np.array([0, -12, -14, -22, -20.5, -29, -15]),
}
_CANOPY_GRAIN = np.array([0, 0.3, 0.15, 0.05, 0.08, 0.02, 0.6])
_SEASONAL_SWING = np.array([0, 0.02, 0.06, 0.25, 0.5, 0, 0.03], np.float32)
_GREENEST_DAY = np.array([0, 200, 100, 70, 30, 0, 70], np.float32)
_GROUND_KELVIN = np.array([0, 296, 297, 301, 303, 295, 306], np.float32)
_LOOKS = 4

# Tables by band: blue, green, red, NIR and the two SWIR.
_RESPONSE_TO_GREENING = np.array([-0.3, -0.1, -0.8, 0.5, -0.4, -0.7], np.float32)[:, None, None]
_PATH_REFLECTANCE = np.array([350, 260, 200, 80, 20, 10], np.float32)[:, None, None]
_LIGHT_IN_SHADOW = np.array([0.45, 0.35, 0.28, 0.14, 0.12, 0.11], np.float32)[:, None, None]
_CLOUD = np.array([5200, 5000, 5000, 5400, 4300, 3000], np.float32)[:, None, None]
_CLOUD_KELVIN, _CLOUD_HEIGHT_M = 278, 1200

# Date, the sun's elevation and azimuth, the share of cloud, and whether scan lines are missing.
_PASSES = (
    (datetime.date(2020, 1, 21), 56, 118, 0.20, False),
    (datetime.date(2020, 3, 17), 59, 86, 0.15, True),
    (datetime.date(2020, 5, 12), 54, 52, 0.09, False),
    (datetime.date(2020, 7, 23), 51, 51, 0.03, True),
    (datetime.date(2020, 9, 17), 63, 79, 0.06, False),
    (datetime.date(2020, 11, 20), 61, 121, 0.13, True),
)


def pan_band(image: ArrayRaster, truth: Array, random: np.random.Generator) -> ArrayRaster:
    """Green to NIR at half the pixel size, with the sharp edges and grain that the bands blur."""
    coarse = image.values[1:4].mean(axis=0)
    typical = np.bincount(truth.ravel(), coarse.ravel()) / np.bincount(truth.ravel()).clip(1)
    classes = truth.repeat(2, axis=0).repeat(2, axis=1)
    within_class = (coarse - typical[truth]).repeat(2, axis=0).repeat(2, axis=1)
    values = gaussian_filter(typical[classes] + within_class, 0.6)
    values *= 1 + _PAN_GRAIN[classes] * random.normal(size=classes.shape)
    grid = image.grid
    fine = replace(
        grid,
        transform=grid.transform @ Affine.scale(0.5),
        width=2 * grid.width,
        height=2 * grid.height,
    )
    info = replace(
        image.info, grid=fine, bands=(Band(name="Pan", role="pan", units="dn"),), notes=_NOTES
    )
    return _stored(values, classes == 0, info)


def radar_scene(image: ArrayRaster, truth: Array, random: np.random.Generator) -> ArrayRaster:
    """L-band amplitude x 10,000 in HH and HV, with the speckle of four looks."""
    grain = np.exp(_CANOPY_GRAIN[truth] * random.normal(size=truth.shape))
    moisture = 10 ** (0.07 * _patchy(len(truth), 16, random))
    intensity = np.stack([10 ** (db / 10)[truth] for db in _BACKSCATTER_DB.values()])
    intensity *= grain * moisture * random.gamma(_LOOKS, 1 / _LOOKS, intensity.shape)
    bands = (
        Band(name="HH", role="hh", units="amplitude"),
        Band(name="HV", role="hv", units="amplitude"),
    )
    acquisition = Acquisition(
        sensor="Simulated radar", date=datetime.date(2020, 7, 2), looks=_LOOKS
    )
    info = replace(image.info, bands=bands, acquisition=acquisition, notes=_NOTES)
    return _stored(10_000 * np.sqrt(intensity), truth == 0, info)


def cloudy_dates(
    image: ArrayRaster, truth: Array, random: np.random.Generator
) -> tuple[ArrayRaster, ...]:
    """Top-of-atmosphere reflectance and temperature through a year, as scaled integers."""
    bands = (
        *(b.model_copy(update={"units": "toa_reflectance", "scale": 1e-4}) for b in image.bands),
        Band(name="Thermal", role="thermal", units="kelvin", scale=0.1),
    )
    scenes = []
    for date, elevation, azimuth, cloud_share, striped in _PASSES:
        ground = _in_season(image.values, truth, date, random)
        cloud, shadow = _sky(len(truth), cloud_share, elevation, azimuth, random)
        lit = ground * (1 - shadow * (1 - _LIGHT_IN_SHADOW)) + _PATH_REFLECTANCE
        kelvin = _GROUND_KELVIN[truth] - 2 * shadow + 1.5 * _patchy(len(truth), 8, random)
        values = np.concatenate(
            [lit + cloud * (_CLOUD - lit), [10 * (kelvin + cloud * (_CLOUD_KELVIN - kelvin))]]
        )
        gaps = (truth == 0) | (striped & _scan_line_gaps(len(truth), random))
        acquisition = Acquisition(
            sensor="Simulated", date=date, sun_elevation_deg=elevation, sun_azimuth_deg=azimuth
        )
        info = replace(image.info, bands=bands, acquisition=acquisition, notes=_NOTES)
        scenes.append(_stored(values, gaps, info))
    return tuple(scenes)


def _in_season(
    july: Array, truth: Array, date: datetime.date, random: np.random.Generator
) -> Array:
    def greenness(day: int) -> Array:
        return np.asarray(_SEASONAL_SWING * np.cos(2 * np.pi * (day - _GREENEST_DAY) / 366))

    change = (greenness(date.timetuple().tm_yday) - greenness(197))[truth]
    change += 0.12 * _patchy(len(truth), 12, random)  # rain falls unevenly
    noise = 1 + 0.07 * random.standard_normal(truth.shape, np.float32)
    return np.asarray(july * np.exp(_RESPONSE_TO_GREENING * change) * noise)


def _sky(
    side_px: int, share: float, elevation: float, azimuth: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """How opaque the cloud is over each pixel, and how deep its shadow, from 0 to 1."""
    reach_px = _CLOUD_HEIGHT_M / 30 / math.tan(math.radians(elevation))
    margin = math.ceil(reach_px)
    wider = side_px + 2 * margin
    density = _patchy(wider, 48, random) + 0.2 * _patchy(wider, 8, random)
    inside = slice(margin, -margin)
    opacity = ((density - np.quantile(density[inside, inside], 1 - share)) * 12).clip(0, 1)
    sunward = math.radians(azimuth)
    shift = round(reach_px * math.cos(sunward)), -round(reach_px * math.sin(sunward))
    return opacity[inside, inside], np.roll(opacity, shift, (0, 1))[inside, inside]


def _scan_line_gaps(side_px: int, random: np.random.Generator) -> Array:
    """Wedges that widen across the scene, like those of Landsat 7 since 2003."""
    rows, columns = np.ogrid[:side_px, :side_px]
    along = rows - 0.14 * columns + random.integers(32)
    return np.asarray(along % 32 < 1 + 5 * columns / side_px)


def _patchy(side_px: int, scale_px: int, random: np.random.Generator) -> Array:
    """Smooth noise of unit variance, made on a coarse grid for speed."""
    step = scale_px // 4
    coarse = gaussian_filter(random.standard_normal((side_px // step + 2,) * 2, np.float32), 1.6)
    fine: Array = zoom(coarse / coarse.std(), step, order=1)[:side_px, :side_px]
    return fine


def _stored(values: Array, gaps: Array, info: RasterInfo) -> ArrayRaster:
    return ArrayRaster(np.where(gaps, 0, values.clip(1, 65_535).astype(np.uint16)), info)
