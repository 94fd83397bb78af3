"""Means and covariances of the planes that a fusion combines, from a bounded part of the scene."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vereda.engine import Array, Context, Grid, Window
from vereda.engine.survey import survey
from vereda.errors import UnsuitableInput

_SQUARE_PX, _ENOUGH_PIXELS = 128, 1_000_000


@dataclass(frozen=True)
class Moments:
    means: Array
    covariance: Array

    def spread(self, weights: Array) -> Array:
        """The standard deviation of each row's weighted sum of the planes."""
        variances = np.einsum("ij,jk,ik->i", weights, self.covariance, weights)
        return np.asarray(np.sqrt(variances.clip(0)))


def measure(
    read: Callable[[Window], Array], grid: Grid, factors: list[int], context: Context
) -> list[Moments]:
    """The moments of `read`'s planes once averaged over squares of each factor's side."""

    def examine(window: Window) -> tuple[int, list[tuple[int, Array, Array]]]:
        planes = read(window)
        sums = [_sums(_block_means(planes, factor)) for factor in factors]
        return sums[0][0], sums

    side = -(-_SQUARE_PX // max(factors)) * max(factors)
    findings = survey(examine, grid, side, _ENOUGH_PIXELS, context)
    return [_pooled([sums[n] for sums in findings]) for n in range(len(factors))]


def _block_means(planes: Array, factor: int) -> Array:
    rows, columns = planes.shape[1] // factor, planes.shape[2] // factor
    cut = planes[:, : rows * factor, : columns * factor]
    strips = cut.reshape(len(planes), rows, factor, columns * factor).sum(axis=2, dtype=np.float64)
    return np.asarray(sum(strips[:, :, start::factor] for start in range(factor)) / factor**2)


def _sums(planes: Array) -> tuple[int, Array, Array]:
    """The count, the means and the products about them, of the pixels that have every value."""
    pixels = planes.reshape(len(planes), -1)
    if not (whole := np.isfinite(pixels).all(axis=0)).all():
        pixels = pixels[:, whole]
    means = pixels.sum(axis=1) / max(1, pixels.shape[1])
    centred = pixels - means[:, None]
    return pixels.shape[1], means, np.einsum("ip,jp->ij", centred, centred)


def _pooled(parts: list[tuple[int, Array, Array]]) -> Moments:
    if sum(count for count, _, _ in parts) < 2:
        raise UnsuitableInput(
            "The image and the sharp image share too few valid pixels to be fused. Check that "
            "they cover the same ground, and leave out any band that is all nodata."
        )
    counts, means, products = map(np.array, zip(*parts, strict=True))
    mean = counts @ means / counts.sum()
    between = (means - mean).T * counts @ (means - mean)
    return Moments(mean, (products.sum(axis=0) + between) / counts.sum())
