from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy import ndimage
from sklearn.decomposition import PCA

from tests.support.rasters import image_of, samples_of
from vereda.engine import Acquisition, Band, Context
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.features.band_math import BandMath
from vereda.features.depth import DepthInvariant
from vereda.features.indices import Index, Ratio
from vereda.features.linear import Pca
from vereda.features.tasseled_cap import SETS, TasseledCap
from vereda.features.window_statistics import WindowStatistics
from vereda.formats.sensors import MSI

LEAF = {"blue": 0.03, "green": 0.06, "red": 0.04, "nir": 0.4, "swir1": 0.18, "swir2": 0.08}


def with_roles(planes, units=None, sensor=None):
    image = image_of(np.array([np.atleast_2d(plane) for plane in planes.values()]))
    bands = tuple(Band(name=role.title(), role=role, units=units) for role in planes)
    return image.described(bands=bands, acquisition=Acquisition(sensor=sensor))


def pixels(operation, image):
    return operation.run(Context(), image).read().floats().squeeze()


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "ndvi": 36 / 44, "gndvi": 34 / 46, "ndre": 30 / 50, "ndwi": -34 / 46, "mndwi": -12 / 24,
        "ndmi": 22 / 58, "ndbi": -22 / 58, "nbr": 32 / 48, "savi": 54 / 94, "evi": 90 / 141.5,
        "EVI2": 90 / 149.6,
    }.items(),
)  # fmt: skip
def test_indices_of_a_leaf(name, expected):
    image = with_roles(LEAF | {"rededge": 0.1})
    assert pixels(Index(name=name), image) == pytest.approx(expected, rel=1e-6)


def test_unsigned_bands_without_roles_neither_wrap_nor_divide_by_zero():
    image = image_of(np.uint8([[[200, 0, 9]], [[100, 0, 0]]]))
    found = pixels(Index(bands={"red": 1, "nir": 2}), image)
    np.testing.assert_allclose(found, [-1 / 3, np.nan, -1])
    np.testing.assert_allclose(
        pixels(Ratio(numerator=1, denominator=2), image), [2, np.nan, np.nan]
    )
    with pytest.raises(UnsuitableInput, match="role or name 'nir'"):
        pixels(Index(), image)


def test_savi_refuses_scaled_integers_until_given_the_scale():
    image = with_roles({"red": 400, "nir": 4000})
    with pytest.raises(UnsuitableInput, match="needs reflectance"):
        pixels(Index(name="savi"), image)
    assert pixels(Index(name="savi", scale=1e-4), image) == pytest.approx(54 / 94)


@pytest.mark.parametrize("name", SETS)
def test_tasseled_cap_axes_are_orthonormal(name):
    axes = np.array(SETS[name][3:6])
    departure = np.abs(axes @ axes.T - np.eye(3)).max()
    # The sets for digital numbers were not orthonormal as published.
    published = {"tm4_dn": 0.00139, "tm5_dn": 0.16153}
    assert departure == pytest.approx(
        published.get(name, 0), abs=1e-5 if name in published else 2e-4
    )


def test_tasseled_cap_of_a_leaf_in_any_band_order():
    image = with_roles(dict(reversed(LEAF.items())), "surface_reflectance", "Landsat 5 TM")
    np.testing.assert_allclose(pixels(TasseledCap(), image), [0.357469, 0.264537, -0.082141], 1e-6)


@pytest.mark.parametrize(
    ("sensor", "units", "expected", "warns"),
    [
        ("Landsat 4 TM", "dn", "tm4_dn", False),
        ("Landsat 5 TM", "dn", "tm5_dn", False),
        ("Landsat 5 TM", "toa_reflectance", "etm_toa", True),
        ("Landsat 7 ETM+", "toa_reflectance", "etm_toa", False),
        ("Landsat TM or ETM+", "surface_reflectance", "tm_surface", False),
        ("Landsat-9", "surface_reflectance", "oli_surface", False),
        ("Landsat 8 OLI", "toa_reflectance", "oli_toa", False),
        ("Sentinel-2B", "toa_reflectance", "msi_toa", False),
        ("Sentinel-2A", "surface_reflectance", "msi_toa_6", True),
        ("RapidEye", "surface_reflectance", "rapideye_toa", True),
    ],
)
def test_tasseled_cap_follows_sensor_and_units(sensor, units, expected, warns):
    image = with_roles({band.role: 0.1 for band in MSI}, units, sensor)
    used, *warnings = TasseledCap().run(Context(), image).notes
    assert f" {expected}," in used
    assert bool(warnings) == warns


@pytest.mark.parametrize(
    ("sensor", "units"), [("Landsat 8 OLI", "dn"), ("Landsat 5 TM", None), ("Landsat 5 MSS", "dn")]
)
def test_tasseled_cap_never_guesses(sensor, units):
    with pytest.raises(UnsuitableInput, match="choose the coefficients"):
        pixels(TasseledCap(), with_roles(LEAF, units, sensor))


