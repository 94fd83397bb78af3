"""The tree kernels against scikit-learn, which fitted the trees."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from vereda.classify.trees import Ensemble, flatten


def samples(rows=600, features=4, classes=5, levels=None, seed=0):
    """Overlapping classes; with `levels`, whole numbers so coarse that leaves stay mixed."""
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    values = rng.normal(size=(classes, features))[labels] + rng.normal(size=(rows, features))
    if levels:
        values = np.round(values * levels / 6)
    return values.astype(np.float32), labels


def trees_of(model):
    return getattr(model, "estimators_", [model])


def as_features(rows):
    return np.ascontiguousarray(rows.T, np.float32)


def assert_agrees(model, rows):
    ensemble = Ensemble(flatten(trees_of(model)))
    labels, scores = ensemble.labels(as_features(rows)), ensemble.scores(as_features(rows))
    assert (labels.dtype, scores.dtype) == (np.uint16, np.float32)
    np.testing.assert_array_equal(model.classes_[labels], model.predict(rows))
    # Shares added in another order may round to the next float32.
    np.testing.assert_allclose(scores.T, model.predict_proba(rows), rtol=2e-7)


def forest(trees=20, **options):
    return RandomForestClassifier(trees, random_state=0, **options)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        pytest.param(forest(100), {}, id="full trees"),
        pytest.param(forest(), {"levels": 5}, id="duplicate pixels"),
        pytest.param(forest(min_samples_leaf=5), {}, id="mixed leaves"),
        pytest.param(forest(max_depth=1), {}, id="stumps"),
        pytest.param(forest(class_weight={0: 0.1, 1: 7.3}), {"levels": 9}, id="class weights"),
        pytest.param(forest(class_weight="balanced_subsample"), {}, id="balanced"),
        pytest.param(ExtraTreesClassifier(31, random_state=0), {}, id="extra trees"),
        pytest.param(DecisionTreeClassifier(random_state=0), {}, id="one tree"),
        pytest.param(DecisionTreeClassifier(max_depth=4, random_state=0), {}, id="pruned tree"),
        pytest.param(forest(2), {"classes": 2}, id="two trees that tie"),
        pytest.param(forest(6), {"classes": 2}, id="six trees that tie"),
        pytest.param(forest(2000), {"rows": 30, "classes": 2}, id="2000 trees"),
        pytest.param(forest(), {"classes": 300, "rows": 900}, id="300 classes"),
        pytest.param(forest(2), {"classes": 300, "rows": 900}, id="300 classes, two trees"),
        pytest.param(forest(), {"features": 1}, id="one feature"),
        pytest.param(forest(210), {"features": 200, "rows": 60}, id="200 features"),
        pytest.param(forest(), {"features": 200}, id="200 features, few trees"),
        pytest.param(forest(40), {"rows": 3, "classes": 2}, id="some single leaves"),
        pytest.param(forest(min_samples_split=1000), {}, id="only single leaves"),
        pytest.param(forest(), {"classes": 1}, id="one class"),
    ],
)
def test_predictions_are_scikit_learns(model, data):
    rows, labels = samples(**data)
    unseen, _ = samples(**{**data, "rows": 1500, "seed": 1})
    assert_agrees(model.fit(rows, labels), np.vstack([rows, unseen]))


@pytest.mark.parametrize("trees", [1, 20])
@pytest.mark.parametrize("stretch", [lambda x: x, lambda x: 1000 + x / 500, lambda x: x**15])
def test_values_on_and_beside_thresholds(trees, stretch):
    rows, labels = samples(features=1)
    model = forest(trees).fit(stretch(rows), labels)
    thresholds = np.concatenate([tree.tree_.threshold for tree in model.estimators_])
    on = np.append(thresholds, [0, -0.0, -1e37, 1e37]).astype(np.float32)
    beside = [np.nextafter(on, np.float32(end)) for end in (-np.inf, np.inf)]
    assert_agrees(model, np.concatenate([on, *beside])[:, None])


def test_ties_that_rounding_decides():
    """Leaves of tenths add up differently in each order, so only tree order gives these labels."""
    rng = np.random.default_rng(0)
    trees = 12
    tenths = rng.integers(0, 11, 2 * trees) / 10
    shares = np.column_stack([tenths, 1 - tenths])
    features = rng.random((trees, 5000), np.float32)
    sides = features > 0.5
    # Tree n splits on feature n. Even trees first pass a gate, so reach their leaves a level later.
    gates = [[stump, ~0] for stump in range(6, 18, 2)]
    stumps = [[~(2 + 2 * tree), ~(3 + 2 * tree)] for tree in range(trees)]
    arrays = {
        "roots": np.int32([6 + tree if tree % 2 else tree // 2 for tree in range(trees)]),
        "feature": np.int32([0] * 6 + list(range(trees))),
        "threshold": np.float32([2] * 6 + [0.5] * trees),
        "children": np.int32(gates + stumps),
        "shares": shares,
    }

    reached = [shares[2 * tree + sides[tree]] for tree in range(trees)]
    expected = (sum(reached) / trees).argmax(axis=1)
    assert (expected != sum(reached[1::2] + reached[::2]).argmax(axis=1)).any()
    np.testing.assert_array_equal(Ensemble(arrays).labels(features), expected)


@pytest.mark.parametrize("trees", [1, 20])
def test_pixel_count_and_threads_change_nothing(trees, monkeypatch):
    model = forest(trees).fit(*samples(levels=12))
    rows, _ = samples(5000, levels=12, seed=1)
    labels, scores = model.predict(rows), model.predict_proba(rows).T
    ensemble = Ensemble(flatten(model.estimators_))
    monkeypatch.setattr("vereda.classify.trees.ensemble._RANKS_AT_ONCE", 4 * 1300)

    def check(count):
        features = as_features(rows[:count])
        np.testing.assert_array_equal(ensemble.labels(features), labels[:count])
        np.testing.assert_allclose(ensemble.scores(features), scores[:, :count], rtol=2e-7)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, [0, 1, 63, 64, 511, 512, 513, 1024, 1025, 1301, 5000] * 3))


def test_right_without_this_cpus_vector_instructions(tmp_path):
    model = forest().fit(*samples(levels=12))
    rows, _ = samples(2000, levels=12, seed=1)
    np.savez(tmp_path / "in.npz", pixels=as_features(rows), **flatten(model.estimators_))
    script = (
        "import numpy as np; from vereda.classify.trees import Ensemble; "
        "saved = np.load('in.npz'); np.save('out.npy', Ensemble(saved).labels(saved['pixels']))"
    )
    generic = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=generic, check=True)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), model.predict(rows))


@pytest.fixture
def arrays():
    return flatten(forest(6, max_depth=3).fit(*samples()).estimators_)


@pytest.mark.parametrize(
    ("name", "index", "value", "fault"),
    [
        ("children", (0, 0), 0, "precedes its parent"),
        ("children", (0, 1), 1, "exactly one parent"),
        ("children", (0, 0), 10**6, "leads nowhere"),
        ("children", (0, 0), -(2**31), "leads nowhere"),
        ("roots", 0, 10**6, "leads nowhere"),
        ("roots", 1, 0, "exactly one parent"),
        ("feature", 0, -1, "feature is out of range"),
        ("feature", 0, 2**31 - 1, "feature is out of range"),
        ("threshold", 0, np.nan, "not a number"),
        ("shares", (0, 0), np.nan, "not from 0 to 1"),
    ],
)
def test_bad_values_are_refused(arrays, name, index, value, fault):
    arrays[name][index] = value
    with pytest.raises(ValueError, match=fault):
        Ensemble(arrays)


@pytest.mark.parametrize("name", ["roots", "feature", "threshold", "children", "shares"])
@pytest.mark.parametrize(
    "damage", [lambda a: a[:0], lambda a: a[:-1], lambda a: a[None], lambda a: a.astype(str), None]
)
def test_bad_arrays_are_refused(arrays, name, damage):
    array = arrays.pop(name)
    if damage:
        arrays[name] = damage(array)
    with pytest.raises(ValueError, match=r"missing|array|must be|link|parent"):
        Ensemble(arrays)


def test_too_few_features_are_refused(arrays):
    with pytest.raises(ValueError, match="at least 4 features"):
        Ensemble(arrays).labels(np.zeros((3, 10), np.float32))
