"""Stack, mosaic, terrain and rasterize."""

import subprocess
from dataclasses import replace
from shutil import which

import numpy as np
import pytest
import rasterio.features
import shapely
from affine import Affine

from tests.support.data import real_data
from tests.support.rasters import UTM, grid_of, image_of, samples_of
from vereda.engine import Acquisition, ArrayRaster, Band, Context, Grid, Window
from vereda.engine.grid import WGS84
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.prepare.mosaic import mosaic
from vereda.prepare.rasterize import Rasterize
from vereda.prepare.stack import Stack
from vereda.prepare.terrain import terrain

VALUES = np.random.default_rng(0).integers(1, 200, (2, 12, 12), "u1")


def test_stack_averages_finer_pixels_and_never_blends_flags():
    fine = ArrayRaster.on(grid_of(12, 12, 10), VALUES)
    fine = fine.described(bands=(Band(name="Band 1"), Band(name="QA", role="quality")))
    stacked = Stack().run(Context(), [image_of(VALUES[0, :4, :4]), fine])
    values = stacked.read().values
    np.testing.assert_allclose(values[1], VALUES[0].reshape(4, 3, 4, 3).mean(axis=(1, 3)), 1e-6)
    np.testing.assert_array_equal(values[2], VALUES[1, 1::3, 1::3])
    assert [band.name for band in stacked.bands] == ["Band 1 (1)", "Band 1 (2)", "QA"]
    assert Stack(pixels="finest").run(Context(), [stacked, fine]).grid.matches(fine.grid)


def test_stack_refuses_an_image_of_another_place():
    far = ArrayRaster.on(grid_of(12, 12).part(Window(0, 99, 12, 12)), VALUES)
    with pytest.raises(UnsuitableInput, match="Image 2 lies outside"):
        Stack().run(Context(), [image_of(VALUES), far])


def test_mosaic_puts_tiles_back_together():
    whole = image_of(VALUES)
    tiles = [warp(whole, whole.grid.part(w)) for w in (Window(5, 0, 7, 12), Window(0, 0, 8, 12))]
    for overlap in ("first", "mean"):
        joined = mosaic(tiles, overlap)
        assert joined.grid.matches(whole.grid)
        np.testing.assert_array_equal(joined.read().values, VALUES)


def test_mosaic_fills_gaps_with_whole_spectra_and_drops_one_scenes_sun():
    first = image_of(np.array([[[1, 0]], [[2, 2]]], "u1"), nodata=0)
    first = first.described(acquisition=Acquisition(sensor="TM", sun_elevation_deg=40))
    second = image_of(np.full((2, 1, 2), 8, "u1")).described(acquisition=Acquisition(sensor="TM"))
    assert mosaic([first, second]).read().values.tolist() == [[[1, 8]], [[2, 8]]]
    assert mosaic([first, second], "mean").read().values.tolist() == [[[4.5, 8]], [[5, 8]]]
    assert mosaic([first, second]).info.acquisition == Acquisition(sensor="TM")
    with pytest.raises(UnsuitableInput, match="same bands"):
        mosaic([first, second.select([1])])


@pytest.mark.parametrize(
    "grid",
    [
        grid_of(9, 9),
        Grid(UTM, Affine(30, 0, 5e5, 0, 20, 96e5) @ Affine.rotation(25), 9, 9),
        Grid(WGS84, Affine(0.0003, 0, -51, 0, -0.0003, -60), 9, 9),
    ],
)
def test_terrain_of_a_plane_on_any_grid(grid):
    east, north = grid.to_ground(*np.indices((9, 9))[::-1] + 0.5, UTM)
    heights = 0.3 * (east - east.min()) + 0.4 * (north - north.min())
    heights[4, 4] = np.nan
    slope, aspect = terrain(ArrayRaster.on(grid, heights), ["slope", "aspect"]).read().floats()
    known = np.isfinite(heights)
    np.testing.assert_allclose(slope[known], np.degrees(np.arctan(0.5)), atol=0.02)  # UTM's scale
    np.testing.assert_allclose(aspect[known], 180 + np.degrees(np.arctan2(3, 4)), atol=0.02)


def test_level_ground_keeps_its_pixels():
    block = terrain(image_of(np.ones((3, 3))), ["slope", "aspect", "northness"]).read()
    assert block.floats()[:, 1, 1].tolist() == [0, -1, 0]


@pytest.mark.skipif(not which("gdaldem"), reason="GDAL's programs are not installed")
@pytest.mark.parametrize("measure", ["slope", "aspect"])
def test_terrain_matches_gdal(tmp_path, measure):
    dem = real_data("amazon-tm") / "srtm.tif"
    subprocess.run(["gdaldem", measure, "-q", dem, tmp_path / "gdal.tif"], check=True)
    theirs = open_image([tmp_path / "gdal.tif"]).read()
    ours = terrain(open_image([dem]), [measure]).read().values[:, theirs.valid]
    np.testing.assert_allclose((ours - theirs.values[:, theirs.valid] + 1) % 360, 1, atol=0.01)


def test_a_real_dem_in_two_tiles_and_another_crs_joins_its_scene():
    folder = real_data("costa-rica-tm")
    dem = mosaic([open_image([path]) for path in sorted(folder.glob("aster*.tif"))])
    layers = [open_image([folder / "L5TSR_2001.tif"]), terrain(dem, ["elevation", "slope"])]
    block = Stack().run(Context(), layers).read()
    assert block.valid.mean() > 0.9
    assert 1064 <= block.values[4, block.valid].min() < block.values[4, block.valid].max() <= 1721


def test_rasterize_matches_rasterio():
    image, triangle = image_of(VALUES), shapely.Polygon([(1.2, 1.1), (9.7, 2.3), (3.1, 10.6)])
    samples = samples_of(image.grid, (7, triangle), (3, shapely.Point(11.5, 11.5)))
    expected = rasterio.features.rasterize(
        [(triangle, 7), (shapely.Point(11.5, 11.5), 3)], (12, 12)
    )
    codes = Rasterize(classes="codes").run(Context(), image, samples=samples).read()
    np.testing.assert_array_equal(codes.filled(0)[0], expected)
    bands = Rasterize().run(Context(), image, samples=samples).read()
    np.testing.assert_array_equal(bands.floats(), [expected == 3, expected == 7])
    with pytest.raises(UnsuitableInput, match="No shape"):
        Rasterize().run(Context(), image, shapes=replace(samples, crs=UTM.from_epsg(32622)))
