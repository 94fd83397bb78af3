"""The low-pass filters that set the fusion methods apart. What one removes is the detail."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from vereda.engine import Array

Wavelet = Literal["db2", "haar", "db4", "sym4", "bior2.2"]


@dataclass(frozen=True)
class LowPass:
    apply: Callable[[Array], Array]
    """Smooths a plane with NaN in its gaps."""
    reach_px: int
    """No pixel farther away than this changes the result."""
    period_px: int = 1
    """A plane must start on a multiple of this."""


def box(window_px: int) -> LowPass:
    return LowPass(partial(_mean_around, radius_px=window_px // 2), window_px // 2)


def wavelet_approximation(name: Wavelet, ratio: float) -> LowPass:
    """What remains once the wavelet details finer than the coarse pixels are dropped."""
    import pywt

    wavelet, levels = pywt.Wavelet(name), max(1, round(math.log2(ratio)))

    def smooth(plane: Array) -> Array:
        # One axis at a time, so that no detail is ever transformed along the other.
        lengths = []
        for axis in [0] * levels + [1] * levels:
            lengths.append((axis, plane.shape[axis]))
            plane = pywt.dwt(plane, wavelet, "symmetric", axis)[0]
        for axis, length in reversed(lengths):
            plane = pywt.idwt(plane, None, wavelet, "symmetric", axis)
            plane = plane[:, :length] if axis else plane[:length]
        return plane

    return _over_gaps(smooth, (wavelet.dec_len - 1) * (2**levels - 1), 2**levels)


def raised_cosine(ratio: float) -> LowPass:
    """Passes all below half the coarse grid's Nyquist frequency, and nothing above 1.5 times it.

    Its response is cut off at eight coarse pixels, where it has died away, so that the Fourier
    transform of a block gives the same pixels as that of the whole scene.
    """
    from scipy import fft

    reach = math.ceil(8 * ratio)
    frequencies = fft.fftfreq(8 * reach)
    share_of_nyquist = np.hypot(frequencies[:, None], frequencies) * 2 * ratio
    gain = (1 + np.cos(np.pi * np.clip(share_of_nyquist - 0.5, 0, 1))) / 2
    offsets = np.arange(-reach, reach + 1)
    weights = fft.ifft2(gain).real[np.ix_(offsets, offsets)]
    weights /= weights.sum()

    def smooth(plane: Array) -> Array:
        padded = np.pad(plane.astype(np.float64), reach, "symmetric")
        shape = [fft.next_fast_len(length, real=True) for length in padded.shape]
        wrapped = fft.irfft2(fft.rfft2(padded, shape) * fft.rfft2(weights, shape), shape)
        return np.asarray(wrapped[2 * reach : padded.shape[0], 2 * reach : padded.shape[1]])

    return _over_gaps(smooth, reach)


def _over_gaps(smooth: Callable[[Array], Array], reach_px: int, period_px: int = 1) -> LowPass:
    """Fill each gap with the mean of the pixels around it, so that its edge adds no detail."""

    def apply(plane: Array) -> Array:
        if (gaps := np.isnan(plane)).any():
            plane = np.where(gaps, np.nan_to_num(_mean_around(plane, reach_px)), plane)
        return smooth(plane)

    return LowPass(apply, 2 * reach_px, period_px)


def _mean_around(plane: Array, radius_px: int) -> Array:
    from scipy.ndimage import uniform_filter

    side, valid = 2 * radius_px + 1, ~np.isnan(plane)
    means = uniform_filter(np.where(valid, plane, 0), side, np.float64)
    if not valid.all():
        shares = uniform_filter(valid, side, np.float64)
        means /= np.where(shares > 0.5 / side**2, shares, np.nan)
    return np.asarray(means, np.float32)
