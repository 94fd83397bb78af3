"""Read a model's arrays. They may come from any file, and the kernels index them unchecked."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from pydantic import ValidationError

from vereda.engine import Array
from vereda.engine.values import Arrays
from vereda.errors import UnreadableFile, explain


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Turn what the checks find into a refusal."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ValueError as error:
        fault = explain(error.errors()) if isinstance(error, ValidationError) else error
        raise UnreadableFile(
            f"The model cannot be used: {fault}. Export or train it again."
        ) from error


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def checked(arrays: Arrays, name: str, dtype: type, *shape: int | None) -> Array:
    """A contiguous, finite, non-empty array of this type and shape. None is any length."""
    require(name in arrays, f"'{name}' is missing")
    array = np.array(arrays[name], order="C")
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    require(array.dtype == dtype and fits and array.size, f"'{name}' has the wrong type or size")
    require(np.isfinite(array).all(), f"'{name}' holds a value that is not a number")
    return array


def checked_labels(arrays: Arrays, name: str, count: int, classes: int) -> Array:
    labels = checked(arrays, name, np.uint16, count)
    require(labels.max() < classes, f"'{name}' names a class that the model lacks")
    return labels


def standard_scaling(features: Array) -> Arrays:
    """The `centre` and `gain` that give each feature a mean of 0 and a deviation of 1."""
    spread = features.std(axis=1, dtype=np.float64)
    return _scaling(features, features.mean(axis=1, dtype=np.float64), spread)


def range_scaling(features: Array) -> Arrays:
    """The `centre` and `gain` that take each feature's range to 0 and 1."""
    low = features.min(axis=1).astype(np.float64)
    return _scaling(features, low, features.max(axis=1) - low)


def _scaling(features: Array, centre: Array, spread: Array) -> Arrays:
    """A feature that never varies in training says nothing of the classes, so its gain is 0."""
    varies = (features.max(axis=1) > features.min(axis=1)) & (spread > 1e-30)
    gain = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
    return {"centre": centre.astype(np.float32), "gain": gain.astype(np.float32)}


def scaled(features: Array, scaling: Arrays) -> Array:
    return np.asarray((features - scaling["centre"][:, None]) * scaling["gain"][:, None])


class ScaledPredictor(ABC):
    """A predictor of scaled features, whose one kernel gives labels and, if asked, scores."""

    classes: int

    def __init__(self, arrays: Arrays) -> None:
        self.centre = checked(arrays, "centre", np.float32, None)
        self.gain = checked(arrays, "gain", np.float32, len(self.centre))

    @abstractmethod
    def fill(self, features: Array, outputs: Array) -> None:
        """Put the labels in row 0, and the scores in the further rows, if there are any."""

    def labels(self, features: Array) -> Array:
        return self._outputs(features, 1).astype(np.uint16).ravel()

    def scores(self, features: Array) -> Array:
        return self._outputs(features, 1 + self.classes)[1:]

    def _outputs(self, features: Array, rows: int) -> Array:
        from vereda.classify.kernels.lanes import new_outputs

        require(len(features) == len(self.centre), "it was trained on another number of bands")
        outputs: Array = new_outputs(features.shape[1], rows)
        self.fill(np.ascontiguousarray(features, np.float32), outputs)
        return outputs[:, : features.shape[1]]
