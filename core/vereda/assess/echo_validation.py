"""Cross-validation of ECHO, whose classes depend on the pixels around a sample."""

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
from vereda.classify.apply import model_bands
from vereda.classify.classifier import classifier_of
from vereda.classify.echo import Echo, echo
from vereda.engine import Context, Image, Model, Samples
from vereda.segment.measures import numbers_at


class CrossValidateEcho(Folding):
    """Rate an ECHO map's method without test samples, by holding out whole polygons in turn.

    Fields grow across the scene, so each fold maps all of it.
    """

    name = "cross_validate_echo"
    title = "Cross-validate ECHO"

    echo: Echo = Field(default_factory=Echo, description="The parameters that made the map.")

    def run(self, context: Context, image: Image, samples: Samples, model: Model) -> Accuracy:
        refuse_leak(context, samples)
        classifier, image, legend = classifier_of(model), model_bands(image, model), samples.legend
        pixels, notes = classifier.gather(context.stage(0, 0.05), image, samples)
        folds, buffer = self.folds_of(pixels, image.grid)
        predicted, untrained = np.empty(len(pixels), np.int64), set[int]()
        settings = self.echo.cell, self.echo.alpha, self.echo.threshold
        for stage, held in each_fold(context.stage(0.05, 1), folds):
            rows = pixels.subset(buffer(held))
            trained = train_on_enough(classifier, stage.stage(0, 0.1), rows, legend, image.bands)
            untrained |= set(np.setdiff1d(pixels.codes[held], trained.info.codes).tolist())
            classes = echo(image, trained, *settings, stage.stage(0.1, 1))
            predicted[held] = numbers_at(classes, pixels.places[held])
        notes += scarcity_notes(pixels, legend, self.folds, untrained) + buffer.notes()
        return pooled_accuracy(pixels, predicted, legend, notes, self.seed)
