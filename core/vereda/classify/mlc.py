"""Gaussian maximum likelihood."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from vereda.classify.arrays import checked, require
from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.engine import Array, Context
from vereda.engine.kernel import kernel
from vereda.engine.legend import name_key
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput, listing

_CHUNK = 256  # pixels whose working arrays stay in the processor's first cache
_SINGULAR = 1e-10  # of the overall variance; float32 rounding alone leaves about 1e-12
_RIDGE = 1e-6


def class_statistics(training: Training) -> Arrays:
    """Each class's mean and covariance (divisor n - 1), made invertible if need be."""
    features = training.features.astype(np.float64)
    members = [features[:, training.labels == k] for k in range(len(training.class_names))]
    covariances = np.stack([np.atleast_2d(np.cov(rows)) for rows in members])
    spread = features.std(axis=1)
    varying = np.ptp(features, axis=1) > 0
    if not varying.all():
        constant = listing(np.array(training.feature_names)[~varying])
        training.notes.append(f"Ignored, being the same in every training pixel: {constant}.")
        covariances[:, ~varying, ~varying] = spread[~varying] = 1
    singular = np.linalg.eigvalsh(covariances / np.outer(spread, spread))[:, 0] < _SINGULAR
    if singular.any():
        covariances += np.diag(_RIDGE * spread**2)
        training.notes.append(
            f"The covariance of {listing(np.array(training.class_names)[singular])} is singular: "
            "a band is constant there, or repeats others. It was regularised with a millionth of "
            "each band's variance. Remove redundant bands, or draw more varied samples."
        )
    means = np.stack([rows.mean(axis=1) for rows in members])
    return {"means": means, "covariances": covariances, "varying": varying}


@dataclass(frozen=True, eq=False)
class Gaussians:
    """Class densities in the form that the kernel reads."""

    means: Array
    whitening: Array
    """The inverse Cholesky factors: |whitening (x - mean)| is the Mahalanobis distance."""
    penalties: Array
    """ln det C - 2 ln prior, less the smallest of them."""
    limit: Array | None = None
    """Each class's highest cost that is not rejected."""

    @classmethod
    def of(cls, statistics: Arrays, rejection: float = 0) -> "Gaussians":
        """`statistics` may hold `priors`. `rejection` is the share of each Gaussian to cut off."""
        means = checked(statistics, "means", np.float64, None, None)
        classes, bands = means.shape
        require(classes < 2**16, "it has too many classes")
        covariances = checked(statistics, "covariances", np.float64, classes, bands, bands)
        factors = np.linalg.cholesky(covariances)
        penalties = 2 * np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
        if "priors" in statistics:
            priors = checked(statistics, "priors", np.float64, classes)
            require(priors.min() > 0, "a prior is not positive")
            penalties -= 2 * np.log(priors)
        penalties -= penalties.min()
        whitening = np.linalg.inv(factors) * checked(statistics, "varying", np.bool_, bands)
        parts = [means, whitening, penalties]
        if rejection:
            from scipy.special import chdtri

            parts.append(penalties + chdtri(statistics["varying"].sum(), rejection))
        return cls(*(np.ascontiguousarray(part, np.float32) for part in parts))

    def labels_or_rejected(self, features: Array) -> Array:
        """Labels, with one past the last for a pixel too far from its likeliest class."""
        assert self.limit is not None
        labels, costs = self._evaluate(features, keep_costs=True)
        labels[costs.min(axis=0) > self.limit[labels]] = len(self.means)
        return labels

    def labels(self, features: Array) -> Array:
        return self._evaluate(features, keep_costs=False)[0]

    def costs(self, features: Array) -> Array:
        """(class, pixel): -2 ln(prior x density), up to a constant."""
        return self._evaluate(features, keep_costs=True)[1]

    def scores(self, features: Array) -> Array:
        costs = self.costs(features)
        odds: Array = np.exp((costs.min(axis=0) - costs) / 2)
        odds /= odds.sum(axis=0)
        return odds

    def _evaluate(self, features: Array, keep_costs: bool) -> tuple[Array, Array]:
        require(len(features) == self.means.shape[1], "it was trained on another number of bands")
        labels = np.empty(features.shape[1], np.uint16)
        costs = np.empty((len(self.means) if keep_costs else 0, len(labels)), np.float32)
        _likeliest(features, self.means, self.whitening, self.penalties, labels, costs)
        return labels, costs


