from typing import get_args

import numpy as np
import pytest
from scipy import ndimage

from tests.support.rasters import grid_of, image_of, map_of
from vereda.engine import ArrayRaster, Band, Context
from vereda.errors import UnsuitableInput
from vereda.segment import measures
from vereda.segment.objects import Attribute, ObjectAttributes, SegmentMajority, SegmentMeans


@pytest.fixture(autouse=True)
def small_squares(monkeypatch):
    monkeypatch.setattr(measures, "_SQUARE_PX", 7)


def segments_of(numbers):
    return image_of(np.asarray(numbers, np.uint32), nodata=0)


def test_attributes_match_scipy():
    rows, columns = np.indices((20, 24))
    numbers = (rows // 4 * 1000 + columns // 6 + 1) * (rows < 12)
    values = np.random.default_rng(0).uniform(5000, 5100, (3, 20, 24)).astype(np.float32)
    bands = tuple(Band(name=role, role=role) for role in ("red", "nir", "elevation"))
    image = image_of(values).described(bands=bands)
    result = ObjectAttributes(attributes=get_args(Attribute)).run(
        Context(), image, segments_of(numbers)
    )
    painted = result.read().floats()
    assert np.isnan(painted[:, 12:]).all()

    def by_band(statistic):
        keys, places = np.unique(numbers[:12], return_inverse=True)
        with np.errstate(invalid="ignore"):
            return np.array([statistic(np.float64(v), numbers, keys)[places] for v in values])

    red, nir, _ = means = by_band(ndimage.mean)
    expected = [
        *means,
        *by_band(ndimage.standard_deviation),
        *by_band(ndimage.maximum) - by_band(ndimage.minimum),
        *means[:2] / (red + nir),
        (red + nir) / 2,
        2 * abs(red - nir) / (red + nir),
        (nir - red) / (nir + red),
        np.full(red.shape, 24 * 900),
        np.full(red.shape, 20 / (4 * np.sqrt(24))),
    ]
    np.testing.assert_allclose(painted[:, :12], expected, rtol=1e-6)
    assert [band.name for band in result.bands[9:12]] == ["red ratio", "nir ratio", "brightness"]


def test_means_leave_gaps_out_and_take_coarser_layers_by_nearest_pixel():
    coarse = ArrayRaster.on(grid_of(1, 3, size=60), np.array([[10, 40, np.nan]]))
    means = SegmentMeans().run(Context(), coarse, segments_of([[1, 2, 2, 2, 2, 3]] * 2))
    np.testing.assert_equal(means.read().floats()[0, 0], [10, 30, 30, 30, np.nan, np.nan])


def test_majority_breaks_ties_by_confidence_and_then_by_code():
    classes = map_of([[2, 2, 1, 0, 0, 0, 3, 1, 3]])
    segments = segments_of([[5, 5, 5, 5, 5, 5, 9, 9, 0]])
    confidence = image_of([[0.1, 0.1, 0.9, 1, 1, 1, 0.8, 0.7, 1]])
    for scores, tied in ((None, 1), (confidence, 3)):
        voted = SegmentMajority().run(Context(), classes, segments, scores)
        assert voted.read().filled(0)[0, 0].tolist() == [2, 2, 2, 0, 0, 0, tied, tied, 0]
        assert voted.info.legend == classes.info.legend


def test_unsuitable_segments_are_refused():
    image = image_of(np.ones((2, 4, 4)))
    with pytest.raises(UnsuitableInput, match="one band"):
        SegmentMeans().run(Context(), image, image)
    with pytest.raises(UnsuitableInput, match="No segment"):
        SegmentMeans().run(Context(), image, segments_of(np.zeros((4, 4))))
