"""Images that belong to no product: formats, masks, placement and presets."""

import subprocess
import sys

import numpy as np
import pytest
import rasterio
from affine import Affine
from rasterio.control import GroundControlPoint

from tests.support.data import real_data
from tests.support.rasters import UTM, grid_of, write_tiff
from vereda.errors import UnreadableFile, UnsuitableInput
from vereda.formats.companions import with_companions
from vereda.formats.hints import date_in, role_in
from vereda.formats.images import open_image
from vereda.formats.importing import read_scenes
from vereda.formats.options import ImportOptions

PIXELS = np.random.default_rng(0).integers(1, 250, (4, 60, 70), "u1")


def imported(*paths, **options):
    ((_, image),) = read_scenes(paths, paths[0].parent / "scratch", ImportOptions(**options))
    return image


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.jp2", {"driver": "JP2OpenJPEG", "reversible": "YES", "quality": 100}),
        ("a.img", {"driver": "HFA"}),
        ("a.img", {"driver": "HFA", "use_spill": "YES"}),
        ("a.dat", {"driver": "ENVI", "interleave": "bil"}),
        ("a", {"driver": "ENVI"}),
        ("a.png", {"driver": "PNG"}),
        ("Área #1 (50%).TIF", {}),
    ],
)
def test_formats_give_the_same_image(tmp_path, name, options):
    path = write_tiff(tmp_path / name, PIXELS[:3], **options)
    assert set(with_companions([path])) == set(tmp_path.iterdir())
    for image in (open_image([path]), imported(*tmp_path.iterdir())):
        np.testing.assert_array_equal(image.read().values, PIXELS[:3])
        assert image.grid.matches(grid_of(60, 70))


def test_envi_by_its_header_and_cut_short(tmp_path):
    path = write_tiff(tmp_path / "a.bsq", PIXELS, driver="ENVI")
    assert len(open_image([tmp_path / "a.hdr"]).bands) == 4
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UnreadableFile, match="shorter than"):
        open_image([path])


@pytest.mark.parametrize(("count", "tagged"), [(3, True), (3, False), (4, False)])
def test_true_alpha_is_a_mask(tmp_path, count, tagged):
    alpha = np.full((1, 60, 70), 255, "u1")
    alpha[0, :, :20] = 0
    values = np.concatenate([PIXELS[:count], alpha])
    image = open_image(
        [
            write_tiff(
                tmp_path / "a.tif",
                values,
                photometric="rgb" if tagged else "minisblack",
                alpha="yes" if tagged else "unspecified",
            )
        ]
    )
    assert len(image.bands) == count
    np.testing.assert_array_equal(image.read().valid, alpha[0] > 0)


def test_near_infrared_tagged_as_alpha_stays_a_band(tmp_path):
    values = PIXELS.copy()
    values[3, 20:30] = 0  # water
    image = open_image([write_tiff(tmp_path / "a.tif", values, photometric="rgb", alpha="yes")])
    assert [band.role for band in image.bands] == [None] * 4
    assert image.read().valid.all()


def test_a_cloud_mask_in_the_last_band_is_not_alpha(tmp_path):
    values = PIXELS.copy()
    values[3], values[:3, :, :20], values[3, :, :20] = 0, 7, 255
    path = write_tiff(tmp_path / "a.tif", values, photometric="minisblack")
    assert len(open_image([path]).bands) == 4


@pytest.mark.parametrize("corner", [np.s_[:, :20, :20], np.s_[:, -20:, :20], np.s_[:, :, -3:]])
def test_a_black_border_is_masked_unless_kept(tmp_path, corner):
    values = PIXELS.copy()
    values[corner] = values[0, 30, 30] = 0
    path = write_tiff(tmp_path / "a.tif", values)
    np.testing.assert_array_equal(open_image([path]).select([1]).read().valid, values[1] > 0)
    assert open_image([path], ImportOptions(keep_border=True)).read().valid.all()
    assert open_image([write_tiff(tmp_path / "dem.tif", values[0])]).read().valid.all()


@pytest.mark.parametrize(
    "transform",
    [Affine(30, 0, 5e5, 0, 30, 96e5), Affine(30, 0, 5e5, 0, -30, 96e5) @ Affine.rotation(25)],
)
def test_an_import_turns_the_grid_north_up(tmp_path, transform):
    path = write_tiff(tmp_path / "a.tif", PIXELS, transform=transform)
    image = imported(path)
    assert image.grid.transform[:5:4] == pytest.approx((30, -30))
    block = image.read()
    rows, columns = np.nonzero(block.valid)
    with rasterio.open(path) as source:
        centres = np.column_stack(image.grid.to_ground(columns + 0.5, rows + 0.5))
        np.testing.assert_array_equal(
            block.values[:, rows, columns].T, list(source.sample(centres))
        )
    assert len(rows) == pytest.approx(60 * 70, rel=0.01)


