"""How far apart the classes lie, taking each as a Gaussian distribution."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.leaks import unseen
from vereda.classify.matching import without_quality_bands
from vereda.classify.mlc import class_statistics
from vereda.classify.training import Training
from vereda.engine import Array, Context, Image, Legend, Operation, Raster, Samples, Table
from vereda.engine.sampling import Pixels, Sampler
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput, listing

GOOD_DIVERGENCE, FAIR_DIVERGENCE = 1900, 1700
MAX_PIXELS = 200_000
_CELLS_AT_ONCE = 2**17


def divergence(mean1: Array, cov1: Array, mean2: Array, cov2: Array) -> Array:
    """The symmetric Kullback-Leibler divergence. Leading axes hold separate cases."""
    return _divergence(mean1 - mean2, cov1 - cov2, np.linalg.inv(cov1), np.linalg.inv(cov2))


def _divergence(gap: Array, unlike: Array, inverse1: Array, inverse2: Array) -> Array:
    of_shape = np.einsum("...ij,...ij", unlike, inverse2 - inverse1)  # both are symmetric
    of_place = np.einsum("...i,...ij,...j", gap, inverse1 + inverse2, gap)
    return np.asarray(np.maximum((of_shape + of_place) / 2, 0))


def transformed_divergence(mean1: Array, cov1: Array, mean2: Array, cov2: Array) -> Array:
    """From 0 to 2000."""
    return np.asarray(-2000 * np.expm1(-divergence(mean1, cov1, mean2, cov2) / 8))


def bhattacharyya(mean1: Array, cov1: Array, mean2: Array, cov2: Array) -> Array:
    pooled, gap = (cov1 + cov2) / 2, mean1 - mean2
    both, first, second = (np.linalg.slogdet(cov)[1] for cov in (pooled, cov1, cov2))
    of_place = np.einsum("...i,...ij,...j", gap, np.linalg.inv(pooled), gap)
    return np.asarray(np.maximum(of_place / 8 + (both - (first + second) / 2) / 2, 0))


def jeffries_matusita(mean1: Array, cov1: Array, mean2: Array, cov2: Array) -> Array:
    """From 0 to 2. Some programs print the square root of this."""
    return np.asarray(-2 * np.expm1(-bhattacharyya(mean1, cov1, mean2, cov2)))


@dataclass(frozen=True, eq=False)
class Signatures:
    """Each class's mean and covariance, and the pairs of classes that a map must tell apart."""

    codes: Array
    sizes: Array
    means: Array
    covariances: Array
    pairs: Array
    """(2, pair): positions in `codes`."""
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls, pixels: Pixels, legend: Legend, names: Sequence[str], at_once: int | None = None
    ) -> "Signatures":
        """`at_once` is the most features that will be judged together. The default is all."""
        fewest = (at_once or len(names)) + 1
        codes, sizes = np.unique(pixels.codes, return_counts=True)
        notes = []
        if (short := sizes < fewest).any():
            # With so few pixels a class has no volume, and would seem apart from every other.
            few = listing((f"'{legend[code].name}'" for code in codes[short]), 20)
            notes.append(f"Left out, with fewer than {fewest} pixels: {few}. Add samples.")
            codes, sizes = codes[~short], sizes[~short]
            pixels = pixels.subset(np.isin(pixels.codes, codes))
        mapped = legend.map_codes(codes)
        pairs = np.array(np.nonzero(np.triu(mapped[:, None] != mapped)))
        if not pairs.size:
            raise UnsuitableInput(
                f"Separability needs two classes with at least {fewest} valid pixels each. "
                "Add samples, or choose fewer bands."
            )
        classes = [legend[code].name for code in codes]
        labels = np.searchsorted(codes, pixels.codes)
        # Only features that are judged together can be redundant together.
        remarks = [] if at_once else notes
        training = Training(pixels.features, labels, pixels.groups, classes, names, remarks)
        found = class_statistics(training)
        return cls(codes, sizes, found["means"], found["covariances"], pairs, tuple(notes))

    def pair(self, number: int, subsets: Array) -> tuple[Array, Array, Array, Array]:
        """One pair's means and covariances in each of the (subset, feature) positions."""
        square = (subsets[..., None], subsets[..., None, :])
        first, second = self.pairs[:, number]
        means, covariances = self.means, self.covariances
        return (
            means[first][subsets],
            covariances[first][square],
            means[second][subsets],
            covariances[second][square],
        )

    def shortfall(self, subsets: Array) -> Array:
        """2000 less each subset's mean transformed divergence, exact even where that saturates."""
        step = max(1, _CELLS_AT_ONCE // (len(self.codes) * subsets.shape[1] ** 2))
        parts = [self._likeness(subsets[at : at + step]) for at in range(0, len(subsets), step)]
        return np.asarray(2000 * np.concatenate(parts) / self.pairs.shape[1])

    def _likeness(self, subsets: Array) -> Array:
        """The sum over the pairs, with each class inverted once."""
        means = self.means[:, subsets]
        covariances = self.covariances[:, subsets[..., None], subsets[..., None, :]]
        inverses, total = np.linalg.inv(covariances), np.zeros(len(subsets))
        for one in np.unique(self.pairs[0]):
            others = self.pairs[1, self.pairs[0] == one]
            gaps, unlike = means[one] - means[others], covariances[one] - covariances[others]
            apart = _divergence(gaps, unlike, inverses[one], inverses[others])
            total += np.exp(-apart / 8).sum(axis=0)
        return total


class ClassPair(BaseModel):
    codes: tuple[int, int]
    names: tuple[str, str]
    transformed_divergence: float = Field(description="From 0 to 2000.")
    jeffries_matusita: float = Field(description="From 0 to 2.")
    rating: Literal["good", "fair", "poor"]


class SeparabilityTable(Table):
    """Every pair of classes, the weakest first."""

    type: Literal["separability"] = "separability"
    bands: list[str]
    pairs: list[ClassPair]
    mean_transformed_divergence: float
    min_transformed_divergence: float
    mean_jeffries_matusita: float
    min_jeffries_matusita: float

    def rows(self) -> list[list[Cell]]:
        header: list[Cell] = ["Class", "Other class", "Transformed divergence (0-2000)"]
        pairs: list[list[Cell]] = [
            [*p.names, p.transformed_divergence, p.jeffries_matusita, p.rating] for p in self.pairs
        ]
        return [
            [*header, "Jeffries-Matusita (0-2)", "Rating"],
            *pairs,
            ["Mean", None, self.mean_transformed_divergence, self.mean_jeffries_matusita],
            ["Minimum", None, self.min_transformed_divergence, self.min_jeffries_matusita],
        ]


def sampled_signatures(
    image: Raster, samples: Samples, context: Context, at_once: int | None = None
) -> tuple[Signatures, tuple[str, ...]]:
    """The signatures of the pixels under the samples, and all the notes."""
    samples, left_out = unseen(context, samples)
    sampler = Sampler(image, samples)
    pixels = sampler.collect(context, MAX_PIXELS)
    names = [band.name for band in image.bands]
    signatures = Signatures.of(pixels, samples.legend, names, at_once)
    return signatures, (*left_out, *sampler.notes(), *signatures.notes)


def separability(
    image: Raster, samples: Samples, context: Context | None = None
) -> SeparabilityTable:
    image, legend = without_quality_bands(image), samples.legend
    signatures, notes = sampled_signatures(image, samples, context or Context())
    pairs = []
    for number, (first, second) in enumerate(signatures.codes[signatures.pairs.T].tolist()):
        moments = signatures.pair(number, np.arange(len(image.bands)))
        apart = float(transformed_divergence(*moments))
        pairs.append(
            ClassPair(
                codes=(first, second),
                names=(legend[first].name, legend[second].name),
                transformed_divergence=apart,
                jeffries_matusita=float(jeffries_matusita(*moments)),
                rating=_rating(apart),
            )
        )
    pairs.sort(key=lambda pair: (pair.transformed_divergence, pair.jeffries_matusita))
    scores = np.array([(pair.transformed_divergence, pair.jeffries_matusita) for pair in pairs])
    return SeparabilityTable(
        bands=[band.name for band in image.bands],
        pairs=pairs,
        mean_transformed_divergence=scores[:, 0].mean(),
        min_transformed_divergence=scores[:, 0].min(),
        mean_jeffries_matusita=scores[:, 1].mean(),
        min_jeffries_matusita=scores[:, 1].min(),
        notes=notes,
    )


def _rating(apart: float) -> Literal["good", "fair", "poor"]:
    return "good" if apart > GOOD_DIVERGENCE else "fair" if apart >= FAIR_DIVERGENCE else "poor"


class Separability(Operation):
    """Measure how well the bands tell each pair of classes apart.

    A transformed divergence above 1900 is good, and one below 1700 is poor. Sub-classes of one map
    class are not compared. After Swain and Davis (1978).
    """

    name = "separability"
    title = "Class separability"
    version = 2

    def run(self, context: Context, image: Image, samples: Samples) -> SeparabilityTable:
        return separability(image, samples, context)
