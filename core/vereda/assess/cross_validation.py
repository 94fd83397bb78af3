"""Cross-validation that never splits a polygon."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from pydantic import Field

from vereda.assess.accuracy import Accuracy
from vereda.assess.folds import Buffer, Split, pixel_folds
from vereda.assess.leaks import refuse_leak
from vereda.assess.tally import Tally
from vereda.classify.apply import model_bands
from vereda.classify.classifier import Classifier, classifier_of, predictor_of
from vereda.engine import Array, Band, Context, Grid, Image, Legend, Model, Operation, Samples
from vereda.engine.sampling import Pixels
from vereda.errors import UnsuitableInput, counted, listing


def train_on_enough(
    classifier: Classifier, context: Context, pixels: Pixels, legend: Legend, bands: Sequence[Band]
) -> Model:
    """A fold's model, of those classes that have enough pixels left."""
    codes, sizes = np.unique_counts(pixels.codes)
    fewest = classifier.fewest_pixels(len(bands))
    if np.count_nonzero(sizes >= fewest) < 2:
        remedy = "Use fewer bands, or draw" if fewest > 1 else "Draw"
        raise UnsuitableInput(
            f"With a fold held out, too few classes keep the {counted(fewest, 'pixel')} that this "
            f"method needs. {remedy} more samples: at least two polygons of each class."
        )
    enough = pixels.subset(np.isin(pixels.codes, codes[sizes >= fewest]))
    return classifier.train(context, enough, legend, bands)


def each_fold(context: Context, folds: Array) -> Iterator[tuple[Context, Array]]:
    """Each fold's share of the progress, and which rows it holds out."""
    numbers = np.unique(folds)
    for turn, fold in enumerate(numbers):
        yield context.stage(turn / len(numbers), (turn + 1) / len(numbers)), folds == fold


def predict_out_of_fold(
    context: Context,
    classifier: Classifier,
    pixels: Pixels,
    folds: Array,
    legend: Legend,
    bands: Sequence[Band],
    may_train: Callable[[Array], Array] = np.logical_not,
) -> tuple[Array, set[int]]:
    """Each pixel's code by a model that never saw its fold, and the classes some fold lacked.

    `may_train` takes which pixels are held out, and says which of the others to learn from.
    """
    predicted, untrained = np.empty(len(pixels), np.int64), set[int]()
    for stage, held in each_fold(context, folds):
        model = train_on_enough(classifier, stage, pixels.subset(may_train(held)), legend, bands)
        untrained |= set(np.setdiff1d(pixels.codes[held], model.info.codes).tolist())
        labels = predictor_of(model).labels(pixels.subset(held).features)
        predicted[held] = np.take(model.info.codes, labels)
    return predicted, untrained


def scarcity_notes(pixels: Pixels, legend: Legend, folds: int, untrained: set[int]) -> list[str]:
    """Which classes have too few samples for their cross-validated figures to be trusted."""
    notes = []
    codes, sizes = np.unique_counts(pixels.codes[np.unique(pixels.groups, return_index=True)[1]])
    if few := [legend[code].name for code in codes[sizes < folds]]:
        notes.append(f"Fewer than {folds} samples, so their figures are unsteady: {listing(few)}.")
    if untrained:
        notes.append(
            "Too little was left to learn from while a sample was held out, so it counts as "
            f"wrong: {listing(legend[code].name for code in sorted(untrained))}. Add samples."
        )
    return notes


def pooled_accuracy(
    pixels: Pixels, predicted: Array, legend: Legend, notes: Sequence[str] = (), seed: int = 0
) -> Accuracy:
    """One error matrix from every fold's predictions."""
    mapped, reference = legend.map_codes(predicted), legend.map_codes(pixels.codes)
    tally = Tally.of([(pixels.groups, mapped, reference)])
    shown = legend.only(np.unique(pixels.codes)).of_map()
    return Accuracy.of(tally, shown, "cross_validated", notes, seed)


class Folding(Operation):
    """The parameters of whatever cross-validates."""

    folds: int = Field(default=5, ge=2, le=20, description="How many parts the samples form.")
    split: Split = Field(
        default="polygon",
        description="Hold out single polygons and points, or all those in a square of ground.",
    )
    block_px: int | None = Field(
        default=None,
        ge=1,
        description="The squares' side. Default: a fifth of the samples' shorter extent.",
    )
    buffer_px: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="Train on no pixel nearer than this to a held-out one. Give the widest window.",
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats the split and the intervals.")

    def folds_of(self, pixels: Pixels, grid: Grid) -> tuple[Array, Buffer]:
        """Each pixel's fold, and what says which pixels may train while one is held out."""
        folds = pixel_folds(pixels, grid, self.folds, self.split, self.block_px, self.seed)
        return folds, Buffer(pixels, grid, self.buffer_px)


class CrossValidate(Folding):
    """Rate a model's method without test samples, by holding out whole polygons in turn.

    The model's classifier is fitted again for each fold, and the held-out predictions are pooled
    into one error matrix. Pixels of one polygon are alike, so splitting them would flatter it
    (Roberts et al. 2017).
    """

    name = "cross_validate"
    title = "Cross-validate"

    def run(self, context: Context, image: Image, samples: Samples, model: Model) -> Accuracy:
        refuse_leak(context, samples)
        classifier, image, legend = classifier_of(model), model_bands(image, model), samples.legend
        pixels, notes = classifier.gather(context.stage(0, 0.05), image, samples)
        folds, buffer = self.folds_of(pixels, image.grid)
        predicted, untrained = predict_out_of_fold(
            context.stage(0.05, 1), classifier, pixels, folds, legend, image.bands, buffer
        )
        notes += scarcity_notes(pixels, legend, self.folds, untrained) + buffer.notes()
        return pooled_accuracy(pixels, predicted, legend, notes, self.seed)
