"""Layers that sum up a dated stack."""

from typing import Literal, get_args

import numpy as np
from pydantic import Field

from vereda.engine import Array, Block, Context, Image, Raster, local
from vereda.engine.combine import stack
from vereda.features.series import OverPeriod, Quantity, Series, one_series, timeless

Measure = Literal["minimum", "maximum", "mean", "amplitude"]


def over_time(values: Array) -> dict[Measure, Array]:
    """Each measure along the first axis, leaving out NaN. It is NaN where every value is."""
    low, high, clear = np.fmin.reduce(values), np.fmax.reduce(values), ~np.isnan(values)
    count = clear.sum(axis=0)
    mean = values.sum(axis=0, where=clear, dtype=np.float64) / np.where(count, count, np.nan)
    return {"minimum": low, "maximum": high, "mean": mean, "amplitude": high - low}


def median_over_time(values: Array) -> Array:
    """Like `np.nanmedian` along the first axis, and several times as fast."""
    ranked = np.moveaxis(values, 0, -1).copy()
    ranked.sort()  # NaN sorts last
    count = np.count_nonzero(~np.isnan(values), axis=0)[..., None]
    lower, upper = (np.take_along_axis(ranked, at, -1) for at in ((count - 1) // 2, count // 2))
    return np.asarray((lower + upper)[..., 0] / 2)


class TimeStatistics(OverPeriod):
    """Each pixel's minimum, maximum, mean and amplitude over its clear dates.

    The amplitude, the maximum less the minimum, sets crops and deciduous trees apart from cover
    that stays green.
    """

    name = "time_statistics"
    title = "Seasonal statistics"

    quantity: Quantity = None
    measures: tuple[Measure, ...] = Field(
        default=get_args(Measure), min_length=1, max_length=4, description="One band for each."
    )

    def run(self, context: Context, image: Image) -> Image:
        series = one_series(self.series(image), self.quantity)

        def apply(block: Block) -> Array:
            found = over_time(block.floats())
            return np.array([found[measure] for measure in self.measures])

        names = [f"{series.band.name[:280]} {measure}" for measure in self.measures]
        return local(apply, series.raster, info=timeless(image.info, names), gaps="own")


class Composite(OverPeriod):
    """Make one cloud-free image from the median of each pixel's clear dates.

    Each band's median is taken by itself. A pixel that is never clear stays nodata.
    """

    name = "composite"
    title = "Median composite"

    def run(self, context: Context, image: Image) -> Image:
        def median(series: Series) -> Raster:
            # One scene's calibration constants do not hold for a blend of many.
            info = timeless(image.info, [series.band.model_copy(update={"calibration": None})])
            return local(
                lambda block: median_over_time(block.floats()), series.raster, info=info, gaps="own"
            )

        return stack([median(series) for series in self.series(image)])
