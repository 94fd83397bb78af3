"""Average four classifiers that go wrong in different ways."""

from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from vereda.classify.arrays import checked, require, scaled, standard_scaling
from vereda.classify.classifier import Classifier, Predictor
from vereda.classify.forest import RandomForest
from vereda.classify.training import Training
from vereda.engine import Array, Context
from vereda.engine.blas import one_blas_thread
from vereda.engine.values import Arrays

_SMOOTH_ROWS = 12_000  # the three smooth members gain little from more
_CENTRES = 512
_GAUSSIAN_BANDS, _TAILS, _POOLED_ROWS = 6, 5, 10
_CHUNK = 2048
_PLOT_PIXELS = 256  # a larger polygon counts as several plots


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


def _standard(features: Array, scaling: Arrays) -> Array:
    """With a last row of ones. One wild band cannot outvote the rest."""
    return np.vstack([scaled(features, scaling).clip(-8, 8), np.ones_like(features[:1])])


def _similarity(centres: Array, rows: Array) -> Array:
    """(centre, row): an exponential kernel of the root mean squared difference."""
    found: Array = -2 * centres @ rows
    found += (centres * centres).sum(axis=1)[:, None]
    found += (rows * rows).sum(axis=0)
    np.sqrt(np.maximum(found, 0, out=found), out=found)
    found *= -0.5 / (len(rows) - 1) ** 0.5
    np.exp(found, out=found)
    return found


def fit_kernel(rows: Array, targets: Array, weights: Array, seed: int) -> Arrays:
    """Kernel ridge regression on a subset of centres (Williams and Seeger 2001)."""
    centres = rows.T[np.random.default_rng(seed).permutation(len(weights))[:_CENTRES]]
    precise = centres.astype(np.float64)
    root, shares = np.sqrt(weights), targets @ weights / weights.sum()
    design = _similarity(precise, rows.astype(np.float64)) * root
    normal = design @ design.T + 0.1 * _similarity(precise, precise.T) + 1e-5 * np.eye(len(centres))
    solved = np.linalg.solve(normal, design @ ((targets - shares[:, None]) * root).T)
    return {"centres": centres, "kernel": solved.T, "class_shares": shares}


def fit_linear(rows: Array, targets: Array, weights: Array, samples: int) -> Arrays:
    """Multinomial logistic regression with a ridge penalty."""
    from scipy.optimize import minimize

    # A polygon's pixels are alike, so together they are worth only a few independent ones.
    evidence = (weights * min(1, 5 * samples / weights.sum())).astype(np.float32)
    penalised = np.arange(len(rows)) < len(rows) - 1

    def cost(flat: Array) -> tuple[float, Array]:
        slopes = flat.reshape(len(targets), -1)
        scores, shrunk = _softmax(slopes.astype(np.float32) @ rows), slopes * penalised
        surprise = -np.log((scores * targets).sum(axis=0, dtype=np.float64) + 1e-30) @ evidence
        gradient = ((scores - targets) * evidence) @ rows.T + shrunk
        return surprise + (shrunk * shrunk).sum() / 2, gradient.ravel()

    start = np.zeros(len(targets) * len(rows))
    with one_blas_thread():
        found = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 60})
    return {"linear": found.x.reshape(len(targets), -1)}


def fit_gaussians(rows: Array, labels: Array, weights: Array) -> Arrays:
    """Class densities whose covariances lean on the pooled one (Friedman 1989)."""
    rows, sizes = rows[:-1][:_GAUSSIAN_BANDS].astype(np.float64), np.bincount(labels)
    means = np.stack([rows[:, labels == k].mean(axis=1) for k in range(len(sizes))])
    offsets = rows - means[labels].T
    scatter = np.stack([(own := offsets[:, labels == k]) @ own.T for k in range(len(sizes))])
    pooled = (scatter.sum(axis=0) + 0.01 * np.eye(len(rows))) / len(labels)
    covariances = (scatter + _POOLED_ROWS * pooled) / (sizes + _POOLED_ROWS)[:, None, None]
    factors = np.linalg.cholesky(covariances + 1e-3 * np.diag(np.diag(pooled)))
    volumes = np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
    bias = np.log(np.bincount(labels, weights)) / 2 - volumes
    return {"means": means, "whitening": np.linalg.inv(factors), "bias": bias}


def gaussian_trust(training: Training) -> float:
    """From 0 to 1. Few plots cannot show a class's shape, so it pays to assume one, as long as
    there are pixels enough to measure its spread."""
    classes = len(training.class_names)
    plots = np.ceil(np.unique_counts(training.groups).counts / _PLOT_PIXELS).sum()
    spare = len(training.labels) - classes + 0.1
    return float(2 / (1 + plots / classes) * spare / (spare + _GAUSSIAN_BANDS))


