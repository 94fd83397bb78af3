"""Count and describe the pixels under each class and each sample."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.classify.matching import without_quality_bands
from vereda.engine import Array, Context, Image, Operation, Raster, Samples, Table
from vereda.engine.sampling import Sampler
from vereda.engine.values import Cell

Problem = Literal["off_scene", "masked", "partly_masked", "sub_pixel", "overlapping"]


class ClassStatistics(BaseModel):
    code: int
    name: str
    samples: int
    pixels: int
    mean: list[float] | None = Field(description="By band. Null without pixels.")
    deviation: list[float] | None = Field(description="By band, with n - 1. Null below 2 pixels.")


class EachSample(BaseModel):
    """Columns, with an entry for each sample."""

    ids: list[int]
    codes: list[int]
    pixels: list[int]
    means: list[list[float] | None]


class SampleStatisticsTable(Table):
    """The pixels counted are those that a classifier can learn from."""

    type: Literal["sample_statistics"] = "sample_statistics"
    bands: list[str]
    classes: list[ClassStatistics]
    problems: dict[Problem, list[int]] = Field(description="The ids of the samples with each.")
    samples: EachSample | None

    def rows(self) -> list[list[Cell]]:
        header: list[Cell] = ["Class", "Sample", "Pixels", "Problems"]
        rows = [header + [f"Mean {band}" for band in self.bands]]
        rows += [[c.name, "All", c.pixels, None, *(c.mean or ())] for c in self.classes]
        if (each := self.samples) is None:
            return rows
        names = {entry.code: entry.name for entry in self.classes}
        afflicted = {name.replace("_", " "): set(ids) for name, ids in self.problems.items()}
        for number, code, pixels, mean in zip(
            each.ids, each.codes, each.pixels, each.means, strict=True
        ):
            problems = ", ".join(name for name, ids in afflicted.items() if number in ids)
            rows.append([names[code], number, pixels, problems, *(mean or ())])
        return rows


def sample_statistics(
    image: Raster, samples: Samples, each_sample: bool = True, context: Context | None = None
) -> SampleStatisticsTable:
    """One pass over every sampled pixel, however many there are."""
    image = without_quality_bands(image)
    sampler = Sampler(image, samples)
    sums, squares = np.zeros((2, len(samples), len(image.bands)))
    origin = None  # sums about a real value keep a small spread from being rounded away
    for pixels in sampler.blocks(context or Context()):
        if len(pixels):
            origin = pixels.features[:, 0].astype(np.float64) if origin is None else origin
            offsets = pixels.features.T - origin
            np.add.at(sums, pixels.samples, offsets)
            np.add.at(squares, pixels.samples, offsets * offsets)
    origin, counts = np.zeros(len(image.bands)) if origin is None else origin, sampler.pixel_counts

    classes = []
    for code in np.unique(samples.codes).tolist():
        members = samples.codes == code
        size, total = int(counts[members].sum()), sums[members].sum(axis=0)
        spread = (squares[members].sum(axis=0) - total * total / max(size, 1)).clip(0)
        classes.append(
            ClassStatistics(
                code=code,
                name=samples.legend[code].name,
                samples=int(members.sum()),
                pixels=size,
                mean=(origin + total / size).tolist() if size else None,
                deviation=np.sqrt(spread / (size - 1)).tolist() if size > 1 else None,
            )
        )
    each = None
    if each_sample:
        means = (origin + sums / counts.clip(1)[:, None]).tolist()
        each = EachSample(
            ids=samples.ids.tolist(),
            codes=samples.codes.tolist(),
            pixels=counts.tolist(),
            means=[mean if size else None for mean, size in zip(means, counts, strict=True)],
        )
    return SampleStatisticsTable(
        bands=[band.name for band in image.bands],
        classes=classes,
        problems={name: samples.ids[has].tolist() for name, has in _problems(sampler).items()},
        samples=each,
        notes=tuple(sampler.notes()),
    )


def _problems(sampler: Sampler) -> dict[Problem, Array]:
    in_gaps, usable = sampler.gap_counts > 0, sampler.pixel_counts > 0
    return {
        "off_scene": ~sampler.footprints.on_grid,
        "masked": in_gaps & ~usable,
        "partly_masked": in_gaps & usable,
        "sub_pixel": sampler.footprints.subpixel,
        "overlapping": sampler.disputing,
    }


class SampleStatistics(Operation):
    """Count the usable pixels of each class and sample, and give their signatures.

    It also lists the samples that are off the scene, masked, smaller than a pixel, or overlapping
    another class.
    """

    name = "sample_statistics"
    title = "Sample statistics"

    each_sample: bool = Field(default=True, description="Off, only the classes are described.")

    def run(self, context: Context, image: Image, samples: Samples) -> SampleStatisticsTable:
        return sample_statistics(image, samples, self.each_sample, context)
