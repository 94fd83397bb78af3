"""Segments as objects: their attributes, their mean spectra and their commonest class."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.classify.majority import classes_only
from vereda.classify.matching import without_quality_bands
from vereda.engine import (
    Array,
    Band,
    BandRef,
    ClassMap,
    Context,
    Image,
    Operation,
    Raster,
    Segments,
    Window,
)
from vereda.engine.bands import find_band
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput
from vereda.segment.measures import (
    Painted,
    band_statistics,
    numbers_in,
    on_grid_of,
    outlines,
    per_segment,
)

Attribute = Literal[
    "mean", "std", "max_pixel_diff", "ratio", "brightness", "max_diff", "ndvi",
    "area", "shape_index",
]  # fmt: skip
_NOT_SPECTRAL = ("ndvi", "evi", "elevation", "slope", "aspect", "quality", "thermal", "thermal2")


class SegmentMeans(Operation):
    """Replace each pixel by the mean of its segment, band by band.

    This is the mean-spectral image. Train a classifier on the original image and apply it to this
    one: samples inside one segment have no variance here.
    """

    name = "segment_means"
    title = "Mean-spectral image"

    def run(self, context: Context, image: Image, segments: Segments) -> Image:
        bands = [n for n, band in enumerate(image.bands, 1) if band.role != "quality"]
        image = on_grid_of(segments, image.select(bands) if bands else image)
        found = context.fit("means", lambda: band_statistics(image, segments, context, False))
        return Painted(found["key"], found["mean"], segments, image, image.info.image(image.bands))


class ObjectAttributes(Operation):
    """Describe each segment, and give its pixels those figures as bands for any classifier.

    Brightness, ratios and the largest difference use the spectral bands: those with a spectral
    role, or all of them in an image without roles. Each band of the other `layers`, such as
    elevation or another date, adds its mean.
    """

    name = "object_attributes"
    title = "Object attributes"
    version = 2

    attributes: tuple[Attribute, ...] = Field(
        default=("mean", "std", "brightness", "max_diff", "area", "shape_index"),
        min_length=1,
        description="The mean, std, max pixel diff and ratio are given for each band. "
        "Area is in square metres, and the shape index is 1 for a square.",
    )
    detail_bands: tuple[BandRef, ...] = Field(
        default=(), description="Limits the std, max pixel diff and ratio to these bands."
    )

    def run(
        self,
        context: Context,
        image: Image,
        segments: Segments,
        layers: list[Image] | None = None,
    ) -> Image:
        detailed = {image.bands[find_band(image.bands, band)].name for band in self.detail_bands}
        image = on_grid_of(segments, without_quality_bands(image))
        others = [on_grid_of(segments, without_quality_bands(layer)) for layer in layers or ()]
        wanted, bands = dict.fromkeys(self.attributes), image.bands
        spectral = spectral_bands(bands)
        if not spectral and wanted.keys() & {"ratio", "brightness", "max_diff"}:
            raise UnsuitableInput(
                "With no spectral band, leave out ratio, brightness and max_diff."
            )
        red_and_nir = [find_band(bands, role) for role in ("red", "nir") if "ndvi" in wanted]
        every = range(len(bands))
        some = [n for n in every if not detailed or bands[n].name in detailed]
        ratios = [n for n in some if n in spectral]
        by_band = {"mean": list(every), "std": some, "max_pixel_diff": some, "ratio": ratios}
        names: list[str] = []
        for name in wanted:
            names += (
                [f"{bands[n].name[:280]} {name}" for n in by_band[name]]
                if name in by_band
                else [name]
            )
        for number, layer in enumerate(others, 1):
            own = [f"{band.name[:280]} mean" for band in layer.bands]
            names += [f"{name} (layer {number})" if name in names else name for name in own]

        def compute() -> Arrays:
            spread = "std" in wanted or "max_pixel_diff" in wanted
            found = band_statistics(image, segments, context.stage(0, 0.6), spread)
            if "area" in wanted or "shape_index" in wanted:
                found |= outlines(segments, context.stage(0.6, 0.8))
            with np.errstate(all="ignore"):  # an undefined figure becomes a gap
                figures = [
                    _attribute(name, found, spectral, red_and_nir)[by_band.get(name, ...)]
                    for name in wanted
                ]
            for layer in others:
                figures.append(
                    band_statistics(layer, segments, context.stage(0.8, 1), False)["mean"]
                )
            return {"key": found["key"], "figures": np.vstack(figures, dtype=np.float32)}

        table = context.fit("attributes", compute)
        return Painted(table["key"], table["figures"], segments, image, image.info.image(names))


def spectral_bands(bands: Sequence[Band]) -> list[int]:
    roles = [band.role for band in bands]
    spectral = [n for n, role in enumerate(roles) if role and role not in _NOT_SPECTRAL]
    return spectral or [n for n, role in enumerate(roles) if not role]


def _attribute(name: Attribute, found: Arrays, spectral: list[int], pair: list[int]) -> Array:
    means = found["mean"][spectral]
    match name:
        case "max_pixel_diff":
            figure = found["range"]
        case "ratio":
            figure = found["mean"] / means.sum(axis=0)
        case "brightness":
            figure = means.mean(axis=0)
        case "max_diff":
            figure = np.ptp(means, axis=0) / means.mean(axis=0)
        case "ndvi":
            red, nir = found["mean"][pair]
            figure = (nir - red) / (nir + red)
        case "shape_index":
            figure = found["perimeter"] / (4 * np.sqrt(found["pixels"]))
        case _:
            figure = found[name]
    return figure


class SegmentMajority(Operation):
    """Give each segment of a map the class that most of its pixels have.

    A tie goes to the class whose pixels have the most confidence, if that layer is given, and then
    to the lowest code.
    """

    name = "segment_majority"
    title = "Majority by segment"

    def run(
        self, context: Context, map: ClassMap, segments: Segments, confidence: Image | None = None
    ) -> ClassMap:
        classes, info = classes_only(on_grid_of(segments, map))
        scores = None if confidence is None else on_grid_of(segments, confidence.select([1]))
        winners = context.fit(
            "majority", lambda: commonest_classes(classes, segments, scores, context)
        )
        return Painted(winners["key"], winners["codes"][None], segments, classes, info)


def commonest_classes(
    classes: Raster, segments: Raster, scores: Raster | None, context: Context
) -> Arrays:
    """The "key" of each segment that has a class, and the "codes" that win them."""
    span = np.iinfo(classes.info.dtype).max + 1

    def measure(window: Window) -> Arrays:
        block, numbers = classes.read(window), numbers_in(segments.read(window))
        voting = block.valid & (numbers > 0)
        votes = np.ones(np.count_nonzero(voting), bool)
        score = votes if scores is None else scores.read(window).filled(0, np.float64)[0, voting]
        return {"key": (numbers * span + numbers_in(block))[voting], "votes": votes, "score": score}

    found = per_segment(measure, segments, context)
    numbers, codes = np.divmod(found["key"], span)
    order = np.lexsort((codes, -found["score"], -found["votes"], numbers))
    keys, firsts = np.unique(numbers[order], return_index=True)
    return {"key": keys, "codes": codes[order[firsts]]}
