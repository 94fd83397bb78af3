"""Choose a classifier's parameters by holding out whole samples of its own training set."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from vereda.assess.folds import grouped_folds
from vereda.classify.training import Training
from vereda.engine import Array, Context

if TYPE_CHECKING:
    from vereda.classify.classifier import Classifier

_FOLDS = 5


def inner_folds(training: Training, seed: int, fewest: int = 1) -> list[Array]:
    """The rows that each fold holds out. A class left with under `fewest` rows is not held out."""
    fold_of, folds = grouped_folds(training.groups, training.labels, _FOLDS, seed), []
    for fold in range(_FOLDS):
        left = np.bincount(training.labels[fold_of != fold], minlength=len(training.class_names))
        folds.append((fold_of == fold) & (left >= fewest)[training.labels])
    return [held for held in folds if held.any()]


def spelt(params: dict[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, tuple):
            return "-".join(map(str, value))
        if isinstance(value, bool):
            return "on" if value else "off"
        return "default" if value is None else f"{value:g}" if type(value) is float else str(value)

    return ", ".join(f"{name} {shown(value)}" for name, value in params.items()).replace("_", " ")


def tuned(
    classifier: "Classifier", training: Training, context: Context
) -> tuple["Classifier", Array | None]:
    """The best of the classifier's candidates, the first if they tie, and each one's accuracy."""
    options, seed = classifier.candidates(), classifier.seed
    rows = training.thinned(classifier.tuning_pixels, seed)
    folds = inner_folds(rows, seed, classifier.fewest_pixels(len(rows.features)))
    if not options or not folds:
        training.notes.append(
            "Not tuned: that takes at least two samples of a class."
            if options
            else f"{classifier.title} has nothing to tune."
        )
        return classifier, None
    rivals = [classifier.model_copy(update=option) for option in options]
    # Someone who balances the classes wants each to count alike here too.
    weights = rows.balanced("none" if classifier.balance == "none" else "weights", 0, 0).row_weights

    def hits(trial: tuple["Classifier", Array]) -> float:
        rival, held = trial
        rest, tested = replace(rows.subset(~held), notes=[]), rows.subset(held)
        predictor = rival.predictor(rival.fit(rival.evened(rest), Context(threads=1)))
        return float(weights[held][predictor.labels(tested.features) == tested.labels].sum())

    trials = [(rival, held) for rival in rivals for held in folds]
    found = np.reshape(list(context.map(hits, trials)), (len(rivals), len(folds)))
    accuracies = found.sum(axis=1) / weights[np.any(folds, axis=0)].sum()
    best = int(accuracies.argmax())
    training.notes.append(
        f"Tuning chose {spelt(options[best])}, of {len(options)} settings tried on held-out "
        "training samples."
    )
    return rivals[best], accuracies