class Members:
    """The four fitted classifiers, and the shares in which they are mixed."""

    def __init__(self, arrays: Arrays, weights: list[float]) -> None:
        from vereda.classify.trees import Ensemble

        def read(name: str, *shape: int | None) -> Array:
            return checked(arrays, name, np.float32, *shape)

        self._trees = Ensemble(arrays)
        bands, classes = len(read("centre", None)), arrays["shares"].shape[1]
        few, centres = min(bands, _GAUSSIAN_BANDS), len(read("centres", None, None))
        shapes = {
            "centre": (bands,),
            "gain": (bands,),
            "centres": (centres, bands + 1),
            "kernel": (classes, centres),
            "class_shares": (classes,),
            "linear": (classes, bands + 1),
            "means": (classes, few),
            "whitening": (classes, few, few),
            "bias": (classes,),
            "trust": (1,),
        }
        self._parts = {name: read(name, *shape) for name, shape in shapes.items()}
        self._mix = self.mix(weights)

    def mix(self, weights: list[float]) -> Array:
        says = np.multiply(weights, [1, 1, 1, self._parts["trust"][0]])
        return np.asarray(says / says.sum(), np.float32)

    def each(self, features: Array) -> Array:
        """(member, class, pixel): the scores of the trees, kernel, linear and Gaussian models."""
        parts = self._parts
        require(len(features) == len(parts["centre"]), "it was trained on another number of bands")
        found = np.zeros((4, len(parts["bias"]), features.shape[1]), np.float32)
        found[0] = self._trees.scores(features)
        for start in range(0, features.shape[1] if self._mix[1:].any() else 0, _CHUNK):
            span = slice(start, start + _CHUNK)
            rows = _standard(features[:, span], parts)
            fitted = parts["kernel"] @ _similarity(parts["centres"], rows)
            found[1, :, span] = _softmax(5 * (fitted + parts["class_shares"][:, None]))
            found[2, :, span] = _softmax(parts["linear"] @ rows)
            few = parts["means"].shape[1]
            whitened = parts["whitening"] @ (rows[:few] - parts["means"][:, :, None])
            # Student's t: its heavy tails keep this member modest far from the samples.
            falloff = (_TAILS + few) / 2 * np.log1p((whitened * whitened).sum(axis=1) / _TAILS)
            found[3, :, span] = _softmax(parts["bias"][:, None] - falloff)
        return found

    def scores(self, features: Array) -> Array:
        return np.asarray((self.each(features) * self._mix[:, None, None]).sum(axis=0))

    def labels(self, features: Array) -> Array:
        return np.asarray(self.scores(features).argmax(axis=0))


class Blend(Classifier):
    """Average the class probabilities of extra trees and of kernel, linear and Gaussian models.

    Trees follow fine detail, and the others hold steady where samples are few. The Gaussian model
    reads only the first six bands, which in multi-scale features are the principal components.
    The members follow Geurts et al. (2006), Williams and Seeger (2001) and Friedman (1989).
    """

    name = "blend"
    title = "Blend of four models"
    max_pixels = 100_000

    trees_weight: float = Field(default=0.4, ge=0, le=100, description="The extra trees' say.")
    kernel_weight: float = Field(default=0.3, ge=0, le=100, description="Kernel regression's say.")
    linear_weight: float = Field(default=0.15, ge=0, le=100, description="The logistic model's.")
    gaussian_weight: float = Field(
        default=1,
        ge=0,
        le=100,
        description="The Gaussian model's with one polygon a class. With n, it has 2/(n+1) of it.",
    )
    trees: int = Field(default=100, ge=1, le=2000, description="More are steadier, and slower.")

    @model_validator(mode="after")
    def _has_a_member(self) -> Self:
        if not any(self.weights):
            raise ValueError("give at least one model a weight above 0")
        return self

    @property
    def weights(self) -> list[float]:
        return [self.trees_weight, self.kernel_weight, self.linear_weight, self.gaussian_weight]

    def candidates(self) -> list[dict[str, Any]]:
        return [{"trees_weight": weight} for weight in (0.4, 0.1, 2, 100)]

    def fit(self, training: Training, context: Context) -> Arrays:
        forest = RandomForest(trees=self.trees, extra_trees=True, seed=self.seed)
        trees = forest.fit(training, context.stage(0, 0.9))
        few = training.thinned(_SMOOTH_ROWS, self.seed)
        scaling, weights = standard_scaling(few.features), few.row_weights
        rows = _standard(few.features, scaling)
        targets = np.eye(len(few.class_names), dtype=np.float32)[:, few.labels]
        smooth = (
            fit_kernel(rows, targets, weights, self.seed)
            | fit_linear(rows, targets, weights, len(np.unique(few.groups)))
            | fit_gaussians(rows, few.labels, weights)
            | {"trust": np.array([gaussian_trust(training)])}
        )
        return trees | scaling | {name: part.astype(np.float32) for name, part in smooth.items()}

    def predictor(self, arrays: Arrays) -> Predictor:
        return Members(arrays, self.weights)
