import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapely import box

from tests.support.rasters import image_of, samples_of
from vereda.assess.cross_validation import CrossValidate
from vereda.assess.folds import grouped_folds
from vereda.assess.held_out import assess
from vereda.classify.apply import classify
from vereda.classify.forest import RandomForest
from vereda.engine import Context
from vereda.errors import UnsuitableInput


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 50)), min_size=1, max_size=40))
def test_no_polygon_is_split_and_each_class_is_spread(polygons):
    codes, sizes = np.array(polygons).T
    groups, codes = np.repeat(np.arange(len(sizes)), sizes), np.repeat(codes, sizes)
    folds = grouped_folds(groups, codes, 5)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    for code in set(codes):
        assert len(set(folds[codes == code])) == min(5, len(set(groups[codes == code])))


def validated(image, samples):
    model = RandomForest(trees=15).run(Context(), image, samples)
    return CrossValidate().run(Context(), image, samples, model), model


def test_labels_dealt_at_random_score_at_chance_though_the_forest_remembers_them():
    random = np.random.default_rng(0)
    image = image_of(random.normal(size=(3, 200, 1)) + random.normal(0, 0.01, (3, 200, 10)))
    strips = [(int(random.integers(1, 3)), box(0, row, 10, row + 1)) for row in range(200)]
    samples = samples_of(image.grid, *strips)
    accuracy, model = validated(image, samples)
    assert accuracy.basis == "cross_validated"
    assert accuracy.overall_accuracy == pytest.approx(0.5, abs=0.11)  # three standard errors

    remembered = assess(classify(image, model), samples)
    assert remembered.overall_accuracy > 0.99
    assert remembered.basis == "training"


def test_one_polygon_in_each_class_cannot_be_cross_validated():
    image = image_of(np.arange(40.0).reshape(4, 10))
    samples = samples_of(image.grid, ("a", box(0, 0, 10, 1)), ("b", box(0, 3, 10, 4)))
    with pytest.raises(UnsuitableInput, match="at least two polygons"):
        validated(image, samples)
