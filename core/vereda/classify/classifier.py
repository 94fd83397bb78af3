"""What every classifier shares: how it gets its pixels, and how its model is used."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Protocol

import numpy as np
from pydantic import Field

from vereda.classify.arrays import refusing_damage, require
from vereda.classify.matching import matching_bands, without_quality_bands
from vereda.classify.scenes import pixels_of_scenes
from vereda.classify.training import Balance, Training
from vereda.classify.tuning import tuned
from vereda.engine import Array, Band, Context, Image, Legend, Model, Operation, Raster, Samples
from vereda.engine.registry import find_operation
from vereda.engine.sampling import Pixels
from vereda.engine.values import Arrays, ModelInfo
from vereda.errors import InvalidRecipe, UnsuitableInput, listing

__all__ = ["Classifier", "Predictor", "Training", "classifier_of", "predictor_of"]


class Predictor(Protocol):
    """Both methods take contiguous, finite float32 (feature, pixel), from any thread."""

    def labels(self, features: Array) -> Array:
        """The position of each pixel's class among those trained."""

    def scores(self, features: Array) -> Array:
        """float32 (class, pixel), from 0 to 1."""


class Classifier(Operation):
    """Subclasses give `fit` and `predictor`; training, maps and validation come with that."""

    max_pixels: ClassVar[int] = 200_000
    tuning_pixels: ClassVar[int] = 10_000
    gives_probabilities: ClassVar[bool] = True
    """Whether a pixel's scores sum to 1. If not, they are memberships."""

    tune: bool = Field(
        default=False,
        description="Try the method's main parameters on held-out training samples, and use the "
        "best in place of those given. This takes many times as long.",
    )
    balance: Balance = Field(
        default="none",
        description="Make the classes count alike. More of a rare class is then found, and its "
        "mapped area is inflated.",
    )
    max_class_pixels: int | None = Field(
        default=None,
        ge=1,
        le=10**9,
        description="Train on at most so many random pixels of each class.",
    )
    skip_empty_classes: bool = Field(
        default=False,
        description="Map the other classes when all of a class's samples miss the valid pixels.",
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    @abstractmethod
    def fit(self, training: Training, context: Context) -> Arrays: ...

    @abstractmethod
    def predictor(self, arrays: Arrays) -> Predictor: ...

    def fewest_pixels(self, feature_count: int) -> int:
        """How many pixels a class needs."""
        return 1

    def candidates(self) -> list[dict[str, Any]]:
        """The settings that tuning tries, the defaults first. All name the same parameters."""
        return []

    def run(
        self,
        context: Context,
        image: Image,
        samples: Samples,
        other_images: list[Image] | None = None,
    ) -> Model:
        image = without_quality_bands(image)
        others = [
            matching_bands(other, image.bands, f"image {number}")
            for number, other in enumerate(other_images or (), 2)
        ]
        reading = context.stage(0, 0.2, "Reading samples")
        pixels, notes = self.gather(reading, image, samples, others)
        model = self.train(context.stage(0.2, 1, "Training"), pixels, samples.legend, image.bands)
        about = {"notes": (*notes, *model.notes), "training_digest": samples.place_digest}
        return replace(model, info=model.info.model_copy(update=about))

    def gather(
        self, context: Context, image: Raster, samples: Samples, others: Sequence[Raster] = ()
    ) -> tuple[Pixels, list[str]]:
        """The training pixels, and notes on what was left out."""
        legend, images = samples.legend, [image, *others]
        pixels, total, notes = pixels_of_scenes(
            context, images, samples, self.max_pixels, self.seed
        )
        trained, drawn = set(np.unique(pixels.codes).tolist()), set(samples.codes.tolist())
        if not trained:
            raise UnsuitableInput(
                " ".join(["No sample lies on a valid pixel of the image.", *notes])
                if drawn
                else "There are no training samples. Draw or import some."
            )
        if lost := [f"'{legend[code].name}'" for code in sorted(drawn - trained)]:
            if not self.skip_empty_classes:
                raise UnsuitableInput(
                    f"There is no usable training pixel for {listing(lost, 20)}. Add samples on "
                    "valid pixels, leave out the band whose nodata hides them, or set "
                    f"skip_empty_classes. {' '.join(notes)}"
                )
            notes.append(f"Not mapped, for lack of usable training pixels: {listing(lost, 20)}.")
        if len(trained) < 2:
            raise UnsuitableInput(
                f"Only '{legend[min(trained)].name}' has training pixels. Add samples of a second "
                "class."
            )
        covered = legend.only(drawn).codes
        if unused := [f"'{c.name}'" for c in legend.classes if c.code not in covered]:
            notes.append(f"Not mapped, for lack of training samples: {listing(unused, 20)}.")
        if total > len(pixels):
            notes.append(f"Trained on a random {len(pixels):,} of the {total:,} sampled pixels.")
        return pixels, notes

    def train(
        self, context: Context, pixels: Pixels, legend: Legend, bands: Sequence[Band]
    ) -> Model:
        codes, labels, sizes = np.unique(pixels.codes, return_inverse=True, return_counts=True)
        names = [legend[code].name for code in codes]
        sizes = self._capped(sizes)
        fewest = self.fewest_pixels(len(bands))
        if short := [
            f"'{n}' has {size}" for n, size in zip(names, sizes, strict=True) if size < fewest
        ]:
            raise UnsuitableInput(
                f"{self.title} needs at least {fewest} training pixels in each class for these "
                f"bands, and {listing(short, 20)}. Add samples, choose fewer bands, or use the "
                "random forest."
            )
        training = Training(
            pixels.features, labels, pixels.groups, names, [b.name for b in bands], []
        )
        chosen, accuracies = self, None
        if self.tune:
            chosen, accuracies = tuned(self, training, context.stage(0, 0.9, "Tuning"))
            context = context.stage(0.9, 1)
        training = self.evened(training)
        arrays = chosen.fit(training, context)
        if accuracies is not None:
            arrays["tuning_accuracy"] = accuracies
        info = ModelInfo(
            method=self.name,
            params=chosen.model_dump(mode="json"),
            bands=tuple(bands),
            legend=legend.only(codes),
            codes=tuple(codes.tolist()),
            training_pixels=tuple(training.class_sizes.tolist()),
            notes=tuple(training.notes),
        )
        return Model(info, arrays)

    def _capped(self, sizes: Array) -> Array:
        return sizes.clip(max=self.max_class_pixels) if self.max_class_pixels else sizes

    def evened(self, training: Training) -> Training:
        """The rows to fit on, after the caps and the balancing."""
        capped = training.resized(self._capped(training.class_sizes), self.seed)
        if len(capped.labels) > 1.25 * self.max_pixels:  # `gather` leaves room for rare classes
            capped = capped.thinned(self.max_pixels, self.seed)
        return capped.balanced(self.balance, self.max_pixels, self.seed)


def classifier_of(model: Model) -> Classifier:
    """The classifier, with its parameters, that made a model."""
    method = find_operation(model.info.method)
    if not issubclass(method, Classifier):
        raise InvalidRecipe(f"The model names '{model.info.method}', which is not a classifier.")
    return method.model_validate(model.info.params)


def predictor_of(model: Model) -> Predictor:
    """The model, ready to predict. It may come from any file, so all of it is checked first."""
    info, classes = model.info, len(model.info.codes)
    with refusing_damage():
        listed = classes > 0 and set(info.codes) <= set(info.legend.codes)
        require(
            listed and info.legend.only(info.codes).codes == info.legend.codes,
            "its legend does not fit",
        )
        require(len(info.training_pixels) == classes, "its classes do not add up")
        require(info.bands, "it has no bands")
        predictor = classifier_of(model).predictor(model.arrays)
        scores = predictor.scores(np.zeros((len(info.bands), 1), np.float32))
        require(len(scores) == classes, "its arrays do not fit its classes")
    return predictor
