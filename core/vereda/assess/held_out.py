"""Compare a map with samples that did not train it."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from vereda.assess.accuracy import Accuracy, Basis
from vereda.assess.legends import in_map_legend, legend_of
from vereda.assess.tally import Tally
from vereda.engine import ClassMap, Context, Operation, Raster, Samples, Shapes
from vereda.engine.sampling import Pixels, Sampler
from vereda.errors import UnsuitableInput

_NONE_LEFT = "No test pixel is left to compare with the map. Use other test samples."
_MOST_PIXELS = 200_000


def assess(
    class_map: Raster,
    reference: Samples,
    training: Sequence[Shapes] = (),
    context: Context | None = None,
    seed: int = 0,
) -> Accuracy:
    """The error matrix over the reference's pixels, less any that `training` covers."""
    reference, notes = in_map_legend(reference, legend_of(class_map))
    sampler = Sampler(class_map.select([1]), reference, avoiding=training)
    tally = Tally.of(
        (pixels.groups, pixels.features[0].astype(np.int64), pixels.codes)
        for pixels in sampler.blocks(context or Context())
    )
    notes += sampler.notes()
    if not tally.sample_count:
        raise UnsuitableInput(" ".join([_NONE_LEFT, *notes]))
    legend = reference.legend.including(np.unique(tally.mapped).tolist())
    return Accuracy.of(tally, legend, basis_of(class_map, reference), notes, seed)


def basis_of(class_map: Raster, reference: Samples) -> Basis:
    return "training" if reference.place_digest == class_map.info.training_digest else "held_out"


def pixels_to_judge(
    context: Context,
    raster: Raster,
    reference: Samples,
    training: Sequence[Shapes],
    seed: int = 0,
    most: int = _MOST_PIXELS,
) -> tuple[Pixels, list[str]]:
    """The test pixels that `training` does not cover, and what was left out."""
    sampler = Sampler(raster, reference, avoiding=training)
    judged, notes = sampler.collect(context, most, seed), sampler.notes()
    if not len(judged):
        raise UnsuitableInput(" ".join([_NONE_LEFT, *notes]))
    if (total := int(sampler.pixel_counts.sum())) > len(judged):
        notes.append(f"Judged on a random {len(judged):,} of the {total:,} test pixels.")
    return judged, notes


class Assess(Operation):
    """Measure a map's accuracy on test samples.

    Gives the error matrix with overall, user's and producer's accuracy and kappa (Congalton 1991).
    Pixels that the training samples also cover are left out and counted.
    """

    name = "assess"
    title = "Assess on test samples"

    seed: int = Field(default=0, ge=0, description="Repeats the resampling behind the intervals.")

    def run(
        self, context: Context, map: ClassMap, reference: Samples, training: list[Shapes] | None
    ) -> Accuracy:
        return assess(map, reference, training or (), context, self.seed)
