"""A second classifier on the first one's probabilities and patch metrics, trained out of fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.assess.cross_validation import Folding, train_on_enough
from vereda.classify.apply import classify, model_bands
from vereda.classify.classifier import classifier_of
from vereda.classify.scores import probabilities
from vereda.engine import (
    Array,
    Band,
    Block,
    Context,
    Image,
    Legend,
    Model,
    Operation,
    Raster,
    Samples,
    local,
)
from vereda.engine.bands import Frozen
from vereda.engine.combine import stack
from vereda.engine.places import values_at
from vereda.engine.sampling import Pixels
from vereda.errors import listing
from vereda.features.patches import METRICS, Metric, patch_metrics
from vereda.workflows.compare import Method

# A polygon lies in few patches, so for their metrics it is about one row, however large it is.
_SAMPLES_PER_CLASS = 10


class _Inputs(Frozen):
    """What the second stage sees."""

    metrics: tuple[Metric, ...] = Field(
        default=METRICS, min_length=1, description="The patch metrics of the first stage's map."
    )
    keep_bands: bool = Field(default=False, description="Give it the first stage's bands too.")

    def features(self, context: Context, image: Raster, model: Model, classes: Legend) -> Raster:
        """`classes` names the probability bands, so that a fold which lacks a class still fits."""
        metrics = tuple(dict.fromkeys(self.metrics))
        patches = context.keep(
            "patches",
            lambda: patch_metrics(
                classify(image, model), metrics, fill_lone_enn=True, context=context
            ),
        )
        rows = np.searchsorted(classes.codes, model.info.legend.of_map().codes)

        def aligned(block: Block) -> Array:
            scores = np.zeros((len(classes.codes), *block.valid.shape), np.float32)
            scores[rows] = block.values
            return scores

        info = image.info.image([f"Probability of {c.name}"[:300] for c in classes.classes])
        parts = [local(aligned, probabilities(image, model), info=info), patches]
        return stack([*parts, model_bands(image, model)] if self.keep_bands else parts)


class SecondStageFeatures(_Inputs, Operation):
    """Stack a model's class probabilities with the patch metrics of its map.

    Classify the result with the model from "Train a second stage". Do not train on it with the
    first model's samples: the first model has memorised them.
    """

    name = "second_stage_features"
    title = "Probabilities and patch metrics"

    def run(self, context: Context, image: Image, model: Model) -> Image:
        return self.features(context, image, model, model.info.legend.of_map())


class SecondStage(_Inputs, Folding):
    """Train a classifier on another's probabilities and patch metrics, without leaking labels.

    For each fold of whole samples, the first model's method is trained on the other folds and
    maps the whole image. The second stage learns from what those maps say at the held-out
    samples. After Treglia et al., who trained it on the first stage's own training pixels.
    """

    name = "second_stage"
    title = "Train a second stage"

    method: Method = Field(
        default=Method(op="forest", params={"trees": 500}),
        description="The second stage's classifier, with its parameters.",
    )

    def run(self, context: Context, image: Image, sites: Samples, model: Model) -> Model:
        rows, bands, notes = self.out_of_fold(context.stage(0, 0.9), image, sites, model)
        second = self.method.classifier.train(
            context.stage(0.9, 1, "Training the second stage"), rows, sites.legend, bands
        )
        about = {"notes": (*notes, *second.notes), "training_digest": sites.place_digest}
        return replace(second, info=second.info.model_copy(update=about))

    def out_of_fold(
        self, context: Context, image: Raster, samples: Samples, model: Model
    ) -> tuple[Pixels, Sequence[Band], list[str]]:
        """The training pixels, described by first stages that never saw their samples."""
        first, image, legend = classifier_of(model), model_bands(image, model), samples.legend
        pixels, _ = first.gather(context.stage(0, 0.05), image, samples)
        folds, buffer = self.folds_of(pixels, image.grid)
        classes, numbers = model.info.legend.of_map(), np.unique(folds)
        parts, unseen = [], set[int]()
        # A fold's patches are read once, so they are not worth a file.
        passing = replace(context, keeper=None).stage(0.05, 1)
        for turn, fold in enumerate(numbers):
            title = f"Mapping fold {turn + 1} of {len(numbers)}"
            stage = passing.stage(turn / len(numbers), (turn + 1) / len(numbers), title)
            held, rest = pixels.subset(folds == fold), pixels.subset(buffer(folds == fold))
            own = train_on_enough(first, stage.stage(0, 0.3), rest, legend, image.bands)
            unseen |= set(np.setdiff1d(held.codes, own.info.codes).tolist())
            features = self.features(stage.stage(0.3, 0.9), image, own, classes)
            parts.append(
                replace(held, features=values_at(stage.stage(0.9, 1), features, held.places))
            )
            bands = features.bands
            del features  # or two folds' patches are in memory at once
        notes = buffer.notes()
        if (count := len(np.unique(pixels.groups))) < _SAMPLES_PER_CLASS * len(classes.codes):
            notes.append(
                f"The second stage learns patch shapes from only {count} samples, and may be much "
                f"worse than the first. Draw at least {_SAMPLES_PER_CLASS} for each class."
            )
        if unseen:
            notes.append(
                "With one sample held out the first stage could not learn these classes, so the "
                f"second will map them badly: {listing(legend[c].name for c in sorted(unseen))}. "
                "Add samples."
            )
        rows = Pixels.joined(parts)
        return rows.subset(np.argsort(rows.places)), bands, notes
