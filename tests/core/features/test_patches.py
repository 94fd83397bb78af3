import csv

import numpy as np
import pytest
import rasterio
from affine import Affine
from pyproj import Geod
from rasterio.crs import CRS
from scipy import ndimage
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist

from tests.support.data import real_data
from tests.support.rasters import UTM, grid_of, image_of, map_of
from vereda.engine import Context, Grid
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.features import _patchwork, patches
from vereda.features.patches import METRICS, PatchMetrics, patch_metrics

WORKED_MAP = [
    [1, 1, 1, 1, 2, 2, 2, 1],
    [1, 1, 1, 1, 2, 2, 2, 2],
    [1, 1, 1, 1, 2, 3, 2, 2],
    [1, 1, 1, 2, 2, 3, 2, 2],
    [2, 2, 2, 1, 2, 3, 2, 2],
    [2, 2, 2, 2, 2, 3, 2, 1],
    [1, 1, 2, 2, 2, 3, 2, 1],
]
# Worked from the definitions for 30 m cells; pylandstats 3.1.0 confirms the seven that it has.
WORKED = {
    (0, 0): [1.44, 600, 46.424268, 416.66667, 1.25, 1.0466097, 0.503126, 0.6458333, 0.36, 84.85281],
    (0, 7): [0.09, 120, 15, 1333.3333, 1, 1, 0, 0, 0, 120],
    (5, 7): [0.18, 180, 15, 1000, 1, 1.0157137, 0.4907042, 0.1666667, 0, 123.69317],
    (6, 0): [0.18, 180, 15, 1000, 1, 1.0157137, 0.4907042, 0.1666667, 0, 84.85281],
    (0, 4): [2.7, 1320, 79.589433, 488.88889, 2, 1.1366767, 0.5708181, 0.5777778, 0.18, np.nan],
    (2, 5): [0.45, 360, 36, 800, 1.2, 1.0698762, 0.7551462, 0.2666667, 0, np.nan],
}


def measured(values, grid=None, **params):
    class_map = map_of(values).described(grid=grid or grid_of(*np.shape(values)))
    found = PatchMetrics(**params).run(Context(), class_map)
    return dict(zip([band.name for band in found.bands], found.read().floats(), strict=True))


def test_the_worked_example():
    found = measured(WORKED_MAP)
    for cell, expected in WORKED.items():
        np.testing.assert_allclose([found[name][cell] for name in METRICS], expected, 1e-6)


@pytest.mark.parametrize(
    ("name", "table"),
    [("landscape", "landscape.patch"), ("augusta_nlcd", "augusta_nlcd.patch.csv")],
)
def test_every_patch_matches_fragstats(name, table):
    folder = real_data("fragstats")
    with rasterio.open(folder / f"{name}.tif") as source:
        values, grid = source.read(1), Grid(source.crs, source.transform, *source.shape)
    lines = (folder / table).read_text().replace(" ", "").splitlines()
    rows, found = list(csv.DictReader(lines)), measured(values, grid)
    firsts = []
    for code in np.unique(values):
        labels = ndimage.label(values == code, np.ones((3, 3)))[0]
        firsts += np.unique(labels, return_index=True)[1][1:].tolist()
    # FRAGSTATS numbers patches in the order of their first cells.
    rows.sort(key=lambda row: int(row["PID"]))
    assert len(rows) == len(firsts)
    for metric in METRICS:
        expected = np.array([float(row[metric.upper()]) for row in rows])
        ours = found[metric].ravel()[sorted(firsts)]
        if metric == "gyrate":  # FRAGSTATS departs from its own definition on irregular patches
            np.testing.assert_allclose(ours, expected, atol=0.5 * grid.transform.a)
            assert np.median(np.abs(ours / expected - 1)) < 0.002
        elif metric == "core":  # and omits a few core cells of ragged ones
            assert (ours > expected - 1e-4).all()
            assert np.isclose(ours, expected, 1e-6, 1e-5).mean() > 0.99
            assert ours.sum() == pytest.approx(expected.sum(), 0.002)
        else:
            np.testing.assert_allclose(ours, expected, 1e-6, 1e-4, err_msg=metric)


