"""Weighted sums of bands, and principal components."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.engine import Array, Band, BandRef, Block, Context, Image, Operation, Raster, local
from vereda.engine.context import digest
from vereda.engine.kernel import kernel
from vereda.engine.statistics import pixel_sample
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput, listing
from vereda.features.parameters import chosen_bands

_SAMPLED_VALUES = 4_000_000


def weighted_sums(
    image: Raster,
    weights: Array,
    offsets: Array,
    names: Sequence[Band | str],
    notes: Sequence[str] = (),
) -> Raster:
    """A band for each row of `weights` (output, band), plus its offset."""
    weights, offsets = np.array(weights, np.float64, order="C"), np.array(offsets, np.float64)

    def apply(block: Block) -> Array:
        sums = np.empty((len(weights), *block.values.shape[1:]), np.float32)
        _weigh(block.filled(0, np.float32), weights, offsets, sums)
        return sums

    return local(apply, image, info=replace(image.info.image(names), notes=tuple(notes)))


@kernel
def _weigh(values: Array, weights: Array, offsets: Array, sums: Array) -> None:
    # A matrix product's rounding would depend on the block's size.
    total = np.empty(values.shape[2])
    for row in range(values.shape[1]):
        for output in range(len(weights)):
            total[:] = offsets[output]
            for band in range(len(values)):
                line, weight = values[band, row], weights[output, band]
                for x in range(len(total)):
                    total[x] += weight * line[x]
            for x in range(len(total)):
                sums[output, row, x] = total[x]


def principal_components(pixels: Array, standardise: bool = False) -> Arrays:
    """Of (band, pixel): the mean, and each component's weights and variance, the greatest first.

    A component's largest weight is positive.
    """
    covariance = np.atleast_2d(np.cov(pixels, dtype=np.float64))
    spread = np.sqrt(np.diag(covariance)) if standardise else np.ones(len(pixels))
    spread[spread == 0] = 1
    variances, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
    axes = axes.T[::-1]
    axes *= np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), 1))
    mean = pixels.mean(axis=1, dtype=np.float64)
    return {"mean": mean, "weights": axes / spread, "variances": variances[::-1].clip(0)}


class Pca(Operation):
    """Turn correlated bands into a few uncorrelated ones that hold most of the variance.

    The components are fitted once, on up to a million pixels spread evenly over the image.
    """

    name = "pca"
    title = "Principal components"

    components: int = Field(default=3, ge=1, le=100, description="How many to keep, at most.")
    bands: tuple[BandRef, ...] = Field(default=(), max_length=2000, description="None means all.")
    standardise: bool = Field(
        default=False, description="Give each band the same variance first, if their units differ."
    )

    def run(self, context: Context, image: Image) -> Image:
        image = chosen_bands(image, self.bands)

        def fit() -> Arrays:
            pixels = pixel_sample(image, context, min(10**6, _SAMPLED_VALUES // len(image.bands)))
            pixels = pixels.compress(np.isfinite(pixels).all(axis=0), axis=1)
            if not pixels.size or not np.ptp(pixels, axis=1).any():
                raise UnsuitableInput(
                    "No band varies where all of them have values. Leave out the empty bands."
                )
            return principal_components(pixels, self.standardise)

        fitted = context.fit("components", fit)
        weights, variances = fitted["weights"][: self.components], fitted["variances"]
        names = [f"PC {number}" for number in range(1, len(weights) + 1)]
        shares = listing(f"{share:.1%}" for share in variances[: len(names)] / variances.sum())
        note = f"The principal components hold {shares} of the variance."
        fingerprint = digest(fitted["weights"].tolist(), fitted["mean"].tolist())[:8]
        bands = [Band(name=name, fit=f"the axes of scene {fingerprint}") for name in names]
        return weighted_sums(image, weights, -weights @ fitted["mean"], bands, [note])
