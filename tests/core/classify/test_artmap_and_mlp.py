from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

from tests.support.training import blobs, columns, fitted, training_of
from vereda.classify.artmap import FuzzyArtmap
from vereda.classify.kernels.perceptron import learn
from vereda.classify.mlp import Perceptron, validation_rows, weight_count
from vereda.engine import Context


def unscaled(method, weights, owners):
    bands = weights.shape[1] // 2
    scaling = {"centre": np.zeros(bands, "f4"), "gain": np.ones(bands, "f4")}
    counts = np.bincount(owners)[None]
    return method.predictor(
        scaling | {"weights": weights, "owners": owners, "category_counts": counts}
    )


def test_artmap_worked_example():
    """The expected values were checked against artlib 0.1.12."""
    rows = np.array([[0.1, 0.2], [0.5, 0.55], [0.3, 0.35], [0.9, 0.8], [0.35, 0.4], [0.15, 0.1]])
    method = FuzzyArtmap(vigilance=0.5, max_epochs=1)
    weights, owners = method.categories(rows, np.array([0, 0, 1, 1, 1, 0]), Context())
    expected = [[0.1, 0.1, 0.5, 0.45], [0.3, 0.35, 0.65, 0.6], [0.9, 0.8, 0.1, 0.2]]
    np.testing.assert_allclose(weights, expected)
    assert owners.tolist() == [0, 1, 1]
    queries = columns([[0.32, 0.37], [0.2, 0.2], [0.85, 0.9], [0.5, 0.5]])
    predictor = unscaled(method, weights, owners)
    assert predictor.labels(queries).tolist() == [1, 0, 1, 0]
    np.testing.assert_allclose(predictor.scores(queries)[:, 0], [1.15 / 1.16, 1.9 / 1.91], 1e-6)


@pytest.mark.parametrize(("vigilance", "rate", "epochs"), [(0.75, 1, 1), (0.5, 0.6, 2)])
def test_artmap_agrees_with_artlib(vigilance, rate, epochs):
    from artlib import FuzzyART, SimpleARTMAP

    rows, labels = blobs(700, bands=3)
    rows = np.float64((rows - rows.min(axis=0)) / np.ptp(rows, axis=0))
    coded = np.hstack([rows, 1 - rows])
    theirs = SimpleARTMAP(FuzzyART(rho=vigilance, alpha=0.01, beta=float(rate)))
    theirs.fit(coded[:300], labels[:300], max_iter=epochs)
    method = FuzzyArtmap(vigilance=vigilance, learning_rate=rate, max_epochs=epochs)
    weights, owners = method.categories(rows[:300], labels[:300], Context())
    np.testing.assert_allclose(weights, theirs.module_a.W, atol=1e-12)
    found = unscaled(method, weights, owners).labels(columns(rows[300:]))
    np.testing.assert_array_equal(found, theirs.predict(coded[300:]))


def test_several_networks_beat_one_and_memorising_is_reported():
    (rows, labels), (queries, truth) = blobs(600), blobs(4000, seed=1)
    one, five = (
        (
            fitted(FuzzyArtmap(networks=n), training_of(rows, labels)).labels(columns(queries))
            == truth
        )
        for n in (1, 5)
    )
    assert five.mean() > one.mean() + 0.01
    training = training_of(rows, labels)
    fitted(FuzzyArtmap(vigilance=1), training)
    assert "600 categories of 600 pixels" in training.notes[0]


def outputs_of(weights, sizes, rows):
    for fan_in, units in pairwise(sizes):
        layer, weights = np.split(weights, [(fan_in + 1) * units])
        rows = expit(np.c_[np.ones(len(rows)), rows] @ layer.reshape(units, -1).T)
    return rows


def test_each_step_is_the_gradient_by_finite_differences_plus_momentum():
    random, sizes = np.random.default_rng(0), np.array([4, 5, 3, 3])
    row, weights = random.random((1, 4)), random.uniform(-1, 1, weight_count(sizes))
    before = random.normal(size=len(weights))

    def error(trial):
        return 2 * ((outputs_of(trial, sizes, row) - [0, 1, 0]) ** 2).sum() / 2

    nudges = 1e-6 * np.eye(len(weights))
    gradient = np.array([error(weights + d) - error(weights - d) for d in nudges]) / 2e-6
    stepped, lesson = weights.copy(), (row, np.array([1]), np.array([2.0]), np.array([0]))
    assert learn(*lesson, sizes, stepped, before.copy(), 0.5, 0.1) == pytest.approx(error(weights))
    np.testing.assert_allclose(stepped - weights, -0.5 * gradient + 0.1 * before, atol=1e-8)


def test_perceptron_learns_exclusive_or():
    corners = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (25, 1))
    ours = fitted(Perceptron(max_epochs=4000), training_of(corners, corners.sum(axis=1) % 2))
    assert ours.labels(columns(corners[:4])).tolist() == [0, 1, 1, 0]


def test_perceptron_stops_early_and_keeps_its_best_weights():
    rows, labels = blobs(80)
    rows[:, 2] = 7
    training = training_of(rows, labels, np.arange(80) // 2 * 4 + labels)
    method = Perceptron(hidden=(9, 5), learning_rate=1, patience=40)
    arrays = method.fit(training, Context())
    curve = arrays["curve"][:, 1]
    assert len(curve) < 2000
    assert curve[-1] > curve.min()

    inputs = 0.1 + 0.8 * (rows - rows.min(axis=0)) / np.ptp(rows, axis=0).clip(1e-9)
    inputs[:, 2] = 0.5
    outputs = outputs_of(arrays["weights"], arrays["sizes"], inputs)
    np.testing.assert_allclose(
        method.predictor(arrays).scores(training.features).T, outputs, atol=1e-5
    )
    np.testing.assert_array_equal(
        method.predictor(arrays).labels(training.features), outputs.argmax(1)
    )
    held = validation_rows(training, np.random.default_rng(0))
    assert 0.25 < held.mean() < 0.35
    assert not set(training.groups[held]) & set(training.groups[~held])
    errors = ((outputs - np.eye(4)[labels]) ** 2).sum(axis=1) / 2
    assert errors[held].mean() == pytest.approx(curve.min(), rel=1e-4)


def test_perceptron_names_a_class_that_it_has_not_learnt():
    training = training_of(np.ones((40, 1)), [0] * 30 + [1] * 10)
    fitted(Perceptron(max_epochs=100), training)
    assert "before it had learnt class 1." in training.notes[0]
