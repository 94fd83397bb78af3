"""Landsat and Sentinel-2, as their vendors deliver them."""

import datetime
import shutil

import numpy as np
import pytest

from tests.support.data import real_data
from tests.support.products import (
    LANDSAT,
    TILE,
    landsat_level2,
    sentinel2_level2,
    write_jp2,
    write_mtl,
)
from tests.support.rasters import write_tiff
from vereda.errors import UnreadableFile
from vereda.formats.geotiff import write_geotiff
from vereda.formats.images import open_image, open_stored
from vereda.formats.importing import read_scenes
from vereda.formats.metadata import read_mtl
from vereda.formats.options import ImportOptions


def roles(image):
    return [band.role for band in image.bands]


@pytest.mark.parametrize("given", ["mtl", "folder", "tar", "zip", "wildcard", "bands", "no mtl"])
def test_level2_is_scaled_and_masked_however_it_is_given(tmp_path, given):
    mtl = landsat_level2(tmp_path / "product")
    bands = [*sorted(mtl.parent.glob("*_SR_B?.TIF")), *mtl.parent.glob("*PIXEL.TIF")]
    paths = {"mtl": [mtl], "folder": [mtl.parent], "wildcard": [*bands[::-1], mtl]}.get(
        given, bands
    )
    if given in ("tar", "zip"):
        paths = [
            shutil.make_archive(tmp_path / "packed", given.replace("tar", "gztar"), mtl.parent)
        ]
    if given == "no mtl":
        mtl.unlink()
    image = open_image(paths)
    assert roles(image) == ["blue", "green", "red", "nir", "quality"]
    assert image.info.acquisition.date == datetime.date(2020, 8, 14)
    red = image.select(["red"]).read().floats()[0]
    np.testing.assert_allclose(red[4:], 0.075, rtol=1e-6)  # 10000 x 0.0000275 - 0.2
    assert np.isnan(red[:4]).all()


def test_clouds_survive_a_conversion_and_can_be_kept(tmp_path):
    mtl = landsat_level2(tmp_path)
    assert open_image([mtl], ImportOptions(keep_clouds=True)).read().valid.sum() == 31 * 32
    write_geotiff(open_stored([mtl]), tmp_path / "scene.tif", cog=True)
    assert open_stored([tmp_path / "scene.tif"]).info.dtype == np.uint16
    assert open_image([tmp_path / "scene.tif"]).read().valid.sum() == 28 * 32
    kept = open_image([tmp_path / "scene.tif"], ImportOptions(keep_clouds=True))
    assert kept.read().valid.sum() == 31 * 32


def test_each_date_of_a_stack_is_masked_by_its_own_quality_band(tmp_path):
    cloudy, clear = landsat_level2(tmp_path / "a"), landsat_level2(tmp_path / "b")
    clear.write_text(clear.read_text().replace("2020-08-14", "2020-08-30"))
    write_tiff(clear.parent / f"{LANDSAT}_QA_PIXEL.TIF", np.full((32, 32), 21824, "u2"))
    image = open_image([cloudy, clear])
    assert image.read().band_valid[[0, 5]].sum(axis=(1, 2)).tolist() == [28 * 32, 31 * 32]
    assert image.info.acquisition.sun_elevation_deg is None


def test_an_mtl_cannot_name_a_file_elsewhere(tmp_path):
    outside = write_tiff(tmp_path / "other.tif", np.ones((32, 32), "u2"))
    for name in ("../other.tif", str(outside)):
        image = open_image([landsat_level2(tmp_path / "product", lambda band, name=name: name)])
        assert "swir1" not in roles(image)
        assert "without B6" in image.notes[0]


@pytest.mark.parametrize("edit", [lambda text: text[:400], lambda text: text.replace("08-14", "x")])
def test_a_damaged_mtl_is_named(tmp_path, edit):
    mtl = landsat_level2(tmp_path)
    mtl.write_text(edit(mtl.read_text()))
    with pytest.raises(UnreadableFile, match=r"MTL\.txt is damaged"):
        open_image([mtl])


def test_xml_entities_are_refused(tmp_path):
    path = tmp_path / "MTD_MSIL2A.xml"
    path.write_text('<!DOCTYPE a [<!ENTITY e SYSTEM "note.txt">]><a>&e;</a>')
    with pytest.raises(UnreadableFile, match="damaged"):
        open_image([path])


