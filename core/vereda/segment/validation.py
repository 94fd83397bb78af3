"""Cross-validation in which no segment both trains and tests."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.cross_validation import (
    Folding,
    each_fold,
    pooled_accuracy,
    scarcity_notes,
    train_on_enough,
)
from vereda.assess.leaks import refuse_leak
from vereda.classify.apply import model_bands, on_valid_pixels
from vereda.classify.classifier import classifier_of, predictor_of
from vereda.classify.scores import Confidence
from vereda.engine import Array, Block, Context, Image, Model, Raster, Samples, Segments, local
from vereda.engine.sampling import Pixels
from vereda.errors import UnsuitableInput, counted
from vereda.segment.classification import ObjectSamples
from vereda.segment.measures import Within, numbers_at, object_means, on_grid_of
from vereda.segment.objects import commonest_classes

Way = Literal["means", "majority", "table"]


class CrossValidateObjects(Folding):
    """Rate an object-based map's method without test samples, by holding out whole polygons.

    A segment that holds any held-out pixel teaches nothing in that fold, even through another
    sample. The held-out pixels are counted, so the figures compare with those of a pixel map.
    """

    name = "cross_validate_objects"
    title = "Cross-validate objects"

    way: Literal[Way, "pixels"] = Field(
        default="means",
        description="How the map was made: from segment means, by majority, from the table of "
        "object attributes, which are then the image, or pixel by pixel from such an image.",
    )

    def run(
        self, context: Context, image: Image, segments: Segments, samples: Samples, model: Model
    ) -> Accuracy:
        refuse_leak(context, samples)
        classifier, legend = classifier_of(model), samples.legend
        image = model_bands(image, model)
        if not image.grid.matches(segments.grid):
            image = on_grid_of(segments, image)
        pixels, notes = classifier.gather(context.stage(0, 0.05), image, samples)
        numbers = numbers_at(segments, pixels.places)
        pixels, numbers = pixels.subset(numbers > 0), numbers[numbers > 0]
        if not len(pixels):
            raise UnsuitableInput("No sample lies on a segment. Add samples there.")
        rows, row_numbers = pixels, numbers
        if self.way == "table":
            objects = ObjectSamples().run(context.stage(0.05, 0.1), samples, segments)
            rows, _ = classifier.gather(context.stage(0.1, 0.1), image, objects)
            row_numbers = numbers_at(segments, rows.places)
        predict = self._predicting(image, segments, context.stage(0.1, 0.2))

        folds, buffer = self.folds_of(pixels, image.grid)
        predicted, untrained, shared = np.empty(len(pixels), np.int64), set[int](), set[int]()
        for stage, held in each_fold(context.stage(0.2, 1), folds):
            tested = np.isin(numbers, numbers[held])
            shared |= set(numbers[tested & ~held].tolist())
            usable = buffer(held) & ~tested
            if self.way == "table":
                usable = np.isin(row_numbers, numbers[usable])
            trained = train_on_enough(
                classifier, stage.stage(0, 0.7), rows.subset(usable), legend, image.bands
            )
            untrained |= set(np.setdiff1d(pixels.codes[held], trained.info.codes).tolist())
            predicted[held] = predict(
                trained, pixels.subset(held), numbers[held], stage.stage(0.7, 1)
            )
        notes += scarcity_notes(pixels, legend, self.folds, untrained) + buffer.notes()
        if shared:
            notes.append(
                f"Kept out of training while they were tested: {counted(len(shared), 'segment')} "
                "that samples of different folds share."
            )
        return pooled_accuracy(pixels, predicted, legend, notes, self.seed)

    def _predicting(
        self, image: Raster, segments: Raster, context: Context
    ) -> Callable[[Model, Pixels, Array, Context], Array]:
        """What gives the class of pixels, which lie in the numbered segments, by a fold's model."""

        def singly(model: Model, pixels: Pixels, numbers: Array, context: Context) -> Array:
            return np.take(model.info.codes, predictor_of(model).labels(pixels.features))

        def by_majority(model: Model, pixels: Pixels, numbers: Array, context: Context) -> Array:
            keys, places = np.unique(numbers, return_inverse=True)
            part, predictor = Within(image, segments, keys), predictor_of(model)
            codes = model.info.legend.map_codes(model.info.codes)

            def apply(block: Block) -> Array:  # as for pixels, a rejection threshold is not rated
                return on_valid_pixels(block, lambda rows: codes.take(predictor.labels(rows)))

            classes = local(apply, part, info=image.info.class_map(model.info.legend))
            scores = Confidence().run(context, part, model)
            return commonest_classes(classes, segments, scores, context)["codes"].take(places)

        if self.way in ("pixels", "majority"):
            return singly if self.way == "pixels" else by_majority
        means = object_means(image, segments, context)

        def by_means(model: Model, pixels: Pixels, numbers: Array, context: Context) -> Array:
            keys, places = np.unique(numbers, return_inverse=True)
            features = means["mean"].take(np.searchsorted(means["key"], keys), axis=1)
            return np.take(model.info.codes, predictor_of(model).labels(features)[places])

        return by_means