class MaximumLikelihood(Classifier):
    """Give each pixel the class under whose Gaussian distribution it is likeliest.

    Quick, and good when each class has one spectral appearance and many pixels. After Richards
    and Jia (2006).
    """

    name = "mlc"
    title = "Maximum likelihood"

    priors: Literal["equal", "proportional"] = Field(
        default="equal", description="Proportional priors follow the classes' training pixels."
    )
    class_priors: dict[str, Annotated[float, Field(ge=1e-9, le=1e9)]] = Field(
        default={},
        description="Multiplies the priors of the classes named. With equal priors, give every "
        "class its expected share.",
    )
    rejection: float = Field(
        default=0,
        ge=0,
        le=0.5,
        description="Map a pixel as Unclassified when it lies in this outer share of its class's "
        "distribution, such as 0.01.",
    )

    def fewest_pixels(self, feature_count: int) -> int:
        return feature_count + 1

    def fit(self, training: Training, context: Context) -> Arrays:
        advised = 10 * len(training.features)
        if (few := np.bincount(training.labels) < advised).any():
            training.notes.append(
                f"Fewer than the advised {advised} training pixels, ten per band: "
                f"{listing(np.array(training.class_names)[few])}. More samples would help."
            )
        if self.rejection:
            training.notes.append(
                "Rejection applies to the map alone. Cross-validation and smoothing give every "
                "pixel its likeliest class."
            )
        return class_statistics(training) | {"priors": self._priors(training)}

    def _priors(self, training: Training) -> Array:
        factors = {name_key(name): factor for name, factor in self.class_priors.items()}
        names = [name_key(name) for name in training.class_names]
        if unknown := [name for name in self.class_priors if name_key(name) not in names]:
            raise UnsuitableInput(
                f"There is a prior for {listing(unknown)}, and the trained classes are "
                f"{listing(training.class_names, 30)}. Name those."
            )
        priors = np.array([factors.get(name, 1.0) for name in names])
        if self.priors == "proportional":
            priors *= np.bincount(training.labels, training.row_weights)
        return np.asarray(priors / priors.sum())

    def predictor(self, arrays: Arrays) -> Predictor:
        return Gaussians.of(arrays, self.rejection)


@kernel
def _likeliest(
    features: Array, means: Array, whitening: Array, penalties: Array, labels: Array, costs: Array
) -> None:
    # Every inner loop runs over pixels, so that it compiles to vector instructions.
    bands = len(features)
    centred = np.zeros((bands + 2, _CHUNK), np.float32)
    whitened, cost, lowest = np.empty((3, _CHUNK), np.float32)
    winner = np.zeros(_CHUNK, np.int32)
    for start in range(0, len(labels), _CHUNK):
        size = min(_CHUNK, len(labels) - start)
        lowest[:] = np.inf
        for k in range(len(means)):
            cost[:] = penalties[k]
            for i in range(bands):
                source, own, mean = features[i, start : start + size], centred[i], means[k, i]
                weight = whitening[k, i, i]
                for p in range(size):
                    own[p] = source[p] - mean
                    whitened[p] = weight * own[p]
                for j in range(0, i, 3):
                    a, b, c = centred[j], centred[j + 1], centred[j + 2]
                    weight_a = whitening[k, i, j]
                    weight_b = whitening[k, i, j + 1] if j + 1 < i else np.float32(0)
                    weight_c = whitening[k, i, j + 2] if j + 2 < i else np.float32(0)
                    for p in range(size):
                        whitened[p] += weight_a * a[p] + weight_b * b[p] + weight_c * c[p]
                for p in range(size):
                    cost[p] += whitened[p] * whitened[p]
            for p in range(size):
                winner[p] = k if cost[p] < lowest[p] else winner[p]
                lowest[p] = min(cost[p], lowest[p])
            if len(costs):
                for p in range(size):
                    costs[k, start + p] = cost[p]
        for p in range(size):
            labels[start + p] = winner[p]
