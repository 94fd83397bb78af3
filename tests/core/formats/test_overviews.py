"""A Cloud Optimized GeoTIFF's overviews, against those that GDAL's own driver makes."""

import numpy as np
import pytest
import rasterio.shutil
from affine import Affine
from rasterio.crs import CRS

from vereda.engine import ArrayRaster, Grid, Legend, Window
from vereda.formats.geotiff import write_geotiff
from vereda.formats.masks import hidden

GRID = Grid(CRS.from_epsg(32617), Affine(30, 0, 6e5, 0, -30, 4e6), 301, 1030)


def gappy(bands, dtype, nodata):
    values = np.random.default_rng(0).integers(1, 9, (bands, 301, 1030)).astype(dtype)
    values[:, 40:91, 500:777] = np.nan if dtype == "float32" else 0
    image = ArrayRaster.on(GRID, values, nodata)
    return hidden(image, image, lambda block: block.values[0] == 0)


@pytest.mark.parametrize(
    ("bands", "dtype", "nodata"),
    [(2, "uint16", 0), (2, "uint8", None), (1, "float32", None), (17, "uint8", None)],
)
def test_overviews_average_the_valid_pixels(tmp_path, bands, dtype, nodata):
    image = gappy(bands, dtype, nodata)
    write_geotiff(image, tmp_path / "own.tif", cog=True)
    assert [file.name for file in tmp_path.iterdir()] == ["own.tif"]
    write_geotiff(image, tmp_path / "plain.tif")
    rasterio.shutil.copy(
        tmp_path / "plain.tif", tmp_path / "gdal.tif", driver="COG", resampling="average"
    )
    with rasterio.open(tmp_path / "own.tif") as file:
        assert file.overviews(1) == [2, 4, 8]
        assert (file.profile["interleave"] == "band") == (bands != 2)
    with (
        rasterio.open(tmp_path / "own.tif", overview_level=0) as own,
        rasterio.open(tmp_path / "gdal.tif", overview_level=0) as gdal,
    ):
        found, expected = own.read(masked=True), gdal.read(masked=True)
    assert found.mask[:, 21:44, 251:387].all()
    assert (found.mask != expected.mask).mean() < 0.003  # along the gap's edge
    assert np.ma.abs(found.astype(float) - expected).max() < 1e-3


@pytest.mark.parametrize("shape", [(1, 1030), (301, 1030)])
def test_a_mask_band_is_halved_with_its_values(tmp_path, shape):
    values = np.random.default_rng(0).choice(np.uint8([0, 100]), shape)
    image = ArrayRaster.on(GRID.part(Window(0, 0, *shape)), values)
    image = hidden(image, image, lambda block: block.values[0] == 0)
    write_geotiff(image, tmp_path / "image.tif", cog=True)
    for level in range(3):
        with rasterio.open(tmp_path / "image.tif", overview_level=level) as file:
            shown = file.read(masked=True)
        assert set(shown.compressed()) == {100}
        assert shown.count() > 0.35 * shown.size  # half, less sampling error on 128 pixels


def test_a_maps_overviews_hold_only_its_classes(tmp_path):
    codes = np.random.default_rng(0).choice(np.uint8([2, 90]), (301, 1030))
    class_map = ArrayRaster.on(GRID, codes, 0).described(legend=Legend().including([2, 90]))
    write_geotiff(class_map, tmp_path / "map.tif", cog=True)
    for level in range(3):
        with rasterio.open(tmp_path / "map.tif", overview_level=level) as file:
            assert np.unique(file.read()).tolist() == [2, 90]
