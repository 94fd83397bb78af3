import numpy as np
import pytest
from affine import Affine
from pyproj import Geod
from rasterio.crs import CRS
from shapely import Point, box

from tests.support.rasters import map_of, samples_of
from vereda.assess.areas import class_areas
from vereda.assess.held_out import assess
from vereda.engine import Grid, Legend
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput

NAMED = Legend().including(["forest", "water"])


def test_rows_are_the_map_and_classes_are_matched_by_name():
    mapped = map_of([[1, 1, 1, 2, 0]], NAMED)
    reference = samples_of(mapped.grid, ("Water ", box(1, 0, 5, 1)), ("burnt", box(0, 0, 1, 1)))
    accuracy = assess(mapped, reference)
    assert accuracy.classes == ["forest", "water", "burnt"]
    assert accuracy.matrix == [[0, 2, 1], [0, 1, 0], [0, 0, 0]]
    assert accuracy.users_accuracy == [0, 1, None]
    assert "on nodata: 1 pixel of sample 1" in " ".join(accuracy.notes)


def test_a_map_without_names_is_matched_by_code():
    mapped = map_of([[3, 12, 12]])
    accuracy = assess(mapped, samples_of(mapped.grid, (12, box(0, 0, 2, 1)), (7, box(2, 0, 3, 1))))
    assert (accuracy.codes, accuracy.matrix) == ([3, 7, 12], [[0, 0, 1], [0, 0, 0], [0, 1, 1]])
    with pytest.raises(UnsuitableInput, match="class codes"):
        assess(mapped, samples_of(mapped.grid, ("forest", box(0, 0, 2, 1))))


def test_intervals_resample_polygons_not_pixels():
    # Twenty strips, each wholly right or wholly wrong: 20 observations, however many pixels.
    mapped = map_of(np.repeat([[1]] * 15 + [[2]] * 5, 200, axis=1))
    strips = [(1, box(0, row, 200, row + 1)) for row in range(20)]
    accuracy = assess(mapped, samples_of(mapped.grid, *strips))
    # The 2.5% and 97.5% points of a binomial with n = 20 and p = 0.75, give or take one strip.
    assert accuracy.overall_interval == pytest.approx((11 / 20, 18 / 20), abs=0.051)
    assert accuracy.kappa_variance is None


def test_no_error_in_the_sample_gives_no_interval():
    mapped = map_of([[1, 2]])
    accuracy = assess(mapped, samples_of(mapped.grid, (1, Point(0.5, 0.5)), (2, Point(1.5, 0.5))))
    assert (accuracy.overall_accuracy, accuracy.overall_interval) == (1, None)


def test_class_names_stay_text_in_a_spreadsheet():
    mapped = map_of([[1, 1]], Legend().including(["=1+1"]))
    csv = assess(mapped, samples_of(mapped.grid, ("=1+1", box(0, 0, 2, 1)))).to_csv().decode()
    assert csv.count("=1+1") == csv.count("'=1+1") == 2


@pytest.mark.parametrize(
    ("crs", "transform"),
    [(4326, Affine(0.01, 0, 10, 0, -0.01, 61)), (3857, Affine(1000, 0, 1e6, 0, -1000, 8.5e6))],
)
def test_areas_are_on_the_ellipsoid_where_the_projection_distorts(crs, transform):
    grid = Grid(CRS.from_epsg(crs), transform, 700, 40)
    mapped = map_of(np.ones((700, 40))).described(grid=grid)
    square_metres, _ = Geod(ellps="WGS84").polygon_area_perimeter(*grid.outline(WGS84))
    assert class_areas(mapped).total_ha == pytest.approx(abs(square_metres) / 1e4, rel=1e-5)
