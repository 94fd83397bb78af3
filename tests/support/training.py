"""Rows for classifiers to learn from."""

import numpy as np

from vereda.classify.training import Training
from vereda.engine import Context


def training_of(rows, labels, groups=None):
    """`rows` is (row, feature), as scikit-learn takes it."""
    features, labels = np.ascontiguousarray(np.transpose(rows), np.float32), np.asarray(labels)
    groups = np.arange(len(labels)) if groups is None else groups
    classes = [f"class {label}" for label in range(labels.max() + 1)]
    return Training(features, labels, groups, classes, [f"b{n}" for n in range(len(features))], [])


def blobs(count, classes=4, bands=5, seed=0):
    """Overlapping classes of unequal size, in bands of very different scale."""
    centres = np.random.default_rng(99).normal(size=(classes, bands))
    random, shares = np.random.default_rng(seed), np.arange(1, classes + 1)
    labels = random.choice(classes, count, p=shares / shares.sum())
    rows = centres[labels] + 0.7 * random.normal(size=(count, bands))
    return np.float32((rows + 5) * 4.0 ** np.arange(bands)), labels


def fitted(classifier, training):
    return classifier.predictor(classifier.fit(classifier.evened(training), Context(threads=1)))


def columns(rows):
    return np.ascontiguousarray(np.transpose(rows), np.float32)
