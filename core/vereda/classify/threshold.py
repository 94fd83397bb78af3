"""Assign pixels by a range of values, and show the values to choose it from."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from vereda.classify.working_map import SELECTED, Among, assign, at_a_glance, only_among
from vereda.engine import Array, Block, ClassMap, Context, Image, Operation, Table
from vereda.engine.bands import Frozen
from vereda.engine.legend import ClassName
from vereda.engine.statistics import percentile_range, pixel_sample
from vereda.engine.values import Cell
from vereda.features.band_math import BandMath
from vereda.features.expressions import Formula


class Measure(Frozen):
    formula: Formula = Field(
        default="band(1)", description="A band, or a formula such as (nir - red) / (nir + red)."
    )
    among: Among = "unassigned"


class Range(Measure):
    low: float | None = Field(default=None, description="The least value that passes.")
    high: float | None = Field(default=None, description="The greatest value that passes.")
    label: ClassName = Field(
        default=SELECTED,
        description="The class of the pixels that pass, or (selected) to keep them for the next "
        "step.",
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError("low is above high, so nothing could pass: swap them")
        return self


class Threshold(Range, Operation):
    """Assign the open pixels of a working map whose values lie in a range.

    The range includes its ends. A pixel without a value does not pass.
    """

    name = "threshold"
    title = "Threshold"

    def run(self, context: Context, map: ClassMap, image: Image) -> ClassMap:
        low = -np.inf if self.low is None else self.low
        high = np.inf if self.high is None else self.high

        def choose(block: Block) -> Array:
            values = block.values[0]
            return np.where(block.valid & (values >= low) & (values <= high), 0, -1)

        values = BandMath(expression=self.formula).run(context, image)
        return assign(map, values, self.among, [self.label], choose)


class OpenValues(Measure, Operation):
    """Compute a formula on the open pixels of a working map: what a threshold would test."""

    name = "open_values"
    title = "Values of open pixels"

    def run(self, context: Context, map: ClassMap, image: Image) -> Image:
        return only_among(BandMath(expression=self.formula).run(context, image), map, self.among)


class Histogram(Table):
    type: Literal["histogram"] = "histogram"
    edges: list[float] = Field(description="One more than the counts.")
    counts: list[int]
    whole_numbers: bool = Field(description="If so, the edges lie halfway between them.")

    def rows(self) -> list[list[Cell]]:
        bins = zip(self.edges, self.edges[1:], self.counts, strict=False)
        rows: list[list[Cell]] = [[low, high, count] for low, high, count in bins]
        return [["From", "To", "Pixels"], *rows]


class MeasureHistogram(Operation):
    """Count the values of an image's first band, on up to a million pixels.

    The bins span all but the most extreme 0.1% at each end, which count in the outer bins.
    """

    name = "histogram"
    title = "Histogram"

    bins: int = Field(default=128, ge=2, le=1000, description="How many, at most.")

    def run(self, context: Context, image: Image) -> Histogram:
        values = pixel_sample(at_a_glance(image.select([1])), context)[0]
        values = values[np.isfinite(values)].astype(np.float64)
        low, high = percentile_range(values, 0.1)
        whole = bool(values.size and (values == values.round()).all() and high - low < 2**24)
        if whole:  # bins that held unequal numbers of them would look like a comb
            low, high = np.floor(low), np.ceil(high)
            width = np.ceil((high - low + 1) / self.bins)
            edges = np.arange(low - 0.5, high + width, width)
        else:
            edges = np.linspace(low, high, self.bins + 1)
        counts = np.histogram(values.clip(low, high), edges)[0]
        return Histogram(edges=edges.tolist(), counts=counts.tolist(), whole_numbers=whole)
