import numpy as np
import pytest
from scipy.stats import multivariate_normal
from shapely import box

from tests.support.rasters import image_of, samples_of
from vereda.classify.apply import classify
from vereda.classify.mlc import Gaussians, MaximumLikelihood
from vereda.engine import Context
from vereda.errors import UnsuitableInput


def trained(values, rows_per_class=1):
    """Each class is the next rows of the image."""
    image, width = image_of(values), values.shape[-1]
    strips = [
        (name, box(0, k * rows_per_class, width, (k + 1) * rows_per_class))
        for k, name in enumerate(["a", "b", "c"])
    ]
    model = MaximumLikelihood().run(Context(), image, samples_of(image.grid, *strips))
    return model, classify(image, model).read().values[0]


def test_posteriors_match_numerical_integration():
    statistics = {
        "means": np.array([[10.0, 20], [13, 18]]),
        "covariances": np.array([[[4.0, 1], [1, 3]], [[6, -2], [-2, 5]]]),
        "varying": np.ones(2, bool),
    }
    scores = Gaussians.of(statistics).scores(np.array([[12], [20]], np.float32))
    assert scores[:, 0] == pytest.approx([0.5716269686, 0.4283730314], rel=1e-6)  # float32


@pytest.mark.parametrize("bands", [1, 2, 6, 13])
def test_float32_changes_under_one_label_in_ten_thousand(bands):
    # Strongly correlated 16-bit bands, far from zero, in classes that overlap.
    random = np.random.default_rng(bands)
    values = 20_000 + random.normal(0, 900, (1, 201, 333)) + random.normal(0, 25, (bands, 201, 333))
    values[:, :3] += random.normal(0, 15, (bands, 3, 1))
    values = values.astype(np.uint16)
    densities = [
        multivariate_normal(values[:, k].mean(axis=1), np.cov(values[:, k])).logpdf(
            values.reshape(bands, -1).T
        )
        for k in range(3)
    ]
    expected = 1 + np.argmax(densities, axis=0)
    assert np.mean(trained(values)[1].ravel() != expected) < 1e-4


@pytest.mark.parametrize("fault", ["repeated band", "saturated class", "constant band"])
def test_a_singular_covariance_is_mended_and_named(fault):
    values = np.random.default_rng(0).normal(size=(3, 3, 50)) + np.array([0, 20, 40])[:, None]
    if fault == "repeated band":
        values[2] = values[0]
    elif fault == "saturated class":
        values[2, 1] = 255
    else:
        values[2] = 7
    model, mapped = trained(values)
    assert (mapped == [[1], [2], [3]]).all()
    named = {"repeated band": "a, b and c is singular", "saturated class": "of b is singular"}
    assert named.get(fault, "every training pixel: Band 3") in " ".join(model.notes)


def test_a_class_with_too_few_pixels_is_refused_by_name():
    with pytest.raises(UnsuitableInput, match=r"at least 5 training pixels.*'a' has 4"):
        trained(np.random.default_rng(0).normal(size=(4, 3, 4)))
