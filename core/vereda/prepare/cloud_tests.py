"""Spectral tests for cloud and shadow, on reflectance from 0 to 1 and temperature in kelvin."""

from typing import NamedTuple

import numpy as np

from vereda.engine import Array


class Spectrum(NamedTuple):
    blue: Array
    green: Array
    red: Array
    nir: Array
    swir1: Array
    swir2: Array

    @property
    def ndvi(self) -> Array:
        return np.asarray((self.nir - self.red) / (self.nir + self.red))

    @property
    def ndsi(self) -> Array:
        return np.asarray((self.green - self.swir1) / (self.green + self.swir1))


def acca_cloud(s: Spectrum, kelvin: Array) -> Array:
    """The first pass of the Automated Cloud Cover Assessment (Irish et al. 2006)."""
    ndsi = s.ndsi
    bright = (s.red > 0.08) & (ndsi > -0.25) & (ndsi < 0.7)
    cold = (kelvin < 300) & ((1 - s.swir1) * kelvin < 225)
    flat = (s.nir / s.red < 2.35) & (s.nir / s.green < 2.16248) & (s.nir / s.swir1 > 1)
    return np.asarray(bright & cold & flat)


def fmask_cloud(s: Spectrum) -> Array:
    """Fmask's potential cloud pixels (Zhu and Woodcock 2012), without its thermal test."""
    mean = (s.blue + s.green + s.red) / 3
    whiteness = (abs(s.blue - mean) + abs(s.green - mean) + abs(s.red - mean)) / mean
    basic = (s.swir2 > 0.03) & (s.ndsi < 0.8) & (s.ndvi < 0.8)
    hazy = s.blue - 0.5 * s.red > 0.08
    return np.asarray(basic & hazy & (whiteness < 0.7) & (s.nir / s.swir1 > 0.75))


def open_water(s: Spectrum) -> Array:
    """Fmask's test. A water index would take the shadows for water too."""
    ndvi = s.ndvi
    return np.asarray(((ndvi < 0.01) & (s.nir < 0.11)) | ((ndvi < 0.1) & (s.nir < 0.05)))


def maybe_shadow(s: Spectrum) -> Array:
    """Dark in the infrared but lit by blue sky, after Luo et al. (2008)."""
    infrared = np.maximum(s.nir, s.swir1)
    return np.asarray((infrared / s.blue < 1.5) & (s.red < 0.12) & (infrared < 0.24))
