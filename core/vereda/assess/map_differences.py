"""Whether maps that one reference sample has judged really differ in accuracy."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Interval, percentile_interval
from vereda.assess.checked import overlay, weigh_overlays
from vereda.assess.significance import holm, mcnemar
from vereda.assess.weighting import PointAccount
from vereda.engine import Array, ClassMap, Context, Operation, Raster, Shapes, Table
from vereda.engine.ground import Ground
from vereda.engine.reference import Design, ReferenceSample
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput

MAX_MAPS = 12


class RatedMap(BaseModel):
    name: str
    overall_accuracy: float
    overall_interval: Interval | None


class MapDifference(BaseModel):
    first: int = Field(description="A position among the maps.")
    second: int
    difference: float = Field(description="The first's overall accuracy less the second's.")
    interval: Interval | None = Field(description="95%, resampling within strata.")
    p_value: float
    adjusted_p_value: float = Field(description="With Holm's correction for all the pairs.")


class MapDifferences(Table):
    type: Literal["map_differences"] = "map_differences"
    basis: Literal["design_based"] = "design_based"
    explanation: str
    test: Literal["mcnemar", "weighted_bootstrap"]
    points: PointAccount
    maps: list[RatedMap]
    differences: list[MapDifference]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Map", "Overall accuracy", "95% from", "to"]]
        rows += [[m.name, m.overall_accuracy, *(m.overall_interval or ())] for m in self.maps]
        rows += [[], ["First", "Second", "Difference", "95% from", "to", "p", "p after Holm"]]
        for one in self.differences:
            names = self.maps[one.first].name, self.maps[one.second].name
            ends = one.interval or (None, None)
            rows.append([*names, one.difference, *ends, one.p_value, one.adjusted_p_value])
        return [*rows, [], ["Basis", self.explanation]]


def map_differences(
    maps: Sequence[Raster],
    sample: ReferenceSample,
    names: Sequence[str] = (),
    training: Sequence[Shapes] = (),
    context: Context | None = None,
    renames: Sequence[Mapping[str, str]] = (),
    seed: int = 0,
) -> MapDifferences:
    """Every pair of maps, on the points that all of them cover and none was trained on."""
    context, count = context or Context(), len(maps)
    if not 2 <= count <= MAX_MAPS or {len(names), len(renames)} - {0, count}:
        raise UnsuitableInput(f"Give from 2 to {MAX_MAPS} maps, and names for all or for none.")
    overlays = [
        overlay(one, sample, training, context.stage(n / count, (n + 1) / count), rename)
        for n, (one, rename) in enumerate(zip(maps, renames or [{}] * count, strict=True))
    ]
    weighting = weigh_overlays(sample, overlays)
    estimator, inside = weighting.estimator, weighting.inside
    hits = [1 * (inside & (one.mapped == one.reference)[weighting.points]) for one in overlays]
    overall = [
        weigh_overlays(sample, [one, *overlays]).estimator.ratio(right, inside)
        for one, right in zip(overlays, hits, strict=True)
    ]
    totals = estimator.resampled_totals(np.column_stack([inside, *hits]), seed)
    totals = totals[totals[:, 0] > 0]
    draws, pairs = totals[:, 1:] / totals[:, :1], list(combinations(range(count), 2))

    equal = _equal_weights(sample.design, estimator.weights[inside])
    # Few discordant points can all lean one way in every resample, so they bound the p-value.
    p_values = [
        mcnemar(hits[a] - hits[b])
        if equal
        else max(_p_value(draws[:, a] - draws[:, b]), mcnemar(np.abs(hits[a] - hits[b])))
        for a, b in pairs
    ]
    test = "McNemar's test" if equal else "a bootstrap of the weighted difference within strata"
    notes = [*(note for one in overlays for note in one.notes), *weighting.notes]
    return MapDifferences(
        notes=tuple(dict.fromkeys(notes)),
        explanation=f"Design-based: every map is judged on the same points of "
        f"{sample.design.describe()}. The p-values are from {test}.",
        test="mcnemar" if equal else "weighted_bootstrap",
        points=weighting.account,
        maps=[
            RatedMap(name=name, overall_accuracy=figure.value, overall_interval=figure.interval())
            for name, figure in zip(
                names or [f"Map {n + 1}" for n in range(count)], overall, strict=True
            )
        ],
        differences=[
            MapDifference(
                first=a,
                second=b,
                difference=overall[a].value - overall[b].value,
                interval=percentile_interval(draws[:, a] - draws[:, b]),
                p_value=p_value,
                adjusted_p_value=adjusted,
            )
            for (a, b), p_value, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        ],
    )


def _equal_weights(design: Design, weights: Array) -> bool:
    if design.method != "stratified" and Ground(design.grid).uniform_area_m2:
        return True
    return bool(np.ptp(weights) <= 0.01 * weights.max())


def _p_value(differences: Array) -> float:
    beyond = min((differences <= 1e-12).sum(), (differences >= -1e-12).sum())
    return min(1.0, float(2 * (beyond + 1) / (len(differences) + 1)))


class MeasureMapDifferences(Operation):
    """Test whether maps differ in overall accuracy, on one reference sample.

    Where every point stands for the same area this is the test of McNemar (1947). Otherwise the
    weighted difference is resampled within strata (Rao and Wu 1988). The p-values are also given
    corrected for all the pairs (Holm 1979).
    """

    name = "map_differences"
    title = "Test the difference between maps"

    names: tuple[str, ...] = Field(default=(), description="One for each map.")
    renames: tuple[dict[str, str], ...] = Field(
        default=(), description="For each map, its name for each reference class that has another."
    )
    seed: int = Field(default=0, ge=0, description="Repeats the resampling.")

    def run(
        self,
        context: Context,
        maps: list[ClassMap],
        reference: ReferenceSample,
        training: list[Shapes] | None,
    ) -> MapDifferences:
        return map_differences(
            maps, reference, self.names, training or (), context, self.renames, self.seed
        )
