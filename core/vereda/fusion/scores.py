"""ERGAS (Wald 2000), the spectral angle, and the quality index Q (Wang and Bovik 2002)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Array

Q_WINDOW_PX = 8


class Scores(BaseModel):
    """A score is null where it is undefined."""

    ergas: float | None = Field(description="Relative error. 0 is ideal, and below 3 is good.")
    sam_degrees: float | None = Field(description="The mean angle between spectra. 0 is ideal.")
    q: float | None = Field(description="Local likeness in 8 x 8 windows. 1 is ideal.")


@dataclass(frozen=True)
class Comparison:
    """Sums over one part of a scene, which add up to the scores of the whole."""

    by_band: Array
    """(5, band): pixels, the reference, squared errors, windows and their Q."""
    angles: Array
    """The count and the sum."""

    @classmethod
    def of(cls, reference: Array, estimate: Array, height: int, width: int) -> "Comparison":
        """Both are (band, row, column), NaN in gaps. Past `height` and `width` they only fill Q."""
        x, y = reference.astype(np.float64), estimate.astype(np.float64)
        q = quality_index(x, y)[:, :height, :width]
        x, y = x[:, :height, :width], y[:, :height, :width]
        valid = np.isfinite(x + y).all(axis=0)
        x, y = x[:, valid], y[:, valid]
        lengths = np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0))
        cosines = (x * y).sum(axis=0)[lengths > 0] / lengths[lengths > 0]
        by_band = [
            np.full(len(x), x.shape[1]),
            x.sum(axis=1),
            ((x - y) ** 2).sum(axis=1),
            np.isfinite(q).sum(axis=(1, 2)),
            np.nansum(q, axis=(1, 2)),
        ]
        angles = np.degrees(np.arccos(cosines.clip(-1, 1)))
        return cls(np.array(by_band), np.array([len(angles), angles.sum()]))


def scores(parts: Sequence[Comparison], ratio: float) -> Scores:
    pixels, reference, squares, windows, q = np.sum([part.by_band for part in parts], axis=0)
    spectra, angles = np.sum([part.angles for part in parts], axis=0)
    with np.errstate(all="ignore"):
        found = {
            "ergas": 100 / ratio * np.sqrt(np.mean(squares / pixels / (reference / pixels) ** 2)),
            "sam_degrees": angles / spectra,
            "q": np.mean(q / windows),
        }
    return Scores(**{name: value if np.isfinite(value) else None for name, value in found.items()})


def quality_index(x: Array, y: Array, window_px: int = Q_WINDOW_PX) -> Array:
    """Q of each window, by its top left pixel. The side is a power of 2.

    It is NaN where the window holds a gap, or the denominator is zero.
    """
    mean_x, mean_y, squares, products = (
        _window_means(values, window_px) for values in (x, y, x * x + y * y, x * y)
    )
    levels = mean_x**2 + mean_y**2
    denominator = (squares - levels) * levels
    numerator = 4 * (products - mean_x * mean_y) * mean_x * mean_y
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


def _window_means(values: Array, window_px: int) -> Array:
    """By doubling, which, unlike a running sum, leaves a flat window's variance exactly zero."""
    for step in 2 ** np.arange(window_px.bit_length() - 1):
        values = values[:, step:] + values[:, :-step]
        values = values[:, :, step:] + values[:, :, :-step]
    return values / window_px**2
