"""Set some samples aside for testing."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.folds import Split, sample_folds
from vereda.engine import Array, Context, Image, Operation, Samples, Table
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput, listing


class ClassSplit(BaseModel):
    code: int
    name: str
    training: int
    test: int


class SplitTable(Table):
    type: Literal["split"] = "split"
    test_ids: list[int] = Field(description="The samples to move to a test set.")
    classes: list[ClassSplit]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[c.name, c.training, c.test] for c in self.classes]
        return [["Class", "Training samples", "Test samples"], *rows]


def held_for_testing(folds: Array, codes: Array, by: Split) -> Array:
    """Which samples to test on: the fold that puts most classes on both sides, then mended."""
    label = np.unique(codes, return_inverse=True)[1]
    sizes = np.bincount(label)

    def merit(fold: int) -> tuple[int, int]:
        tested = np.bincount(label, folds == fold)
        return int((tested < sizes).sum()), int((tested > 0).sum())

    held = folds == max(np.unique(folds).tolist(), key=merit)
    tested = np.bincount(label, held)
    held &= (tested < sizes)[label]  # a class with nothing left to learn from could not be mapped
    if by == "polygon":
        for untested in np.flatnonzero((tested == 0) & (sizes > 1)):
            members = np.flatnonzero(label == untested)
            held[members[folds[members].argmin()]] = True
    return np.asarray(held)


class SplitSamples(Operation):
    """Choose samples to set aside for testing, by whole polygon or by square of ground.

    Neighbouring pixels are alike, so a polygon is never divided. Blocks also keep neighbouring
    polygons together, which gives a sterner test. Every class keeps a training sample.
    """

    name = "split_samples"
    title = "Split samples"

    by: Split = Field(
        default="polygon",
        description="Set aside single polygons and points, or all those in a square of ground.",
    )
    one_in: int = Field(default=3, ge=2, le=20, description="3 sets about a third aside.")
    block_px: int | None = Field(
        default=None,
        ge=1,
        description="The squares' side. Default: a fifth of the samples' shorter extent.",
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats the split.")

    def run(self, context: Context, image: Image, samples: Samples) -> SplitTable:
        if not len(samples):
            raise UnsuitableInput("There are no samples to split. Draw or import some.")
        folds = sample_folds(samples, image.grid, self.one_in, self.by, self.block_px, self.seed)
        held = held_for_testing(folds, samples.codes, self.by)
        classes = [
            ClassSplit(
                code=code,
                name=samples.legend[code].name,
                training=int((~held[samples.codes == code]).sum()),
                test=int(held[samples.codes == code].sum()),
            )
            for code in np.unique(samples.codes).tolist()
        ]
        untested = listing(entry.name for entry in classes if not entry.test)
        notes = (f"Nothing can be set aside of {untested}. Draw more, well apart.",)
        return SplitTable(
            test_ids=samples.ids[held].tolist(), classes=classes, notes=notes if untested else ()
        )
