"""One model for each scene, and the map that they vote on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.classify.apply import classify
from vereda.classify.vote import shared_grid, vote
from vereda.engine import (
    Block,
    ClassMap,
    Context,
    Image,
    Model,
    Operation,
    Raster,
    Samples,
    Window,
)
from vereda.engine.warp import warp
from vereda.errors import listing
from vereda.prepare.mask import hide
from vereda.workflows.ensemble.ballots import Voter, winners
from vereda.workflows.ensemble.jury import check_voters
from vereda.workflows.ensemble.scene import (
    IN_SHADOW,
    Training,
    View,
    scene_name,
    train_scene,
    training_view,
)


class SceneModel(Training, Operation):
    """Train one scene of an ensemble on the sites that it shows.

    Classes that are hidden in the scene are not learnt. A scene that shows fewer than two gives a
    model with no classes, which "Vote across scenes" leaves out.
    """

    name = "scene_model"
    title = "Train a scene"

    number: int = Field(default=1, ge=1, description="The scene's place, by which notes name it.")

    def run(self, context: Context, image: Image, sites: Samples) -> Model:
        pixels, view, notes = training_view(
            context.stage(0, 0.2), image, sites, self.method.classifier
        )
        model = train_scene(context.stage(0.2, 1), self, pixels, view, sites.legend)
        called = scene_name(self.number, image)
        if not model.info.codes:
            notes = [f"{called} was left out. {model.notes[0]}"]
        elif unseen := np.setdiff1d(sites.codes, model.info.codes).tolist():
            names = listing((sites.legend[code].name for code in unseen), 20)
            notes += [f"{called} shows too little to vote for {names}.", *model.notes]
        else:
            notes += model.notes
        about = {"notes": tuple(notes), "training_digest": sites.place_digest}
        return replace(model, info=model.info.model_copy(update=about))


class VoteScenes(Operation):
    """Classify each scene with its own model, and give each pixel the class with most votes.

    A scene votes only where it is clear. Ties go to the highest summed probability, and then to
    the lowest code. The bands are those of "Vote". After Knudby et al. (2014).
    """

    name = "vote_scenes"
    title = "Vote across scenes"

    mask_shadows: bool = Field(default=True, description="Treat cloud shadow as a gap.")

    def run(self, context: Context, images: list[Image], models: list[Model]) -> ClassMap:
        check_voters(images, models)
        grid = shared_grid(images)
        trained = [n for n, model in enumerate(models) if model.info.codes]
        return _Voted(
            [warp(images[n], grid) for n in trained],
            [models[n] for n in trained],
            self.mask_shadows,
        )


class _Voted(Raster):
    """Probabilities cost as much as the classes do, so they are found only where votes tie."""

    def __init__(self, images: Sequence[Raster], models: Sequence[Model], mask_shadows: bool):
        self._images, self._models, self._mask_shadows = images, models, mask_shadows
        self._counted = vote(list(map(self._map, images, models)))
        self.info, self.striped = self._counted.info, self._counted.striped
        assert self.info.legend is not None
        self._codes = np.array(self.info.legend.codes)
        self._voters = [Voter(model, self._codes, mask_shadows) for model in models]

    def _map(self, image: Raster, model: Model) -> Raster:
        if self._mask_shadows and any(band.name == IN_SHADOW.name for band in image.bands):
            image = hide(image, image.select([IN_SHADOW.name]), lambda shaded: shaded == 1)
        return classify(image, model)

    def _read(self, window: Window) -> Block:
        block = self._counted.read(window)
        if not (tied := block.valid & (block.values[3] == 1)).any():
            return block
        ballots = [
            voter.ballot(View(image.bands, image.read(window).floats()[:, tied]))
            for voter, image in zip(self._voters, self._images, strict=True)
        ]
        values = block.values.copy()
        values[0, tied] = self._codes[winners(ballots, len(self._codes))]
        return replace(block, values=values)

    def coarser(self, factor: int) -> Raster:
        images = [image.coarser(factor) for image in self._images]
        return _Voted(images, self._models, self._mask_shadows)
