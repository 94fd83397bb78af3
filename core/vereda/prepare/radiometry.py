"""From digital numbers to reflectance and temperature, after Chander, Markham and Helder (2009)."""

import math

import numpy as np

from vereda.engine import Acquisition, Array, Band
from vereda.errors import UnsuitableInput


def earth_sun_distance_au(day_of_year: int) -> float:
    return 1 - 0.01672 * math.cos(math.radians(0.9856 * (day_of_year - 4)))


def cos_zenith(acquisition: Acquisition) -> float:
    elevation = acquisition.sun_elevation_deg
    if elevation is None:
        raise UnsuitableInput("Reflectance needs the sun's elevation. Enter it for the scene.")
    if elevation <= 0:
        raise UnsuitableInput(
            "The sun was below the horizon, so there is no reflectance. Choose the thermal band."
        )
    return math.sin(math.radians(elevation))


def radiance_line(band: Band) -> tuple[float, float]:
    """The gain and offset that turn the band's values into W/(m2 sr um)."""
    if band.units == "radiance":
        return 1, 0
    if band.calibration is None or not band.calibration.radiance_gain:
        raise UnsuitableInput(
            f"'{band.name}' has no calibration constants. Import the scene with its MTL file, or "
            "leave the band out."
        )
    return band.calibration.radiance_gain, band.calibration.radiance_offset or 0


def reflectance_line(band: Band, acquisition: Acquisition) -> tuple[float, float]:
    """The gain and offset that turn the band's values into top-of-atmosphere reflectance."""
    if band.units == "toa_reflectance":
        return 1, 0
    constants = band.calibration
    if constants and constants.reflectance_gain and band.units != "radiance":
        sun = cos_zenith(acquisition)
        return constants.reflectance_gain / sun, (constants.reflectance_offset or 0) / sun
    gain, offset = radiance_line(band)
    factor = reflectance_per_radiance(band, acquisition)
    return gain * factor, offset * factor


def reflectance_per_radiance(band: Band, acquisition: Acquisition) -> float:
    """pi d^2 / (ESUN cos z), which the ratio of a product's two gains also gives."""
    constants, sun = band.calibration, cos_zenith(acquisition)
    if constants and constants.reflectance_gain and constants.radiance_gain:
        return constants.reflectance_gain / constants.radiance_gain / sun
    if constants is None or constants.esun is None:
        raise UnsuitableInput(
            f"'{band.name}' has no solar irradiance (ESUN). Import the scene with its MTL file, "
            "or leave the band out."
        )
    distance = acquisition.earth_sun_distance_au
    if distance is None:
        if (date := band.date or acquisition.date) is None:
            raise UnsuitableInput("Reflectance needs the scene's date. Enter it for the scene.")
        distance = earth_sun_distance_au(date.timetuple().tm_yday)
    return math.pi * distance**2 / (constants.esun * sun)


def brightness_temperature(radiance: Array, k1: float, k2: float) -> Array:
    """Kelvin. A radiance that is not positive has no temperature, and gives NaN."""
    return np.asarray(k2 / np.log1p(k1 / np.where(radiance > 0, radiance, np.nan)))
