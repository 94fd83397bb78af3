"""Fuzzy ARTMAP, in its simplified form for classification."""

from typing import Any

import numpy as np
from pydantic import Field

from vereda.classify.arrays import (
    ScaledPredictor,
    checked,
    checked_labels,
    range_scaling,
    require,
    scaled,
)
from vereda.classify.classifier import Classifier, Predictor, Training
from vereda.classify.vote import count_votes
from vereda.engine import Array, Context
from vereda.engine.values import Arrays

_ROWS_AT_ONCE = 4096  # between chances to cancel


class Categories(ScaledPredictor):
    """The boxes of one network, or of several that vote."""

    def __init__(self, arrays: Arrays, alpha: float) -> None:
        super().__init__(arrays)
        bands = len(self.centre)
        weights = checked(arrays, "weights", np.float64, None, 2 * bands)
        counts = checked(arrays, "category_counts", np.int64, None, None)
        sizes, self.classes = counts.sum(axis=1), counts.shape[1]
        in_range = counts.min() >= 0 and counts.max() <= len(weights) and sizes.min() > 0
        require(in_range and sizes.sum() == len(weights), "its categories do not add up")
        require(weights.min() >= 0 and weights.max() <= 1, "a weight is not from 0 to 1")
        owners = checked_labels(arrays, "owners", len(weights), self.classes)
        self._networks = []
        ends = np.cumsum(sizes)[:-1]
        for own, labels in zip(np.split(weights, ends), np.split(owners, ends), strict=True):
            lows, highs = own[:, :bands].astype("f4"), (1 - own[:, bands:]).astype("f4")
            self._networks.append((lows, highs, labels, 1 / (alpha + own.sum(axis=1))))
        self._alpha = alpha

    def fill(self, features: Array, outputs: Array) -> None:
        from vereda.classify.kernels.artmap import choose

        if len(self._networks) == 1:
            choose(features, self.centre, self.gain, *self._networks[0], self._alpha, outputs)
            return
        one = np.zeros((1 + self.classes, outputs.shape[1]), np.float32)
        ballots, strength = [], np.zeros_like(one[1:])
        for network in self._networks:
            choose(features, self.centre, self.gain, *network, self._alpha, one)
            ballots.append(one[0].astype(np.int16))
            strength += one[1:]
        outputs[0] = count_votes(np.stack(ballots), self.classes, strength)[0]
        outputs[1:] = strength[: len(outputs) - 1] / len(ballots)


class FuzzyArtmap(Classifier):
    """Cover each class's training pixels with boxes, and give a pixel the class of its best box.

    It learns classes of any shape, but also learns wrong labels: nearly as many categories as
    pixels means that it has memorised them. The scores are choice values, not probabilities. After
    Carpenter et al. (1992).
    """

    name = "artmap"
    title = "Fuzzy ARTMAP"
    max_pixels = 20_000
    gives_probabilities = False

    vigilance: float = Field(
        default=0.75, ge=0, le=1, description="Higher values make more, smaller categories."
    )
    choice: float = Field(
        default=0.01, ge=1e-6, le=10, description="Alpha. Higher values favour small categories."
    )
    learning_rate: float = Field(
        default=1, gt=0, le=1, description="Beta. At 1 a category takes a pixel in at once."
    )
    max_epochs: int = Field(
        default=10, ge=1, le=100, description="It stops sooner once nothing changes."
    )
    networks: int = Field(
        default=1,
        ge=1,
        le=15,
        description="How many networks vote, each taught in another order. Five are steadier.",
    )

    def candidates(self) -> list[dict[str, Any]]:
        return [
            {"vigilance": vigilance, "choice": choice}
            for vigilance in (0.75, 0.5, 0.85, 0.9, 0.95)
            for choice in (0.01, 0.1, 1)
        ]

    def fit(self, training: Training, context: Context) -> Arrays:
        scaling, random = range_scaling(training.features), np.random.default_rng(self.seed)
        rows = scaled(training.features, scaling).T.clip(0, 1).astype(np.float64)
        networks = []
        for turn in range(self.networks):
            order = random.permutation(len(rows))
            stage = context.stage(turn / self.networks, (turn + 1) / self.networks)
            networks.append(self.categories(rows[order], training.labels[order], stage))
        weights, owners = (np.concatenate(part) for part in zip(*networks, strict=True))
        if training.weights is not None:
            training.notes.append("Class weights do not affect ARTMAP. Undersample instead.")
        if (mean := len(owners) // self.networks) > len(rows) / 2:
            training.notes.append(
                f"ARTMAP made {mean:,} categories of {len(rows):,} pixels, so it has memorised "
                "them. Lower the vigilance, or check the samples' classes."
            )
        classes = len(training.class_names)
        counts = np.stack([np.bincount(own, minlength=classes) for _, own in networks])
        return scaling | {"weights": weights, "owners": owners, "category_counts": counts}

    def categories(self, rows: Array, labels: Array, context: Context) -> tuple[Array, Array]:
        """The weights and classes learnt from (row, feature) values of 0 to 1, in this order."""
        from vereda.classify.kernels.artmap import learn

        inputs, labels = np.hstack([rows, 1 - rows]), labels.astype(np.uint16)
        weights, owners, count = np.empty((inputs.shape[1], 0)), np.empty(0, np.uint16), 0
        rates = float(self.vigilance), float(self.choice), float(self.learning_rate)
        for epoch in range(self.max_epochs):
            settled = True
            for start in range(0, len(inputs), _ROWS_AT_ONCE):
                part = slice(start, start + _ROWS_AT_ONCE)
                room = (0, len(labels[part]))
                weights = np.ascontiguousarray(np.pad(weights[:, :count], [(0, 0), room]))
                owners = np.pad(owners[:count], room)
                batch = np.ascontiguousarray(inputs[part])
                count, changed = learn(batch, labels[part], weights, owners, count, *rates)
                settled &= not changed
                context.progress((epoch + start / len(inputs)) / self.max_epochs)
            if settled:
                break
        return np.ascontiguousarray(weights[:, :count].T), owners[:count]

    def predictor(self, arrays: Arrays) -> Predictor:
        return Categories(arrays, self.choice)