@pytest.mark.parametrize("standardise", [False, True])
def test_pca_equals_scikit_learns(standardise):
    random = np.random.default_rng(0)
    values = np.float32(random.normal(size=(4, 4)) @ random.normal(5, size=(4, 900)))
    values[2, :50] = np.nan
    known = values[:, 50:].T.astype(float)
    expected = PCA(3).fit_transform(known / known.std(axis=0, ddof=1) if standardise else known)
    found = pixels(Pca(standardise=standardise), image_of(values.reshape(4, 30, 30))).reshape(3, -1)
    assert np.isnan(found[:, :50]).all()
    np.testing.assert_allclose(found[:, 50:], expected.T, atol=1e-5)


def test_box_statistics_use_only_each_bands_valid_pixels():
    values = np.random.default_rng(1).integers(60_000, 60_009, (2, 20, 25)).astype(float)
    values[0, 5:8, 4:9], values[1, 10:] = np.nan, 60_001
    found = pixels(WindowStatistics(window=7), image_of(values))
    for band, plane in enumerate(values):
        for offset, statistic in enumerate((np.nanmean, np.nanstd)):
            expected = ndimage.generic_filter(plane, statistic, 7, mode="constant", cval=np.nan)
            np.testing.assert_allclose(found[2 * band + offset], expected + 0 * plane, rtol=1e-5)


def test_gaussian_mean_equals_scipys():
    values = np.random.default_rng(2).random((30, 30))
    smoothing = WindowStatistics(window=9, weights="gaussian", statistics=["mean"])
    expected = ndimage.gaussian_filter(values, 1.5, radius=4)
    np.testing.assert_allclose(
        pixels(smoothing, image_of(values))[4:-4, 4:-4], expected[4:-4, 4:-4], 1e-6
    )


def reef():
    """Rows of sand, seagrass, deep water and land, with the depth growing along each row."""
    depth, albedo = np.linspace(0.5, 8, 40), np.repeat([0.4, 0.1, 0, 0.4], 4)[:, None]
    water = {"blue": (0.02, 0.05), "green": (0.015, 0.08), "red": (0.004, 0.2)}
    planes = {role: deep + albedo * np.exp(-2 * k * depth) for role, (deep, k) in water.items()}
    image = with_roles(planes | {"nir": np.repeat([0.001, 0.6], [12, 4])[:, None] + 0 * depth})
    boxes = ("Sand", shapely.box(0, 0, 40, 4)), ("Deep", shapely.box(0, 8, 40, 12))
    return image, samples_of(image.grid, *boxes)


def test_the_bottom_index_does_not_vary_with_depth():
    index = DepthInvariant(deep_class="deep").run(Context(), *reef())
    assert "Blue/Green 0.625, Blue/Red 0.250 and Green/Red 0.400" in index.notes[0]
    found = index.read().floats()
    for row, albedo in ((0, 0.4), (5, 0.1)):
        expected = np.log(albedo) * (1 - np.array([[0.625], [0.25], [0.4]]))
        np.testing.assert_allclose(found[:, row], np.tile(expected, 40), atol=1e-4)
    assert np.isnan(found[:, 12:]).all()


def test_the_bottom_index_needs_its_class_at_varying_depths():
    with pytest.raises(UnsuitableInput, match="Choose one of Deep and Sand"):
        DepthInvariant(bottom_class="mud").run(Context(), *reef())
    image, samples = reef()
    image.read().values[0] = image.read().values[0, :, ::-1]
    with pytest.raises(UnsuitableInput, match="do not darken together"):
        DepthInvariant().run(Context(), image, samples)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(NIR - red) / (nir + Red)", [0.6, np.nan, np.nan]),
        ("-b1^2 + 2 * band(2)", [12, 0, np.nan]),
        (" 'Nir'\n\u2212 1", [7, -1, 5]),
        ("nir > red", [1, 0, np.nan]),
        ("1 / (1 / nir)", [8, np.nan, 6]),
        ("where(nir > 7 or not nir, max(red, 1, 0.5), nodata)", [2, 1, np.nan]),
        ("where(nir > 7, red, ln(nir / 6))", [2, np.nan, 0]),
        ("nir * 9^9^9^9", [np.nan] * 3),
    ],
)
def test_band_arithmetic(formula, expected):
    image = with_roles({"red": [2, 0, np.nan], "nir": [8, 0, 6]})
    np.testing.assert_allclose(pixels(BandMath(expression=formula), image), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "cannot be read"),
        ("(nir - red", "cannot be read"),
        ("nir * 0,5", "with a point"),
        ("1 + 2", "names no band"),
        ("log(nir)", "ln, log10"),
        ("nir.real", "may hold only"),
        ("open('file')", "may hold only"),
        ("-" * 900 + "nir", "operations deep"),
        ("(" * 400 + "nir" + ")" * 400, "cannot be read"),
        ("nir+" * 300 + "1", "at most 1,000 characters"),
    ],
    ids=lambda text: text[:16],
)
def test_anything_but_arithmetic_is_refused(formula, message):
    with pytest.raises(InvalidRecipe, match=message):
        BandMath(expression=formula)


def test_a_bands_name_is_never_mistaken_for_its_number():
    image = image_of(np.arange(1, 5).reshape(4, 1, 1))
    image.info = replace(image.info, bands=tuple(Band(name=f"B0{n}") for n in (2, 3, 4, 8)))
    assert pixels(BandMath(expression='b8 * 100 + "B04" * 10 + band(2)'), image) == 432
    with pytest.raises(UnsuitableInput, match=r'Write band\(4\) or "B04"'):
        pixels(BandMath(expression="b4"), image)
