import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests.support.training import blobs, columns, fitted, training_of
from vereda.classify.knn import NearestNeighbours
from vereda.classify.svm import SupportVectorMachine


@pytest.mark.parametrize(
    ("count", "bands", "k", "weighting"),
    [(900, 5, 5, "equal"), (900, 2, 12, "distance"), (300, 14, 1, "equal"), (9, 1, 3, "distance")],
)
def test_knn_agrees_with_scikit_learn(count, bands, k, weighting):
    (rows, labels), (queries, _) = blobs(count, 3, bands), blobs(1001, 3, bands, seed=1)
    labels[:3] = 0, 1, 2
    weights = "uniform" if weighting == "equal" else weighting
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier(k, weights=weights))
    theirs.fit(np.float64(rows), labels)
    ours = fitted(NearestNeighbours(neighbours=k, weighting=weighting), training_of(rows, labels))
    np.testing.assert_array_equal(ours.labels(columns(queries)), theirs.predict(queries))
    shares = theirs.predict_proba(np.float64(queries))
    np.testing.assert_allclose(ours.scores(columns(queries)).T, shares, atol=1e-3)


def test_of_equally_near_rows_the_earlier_votes_whatever_the_pixels_order():
    random = np.random.default_rng(0)
    rows = random.permutation(np.tile([[-1, 1], [1, -1], [1, 1], [-1, -1]], (50, 1)))
    labels, queries = random.integers(3, size=200), random.integers(-2, 3, (500, 2))
    nearest = cdist(queries, rows).argsort(axis=1, kind="stable")[:, :5]
    shares = np.stack([(labels[nearest] == label).mean(axis=1) for label in range(3)])
    ours = fitted(NearestNeighbours(), training_of(rows, labels))
    np.testing.assert_allclose(ours.scores(columns(queries)), shares, atol=1e-6)


def test_class_weights_scale_the_neighbours_votes():
    training = training_of([[0], [1], [2], [3], [4], [5]], [1, 0, 0, 0, 0, 0])
    ours = fitted(NearestNeighbours(neighbours=3, balance="weights"), training)
    np.testing.assert_allclose(ours.scores(columns([[0]]))[:, 0], [2 / 7, 5 / 7], rtol=1e-6)


@pytest.mark.parametrize(
    ("classes", "cost", "gamma", "balance"),
    [(2, 10, None, "none"), (5, 10, None, "none"), (4, 200, 0.02, "weights")],
)
def test_svm_agrees_with_scikit_learn(classes, cost, gamma, balance):
    (rows, labels), (queries, _) = blobs(1200, classes), blobs(3001, classes, seed=1)
    weighed = "balanced" if balance == "weights" else None
    machine = SVC(C=cost, gamma=gamma or 1 / 5, class_weight=weighed, decision_function_shape="ovo")
    theirs = make_pipeline(StandardScaler(), machine).fit(rows, labels)
    method = SupportVectorMachine(cost=cost, gamma=gamma, balance=balance)
    ours = fitted(method, training_of(rows, labels))
    decisions = theirs.decision_function(queries).reshape(len(queries), -1)
    clear = np.abs(decisions).min(axis=1) > 0.01  # LIBSVM stops within a tolerance of 0.001
    assert clear.mean() > 0.9
    found = ours.labels(columns(queries))
    np.testing.assert_array_equal(found[clear], theirs.predict(queries)[clear])
    scores = ours.scores(columns(queries))
    np.testing.assert_allclose(scores.sum(axis=0), 1, rtol=1e-5)
    assert (scores.argmax(axis=0) == found).mean() > 0.98
    if classes == 2:
        np.testing.assert_allclose(np.log(scores[1] / scores[0]) / 2, decisions[:, 0], atol=0.01)


@pytest.mark.parametrize("method", [NearestNeighbours(), SupportVectorMachine(gamma=0.2)])
def test_a_band_that_never_varied_in_training_is_ignored(method):
    (rows, labels), (queries, _) = blobs(200), blobs(200, seed=1)
    plain = fitted(method, training_of(rows, labels)).labels(columns(queries))
    padded = fitted(method, training_of(np.c_[rows, np.full(200, 0.1)], labels))
    np.testing.assert_array_equal(padded.labels(columns(np.c_[queries, np.arange(200)])), plain)
