"""Compare a map with samples that did not train it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.tally import Tally
from vereda.engine import ClassMap, Context, Legend, Operation, Raster, Samples, Shapes
from vereda.engine.legend import name_key
from vereda.engine.sampling import Sampler
from vereda.errors import UnsuitableInput, listing


def assess(
    class_map: Raster,
    reference: Samples,
    training: Sequence[Shapes] = (),
    context: Context | None = None,
    seed: int = 0,
) -> Accuracy:
    """The error matrix over the reference's pixels, less any that `training` covers."""
    if class_map.info.legend is None:
        raise UnsuitableInput("This needs a class map, and was given an image.")
    reference, notes = in_map_legend(reference, class_map.info.legend)
    sampler = Sampler(class_map.select([1]), reference, avoiding=training)
    tally = Tally.of(
        (pixels.groups, pixels.features[0].astype(np.int64), pixels.codes)
        for pixels in sampler.blocks(context or Context())
    )
    notes += sampler.notes()
    if not tally.sample_count:
        problem = "No test pixel is left to compare with the map. Use other test samples."
        raise UnsuitableInput(" ".join([problem, *notes]))
    remembered = reference.place_digest == class_map.info.training_digest
    legend = reference.legend.including(np.unique(tally.mapped).tolist())
    return Accuracy.of(tally, legend, "training" if remembered else "held_out", notes, seed)


def in_map_legend(samples: Samples, legend: Legend) -> tuple[Samples, list[str]]:
    """Recode samples to a map's classes: by name, or by code where a side has no names."""
    # A class that the map shows stays itself, even if it has since been made a sub-class.
    shown = legend.of_map()
    apart = [entry.code for entry in samples.legend.classes if shown.find(entry.name)]
    folded = samples.legend.map_codes(samples.codes)
    own_codes = np.where(np.isin(samples.codes, apart), samples.codes, folded)
    present = [samples.legend[code] for code in np.unique(own_codes)]
    map_named = any(entry.name != str(entry.code) for entry in legend.classes)
    labels: dict[int, int | str] = {
        entry.code: entry.code if entry.name == str(entry.code) else entry.name for entry in present
    }
    strangers = [label for label in labels.values() if legend.find(label) is None]
    if labels and len(strangers) == len(labels):
        raise UnsuitableInput(
            f"The reference has the classes {listing(strangers)}, and the map has "
            f"{listing(entry.name for entry in legend.classes)}. Choose the field that holds the "
            f"map's class {'names' if map_named else 'codes'}."
        )
    notes = []
    if strangers:
        notes.append(f"In the reference but not on the map: {listing(strangers, 20)}.")
    by_code = [legend[n] for n in labels.values() if isinstance(n, int) and legend.find(n)]
    if pairs := [f"{c.code} = {c.name}" for c in by_code if name_key(c.name) != str(c.code)]:
        notes.append(f"The reference's codes were read as the map's: {listing(pairs, 50)}.")
    kept = [c for c in present if c.name in strangers and legend.find(c.code) is None]
    full = Legend.of([*legend.classes, *kept]).including(strangers)
    codes = {code: entry.code for code, label in labels.items() if (entry := full.find(label))}
    recoded = np.array([codes[code] for code in own_codes.tolist()], np.int64)
    return replace(samples, codes=recoded, legend=full), notes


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
