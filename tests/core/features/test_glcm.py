from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from skimage.feature import graycomatrix, graycoprops

from tests.support.rasters import image_of, in_blocks
from vereda.engine import Band, Context
from vereda.features.cooccurrence import MEASURES
from vereda.features.glcm import Glcm

# The image of Haralick, Shanmugam and Dinstein (1973), and its measures in the order of MEASURES.
HARALICK = [[0, 0, 1, 1], [0, 0, 1, 1], [0, 2, 2, 2], [2, 2, 3, 3]]
EXPECTED = {
    "0": [1.291666667, 1.039930556, 0.8083333333, 0.5833333333,
          0.4166666667, 2.094729048, 0.1458333333, 0.7195325543],
    "45": [1.222222222, 0.8395061728, 0.7777777778, 0.4444444444,
           0.4444444444, 2.043191871, 0.1481481481, 0.7352941176],
    "90": [1.166666667, 0.9722222222, 0.7, 1.0,
           0.6666666667, 2.094729048, 0.1388888889, 0.4857142857],
    "135": [1.222222222, 1.061728395, 0.5111111111, 1.777777778,
            1.111111111, 2.216102248, 0.1172839506, 0.1627906977],
    "all": [1.225694444, 0.9783468364, 0.6993055556, 0.9513888889,
            0.6597222222, 2.112188053, 0.1375385802, 0.5258329138],
}  # fmt: skip


def glcm(image, **params):
    return Glcm(**params).run(Context(), image)


def by_scikit_image(grey, levels):
    """Gaps are given an extra level, whose row and column are then dropped."""
    angles = np.radians([0, 45, 90, 135])
    counts = graycomatrix(np.where(grey < 0, levels, grey), [1], angles, levels + 1, symmetric=True)
    counts = counts[:levels, :levels][..., counts[:levels, :levels].any(axis=(0, 1, 2))]
    if not counts.size:
        return np.full(8, np.nan)
    return [graycoprops(counts, m.replace("second_moment", "ASM")).mean() for m in MEASURES]


@pytest.mark.parametrize("direction", EXPECTED)
def test_haralicks_example(direction):
    texture = glcm(image_of(HARALICK), window=7, levels=4, range=(0, 4), direction=direction)
    np.testing.assert_allclose(texture.read().values[:, 1, 2], EXPECTED[direction], rtol=1e-7)


@pytest.mark.parametrize(("window", "levels"), [(3, 2), (5, 8), (9, 32), (31, 32), (63, 256)])
def test_equals_scikit_image_at_edges_and_gaps(window, levels):
    random = np.random.default_rng(window)
    grey = random.integers(levels, size=(90, 80))
    grey[:40, :40] = levels - 1
    grey[45:][random.random((45, 80)) < 0.4] = -1
    found = (
        glcm(image_of(grey, -1), window=window, levels=levels, range=(0, levels)).read().floats()
    )
    radius = window // 2
    places = [
        (0, 0),
        (89, 79),
        (0, 79),
        (20, 20),
        *random.integers(80, size=(1500 // window // 4, 2)),
    ]
    for row, column in places:
        part = grey[
            max(row - radius, 0) : row + radius + 1, max(column - radius, 0) : column + radius + 1
        ]
        expected = by_scikit_image(part, levels) if grey[row, column] >= 0 else np.nan
        np.testing.assert_allclose(found[:, row, column], expected, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("other", [0, 255])
def test_the_largest_sums_fit_their_words(other):
    grey = np.where(np.indices((63, 63)).sum(axis=0) % 2, 255, other)
    found = glcm(image_of(grey), window=63, levels=256, range=(0, 256)).read().values[:, 31, 31]
    np.testing.assert_allclose(found, by_scikit_image(grey, 256), rtol=1e-6, atol=1e-7)


def test_a_pixel_without_neighbours_has_no_texture():
    values = np.full((5, 5), np.nan)
    values[2, 2] = 1
    assert not glcm(image_of(values)).read().band_valid.any()


@pytest.mark.parametrize("block_px", [1, 13, 65])
def test_no_seams(block_px):
    image = image_of(np.random.default_rng(0).normal(size=(70, 20)))
    texture = glcm(image, window=15)
    np.testing.assert_array_equal(in_blocks(texture, block_px), texture.read().floats())


def test_default_range_and_order_of_measures():
    values = np.random.default_rng(1).normal(size=(40, 40)).astype(np.float32)
    span = tuple(np.percentile(values.astype(float), [2, 98]))
    chosen = glcm(image_of(values), measures=["entropy", "mean"])
    assert [band.name for band in chosen.bands] == ["Band 1 entropy 9x9", "Band 1 mean 9x9"]
    every = glcm(image_of(values), range=span).read().values
    np.testing.assert_array_equal(chosen.read().values, every[[5, 0]])


@pytest.mark.parametrize(("units", "power"), [("intensity", 10), ("amplitude", 20)])
def test_radar_is_measured_in_decibels(units, power):
    decibels = np.random.default_rng(2).integers(-25, 0, (30, 30)) + 0.5
    linear = image_of(10 ** (decibels / power))
    linear.info = replace(linear.info, bands=(Band(name="HH", role="hh", units=units),))
    found, expected = (glcm(i, levels=25, range=(-25, 0)) for i in (linear, image_of(decibels)))
    np.testing.assert_array_equal(found.read().values, expected.read().values)


@pytest.mark.parametrize(
    "params", [{"window": 8}, {"window": 65}, {"range": (5, 5)}, {"measures": []}]
)
def test_wrong_parameters_are_refused(params):
    with pytest.raises(ValidationError):
        Glcm(**params)
