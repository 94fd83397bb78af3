import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.support.training import blobs, columns, fitted, training_of
from vereda.classify.kernels.growth import collapse_costs
from vereda.classify.tree import ClassificationTree, leaves_at
from vereda.engine import Context


@pytest.mark.parametrize("balance", ["none", "weights"])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_tree_agrees_with_scikit_learn(criterion, balance):
    """Where two bands cut off equally pure leaves, scikit-learn picks one at random."""
    (rows, labels), (queries, _) = blobs(3000), blobs(5000, seed=1)
    weighed = "balanced" if balance == "weights" else None
    theirs = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=40, class_weight=weighed)
    shares = theirs.set_params(max_depth=4, random_state=0).fit(rows, labels).predict_proba(rows)
    method = ClassificationTree(
        criterion=criterion, min_leaf_pixels=40, max_depth=4, prune=False, balance=balance
    )
    ours = fitted(method, training_of(rows, labels))
    found = ours.scores(columns(rows)).T
    np.testing.assert_allclose(np.sort(found, axis=0), np.sort(shares, axis=0), atol=1e-6)
    assert np.isclose(found, shares, atol=1e-6).mean() > 0.98
    assert (ours.labels(columns(queries)) == theirs.predict(queries)).mean() > 0.98


def test_gain_ratio_on_a_split_worked_by_hand():
    """Ten rows of each class; each feature offers one split, given as (class 0, class 1) on a side.

    feature  side     gain   ratio
    0        (8, 2)   0.278  0.278   the highest gain
    1        (4, 0)   0.236  0.328   the highest ratio
    2        (5, 5)   0      0
    Beside feature 2 the average gain is 0.171 and feature 1 wins. Otherwise it is 0.257.
    """
    sides = [(8, 2), (4, 0), (5, 5)]
    rows = np.transpose([np.r_[np.arange(10) < a, np.arange(10) < b] for a, b in sides])

    def root(criterion, rows):
        method = ClassificationTree(criterion=criterion, min_leaf_pixels=1)
        nodes = method.grow(training_of(rows, np.repeat([0, 1], 10)))
        return nodes.feature[0], nodes.threshold[0]

    assert root("entropy", rows) == (0, 0.5)
    assert root("gain_ratio", rows) == (1, 0.5)
    assert root("gain_ratio", rows[:, :2]) == (0, 0.5)


def test_each_pruned_tree_is_the_cheapest_subtree():
    nodes = ClassificationTree().grow(training_of(*blobs(800)))
    costs = collapse_costs(nodes)

    def cheapest(node, cost):
        child, as_leaf = nodes.first_child[node], nodes.error[node] + cost
        return min(as_leaf, cheapest(child, cost) + cheapest(child + 1, cost)) if child else as_leaf

    for cost in [0, *np.geomspace(1e-4, 1, 30)]:
        leaves = leaves_at(nodes, costs, cost)
        assert (nodes.error[leaves] + cost).sum() == pytest.approx(cheapest(0, cost))


def test_pruning_finds_the_one_true_rule_under_noisy_labels():
    random = np.random.default_rng(0)
    rows = random.random((1500, 3))
    training = training_of(rows, (rows[:, 1] > 0.4) ^ (random.random(1500) < 0.2).astype(int))
    assert len(ClassificationTree(prune=False).fit(training, Context())["feature"]) > 50
    pruned = ClassificationTree().fit(training, Context())
    assert pruned["feature"].tolist() == [1]
    assert pruned["threshold"][0] == pytest.approx(0.4, abs=0.02)


def test_pruning_keeps_a_class_whose_samples_are_unlike_or_only_one():
    centres, labels = np.array([0, 0, 5, 5, -5, 10, 20]), np.array([0, 0, 1, 1, 2, 2, 3])
    groups = np.repeat(np.arange(7), [500, 500, 500, 500, 6, 6, 6])
    rows = centres[groups, None] + np.random.default_rng(0).random((len(groups), 1))
    training = training_of(rows, labels[groups], groups)
    assert set(fitted(ClassificationTree(), training).labels(training.features)) == {0, 1, 2, 3}


def test_a_tree_with_nothing_to_split_says_which_class_it_lost():
    training = training_of(np.ones((12, 2)), [0] * 4 + [1] * 8)
    assert fitted(ClassificationTree(), training).labels(training.features).tolist() == [1] * 12
    assert "No rule leads to class 0" in training.notes[0]
