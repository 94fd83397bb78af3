"""Divide an image into segments."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from vereda.engine import Array, Context, Image, Operation, Raster, Segments, Window
from vereda.engine.statistics import percentile_range
from vereda.engine.survey import survey
from vereda.engine.values import Arrays
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput, counted
from vereda.segment.criteria import Criterion, Method, complete_pixels, smoothed, steps

_REFLECTANCE_GAIN = 10_000
_COST_IN_STEPS = 18
"""The default scale, squared, over the usual step between neighbouring pixels."""
_DIFFERENCE_PERCENTILE, _EDGE_PERCENTILE = 60, 85
_SIMILARITY = 10
_SURVEY_SIDE_PX, _SURVEY_PIXELS = 64, 100_000


class Segmenting(Operation):
    """The parameters of whatever segments an image, and the defaults that suit it."""

    method: Method = Field(default="multiresolution", description="How segments are grown.")
    scale: float | None = Field(
        default=None,
        ge=0,
        le=1e12,
        description="A larger scale gives larger segments; leave it empty to suit the image. It is "
        "the scale parameter of multiresolution, the minimum value difference of the edge method, "
        "and the similarity threshold of the watershed.",
    )
    min_pixels: int = Field(
        default=10,
        ge=1,
        le=10**6,
        description="Smaller segments join the neighbour with the nearest mean spectrum.",
    )
    shape: float = Field(
        default=0.1,
        ge=0,
        le=0.9,
        description="Multiresolution: the weight of shape against colour.",
    )
    compactness: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="Multiresolution: the weight of compact against smooth outlines.",
    )
    weights: tuple[Annotated[float, Field(ge=0, le=1e6)], ...] | None = Field(
        default=None,
        description="A weight for each band; 0 leaves a band out. By default each counts 1, and "
        "quality bands 0.",
    )
    edge_threshold: float | None = Field(
        default=None,
        ge=0,
        le=1e24,
        description="Edge method: the step between two pixels, in any band, above which they are "
        "parted by an edge. Leave it empty to suit the image.",
    )
    smoothing: int = Field(
        default=0, ge=0, le=10, description="Edge method: passes of a 3 x 3 mean made first."
    )
    window: int = Field(
        default=3, ge=3, le=15, description="Watershed: the side of the variance window; odd."
    )

    def segments_of(self, context: Context, image: Raster, part: Window) -> Raster:
        """The segments of a part of the image. The defaults suit the whole of it."""
        image, criterion, notes = self.prepared(context, image)

        def compute() -> Raster:
            from vereda.segment._scene import segment_scene

            cut = warp(image, image.grid.part(part))
            return segment_scene(cut, criterion, self.min_pixels, context.stage(0.02, 1))

        return context.keep("segments", compute).described(notes=notes)

    def prepared(
        self, context: Context, image: Raster
    ) -> tuple[Raster, Criterion, tuple[str, ...]]:
        """The bands that have weight, the rule to merge by, and notes on what was chosen."""
        if self.window % 2 == 0:
            raise UnsuitableInput("The window needs a centre, so give an odd number.")
        weights = self._band_weights(image)
        image, weights = image.select((np.flatnonzero(weights) + 1).tolist()), weights[weights > 0]
        found = context.fit("survey", lambda: self._survey(image, weights, context.stage(0, 0.02)))
        return image, *self._criterion(weights, found)

    def _band_weights(self, image: Raster) -> Array:
        weights = np.array(self.weights or [band.role != "quality" for band in image.bands], float)
        if len(weights) != len(image.bands) or not weights.any():
            raise UnsuitableInput(
                f"The image has {counted(len(image.bands), 'band')}. Give one weight for each, "
                "and at least one above 0."
            )
        return weights

    def _survey(self, image: Raster, weights: Array, context: Context) -> Arrays:
        """Each band's range and gain, and how much neighbouring pixels differ."""

        def examine(window: Window) -> tuple[int, tuple[Array, Array]]:
            values = complete_pixels(image, window)
            valid = np.isfinite(values[0])
            rises = steps(smoothed(values, self.smoothing if self.method == "edge" else 0))
            rises = np.moveaxis(np.abs(rises), 1, 0).reshape(len(values), -1)
            pixels = values.reshape(len(values), -1).compress(valid.ravel(), axis=1)
            return int(valid.sum()), (pixels, rises.compress(np.isfinite(rises[0]), axis=1))

        squares = survey(examine, image.grid, _SURVEY_SIDE_PX, _SURVEY_PIXELS, context)
        if not squares:
            raise UnsuitableInput("No pixel has a value in every band. Leave out the empty bands.")
        pixels, rises = (np.concatenate(part, axis=1) for part in zip(*squares, strict=True))
        ranges = np.array([percentile_range(band) for band in pixels]).T
        fractional = (np.abs(ranges).max(axis=0) <= 2) & (image.info.dtype.kind == "f")
        declared = np.array(["reflectance" in (band.units or "") for band in image.bands])
        gains = np.where(fractional & (declared | fractional.all()), _REFLECTANCE_GAIN, 1)
        rises = (rises if rises.size else pixels * 0) * (weights * gains)[:, None]
        largest = np.percentile(rises.max(axis=0), [_DIFFERENCE_PERCENTILE, _EDGE_PERCENTILE])
        usual = np.array(rises.sum(axis=0).mean())
        return {"ranges": ranges, "gains": gains, "largest": largest, "usual": usual}

    def _criterion(self, weights: Array, found: Arrays) -> tuple[Criterion, tuple[str, ...]]:
        notes = []

        def chosen(name: str, given: float | None, suited: float) -> float:
            if given is not None:
                return given
            rounded = float(f"{suited:.3g}") or 0.001  # equal pixels still merge in a flat image
            notes.append(f"The {name} was set to {rounded:g} to suit the image.")
            return rounded

        if self.method == "watershed":
            limit = _SIMILARITY if self.scale is None else self.scale
            ranges = found["ranges"]
            return Criterion(self.method, limit, weights, window=self.window, ranges=ranges), ()
        if (found["gains"] > 1).any():
            notes.append(f"Values from 0 to 1 were multiplied by {_REFLECTANCE_GAIN:,} first.")
        weights = weights * found["gains"]
        if self.method == "edge":
            limit = chosen("scale", self.scale, found["largest"][0])
            edge = chosen("edge threshold", self.edge_threshold, found["largest"][1])
            criterion = Criterion(
                self.method, limit, weights, edge_threshold=edge, smoothing=self.smoothing
            )
        else:
            scale = chosen("scale", self.scale, math.sqrt(_COST_IN_STEPS * found["usual"]) or 10)
            criterion = Criterion(self.method, scale**2, weights, self.shape, self.compactness)
        return criterion, tuple(notes)


class Segment(Segmenting):
    """Divide an image into segments: connected groups of similar pixels.

    Multiresolution (Baatz and Schäpe 2000) merges neighbours while colour and shape stay even.
    The edge method merges similar neighbours that no edge parts. The watershed floods the local
    variance and merges similar basins. Reflectance from 0 to 1 is segmented as 0 to 10,000.
    """

    name = "segment"
    title = "Segment"

    def run(self, context: Context, image: Image) -> Segments:
        return self.segments_of(context, image, image.grid.window)
