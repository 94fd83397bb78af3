import numpy as np
import pytest
from affine import Affine
from rasterio.crs import CRS
from rasterio.warp import Resampling, reproject

from tests.support.rasters import image_of, in_blocks, map_of
from vereda.engine import Grid, Window
from vereda.engine.warp import warp

VALUES = np.random.default_rng(0).normal(size=(2, 60, 70)).astype(np.float32)


@pytest.mark.parametrize("method", ["nearest", "bilinear", "cubic"])
def test_resampling_matches_gdal(method):
    image = image_of(VALUES)
    turned = image.grid.transform @ Affine.translation(20.3, 8.1) @ Affine.rotation(20)
    grid = Grid(image.grid.crs, turned @ Affine.scale(0.4), 70, 80)
    expected = np.empty((2, 70, 80), np.float32)
    places = {"src_transform": image.grid.transform, "dst_transform": grid.transform}
    reproject(
        VALUES,
        expected,
        src_crs=grid.crs,
        dst_crs=grid.crs,
        resampling=Resampling[method],
        **places,
    )
    np.testing.assert_allclose(in_blocks(warp(image, grid, method), 23), expected, atol=1e-5)


def test_another_projection_takes_the_pixel_under_each_centre():
    image = image_of(np.arange(4200).reshape(60, 70))
    west, _, _, north = image.grid.lonlat_bounds
    grid = Grid(CRS.from_epsg(4326), Affine(2e-4, 0, west - 1e-3, 0, -2e-4, north), 100, 110)
    centres = grid.to_ground(*(np.indices((100, 110))[::-1] + 0.5))
    columns, rows = np.floor(image.grid.to_pixels(*centres, grid.crs))
    inside = (rows >= 0) & (rows < 60) & (columns >= 0) & (columns < 70)
    expected = np.where(inside, rows * 70 + columns, np.nan)
    differing = ~np.isclose(in_blocks(warp(image, grid), 29)[0], expected, equal_nan=True)
    assert differing.mean() < 1e-3  # interpolated positions can tip a centre that lies on an edge


def test_classes_are_never_averaged():
    mapped = map_of([[1, 9], [9, 1]])
    finer = Grid(mapped.grid.crs, mapped.grid.transform @ Affine.scale(0.25), 8, 8)
    assert set(np.unique(warp(mapped, finer, "cubic").read().values)) == {1, 9}


def test_reading_past_the_edge_gives_gaps():
    block = image_of(VALUES).read(Window(-1, 68, 3, 4))
    np.testing.assert_array_equal(block.valid, [[0, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0]])
    np.testing.assert_array_equal(block.values[:, 1:, :2], VALUES[:, :2, 68:])
