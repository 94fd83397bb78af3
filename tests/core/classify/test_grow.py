import numpy as np
import pytest
import shapely

from tests.support.rasters import image_of
from vereda.classify.grow import grow_region, similar_pixels
from vereda.engine import Shapes
from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput


def centre_of(image, row, column):
    return tuple(map(float, image.grid.to_ground(column + 0.5, row + 0.5, WGS84)))


def test_the_distance_is_the_root_mean_square_over_bands():
    values = np.zeros((2, 3, 3))
    values[:, 0, 1] = 1, 7  # exactly 5
    values[:, 1, 0] = 2, 7
    values[0, 1, 2] = np.nan
    assert similar_pixels(values, 5).astype(int).tolist() == [[0, 1, 0], [0, 1, 0], [0, 1, 0]]


def test_a_region_keeps_its_holes_fills_specks_and_crosses_no_corner():
    values = np.full((1, 30, 30), 100, np.float32)
    values[0, 2:12, 2:14] = values[0, 12:15, 14:17] = 10
    values[0, 4:7, 4:7] = values[0, 9, 9] = 100
    image = image_of(values)
    region = grow_region(image, *centre_of(image, 3, 10), 5, radius_px=25)
    expected = np.zeros((30, 30), bool)
    expected[2:12, 2:14], expected[4:7, 4:7] = True, False
    covered = Footprints.of(Shapes(geometries=np.array([region.polygon]), crs=WGS84), image.grid)
    np.testing.assert_array_equal(covered.mask(image.grid.window), expected)
    assert region.pixel_count == 111


def test_a_region_stops_at_its_reach_and_at_the_edge():
    image = image_of(np.ones((1, 40, 40), np.float32))
    # Gauss's circle problem: 317 lattice points lie within a radius of 10.
    assert grow_region(image, *centre_of(image, 20, 20), 0, 10).pixel_count == 317
    assert grow_region(image, *centre_of(image, 0, 0), 0, 10).pixel_count == (317 - 1) // 4 + 11


@pytest.mark.parametrize("seed", range(5))
def test_a_ragged_region_is_a_valid_polygon(seed):
    image = image_of(np.random.default_rng(seed).random((1, 41, 41), np.float32))
    assert shapely.is_valid(grow_region(image, *centre_of(image, 20, 20), 0.45, 20).polygon)


def test_a_band_without_a_value_is_left_out_and_a_gap_is_refused():
    values = np.ones((2, 5, 5), np.float32)
    values[0], values[1, 0, 0] = np.nan, np.nan
    image = image_of(values)
    assert grow_region(image, *centre_of(image, 2, 2), 1, 1).pixel_count == 5
    for place in (centre_of(image, 0, 0), (100, 40)):
        with pytest.raises(UnsuitableInput, match="no data there"):
            grow_region(image, *place, 1, 1)
