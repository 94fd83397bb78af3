import numpy as np
import pytest
import shapely
from affine import Affine
from pyproj import Geod
from rasterio.crs import CRS
from scipy.ndimage import distance_transform_edt

from tests.support.data import real_data
from tests.support.rasters import UTM, image_of, in_blocks, map_of, on_ground
from vereda.engine import ArrayRaster, Band, Context, Grid, Shapes
from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples
from vereda.prepare.distance import ShapeDistance, ShoreDistance
from vereda.prepare.euclidean import distances_to
from vereda.prepare.water import WaterMask, otsu_threshold


def coast(wet):
    """An image that is water where `wet` is 1, land where it is 0, and a gap where it is NaN."""
    bands = (Band(name="g", role="green"), Band(name="s", role="swir1"))
    # The water's SWIR is further below 0 than its green is above, as over-correction leaves it.
    return image_of([0.06 - 0.05 * wet, 0.2 - 0.22 * wet]).described(bands=bands)


def test_specks_go_and_gaps_take_the_other_scenes_majority():
    wet = np.zeros((30, 40))
    wet[:, 20:], wet[2:5, 2:5] = 1, 1
    speckled = wet.copy()
    speckled[10:12, 5:9], speckled[10:12, 30:34], speckled[20:26, 15:25] = 1, 0, np.nan
    alone = WaterMask().run(Context(), coast(speckled)).read().floats()[0]
    np.testing.assert_array_equal(alone, wet + 0 * speckled)
    filled = WaterMask().run(Context(), coast(speckled), [coast(wet), coast(1 - wet), coast(wet)])
    np.testing.assert_array_equal(filled.read().floats()[0], wet)


def test_otsu_leaves_the_least_variance_within_classes():
    random = np.random.default_rng(0)
    index = np.r_[random.normal(-0.3, 0.15, 3000), random.normal(0.4, 0.15, 1000)]
    cuts = np.linspace(-0.2, 0.3, 251)
    within = [sum(s.var() * len(s) for s in (index[index < c], index[index >= c])) for c in cuts]
    assert otsu_threshold(index) == pytest.approx(cuts[np.argmin(within)], abs=0.01)


@pytest.mark.parametrize("method", ["fixed", "otsu"])
def test_amazon_water_agrees_with_its_labels(method):
    folder = real_data("amazon-tm")
    water = WaterMask(method=method).run(Context(), open_image(list(folder.glob("*MTL.txt"))))
    samples = read_samples(folder / "test.gpkg", "class")
    owners = Footprints.of(samples, water.grid).paint(water.grid.window)[0]
    truth = samples.codes[owners[owners >= 0]] == samples.legend.find("water").code
    assert (water.read().values[0][owners >= 0] == truth).mean() > 0.99


@pytest.mark.parametrize("density", [1e-4, 0.02, 0.6])
def test_distances_are_exact_across_strips(density):
    targets = np.random.default_rng(1).random((900, 70)) < density
    targets[200:800] = False
    grid = Grid(UTM, Affine(10, 0, 500_000, 0, -25, 9_600_000), 900, 70)
    found = in_blocks(distances_to(ArrayRaster.on(grid, np.uint8(targets)), Context()), 100)[0]
    np.testing.assert_allclose(found, distance_transform_edt(~targets, (25, 10)), 1e-6)


def test_shore_is_signed_and_a_gap_is_no_shore():
    found = ShoreDistance(water=[2]).run(Context(), map_of([[1, 1, 2, 2, 0, 2]])).read().floats()
    np.testing.assert_array_equal(found[0, 0], [-60, -30, 30, 60, np.nan, 120])
    shoreless = ShoreDistance(water=[2]).run(Context(), map_of([[2, 2, 0]]))
    assert not shoreless.read().valid.any()
    assert "no shore" in shoreless.notes[0]


def distance_to(geometry, grid):
    shapes = Shapes(geometries=np.array([on_ground(geometry, grid)]), crs=grid.crs)
    image = ArrayRaster.on(grid, np.ones((grid.height, grid.width)))
    return ShapeDistance().run(Context(), image, shapes).read().floats()[0]


def test_distance_to_a_line_is_within_a_pixel_of_geometry():
    road, (rows, columns) = shapely.LineString([(3, 2), (50, 31), (10, 55)]), np.indices((60, 60))
    grid = image_of(rows).grid
    exact = 30 * shapely.distance(road, shapely.points(columns + 0.5, rows + 0.5))
    np.testing.assert_allclose(distance_to(road, grid), exact, atol=30 * 0.71)
    assert np.isnan(distance_to(shapely.Point(-9, -9), grid)).all()


@pytest.mark.parametrize(
    "grid",
    [
        Grid(WGS84, Affine(0.001, 0, 10, 0, -0.001, 60), 90, 90),
        Grid(CRS.from_epsg(3857), Affine(100, 0, 1e6, 0, -100, 8.4e6), 90, 90),
    ],
)
def test_distances_are_ground_metres(grid):
    rows, columns = np.indices((90, 90)) + 0.5
    start = grid.to_ground(0 * columns + 10.5, 0 * rows + 20.5, WGS84)
    geodesic = Geod(ellps="WGS84").inv(*start, *grid.to_ground(columns, rows, WGS84))[2]
    np.testing.assert_allclose(distance_to(shapely.Point(10.5, 20.5), grid), geodesic, 1e-3)


def test_slanted_pixels_are_refused():
    sinusoidal = CRS.from_proj4("+proj=sinu +R=6371007.181")
    with pytest.raises(UnsuitableInput, match="slanted"):
        distance_to(
            shapely.Point(1, 1), Grid(sinusoidal, Affine(232, 0, -6e6, 0, -232, -13e5), 9, 9)
        )