def test_a_world_file_needs_a_crs(tmp_path):
    path = write_tiff(tmp_path / "a.tif", PIXELS, crs=None, transform=None)
    with pytest.raises(UnsuitableInput, match="world file"):
        imported(path)
    (tmp_path / "a.tfw").write_text("30\r\n0\r\n0\r\n-30\r\n500015\r\n9599985\r\n")
    with pytest.raises(UnsuitableInput, match="no coordinate system"):
        imported(path)
    assert imported(path, crs="32722").grid.matches(grid_of(60, 70))
    (tmp_path / "a.prj").write_text(UTM.to_wkt(version="WKT1_ESRI"))
    assert imported(path).grid.crs.to_epsg() == 32722


@pytest.mark.parametrize("bend", [0, 0.004])
def test_control_points(tmp_path, bend):
    def ground(column, row):
        return 5e5 + 30 * (column + bend * (row - 30) ** 2), 96e5 - 30 * row

    points = [
        GroundControlPoint(row, column, *ground(column, row))
        for row in range(0, 61, 10)
        for column in (0, 35, 70)
    ]
    places = np.indices((60, 70), "f4")[::-1] + 0.5
    image = imported(write_tiff(tmp_path / "a.tif", places, transform=None, gcps=points, crs=UTM))
    block = image.read()
    rows, columns = np.nonzero(block.valid)
    misfit = np.subtract(
        image.grid.to_ground(columns + 0.5, rows + 0.5),
        ground(*block.values[:, rows, columns].astype(float)),
    )
    assert np.abs(misfit).max() < 25  # metres: half a pixel, and the spline between the points
    assert "control points" in image.notes[0]


def test_presets_go_by_name_then_by_order(tmp_path):
    def roles(sensor):
        return [band.role for band in open_image([path], ImportOptions(sensor=sensor)).bands]

    path = write_tiff(tmp_path / "a.tif", PIXELS)
    assert roles("quickbird") == roles("sentinel2") == ["blue", "green", "red", "nir"]
    assert roles("palsar") == ["hh", "hv", "vh", "vv"]
    with pytest.raises(UnsuitableInput, match="5 bands"):
        roles("rapideye")
    with rasterio.open(path, "r+") as file:
        file.descriptions = ["B7", "b04", "SR_B3", "ratio"]
    assert roles("landsat_tm") == ["swir2", "nir", "red", None]


def test_names_give_dates_and_roles():
    names = ["x_2014-07-28", "MOD13Q1.A2014209.h12v10", "20140728_x", "28-07-2014", "20141328"]
    assert [str(date_in(name)) for name in names] == ["2014-07-28"] * 3 + ["None"] * 2
    names = ["plot_red_edge", "red_river", "srtm_23_14", "s1a-iw-grd-vv-001", "x_SWIR1"]
    assert [role_in(name) for name in names] == ["rededge", None, "elevation", "vv", "swir1"]


def test_real_series_and_radar(tmp_path):
    options = ImportOptions(sensor="modis_ndvi")
    ((name, series),) = read_scenes(list(real_data("sinop-modis").iterdir()), tmp_path, options)
    dates = [band.date for band in series.bands]
    assert (name, len(set(dates)), dates) == ("TERRA_MODIS_012010_NDVI", 12, sorted(dates))
    assert {(band.role, band.scale) for band in series.bands} == {("ndvi", 1e-4)}
    both = open_image(sorted(real_data("spain-radar").glob("*_S?Hand.tif")))
    assert [(b.role, b.units) for b in both.bands[:3]] == [
        ("vv", "db"),
        ("vh", "db"),
        ("coastal", None),
    ]


def test_the_command_saves_corrections(tmp_path):
    path, saved = write_tiff(tmp_path / "a.tif", PIXELS, crs=None), tmp_path / "scene.tif"
    words = ["image", path, "--crs", "EPSG:32722", "--sensor", "IKONOS", "-o", saved]
    subprocess.run([sys.executable, "-m", "vereda", *words], check=True)
    image = open_image([saved])
    assert (image.grid.crs, image.bands[3].role) == (UTM, "nir")
