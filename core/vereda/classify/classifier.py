"""What every classifier shares: how it gets its pixels, and how its model is used."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

import numpy as np
from pydantic import Field

from vereda.engine import Array, Band, Context, Image, Legend, Model, Operation, Raster, Samples
from vereda.engine.registry import find_operation
from vereda.engine.sampling import Pixels, Sampler
from vereda.engine.values import Arrays, ModelInfo
from vereda.errors import InvalidRecipe, UnsuitableInput, listing


class Predictor(Protocol):
    """Both methods take contiguous, finite float32 (feature, pixel), from any thread."""

    def labels(self, features: Array) -> Array:
        """The position of each pixel's class among those trained."""

    def scores(self, features: Array) -> Array:
        """float32 (class, pixel), from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that a classifier learns from: pixels, or anything else with features."""

    features: Array
    """float32 (feature, row)."""
    labels: Array
    """Each row's position in `class_names`. Every class has a row."""
    groups: Array
    """Rows of one sample share a number, and must stay on one side of any split."""
    class_names: Sequence[str]
    feature_names: Sequence[str]
    notes: list[str]
    """Add what the fit had to assume."""


class Classifier(Operation):
    """Subclasses give `fit` and `predictor`; training, maps and validation come with that."""

    max_pixels: ClassVar[int] = 200_000
    gives_probabilities: ClassVar[bool] = True
    """Whether a pixel's scores sum to 1. If not, they are memberships."""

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

    def run(self, context: Context, image: Image, samples: Samples) -> Model:
        image = without_quality_bands(image)
        pixels, notes = self.gather(context.stage(0, 0.2, "Reading samples"), image, samples)
        model = self.train(context.stage(0.2, 1, "Training"), pixels, samples.legend, image.bands)
        about = {"notes": (*notes, *model.notes), "training_digest": samples.place_digest}
        return replace(model, info=model.info.model_copy(update=about))

    def gather(self, context: Context, image: Raster, samples: Samples) -> tuple[Pixels, list[str]]:
        """The training pixels, and notes on what was left out."""
        sampler = Sampler(image, samples)
        pixels = sampler.collect(context, self.max_pixels, self.seed)
        notes, legend = sampler.notes(), samples.legend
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
        if (total := int(sampler.pixel_counts.sum())) > len(pixels):
            notes.append(f"Trained on a random {len(pixels):,} of the {total:,} sampled pixels.")
        return pixels, notes

    def train(
        self, context: Context, pixels: Pixels, legend: Legend, bands: Sequence[Band]
    ) -> Model:
        codes, labels, sizes = np.unique(pixels.codes, return_inverse=True, return_counts=True)
        names = [legend[code].name for code in codes]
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
        arrays = self.fit(training, context)
        info = ModelInfo(
            method=self.name,
            params=self.model_dump(mode="json"),
            bands=tuple(bands),
            legend=legend.only(codes),
            codes=tuple(codes.tolist()),
            training_pixels=tuple(sizes.tolist()),
            notes=tuple(training.notes),
        )
        return Model(info, arrays)


def classifier_of(model: Model) -> Classifier:
    """The classifier, with its parameters, that made a model."""
    method = find_operation(model.info.method)
    if not issubclass(method, Classifier):
        raise InvalidRecipe(f"The model names '{model.info.method}', which is not a classifier.")
    return method.model_validate(model.info.params)


def without_quality_bands(image: Raster) -> Raster:
    """Quality flags describe the image, not the ground, so they are never features."""
    numbers = [n for n, band in enumerate(image.bands, 1) if band.role != "quality"]
    if not numbers:
        raise UnsuitableInput("The image has only quality bands. Choose spectral bands.")
    return image.select(numbers)