@pytest.mark.parametrize(("connectivity", "depth", "height_m"), [(8, 1, 30), (4, 3, 75)])
def test_matches_brute_force_across_tiles_and_gaps(connectivity, depth, height_m, monkeypatch):
    monkeypatch.setattr(_patchwork, "_TILE_PX", 16)
    monkeypatch.setattr(_patchwork, "_BATCH", 500)
    random = np.random.default_rng(1)
    values = np.digitize(ndimage.gaussian_filter(random.normal(size=(70, 96)), 3), [-0.1, 0, 0.1])
    specks = random.random(values.shape) < 0.02
    values[specks] = random.integers(1, 12, specks.sum())
    grid = Grid(UTM, Affine(30, 0, 500_000, 0, -height_m, 9_600_000), *values.shape)
    found = measured(values, grid, connectivity=connectivity, depth=depth)
    assert all(np.isnan(band[values == 0]).all() for band in found.values())
    size, touching = (
        np.array([height_m, 30]),
        ndimage.generate_binary_structure(2, connectivity // 4),
    )
    for code in np.unique(values[values > 0]):
        labels, count = ndimage.label(values == code, touching)
        for patch in (labels == number for number in range(1, count + 1)):
            cells, others = np.argwhere(patch), np.argwhere((labels > 0) & ~patch)
            corners = np.concatenate([cells + step for step in np.ndindex(2, 2)])
            area, padded = len(cells) * size.prod(), np.pad(patch, 1)
            span = pdist(np.unique(corners, axis=0) * size).max()
            expected = {
                "area": area / 1e4,
                "perim": np.diff(padded, axis=0).sum() * 30 + np.diff(padded).sum() * height_m,
                "core": ndimage.binary_erosion(patch, iterations=depth).sum() * size.prod() / 1e4,
                "enn": cKDTree(others * size).query(cells * size)[0].min(),
            }
            if len(cells) > 1:
                expected["circle"] = 1 - area / (np.pi * span**2 / 4)
                expected["gyrate"] = np.hypot(*((cells - cells.mean(axis=0)) * size).T).mean()
            for metric, value in expected.items():
                assert np.allclose(found[metric][patch], value, 1e-5), metric


def test_a_grid_in_degrees_is_measured_on_the_ellipsoid():
    grid = Grid(CRS.from_epsg(4326), Affine(0.001, 0, 10, 0, -0.001, 60), 20, 30)
    area, perimeter = Geod(ellps="WGS84").polygon_area_perimeter(
        [10, 10, 10.03, 10.03], [60, 59.98, 59.98, 60]
    )
    found = measured(np.ones((20, 30)), grid)
    assert found["area"][0, 0] == pytest.approx(area / 1e4, 1e-4)
    assert found["perim"][0, 0] == pytest.approx(perimeter, 1e-4)


def test_frac_is_in_cells_below_a_metre():
    class_map = map_of(WORKED_MAP).described(grid=grid_of(7, 8, 0.5))
    found = patch_metrics(class_map, ["frac"])
    assert found.read().values[0, 0, 0] == pytest.approx(2 * np.log(20 / 4) / np.log(16))
    assert "in pixels" in found.notes[0]


def test_bands_come_as_asked_and_a_lone_patch_can_take_the_diagonal():
    found = measured(WORKED_MAP, metrics=["ENN", "area", "enn"], fill_lone_enn=True)
    assert list(found) == ["enn", "area"]
    assert found["enn"][2, 5] == pytest.approx(30 * np.hypot(7, 8))


def test_a_single_pixel_and_an_empty_map():
    assert measured([[1]])["perim"] == 120
    empty = map_of([[0, 0]], map_of([[1]]).info.legend)
    assert not patch_metrics(empty).read().band_valid.any()


def test_refusals(monkeypatch):
    with pytest.raises(UnsuitableInput, match="class map"):
        patch_metrics(image_of(np.ones((3, 3))))
    monkeypatch.setattr(patches, "_MAX_VALUES", 30)
    with pytest.raises(LimitExceeded, match="majority filter"):
        measured(WORKED_MAP)
