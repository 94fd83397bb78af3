import numpy as np
import pytest
from scipy import ndimage

from tests.support.rasters import image_of
from vereda.classify.apply import classify
from vereda.classify.forest import RandomForest
from vereda.classify.smooth_edges import gaussian_taps
from vereda.engine import Context
from vereda.errors import UnsuitableInput
from vereda.features.multiscale import Multiscale
from vereda.features.neighbours import guided_mean, likeness
from vereda.simulate import simulate


def features_of(values, levels=4):
    made = Multiscale(levels=levels).run(Context(), image_of(values))
    names = [band.name for band in made.bands]
    return dict(zip(names, made.read().floats(), strict=True))


def noise(*shape):
    return np.random.default_rng(0).uniform(100, 200, shape).astype(np.float32)


def test_guided_mean_is_the_bilateral_filter():
    values, guide = np.split(noise(5, 12, 14) / 100, [2])
    valid, (offsets, weights) = noise(12, 14) > 120, gaussian_taps(1.5)
    found = guided_mean(values, valid, offsets, weights, guide, 3)
    for place in [(0, 0), (5, 6), (11, 12)]:
        spots = place + offsets
        inside = ((spots >= 0) & (spots < valid.shape)).all(axis=1)
        rows, columns = spots[inside].T
        unlike = ((guide[:, rows, columns].T - guide[:, *place]) ** 2).sum(axis=1)
        shares = weights[inside] * valid[rows, columns] * likeness(unlike, 3)
        expected = np.average(values[:, rows, columns], axis=1, weights=shares)
        np.testing.assert_allclose(found[:, *place], expected, rtol=1e-5)


def test_first_level_and_extremes_agree_with_scipy():
    found, inner = features_of(noise(3, 30, 30)), np.s_[3:-3, 3:-3]
    mean = ndimage.uniform_filter(found["PC1"], 3)
    np.testing.assert_allclose(found["PC1 mean 3 px"][inner], mean[inner], atol=1e-5)
    lowest = ndimage.minimum_filter(found["PC2"], 7)
    np.testing.assert_array_equal(found["PC2 lowest 7 px"][inner], lowest[inner])


def test_patch_means_stop_at_an_edge_that_plain_means_blur():
    values = noise(2, 40, 40) + 3000 * (np.arange(40) >= 20)
    found = features_of(values)
    step = {name: np.diff(plane[:, 19:21]).mean() for name, plane in found.items()}
    assert step["PC1 patch mean 31 px"] / step["PC1"] > 0.95
    assert step["PC1 mean 31 px"] / step["PC1"] < 0.2


@pytest.mark.parametrize(
    "values",
    [noise(1, 9, 9), noise(200, 20, 20), np.zeros((3, 9, 9)), -noise(2, 1, 30), noise(4, 1, 1)],
    ids=["one band", "many bands", "flat", "decibels in one row", "one pixel"],
)
def test_every_valid_pixel_gets_every_feature(values):
    found = features_of(values)
    assert np.isfinite(list(found.values())).all()
    assert len(found) < 300


def test_a_model_refuses_features_scaled_to_another_scene():
    one, other = simulate(128), simulate(128, seed=1)
    trained_on, offered = (Multiscale(levels=0).run(Context(), s.image) for s in (one, other))
    model = RandomForest(trees=2).run(Context(), trained_on, one.training)
    with pytest.raises(UnsuitableInput, match="'PC1' was made with the scaling"):
        classify(offered, model)
