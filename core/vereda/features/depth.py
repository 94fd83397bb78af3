"""Lyzenga's (1981) index of the sea floor, which does not change with the depth of the water."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from pydantic import Field

from vereda.engine import Array, BandRef, Block, Context, Image, Operation, Raster, Samples, local
from vereda.engine.sampling import Sampler
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput, listing
from vereda.features.parameters import short_name
from vereda.prepare.water import WATER, WaterMask

_MAX_PIXELS = 200_000


def attenuation_ratio(first: Array, second: Array) -> float:
    """The orthogonal-regression slope of two bands' logarithms over one kind of bottom."""
    (own, shared), (_, other) = np.cov(first, second)
    if not shared > 0:
        raise UnsuitableInput(
            "The bands do not darken together over the bottom samples. Draw them on one kind of "
            "bottom, from shallow to deep."
        )
    half = (own - other) / (2 * shared)
    return float(half + np.hypot(half, 1))


class DepthInvariant(Operation):
    """Describe the sea floor by indices that do not change with the water's depth.

    It needs samples of one kind of bottom, usually sand, at varying depths, and gives one band for
    each pair of bands. After Lyzenga (1981).
    """

    name = "depth_invariant"
    title = "Depth-invariant index"

    bottom_class: str = Field(
        default="sand", max_length=200, description="The class sampled at varying depths."
    )
    deep_class: str | None = Field(
        default=None,
        max_length=200,
        description="A class of optically deep water, whose mean less two deviations is "
        "subtracted. Leave it out after atmospheric correction.",
    )
    bands: tuple[BandRef, ...] = Field(
        default=("blue", "green", "red"),
        min_length=2,
        max_length=8,
        description="Bands that pass through water.",
    )
    water_only: bool = Field(
        default=True, description="Make land nodata. It is found by the green and infrared bands."
    )

    def run(self, context: Context, image: Image, samples: Samples) -> Image:
        visible = image.select(self.bands)
        if self.water_only:
            water = WaterMask().run(context.scoped("water"), image)
            visible = local(_over_water, visible, water, info=visible.info.image(visible.bands))
        pairs = list(combinations(range(len(self.bands)), 2))

        def fit() -> Arrays:
            deep = np.zeros((len(self.bands), 1))
            if self.deep_class is not None:
                found = _pixels(visible, samples, self.deep_class, context)
                deep[:, 0] = found.mean(axis=1) - 2 * found.std(axis=1, ddof=1)
            above = _pixels(visible, samples, self.bottom_class, context) - deep
            logs = np.log(above[:, (above > 0).all(axis=0)])
            if logs.shape[1] < 3:
                raise UnsuitableInput(
                    f"'{self.bottom_class}' is no brighter than deep water. Sample it higher up."
                )
            return {"deep": deep, "k": np.array([attenuation_ratio(*logs[[*p]]) for p in pairs])}

        fitted = context.fit("attenuation", fit)

        def apply(block: Block) -> Array:
            logs = np.log(block.floats() - fitted["deep"][..., None])
            return np.stack(
                [logs[i] - k * logs[j] for (i, j), k in zip(pairs, fitted["k"], strict=True)]
            )

        names = ["/".join(short_name(visible.bands[n], image) for n in pair) for pair in pairs]
        ratios = listing((f"{n} {k:.3f}" for n, k in zip(names, fitted["k"], strict=True)), 28)
        info = image.info.image([f"Bottom index {name}" for name in names])
        info = replace(info, notes=(f"The ratios of attenuation are {ratios}.",))
        return local(apply, visible, info=info)


def _over_water(block: Block, water: Block) -> Array:
    return np.where(water.values == WATER, block.floats(), np.nan)


def _pixels(image: Raster, samples: Samples, name: str, context: Context) -> Array:
    legend = samples.legend
    if (wanted := legend.find(name)) is None:
        known = listing((entry.name for entry in legend.classes), 20)
        raise UnsuitableInput(f"There is no class '{name}'. Choose one of {known}.")
    members = (samples.codes == wanted.code) | (legend.map_codes(samples.codes) == wanted.code)
    pixels = Sampler(image, samples.subset(members)).collect(context, _MAX_PIXELS)
    if len(pixels) < 3:
        raise UnsuitableInput(f"'{wanted.name}' has fewer than 3 pixels on water. Add samples.")
    return pixels.features.astype(np.float64)
