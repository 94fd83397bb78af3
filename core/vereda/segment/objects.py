"""Segments as objects: their attributes, their mean spectra and their commonest class."""

from typing import Literal

import numpy as np
from pydantic import Field

from vereda.classify.majority import classes_only
from vereda.engine import Array, ClassMap, Context, Image, Operation, Segments, Window
from vereda.engine.bands import find_band
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput
from vereda.segment.measures import (
    band_statistics,
    numbers_in,
    on_grid_of,
    outlines,
    paint,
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
        return paint(found["key"], found["mean"], segments, image, image.info.image(image.bands))


class ObjectAttributes(Operation):
    """Describe each segment, and give its pixels those figures as bands for any classifier.

    Brightness, ratios and the largest difference use the spectral bands: those with a spectral
    role, or all of them in an image without roles.
    """

    name = "object_attributes"
    title = "Object attributes"

    attributes: tuple[Attribute, ...] = Field(
        default=("mean", "std", "brightness", "max_diff", "area", "shape_index"),
        min_length=1,
        description="mean, std, max_pixel_diff and ratio give a band for each of the image's. "
        "Area is in square metres, and the shape index is 1 for a square.",
    )

    def run(self, context: Context, image: Image, segments: Segments) -> Image:
        image = on_grid_of(segments, image)
        wanted, bands = dict.fromkeys(self.attributes), image.bands
        roles = [band.role for band in bands]
        spectral = [n for n, role in enumerate(roles) if role and role not in _NOT_SPECTRAL]
        spectral = spectral or [n for n, role in enumerate(roles) if not role]
        if not spectral and wanted.keys() & {"ratio", "brightness", "max_diff"}:
            raise UnsuitableInput(
                "With no spectral band, leave out ratio, brightness and max_diff."
            )
        red_and_nir = [find_band(bands, role) for role in ("red", "nir") if "ndvi" in wanted]
        every = range(len(bands))
        by_band = {"mean": every, "std": every, "max_pixel_diff": every, "ratio": spectral}
        names: list[str] = []
        for name in wanted:
            names += [f"{bands[n].name} {name}" for n in by_band.get(name, ())] or [name]

        def compute() -> Arrays:
            spread = "std" in wanted or "max_pixel_diff" in wanted
            found = band_statistics(image, segments, context.stage(0, 0.8), spread)
            if "area" in wanted or "shape_index" in wanted:
                found |= outlines(segments, context.stage(0.8, 1))
            with np.errstate(all="ignore"):  # an undefined figure becomes a gap
                figures = [_attribute(name, found, spectral, red_and_nir) for name in wanted]
            return {"key": found["key"], "figures": np.vstack(figures, dtype=np.float32)}

        table = context.fit("attributes", compute)
        return paint(table["key"], table["figures"], segments, image, image.info.image(names))


def _attribute(name: Attribute, found: Arrays, spectral: list[int], pair: list[int]) -> Array:
    means = found["mean"][spectral]
    match name:
        case "max_pixel_diff":
            figure = found["range"]
        case "ratio":
            figure = means / means.sum(axis=0)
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
        span = np.iinfo(info.dtype).max + 1

        def measure(window: Window) -> Arrays:
            block, numbers = classes.read(window), numbers_in(segments.read(window))
            keys = ((numbers * span + numbers_in(block)) * (block.valid & (numbers > 0))).ravel()
            votes = np.ones(keys.size, bool)
            score = votes if scores is None else scores.read(window).filled(0, np.float64).ravel()
            return {"key": keys, "votes": votes, "score": score}

        def compute() -> Arrays:
            found = per_segment(measure, segments, context)
            numbers, codes = np.divmod(found["key"], span)
            order = np.lexsort((codes, -found["score"], -found["votes"], numbers))
            keys, firsts = np.unique(numbers[order], return_index=True)
            return {"key": keys, "codes": codes[order[firsts]]}

        winners = context.fit("majority", compute)
        return paint(winners["key"], winners["codes"][None], segments, classes, info)
