"""Sampled pixels with their values and places, for a scatter plot."""

from typing import Literal

import numpy as np
from pydantic import Field

from vereda.assess.folds import positions_of
from vereda.classify.matching import without_quality_bands
from vereda.engine import Context, Image, Operation, Samples, Table
from vereda.engine.grid import WGS84
from vereda.engine.sampling import Sampler, thinned
from vereda.engine.values import Cell

_MOST_PIXELS_READ = 200_000
_MOST_VALUES = 200_000


class ScatterTable(Table):
    """Columns, with an entry for each pixel."""

    type: Literal["scatter"] = "scatter"
    bands: list[str]
    values: list[list[float]] = Field(description="A column for each band.")
    codes: list[int]
    sample_ids: list[int]
    longitudes: list[float]
    latitudes: list[float]

    def rows(self) -> list[list[Cell]]:
        header: list[Cell] = ["Sample", "Class code", "Longitude", "Latitude", *self.bands]
        columns = self.sample_ids, self.codes, self.longitudes, self.latitudes, *self.values
        return [header, *map(list, zip(*columns, strict=True))]


class Scatter(Operation):
    """List random sampled pixels of each class, with their values and where they are."""

    name = "scatter"
    title = "Sampled pixels"

    pixels: int = Field(
        default=4000,
        ge=10,
        le=50_000,
        description="The most to list, shared alike among the classes. Many bands lower it.",
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats the random choice.")

    def run(self, context: Context, image: Image, samples: Samples) -> ScatterTable:
        image = without_quality_bands(image)
        sampler = Sampler(image, samples)
        found = sampler.collect(context, _MOST_PIXELS_READ, self.seed)
        most = min(self.pixels, _MOST_VALUES // len(image.bands))
        quota = max(1, most // max(1, len(np.unique(found.codes))))
        found = thinned(found, lambda code: quota, self.seed)
        rows, columns = positions_of(found, image.grid).T + 0.5
        longitudes, latitudes = image.grid.to_ground(columns, rows, WGS84)
        return ScatterTable(
            bands=[band.name for band in image.bands],
            values=found.features.tolist(),
            codes=found.codes.tolist(),
            sample_ids=samples.ids[found.samples].tolist(),
            longitudes=longitudes.tolist(),
            latitudes=latitudes.tolist(),
            notes=tuple(sampler.notes()),
        )
