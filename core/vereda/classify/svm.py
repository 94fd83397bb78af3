"""Support vector machine."""

from typing import Any

import numpy as np
from pydantic import Field

from vereda.classify.arrays import ScaledPredictor, checked, require, scaled, standard_scaling
from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.engine import Array, Context
from vereda.engine.values import Arrays


class Machines(ScaledPredictor):
    """One machine for each pair of classes."""

    def __init__(self, arrays: Arrays, gamma: float | None) -> None:
        super().__init__(arrays)
        vectors = checked(arrays, "vectors", np.float32, None, len(self.centre))
        counts = checked(arrays, "vector_counts", np.int32, None)
        require(counts.min() >= 0 and counts.sum() == len(vectors), "its vectors do not add up")
        self.classes = classes = len(counts)
        stretch = np.float32(np.sqrt((gamma or 1 / len(self.centre)) * np.log2(np.e)))
        self.gain *= stretch
        self._machines = (
            vectors * stretch,
            np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]),
            checked(arrays, "coefficients", np.float32, classes - 1, len(vectors)),
            checked(arrays, "intercepts", np.float32, classes * (classes - 1) // 2),
        )

    def fill(self, features: Array, outputs: Array) -> None:
        from vereda.classify.kernels.svm import decide

        decide(features, self.centre, self.gain, *self._machines, outputs)


class SupportVectorMachine(Classifier):
    """Separate each pair of classes by the widest margin, with a Gaussian kernel.

    Often the most accurate method when samples are few. Bands are standardised, and the pairs vote.
    The scores grow with the distance from the margins; they are not calibrated. After Cortes and
    Vapnik (1995), fitted by LIBSVM.
    """

    name = "svm"
    title = "Support vector machine"
    max_pixels = 20_000
    tuning_pixels = 2500

    cost: float = Field(
        default=10, gt=0, le=1e5, description="C. A higher cost fits the samples more closely."
    )
    gamma: float | None = Field(
        default=None,
        gt=0,
        le=1000,
        description="Higher values bend the boundaries more. The default is 1 / bands.",
    )

    def candidates(self) -> list[dict[str, Any]]:
        grid = [(2.0**c, 2.0**g) for c in range(-1, 12, 2) for g in range(-9, 2, 2)]
        return [{"cost": cost, "gamma": gamma} for cost, gamma in [(10, None), *grid]]

    def fit(self, training: Training, context: Context) -> Arrays:
        from sklearn.svm import SVC

        scaling = standard_scaling(training.features)
        machine = SVC(C=self.cost, gamma=self.gamma or "auto")
        machine.fit(scaled(training.features, scaling).T, training.labels, training.weights)
        sign = -1 if len(training.class_names) == 2 else 1  # scikit-learn flips a lone pair
        return scaling | {
            "vectors": machine.support_vectors_.astype(np.float32),
            "vector_counts": machine.n_support_.astype(np.int32),
            "coefficients": (sign * machine.dual_coef_).astype(np.float32),
            "intercepts": (sign * machine.intercept_).astype(np.float32),
        }

    def predictor(self, arrays: Arrays) -> Predictor:
        return Machines(arrays, self.gamma)
