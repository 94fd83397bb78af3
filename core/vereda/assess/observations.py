"""What the operations that look for a map's errors share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vereda.assess.checked import AgainstReference, CheckedPoints, checked_points
from vereda.engine import Array, Context, Raster, Samples, Shapes
from vereda.engine.ground import Ground
from vereda.engine.reference import ReferenceSample
from vereda.errors import UnsuitableInput


@dataclass(frozen=True, eq=False)
class Observations:
    """One entry for each point or polygon, since a polygon's pixels are not independent."""

    places_m: Array
    """(sample, 2): across and down from the map's corner."""
    correct: Array
    """The share of its pixels."""
    weights: Array
    mapped: Array
    """The class of most of its pixels."""

    @classmethod
    def of(cls, points: CheckedPoints) -> "Observations":
        ground = Ground(points.grid)
        _, sample, sizes = np.unique(points.ids, return_inverse=True, return_counts=True)

        def mean(values: Array) -> Array:
            return np.asarray(np.bincount(sample, values) / sizes)

        pairs, counts = np.unique_counts(sample << 16 | points.mapped)
        commonest = pairs[np.lexsort((-counts, pairs >> 16))]
        mapped = commonest[np.unique(commonest >> 16, return_index=True)[1]] & 0xFFFF
        across = mean(points.columns + 0.5) * ground.pixel_width_m
        down = mean(points.rows + 0.5) * ground.pixel_height_m
        places = np.column_stack([across, down])
        return cls(places, mean(points.correct), mean(points.weights), mapped)


class OnCheckedPoints(AgainstReference):
    """Takes either a reference sample or test samples."""

    def points(
        self,
        context: Context,
        class_map: Raster,
        reference: ReferenceSample | None,
        samples: Samples | None,
        training: Sequence[Shapes] | None,
    ) -> CheckedPoints:
        given = [one for one in (reference, samples) if one is not None]
        if len(given) != 1:
            raise UnsuitableInput("Give either a reference sample or test samples.")
        return checked_points(class_map, given[0], training or (), context, self.rename)
