from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from shapely import Point, box
from sklearn.ensemble import RandomForestClassifier

from tests.support.rasters import image_of, samples_of
from vereda.classify.apply import classify
from vereda.classify.forest import RandomForest
from vereda.engine import Band, Context, Legend, LegendClass, Model
from vereda.errors import UnreadableFile, UnsuitableInput
from vereda.features.glcm import Glcm
from vereda.features.linear import Pca

VALUES = np.random.default_rng(0).normal(size=(3, 30, 40)).astype(np.float32)
IMAGE = image_of(VALUES)
SMALL = RandomForest(trees=9)


def strips(*labels):
    return samples_of(
        IMAGE.grid, *((n, box(0, 2 * k, 40, 2 * k + 2)) for k, n in enumerate(labels))
    )


def test_the_forest_is_scikit_learns_and_survives_a_file(tmp_path):
    RandomForest(trees=30, seed=4).run(Context(), IMAGE, strips(1, 2, 3)).save(
        tmp_path / "model.npz"
    )
    rows = VALUES.reshape(3, -1).T
    oracle = RandomForestClassifier(30, random_state=4).fit(rows[:240], np.repeat([1, 2, 3], 80))
    mapped = classify(IMAGE, Model.load(tmp_path / "model.npz")).read().values
    np.testing.assert_array_equal(mapped.ravel(), oracle.predict(rows))


def test_a_pickle_is_never_opened_as_a_model(tmp_path):
    np.savez(tmp_path / "model.npz", info=np.array([{}], object))
    with pytest.raises(UnreadableFile, match=r"model\.npz"):
        Model.load(tmp_path / "model.npz")


@pytest.mark.parametrize(
    ("codes", "dtype", "nodata"),
    [
        ((3, 12), "uint8", 0),
        ((3, 311), "uint16", 0),
        ((0, 1), "uint8", 255),
        ((0, 255), "uint16", 65535),
    ],
)
def test_codes_reach_the_map_unchanged(codes, dtype, nodata):
    mapped = classify(IMAGE, SMALL.run(Context(), IMAGE, strips(*codes)))
    block = mapped.read()
    assert (block.values.dtype, mapped.info.nodata) == (dtype, nodata)
    assert block.valid.all()
    assert set(np.unique(block.values)) == set(codes)


def test_sub_classes_are_mapped_as_their_parent():
    parents = {1: 9, 2: 9, 3: None, 9: None}
    legend = Legend.of(
        LegendClass(code=c, name=f"c{c}", colour="#000000", parent=p) for c, p in parents.items()
    )
    mapped = classify(IMAGE, SMALL.run(Context(), IMAGE, replace(strips(1, 2, 3), legend=legend)))
    assert mapped.info.legend.codes == np.unique(mapped.read().values).tolist() == [3, 9]


def test_a_class_that_misses_the_image_is_refused_unless_skipped():
    samples = samples_of(
        IMAGE.grid, ("a", box(0, 0, 9, 9)), ("b", box(9, 9, 19, 19)), ("far", Point(-5, 0))
    )
    with pytest.raises(UnsuitableInput, match=r"no usable training pixel for 'far'.*sample 3"):
        SMALL.run(Context(), IMAGE, samples)
    model = RandomForest(trees=3, skip_empty_classes=True).run(Context(), IMAGE, samples)
    assert "'far'" in " ".join(model.notes)


def test_bands_are_matched_by_role_not_position():
    bands = [Band(name=f"B{n}", role=role) for n, role in enumerate(["green", "red", "nir"])]
    image = IMAGE.described(bands=tuple(bands))
    model = SMALL.run(Context(), image, strips("a", "b"))
    expected = classify(image, model).read().values
    np.testing.assert_array_equal(classify(image.select([3, 1, 2]), model).read().values, expected)
    with pytest.raises(UnsuitableInput, match="'nir'"):
        classify(image.select([1, 2]), model)


def test_a_gap_counts_only_in_the_bands_that_are_used():
    values = VALUES.copy()
    values[2, 20, 5] = np.nan
    for bands, gaps in (([1, 2, 3], 1), ([1, 2], 0)):
        image = image_of(values).select(bands)
        assert (
            ~classify(image, SMALL.run(Context(), image, strips(1, 2))).read().valid
        ).sum() == gaps


@pytest.mark.parametrize(
    ("feature", "transfers"), [(Pca(), False), (Glcm(), False), (Glcm(range=(-2, 2)), True)]
)
def test_a_feature_fitted_to_another_scene_is_refused(feature, transfers):
    own, other = (feature.run(Context(), image) for image in (IMAGE, image_of(VALUES[::-1] * 2)))
    model = SMALL.run(Context(), own, strips(1, 2))
    with nullcontext() if transfers else pytest.raises(UnsuitableInput, match="do not compare"):
        assert classify(other, model).read().valid.all()
