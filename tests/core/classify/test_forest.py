import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from tests.support.training import blobs, columns, training_of
from vereda.classify.forest import RandomForest
from vereda.classify.trees import flatten
from vereda.engine import Context


def awkward_table(seed):
    """Bands that are continuous, coarse, flat, nearly flat, huge or a float32 step apart."""
    random = np.random.default_rng(seed)
    size, bands = random.choice([2, 9, 97, 400, 3000]), random.choice([1, 3, 4, 12, 30])
    codes = random.integers(random.choice([2, 5, 70]), size=size)
    labels = np.unique(codes, return_inverse=True)[1]
    rows = random.normal(size=(size, bands)) + labels[:, None] % 3
    kinds = [
        lambda x: x,
        lambda x: np.round(40 * x),
        lambda x: x > 1,
        lambda x: 0 * x,
        lambda x: 3e-7 * x,
        lambda x: 1e30 * x,
        lambda x: 2**23 + np.round(x),
    ]
    return np.float32([kinds[random.integers(len(kinds))](band) for band in rows.T]).T, labels


def assert_same_trees(found, oracle):
    for name, expected in flatten(oracle.estimators_).items():
        np.testing.assert_array_equal(found[name], expected, name, strict=True)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("extra", [False, True])
def test_trees_and_importances_are_scikit_learns(extra):
    for seed in range(40):
        (rows, labels), leaf = awkward_table(seed), [1, 1, 2, 7][seed % 4]
        theirs = ExtraTreesClassifier if extra else RandomForestClassifier
        oracle = theirs(2, min_samples_leaf=leaf, random_state=seed).fit(rows, labels)
        ours = RandomForest(trees=2, min_leaf_pixels=leaf, extra_trees=extra, seed=seed)
        found, importances = ours.grow(columns(rows), labels, Context(threads=1))
        assert_same_trees(found, oracle)
        np.testing.assert_allclose(importances, oracle.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("theirs", [RandomForestClassifier, ExtraTreesClassifier])
def test_weighted_classes_give_scikit_learns_trees_on_any_threads(theirs, threads):
    rows, labels = blobs(500)
    ours = RandomForest(trees=7, balance="weights", extra_trees=theirs is ExtraTreesClassifier)
    training = ours.evened(training_of(rows, labels))
    oracle = theirs(7, random_state=0).fit(rows, labels, training.weights)
    assert_same_trees(ours.fit(training, Context(threads=threads)), oracle)


def test_growing_leaves_the_training_rows_alone():
    training = training_of(*blobs(100))
    before = training.features.copy()
    RandomForest(trees=1).fit(training, Context())
    np.testing.assert_array_equal(training.features, before)
