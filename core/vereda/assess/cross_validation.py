"""Cross-validation that never splits a polygon."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.tally import Tally
from vereda.classify.apply import model_bands
from vereda.classify.classifier import Classifier, classifier_of
from vereda.engine import Array, Band, Context, Image, Legend, Model, Operation, Samples
from vereda.engine.sampling import Pixels
from vereda.errors import UnsuitableInput, listing


def grouped_folds(groups: Array, codes: Array, folds: int, seed: int = 0) -> Array:
    """Each row's fold. Groups stay whole, and each class is spread as evenly as they allow."""
    _, first, group, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    luck = np.random.default_rng(seed).random(len(sizes))
    fold_of = np.empty(len(sizes), np.int64)
    totals = [0] * folds
    for code in np.unique(codes):
        members = np.flatnonzero(codes[first] == code)
        loads = [0] * folds
        for member in members[np.lexsort((luck[members], -sizes[members]))].tolist():
            lightest = fold_of[member] = min(zip(loads, totals, range(folds), strict=True))[2]
            loads[lightest] += int(sizes[member])
            totals[lightest] += int(sizes[member])
    return np.asarray(fold_of[group])


def predict_out_of_fold(
    context: Context,
    classifier: Classifier,
    pixels: Pixels,
    folds: Array,
    legend: Legend,
    bands: Sequence[Band],
) -> tuple[Array, set[int]]:
    """Each pixel's code by a model that never saw its fold, and the classes some fold lacked."""
    predicted, untrained = np.empty(len(pixels), np.int64), set[int]()
    numbers = np.unique(folds)
    for turn, fold in enumerate(numbers):
        stage = context.stage(turn / len(numbers), (turn + 1) / len(numbers))
        held = folds == fold
        codes, sizes = np.unique(pixels.codes[~held], return_counts=True)
        trainable = codes[sizes >= classifier.fewest_pixels(len(bands))]
        untrained |= set(np.setdiff1d(pixels.codes[held], trainable).tolist())
        if len(trainable) < 2:
            raise UnsuitableInput(
                "Cross-validation holds out whole polygons, and too little is then left of "
                f"{listing(legend[code].name for code in sorted(untrained)) or 'the classes'}. "
                "Draw at least two polygons of each class, or add test samples."
            )
        rest = pixels.subset(~held & np.isin(pixels.codes, trainable))
        predictor = classifier.predictor(classifier.train(stage, rest, legend, bands).arrays)
        predicted[held] = trainable[predictor.labels(pixels.subset(held).features)]
    return predicted, untrained


class CrossValidate(Operation):
    """Rate a model's method without test samples, by holding out whole polygons in turn.

    The model's classifier is fitted again for each fold, and the held-out predictions are pooled
    into one error matrix. Pixels of one polygon are alike, so splitting them would flatter it.
    """

    name = "cross_validate"
    title = "Cross-validate"

    folds: int = Field(default=5, ge=2, le=20, description="How many parts the samples form.")
    seed: int = Field(default=0, ge=0, description="Repeats the split and the intervals.")

    def run(self, context: Context, image: Image, samples: Samples, model: Model) -> Accuracy:
        classifier, image, legend = classifier_of(model), model_bands(image, model), samples.legend
        pixels, notes = classifier.gather(context.stage(0, 0.05), image, samples)
        folds = grouped_folds(pixels.groups, pixels.codes, self.folds, self.seed)
        predicted, untrained = predict_out_of_fold(
            context.stage(0.05, 1), classifier, pixels, folds, legend, image.bands
        )
        codes, sizes = np.unique_counts(samples.codes[np.unique(pixels.samples)])
        if few := [legend[code].name for code in codes[sizes < self.folds]]:
            notes.append(
                f"Fewer than {self.folds} samples, so their figures are unsteady: {listing(few)}."
            )
        if untrained:
            notes.append(
                "Too little was left to learn from while a sample was held out, so it counts as "
                f"wrong: {listing(legend[code].name for code in sorted(untrained))}. Add samples."
            )
        mapped, reference = legend.map_codes(predicted), legend.map_codes(pixels.codes)
        tally = Tally.of([(pixels.groups, mapped, reference)])
        return Accuracy.of(tally, legend.only(codes).of_map(), "cross_validated", notes, self.seed)