def test_the_oldest_mtl_keys(tmp_path):
    names = {"1": "L71224063_06320010730_B10.TIF", "62": "L72224063_06320010730_B62.TIF"}
    values = {
        "SPACECRAFT_ID": '"Landsat7"',
        "SENSOR_ID": '"ETM+"',
        "ACQUISITION_DATE": "2001-07-30",
    }
    for band, name in names.items():
        write_tiff(tmp_path / name, np.full((4, 4), 80, "u1"))
        values |= {f"BAND{band}_FILE_NAME": name, f"LMAX_BAND{band}": 191.6}
        values |= {f"LMIN_BAND{band}": -6.2, f"QCALMAX_BAND{band}": 255, f"QCALMIN_BAND{band}": 1}
    mtl = write_mtl(tmp_path / "L71224063_06320010730_MTL.txt", "L1_METADATA_FILE", {"A": values})
    for paths in ([mtl], [tmp_path / name for name in names.values()]):
        blue, thermal = open_image(paths).bands
        assert blue.calibration.radiance_gain == pytest.approx(197.8 / 254)
        assert (blue.calibration.esun, thermal.calibration.k1) == (1997, 666.09)


def test_collection1_level2(tmp_path):
    name = "LT05_L1TP_224063_20100801_20161015_01_T1"
    write_tiff(tmp_path / f"{name}_sr_band3.tif", np.array([[-9999, 0, 750, 750, 750]], "i2"))
    # Fill, clear, water, cloud and shadow, from the USGS surface reflectance product guide.
    write_tiff(tmp_path / f"{name}_pixel_qa.tif", np.array([[1, 66, 68, 224, 72]], "u2"))
    red = open_image([tmp_path]).select(["red"]).read().floats().ravel()
    np.testing.assert_allclose(red, [np.nan, 0, 0.075, np.nan, np.nan], rtol=1e-6)


@pytest.mark.parametrize("keep_originals", [False, True])
def test_clipped_bands_keep_their_meaning(tmp_path, keep_originals):
    landsat_level2(tmp_path)
    for band in list(tmp_path.glob("*.TIF")):
        (shutil.copy if keep_originals else shutil.move)(band, band.with_stem(f"{band.stem}_clip"))
    image = open_image(sorted(tmp_path.glob("*_[BP]*_clip.TIF")))
    assert roles(image) == ["quality", "blue", "green", "red", "nir"]
    assert np.nanmax(image.select(["red"]).read().floats()) == pytest.approx(0.075)


def test_a_users_own_file_beside_a_product_is_not_dropped(tmp_path):
    landsat_level2(tmp_path)
    write_tiff(tmp_path / f"{LANDSAT}_stack.tif", np.ones((3, 8, 8), "u1"))
    scenes = read_scenes(list(tmp_path.iterdir()), tmp_path, ImportOptions())
    assert [name for name, _ in scenes] == [LANDSAT, f"{LANDSAT}_stack"]


def test_bands_already_converted_are_not_scaled_again(tmp_path):
    path = write_tiff(tmp_path / f"{LANDSAT}_SR_B4.TIF", np.full((4, 4), 0.075, "f4"))
    np.testing.assert_allclose(open_image([path]).read().values, 0.075)


@pytest.mark.parametrize(("offset", "expected"), [(-1000, 0.05), (0, 0.15)])
def test_sentinel2_is_scaled_by_its_metadata_and_aligned(tmp_path, offset, expected):
    image = open_image([sentinel2_level2(tmp_path, offset)])
    assert roles(image) == ["coastal", "red", "swir1", "quality"]
    assert (image.grid.transform.a, image.info.acquisition.sun_elevation_deg) == (10, 60)
    block = image.read()
    assert np.argwhere(~block.valid).tolist() == [[0, 34], [0, 35], [1, 34], [1, 35]]
    np.testing.assert_allclose(block.values[1], expected, rtol=1e-6)
    coarse = (np.arange(3000, 3036).reshape(6, 6) + offset) / 10000
    np.testing.assert_allclose(block.values[0], np.kron(coarse, np.ones((6, 6))), rtol=1e-6)


