import sqlite3
from contextlib import closing

import numpy as np
import pyogrio.raw
import pytest
import shapely
from affine import Affine
from rasterio.features import rasterize
from scipy import ndimage

from tests.support.rasters import image_of
from vereda.engine import ArrayRaster, Grid, regions
from vereda.engine.grid import WGS84
from vereda.engine.ground import Ground
from vereda.formats.polygons import write_polygons


def read(path):
    about, _, binary, values = pyogrio.raw.read(path)
    return shapely.from_wkb(binary), dict(zip(about["fields"], values, strict=True))


@pytest.mark.parametrize("rows", [1, 3, 40])
@pytest.mark.parametrize("shares", [(0.1, 0.3, 0.6), (0.05, 0.8, 0.15)])
def test_each_connected_region_is_one_valid_polygon(rows, shares, tmp_path, monkeypatch):
    monkeypatch.setattr(regions, "_STRIP_PIXELS", rows * 30)
    values = np.random.default_rng(rows).choice(np.uint32([0, 7, 4e9]), (25, 30), p=shares)
    values[18:22] = 0
    raster = image_of(values, nodata=0)
    count = write_polygons(raster, tmp_path / "a.gpkg")
    outlines, fields = read(tmp_path / "a.gpkg")
    assert count == len(outlines) == sum(ndimage.label(values == v)[1] for v in (7, 4e9))
    assert shapely.is_valid(outlines).all()
    pairs = zip(outlines, fields["label"].tolist(), strict=True)
    back = rasterize(pairs, values.shape, transform=raster.grid.transform, dtype="float64")
    np.testing.assert_array_equal(back, values)
    np.testing.assert_allclose(fields["area_m2"], shapely.area(outlines))
    assert [file.name for file in tmp_path.iterdir()] == ["a.gpkg"]


def test_columns_follow_their_labels_and_names_cannot_clash(tmp_path):
    columns = {
        "FID": np.array(["nine", "two"], object),
        'a "b"': np.array([np.nan, 0.5]),
        "Label": np.ma.masked_equal([1, 0], 0),
    }
    raster = image_of(np.uint8([[2, 5, 9]]), nodata=0)
    write_polygons(raster, tmp_path / "a.gpkg", np.array([9, 2]), columns)
    with closing(sqlite3.connect(tmp_path / "a.gpkg")) as file:
        rows = file.execute('select label, FID_2, "a ""b""", Label_2 from polygons').fetchall()
    assert sorted(rows) == [(2, "two", 0.5, None), (5, None, None, None), (9, "nine", None, 1)]


def test_areas_in_degrees_are_on_the_ground(tmp_path):
    grid = Grid(WGS84, Affine(0.01, 0, 10, 0, -0.01, 60), 40, 40)
    values = np.tril(np.ones((40, 40), np.uint8))
    write_polygons(ArrayRaster.on(grid, values, nodata=0), tmp_path / "a.gpkg")
    expected = (Ground(grid).pixel_areas_m2(grid.window) * values).sum()
    assert read(tmp_path / "a.gpkg")[1]["area_m2"] == pytest.approx([expected], rel=1e-5)


def test_a_raster_of_gaps_gives_an_empty_layer(tmp_path):
    assert write_polygons(image_of(np.zeros((3, 3), np.uint8), nodata=0), tmp_path / "a.gpkg") == 0
    assert not len(read(tmp_path / "a.gpkg")[0])
