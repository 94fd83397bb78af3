import numpy as np
import pytest
import shapely
from scipy.optimize import nnls

from tests.support.rasters import image_of, samples_of
from vereda.engine import Context
from vereda.errors import UnsuitableInput
from vereda.features.unmix import Mixture, Unmix

ENDMEMBERS = np.array(
    [
        [0.03, 0.06, 0.04, 0.45, 0.2, 0.08],
        [0.12, 0.18, 0.25, 0.3, 0.42, 0.38],
        [0.02, 0.02, 0.01, 0.01, 0.0, 0.0],
    ]
)


def unmixed(pure, others=(), **params):
    image = image_of(np.array([*pure, *others]).T[:, None])
    labelled = [(n + 1, shapely.Point(n + 0.5, 0.5)) for n in range(len(pure))]
    return Unmix(**params).run(Context(), image, samples_of(image.grid, *labelled))


def test_fractions_agree_with_pysptools():
    """The second pixel lies outside the endmembers' triangle, where clipping would be wrong."""
    pixels = [[0.055, 0.088, 0.097, 0.317, 0.226, 0.154], [0.02, 0.05, 0.02, 0.5, 0.17, 0.04]]
    found = unmixed(ENDMEMBERS, pixels).read().floats()[:, 0, 3:].T
    np.testing.assert_allclose(found, [[0.5, 0.3, 0.2, 0], [1, 0, 0, 0.03055050463]], atol=1e-6)


@pytest.mark.parametrize(("count", "bands"), [(2, 1), (3, 6), (5, 4), (7, 6), (12, 20)])
@pytest.mark.parametrize("scale", [1, 10_000])
def test_fractions_agree_with_non_negative_least_squares(count, bands, scale):
    random = np.random.default_rng(count)
    spectra = random.uniform(0, scale, (count, bands))
    blends = random.dirichlet([0.3] * count, 200) @ spectra
    pixels = (blends + random.normal(0, scale, blends.shape) * random.random((200, 1)) ** 4).T
    pixels = np.ascontiguousarray(pixels, np.float32)
    weighted = np.vstack([spectra.T, np.full(count, 1e5 * scale)])
    expected = [nnls(weighted, np.append(pixel, 1e5 * scale))[0] for pixel in pixels.T]
    np.testing.assert_allclose(Mixture(spectra).unmix(pixels)[:-1].T, expected, atol=1e-5)


def test_an_endmember_is_the_mean_of_its_class_and_other_classes_can_be_left_out():
    image = image_of([[[0.0, 2, 11, 6, 99]]])
    boxes = {"soil": (0, 0, 2, 1), "leaf": (2, 0, 3, 1), "cloud": (4, 0, 5, 1)}
    samples = samples_of(image.grid, *((name, shapely.box(*box)) for name, box in boxes.items()))
    result = Unmix(classes=["Soil", "leaf"]).run(Context(), image, samples)
    assert [band.name for band in result.bands] == ["soil fraction", "leaf fraction", "RMSE"]
    np.testing.assert_allclose(result.read().floats()[1, 0], [0, 0.1, 1, 0.5, 1], atol=1e-7)


def test_endmembers_without_a_single_answer_are_refused():
    with pytest.raises(UnsuitableInput, match="blend of the others"):
        unmixed([*ENDMEMBERS, ENDMEMBERS.mean(axis=0)])
    with pytest.raises(UnsuitableInput, match="takes 2 to 2 endmembers, not 3"):
        unmixed(ENDMEMBERS, bands=[4])
    with pytest.raises(UnsuitableInput, match="lies on a valid pixel"):
        unmixed([*ENDMEMBERS, np.full(6, np.nan)])
