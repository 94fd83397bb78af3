"""The accuracy table, which always says what it was measured on."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.assess.matrix import conditional_kappa, disagreement, kappa_variance, matrix_agreement
from vereda.assess.tally import Tally
from vereda.engine import Array, Legend, Table
from vereda.engine.values import Cell

Basis = Literal["design_based", "held_out", "cross_validated", "training"]
Interval = tuple[float, float]

_INTERVALS = (
    " The 95% intervals resample whole polygons and points. They show how far these samples "
    "vary, and are not design-based: only a probability sample estimates the whole map's accuracy."
)
_EXPLANATIONS: dict[Basis, str] = {
    "held_out": "Measured on test samples, apart from the training samples." + _INTERVALS,
    "cross_validated": "Cross-validated: each training polygon or point was predicted by a model "
    "trained without it. This rates the method on ground like the samples'." + _INTERVALS,
    "training": "These are the samples that trained the map. The figures show only how well the "
    "model remembers them, and are NOT the map's accuracy. Assess with other samples.",
}


class Rating(Table):
    """Accuracies are shares from 0 to 1, and null where they are undefined."""

    basis: Basis
    explanation: str
    classes: list[str] = Field(description="Those of map and reference together, in code order.")
    codes: list[int]
    colours: list[str]
    orientation: str = "Rows are the map and columns the reference."
    matrix: list[list[int]] = Field(description="Pixels. Rows are the map, columns the reference.")
    overall_accuracy: float
    overall_interval: Interval | None
    users_accuracy: list[float | None]
    users_intervals: list[Interval | None]
    producers_accuracy: list[float | None]
    producers_intervals: list[Interval | None]
    kappa: float | None
    kappa_interval: Interval | None
    kappa_variance: float | None = Field(
        description="Null for polygons: the formula needs independent pixels."
    )
    conditional_kappa: list[float | None]
    quantity_disagreement: float
    allocation_disagreement: float
    pixel_count: int
    sample_count: int


class Accuracy(Rating):
    """Accuracy on samples that an analyst chose. Shares run from 0 to 1; null is undefined."""

    type: Literal["accuracy"] = "accuracy"

    @classmethod
    def of(
        cls, tally: Tally, legend: Legend, basis: Basis, notes: Iterable[str] = (), seed: int = 0
    ) -> "Accuracy":
        matrix = tally.matrix(legend.codes)
        found, resampled = matrix_agreement(matrix), tally.resampled(legend.codes, seed)
        quantity, allocation = disagreement(matrix)
        independent = tally.sample_count == matrix.sum()
        return cls(
            notes=tuple(notes),
            basis=basis,
            explanation=_EXPLANATIONS[basis],
            classes=[entry.name for entry in legend.classes],
            codes=legend.codes,
            colours=[entry.colour for entry in legend.classes],
            matrix=matrix.tolist(),
            overall_accuracy=float(found.overall),
            overall_interval=percentile_interval(resampled.overall),
            users_accuracy=[defined(value) for value in found.users],
            users_intervals=[percentile_interval(draws) for draws in resampled.users.T],
            producers_accuracy=[defined(value) for value in found.producers],
            producers_intervals=[percentile_interval(draws) for draws in resampled.producers.T],
            kappa=defined(found.kappa),
            kappa_interval=percentile_interval(resampled.kappa),
            kappa_variance=defined(kappa_variance(matrix)) if independent else None,
            conditional_kappa=[defined(value) for value in conditional_kappa(matrix)[0]],
            quantity_disagreement=quantity,
            allocation_disagreement=allocation,
            pixel_count=int(matrix.sum()),
            sample_count=tally.sample_count,
        )

    def rows(self) -> list[list[Cell]]:
        by_class = zip(self.classes, self.matrix, self.users_accuracy, strict=True)
        return [
            ["Map (rows) \\ Reference (columns)", *self.classes, "Total", "User's accuracy"],
            *([name, *counts, sum(counts), users] for name, counts, users in by_class),
            ["Total", *np.sum(self.matrix, axis=0).tolist(), self.pixel_count],
            ["Producer's accuracy", *self.producers_accuracy],
            [],
            ["Measure", "Value", "95% interval from", "to"],
            ["Overall accuracy", self.overall_accuracy, *(self.overall_interval or ())],
            ["Kappa", self.kappa, *(self.kappa_interval or ())],
            ["Samples", self.sample_count],
            ["Basis", self.explanation],
        ]


def defined(value: float | Array) -> float | None:
    return float(value) if np.isfinite(value) else None


def percentile_interval(draws: Array) -> Interval | None:
    """None where the samples do not vary: an interval of no width would claim certainty."""
    known = draws[np.isfinite(draws)]
    low, high = np.percentile(known, [2.5, 97.5]) if known.size else (0, 0)
    return (float(low), float(high)) if high - low > 1e-12 else None
