"""The test sites of an ensemble, which are the same for all its scenes."""

from collections.abc import Sequence

import numpy as np

from vereda.classify.vote import shared_grid
from vereda.engine import Array, Context, Model, Raster, Samples
from vereda.engine.warp import warp
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.workflows.ensemble.ballots import NO_VOTE, Ballot, Voter, winners
from vereda.workflows.ensemble.scene import View, scene_name
from vereda.workflows.ensemble.sites import held_out_pixels

_MOST_TEST_PIXELS = 50_000


def check_voters(images: Sequence[Raster], models: Sequence[Model]) -> None:
    if len(images) != len(models):
        raise InvalidRecipe("Give one model for each scene, in the scenes' order.")
    if not any(model.info.codes for model in models):
        raise UnsuitableInput(
            f"No scene could be trained. {' '.join(models[0].notes)} Add clearer scenes, or "
            "samples of two classes where they are clear."
        )


class Jury:
    def __init__(
        self, context: Context, images: Sequence[Raster], samples: Samples, reference: Samples
    ) -> None:
        grid, share = shared_grid(images), 1 / (len(images) + 1)
        self.pixels, self.legend, self.notes = held_out_pixels(
            context.stage(0, share), reference, samples, grid, _MOST_TEST_PIXELS
        )
        self.codes = np.array(samples.legend.only(np.unique(samples.codes)).of_map().codes)
        self.names = [scene_name(n, image) for n, image in enumerate(images, 1)]
        self.views = [
            View.at(
                context.stage(n * share, (n + 1) * share), warp(image, grid), self.pixels.places
            )
            for n, image in enumerate(images, 1)
        ]

    def ballots(
        self, models: Sequence[Model], mask_shadows: bool, without: Sequence[str] = ()
    ) -> list[Ballot]:
        return [
            Voter(model, self.codes, mask_shadows).ballot(view.without(without))
            for model, view in zip(models, self.views, strict=True)
        ]

    def count(self, ballots: Sequence[Ballot]) -> Array:
        return winners(ballots, len(self.codes))

    def right(self, choices: Array) -> Array:
        return np.asarray((choices != NO_VOTE) & (self.codes[choices] == self.pixels.codes))

    def accuracy(self, choices: Array, among: Array | bool = True) -> float | None:
        """Over the pixels that got a vote."""
        judged = (choices != NO_VOTE) & among
        return float(self.right(choices)[judged].mean()) if judged.any() else None

    def coverage(self, choices: Array) -> float:
        return float((choices != NO_VOTE).mean())

    def sites(self, chosen: Array | slice = slice(None)) -> int:
        """How many samples have one of the chosen pixels."""
        return len(np.unique(self.pixels.groups[chosen]))