def test_sentinel2_on_a_coarser_grid_is_averaged(tmp_path):
    image = open_stored([sentinel2_level2(tmp_path)], ImportOptions(pixel_size=60))
    means = np.arange(2000, 2324).reshape(6, 3, 6, 3).mean(axis=(1, 3))
    np.testing.assert_allclose(image.select(["swir1"]).read().values[0], means)
    assert set(image.select(["quality"]).read().values.ravel()) <= {4, 9}


def test_a_sentinel2_band_is_scaled_only_when_its_metadata_is_there(tmp_path):
    (band,) = sentinel2_level2(tmp_path).rglob("*B04_10m.jp2")
    assert open_image([band]).bands[0].units == "surface_reflectance"
    alone = open_image([shutil.copy(band, tmp_path)])
    assert (alone.bands[0].role, alone.bands[0].units) == ("red", "dn")
    assert TILE in alone.notes[0]


def test_an_offset_that_was_already_removed_is_questioned(tmp_path):
    assert "negative in 100%" in " ".join(open_image([sentinel2_level2(tmp_path, dn=500)]).notes)


def test_real_sentinel2_metadata(tmp_path):
    level1, level2 = (
        shutil.copytree(safe, tmp_path / safe.name, copy_function=shutil.copyfile)
        for safe in sorted(real_data("vendor-metadata").glob("*.SAFE"))
    )
    for safe in (level1, level2):
        safe.chmod(0o700)
    write_jp2(level1 / "T46RER_20210908T042701_B8A.jp2", np.full((6, 6), 1500, "u2"), 20)
    clouds = np.zeros((3, 2, 2), "u1")
    clouds[0, 0, 0] = clouds[2, 1, 1] = 1
    write_jp2(level1 / "MSK_CLASSI_B00.jp2", clouds, 60)
    write_jp2(level2 / "T01KAB_20230821T221941_B8A_20m.jp2", np.full((6, 6), 1500, "u2"), 20)
    expected = [(level1, "toa_reflectance", 0.15, 27), (level2, "surface_reflectance", 0.05, 36)]
    for safe, units, reflectance, clear in expected:
        band = open_image([safe]).select(["nir2"])
        assert (band.bands[0].units, band.read().valid.sum()) == (units, clear)
        np.testing.assert_allclose(band.read().values, reflectance, rtol=1e-6)


def test_every_real_mtl_generation(tmp_path):
    expected = {
        "LM5": ("Landsat 5 MSS", 4, "dn"),
        "LT05_L1": ("Landsat 5 TM", 7, "dn"),
        "LT05_L2": ("Landsat 5 TM", 7, "surface_reflectance"),
        "LE07_L1": ("Landsat 7 ETM+", 8, "dn"),
        "LE07_L2": ("Landsat 7 ETM+", 7, "surface_reflectance"),
        "LC08_L1": ("Landsat 8 OLI", 10, "dn"),
        "LC09_L2": ("Landsat 9 OLI", 8, "surface_reflectance"),
    }
    for start, wanted in expected.items():
        (source,) = real_data("vendor-metadata").glob(f"{start}*MTL.*")
        for values in read_mtl(source).values():
            for key, name in values.items():
                if key.startswith("FILE_NAME_BAND_") and "QUALITY" not in key:
                    write_tiff(tmp_path / name, np.full((2, 2), 100, "u2"))
        image = open_image([shutil.copy(source, tmp_path)])
        assert (image.info.acquisition.sensor, len(image.bands), image.bands[0].units) == wanted


def test_the_three_spellings_of_a_real_mtl_agree():
    first, *others = (open_stored([mtl]).info for mtl in real_data("colombia-c2").glob("*MTL.*"))
    assert others == [first, first]
    assert (first.bands[0].scale, first.bands[0].offset) == (2.75e-5, -0.2)


def test_a_real_drop_of_two_products_and_a_dem(tmp_path):
    scenes = read_scenes(sorted(real_data("marburg-pan").iterdir()), tmp_path, ImportOptions())
    shapes = [(name[:3], len(image.bands), image.grid.width) for name, image in scenes]
    assert shapes == [
        ("LC0", 11, 41),
        ("Pan", 1, 82),
        ("LE0", 9, 41),
        ("Pan", 1, 82),
        ("DEM", 1, 41),
    ]
    assert roles(scenes[2][1])[5:7] == ["thermal", "swir2"]
