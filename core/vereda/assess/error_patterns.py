"""Where a map is wrong: near boundaries, at low confidence, in some zones, or in clusters."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Basis, Interval
from vereda.assess.checked import CheckedPoints
from vereda.assess.observations import Observations, OnCheckedPoints
from vereda.assess.spatial_statistics import morans_i, weighted_share
from vereda.assess.zones import points_in_zones
from vereda.engine import (
    Array,
    ClassMap,
    Context,
    Image,
    Raster,
    Samples,
    Shapes,
    Table,
    Window,
)
from vereda.engine.places import At, at_pixels, values_at
from vereda.engine.reference import ReferenceSample
from vereda.engine.values import Cell
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput, counted

_FARTHEST_PX = 8
_DISTANCES = {
    "1 pixel": 1,
    "2 pixels": 2,
    "3 to 4 pixels": 4,
    "5 to 8 pixels": 8,
    "Over 8 pixels": 9,
}
_CONFIDENCES = {
    "Below 0.5": 0.5,
    "0.5 to 0.7": 0.7,
    "0.7 to 0.9": 0.9,
    "0.9 to 0.99": 0.99,
    "0.99 or more": np.inf,
}
_SAYS = {
    "design_based": "Design-based: each reference point is weighted by the ground it stands for.",
    "held_out": "Measured on test samples, which need not be like the whole map.",
    "training": "These are the samples that trained the map, so this is NOT its accuracy.",
}


class Part(BaseModel):
    name: str
    samples: int = Field(description="Points or polygons.")
    accuracy: float
    interval: Interval = Field(description="95%: Wilson's, at the effective number of samples.")


class Clustering(BaseModel):
    morans_i: float
    by_chance: float = Field(description="The mean I with errors shuffled within map classes.")
    p_value: float
    samples: int


class ErrorPatterns(Table):
    """Accuracy within parts of the map. Parts that hold no sample are left out."""

    type: Literal["error_patterns"] = "error_patterns"
    basis: Basis
    explanation: str
    by_distance: list[Part] = Field(description="To the nearest pixel mapped as another class.")
    by_confidence: list[Part]
    by_zone: list[Part]
    clustering: Clustering | None = Field(description="Null without both right and wrong samples.")
    verdict: str

    def breakdowns(self) -> dict[str, list[Part]]:
        found = {
            "Distance to a class boundary": self.by_distance,
            "Confidence": self.by_confidence,
            "Zone": self.by_zone,
        }
        return {title: parts for title, parts in found.items() if parts}

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for title, parts in self.breakdowns().items():
            rows.append([title, "Samples", "Accuracy", "95% from", "to"])
            rows += [[p.name, p.samples, p.accuracy, *p.interval] for p in parts]
            rows.append([])
        if test := self.clustering:
            rows.append(["Clustering of errors", "Samples", "Observed", "By chance", "p"])
            rows += [["Moran's I", test.samples, test.morans_i, test.by_chance, test.p_value], []]
        return [*rows, ["Basis", self.explanation], ["Verdict", self.verdict]]


def error_patterns(
    class_map: Raster,
    points: CheckedPoints,
    confidence: Raster | None = None,
    zones: Samples | None = None,
    context: Context | None = None,
    seed: int = 0,
) -> ErrorPatterns:
    context, notes = context or Context(), list(points.notes)
    distances = boundary_distances(class_map, points, context.stage(0, 0.2))
    steps = np.searchsorted(list(_DISTANCES.values()), distances)
    by_distance = _parts(points, {n: np.flatnonzero(steps == i) for i, n in enumerate(_DISTANCES)})
    by_confidence, by_zone = [], []
    if confidence is not None:
        scores = _scores(confidence, points, context.stage(0.2, 0.7))
        steps = np.searchsorted(np.array([*_CONFIDENCES.values()], np.float32), scores, "right")
        chosen = {name: np.flatnonzero(steps == n) for n, name in enumerate(_CONFIDENCES)}
        by_confidence = _parts(points, chosen)
        if lacking := int(np.isnan(scores).sum()):
            notes.append(f"Without a confidence: {counted(lacking, 'pixel')}.")
    if zones is not None:
        members = points_in_zones(zones, points.grid, points.rows, points.columns)
        rest = np.setdiff1d(np.arange(len(points)), np.concatenate(list(members.values())))
        by_zone = _parts(points, members | {"(in no zone)": rest})

    seen, progress = Observations.of(points), context.stage(0.7, 1).progress
    found, clustering = morans_i(seen.places_m, 1 - seen.correct, seen.mapped, seed, progress), None
    if found is not None:
        clustering = Clustering(
            morans_i=found[0], by_chance=found[1], p_value=found[2], samples=len(seen.correct)
        )
    return ErrorPatterns(
        notes=tuple(notes),
        basis=points.basis,
        explanation=f"{_SAYS[points.basis]} The 95% intervals are approximate: Wilson's, at the "
        "effective number of points or polygons.",
        by_distance=by_distance,
        by_confidence=by_confidence,
        by_zone=by_zone,
        clustering=clustering,
        verdict=_verdict(clustering),
    )


def boundary_distances(class_map: Raster, points: CheckedPoints, context: Context) -> Array:
    """Steps, straight or diagonal, to a pixel of another class; 9 for more. Nodata is no class."""
    codes, found = class_map.select([1]), np.empty(len(points), np.int64)
    reach = np.arange(-_FARTHEST_PX, _FARTHEST_PX + 1)
    steps = np.maximum.outer(abs(reach), abs(reach)).astype(np.uint8)

    def measure(window: Window, at: At) -> Array:
        block = codes.read(window.padded(_FARTHEST_PX)).filled(-1, np.int32)[0]
        near = np.lib.stride_tricks.sliding_window_view(block, steps.shape)[at]
        other = (near >= 0) & (near != near[:, _FARTHEST_PX, _FARTHEST_PX, None, None])
        return np.asarray(np.where(other, steps, _FARTHEST_PX + 1).min(axis=(1, 2)))

    return at_pixels(context, points.rows, points.columns, measure, found)


class FindErrorPatterns(OnCheckedPoints):
    """Break accuracy down by boundary distance, confidence and zone, and test errors for clusters.

    Give either a reference sample or test samples. The test is the I of Moran (1950) over each
    sample's eight nearest neighbours, against 999 permutations within map classes.
    """

    name = "error_patterns"
    title = "Find the errors"

    seed: int = Field(default=0, ge=0, description="Repeats the permutations.")

    def run(
        self,
        context: Context,
        map: ClassMap,
        reference: ReferenceSample | None = None,
        samples: Samples | None = None,
        training: list[Shapes] | None = None,
        confidence: Image | None = None,
        zones: Samples | None = None,
    ) -> ErrorPatterns:
        points = self.points(context.stage(0, 0.2), map, reference, samples, training)
        return error_patterns(map, points, confidence, zones, context.stage(0.2, 1), self.seed)


def _parts(points: CheckedPoints, members: Mapping[str, Array]) -> list[Part]:
    parts, correct = [], points.correct
    for name, here in members.items():
        if len(here):
            ids, groups = np.unique(points.ids[here], return_inverse=True)
            share, interval = weighted_share(correct[here], points.weights[here], groups)
            parts.append(Part(name=name, samples=len(ids), accuracy=share, interval=interval))
    return parts


def _scores(confidence: Raster, points: CheckedPoints, context: Context) -> Array:
    places = points.rows * points.grid.width + points.columns
    found: Array = values_at(context, warp(confidence.select([1]), points.grid), places)[0]
    if ((found < 0) | (found > 1.001)).any():
        raise UnsuitableInput("Confidence runs from 0 to 1, and this layer does not. Rescale it.")
    return found


def _verdict(test: Clustering | None) -> str:
    if test is None:
        return "Moran's I is undefined: it needs ten samples or more, some right and some wrong."
    figures = (
        f"(Moran's I {test.morans_i:.3f}, by chance {test.by_chance:.3f}, p = {test.p_value:g})"
    )
    if test.p_value <= 0.05:
        return f"The errors cluster more than the map's classes explain {figures}."
    return f"The samples show no clustering of errors beyond what the classes explain {figures}."
