"""What leaving out the sites that the tide mismatches does to the accuracy."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Array, Context, Image, Model, Operation, Samples, Table
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput
from vereda.workflows.ensemble.ballots import NO_VOTE
from vereda.workflows.ensemble.jury import Jury, check_voters
from vereda.workflows.ensemble.scene import Training, training_view


class TidalRow(BaseModel):
    name: str
    dropped_from_training: int = Field(description="Clear training pixels that were mismatched.")
    test_pixels: int = Field(description="Those that got a vote. A point is one pixel.")
    mismatched: int
    accuracy: float | None
    matched_accuracy: float | None = Field(description="Without the mismatched test pixels.")


class TidalMismatch(Table):
    type: Literal["tidal_mismatch"] = "tidal_mismatch"
    scenes: list[TidalRow]
    ensemble: TidalRow

    def rows(self) -> list[list[Cell]]:
        heading: list[Cell] = ["Scene", "Dropped from training", "Test pixels", "Mismatched"]
        heading += ["Accuracy with them", "Accuracy without them"]
        return [
            heading,
            *(list(row.model_dump().values()) for row in (*self.scenes, self.ensemble)),
        ]


class MeasureTidalMismatch(Training, Operation):
    """Rate each scene and their vote with and without the sites that the tide mismatches.

    A site is mismatched in a scene that shows water on an exposed class, or land on a submerged
    one. For the vote, it is mismatched if it is so in most of the scenes that vote on it. The idea
    is from Knudby et al. (2014), and the definition is Vereda's.
    """

    name = "tidal_mismatch"
    title = "Tidal mismatch"

    def run(
        self,
        context: Context,
        images: list[Image],
        models: list[Model],
        samples: Samples,
        reference: Samples,
    ) -> TidalMismatch:
        if not self.exposed and not self.submerged:
            raise UnsuitableInput("Name the classes that are exposed, those submerged, or both.")
        check_voters(images, models)
        jury = Jury(context.stage(0, 0.5), images, samples, reference)
        states = self.states(samples.legend)
        ballots = jury.ballots(models, self.mask_shadows)
        voting = np.stack([ballot.choices != NO_VOTE for ballot in ballots])
        codes = _declared(jury, samples, reference)
        wrong = voting & [view.mismatched(codes, *states) for view in jury.views]
        scenes = []
        for n, image in enumerate(images):
            stage = context.stage(0.5 + n / 2 / len(images), 0.5 + (n + 1) / 2 / len(images))
            sites, view, _ = training_view(stage, image, samples, self.method.classifier)
            dropped = view.clear(self.mask_shadows) & view.mismatched(sites.codes, *states)
            scenes.append(
                _row(jury, jury.names[n], int(dropped.sum()), ballots[n].choices, wrong[n])
            )
        mostly = 2 * wrong.sum(axis=0) > voting.sum(axis=0)
        in_all = sum(row.dropped_from_training for row in scenes)
        warning = "Leaving out mismatched sites flatters the estimate: the map still covers them."
        return TidalMismatch(
            notes=(warning, *jury.notes),
            scenes=scenes,
            ensemble=_row(jury, "Ensemble", in_all, jury.count(ballots), mostly),
        )


def _declared(jury: Jury, samples: Samples, reference: Samples) -> Array:
    """The test pixels' classes before sub-classes are merged, since those may differ in state."""
    codes = jury.pixels.codes.copy()
    for entry in reference.legend.classes:
        if own := samples.legend.find(entry.name):
            codes[reference.codes[jury.pixels.samples] == entry.code] = own.code
    return codes


def _row(jury: Jury, name: str, dropped: int, choices: Array, mismatched: Array) -> TidalRow:
    return TidalRow(
        name=name,
        dropped_from_training=dropped,
        test_pixels=int((choices != NO_VOTE).sum()),
        mismatched=int(mismatched.sum()),
        accuracy=jury.accuracy(choices),
        matched_accuracy=jury.accuracy(choices, ~mismatched),
    )
