"""The worked figures use the metadata of Landsat 5 scene LT52240631988227CUB02, and the constants
of Chander, Markham and Helder (2009)."""

import datetime

import numpy as np
import pytest

from tests.support.data import real_data
from tests.support.rasters import image_of
from vereda.engine import Acquisition, Band, Context
from vereda.engine.bands import Calibration
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.prepare.calibrate import Calibrate
from vereda.prepare.dark_object import dark_level
from vereda.prepare.radiometry import brightness_temperature, radiance_line, reflectance_line


def tm_band(role, wavelength_um, low, high, **constants):
    gain = (high - low) / 254
    constants = Calibration(radiance_gain=gain, radiance_offset=low - gain, **constants)
    return Band(
        name=role, role=role, units="dn", wavelength_um=wavelength_um, calibration=constants
    )


BLUE = tm_band("blue", 0.485, -1.52, 169, esun=1983)
SWIR = tm_band("swir1", 1.676, -0.37, 30.2, esun=220)
THERMAL = tm_band("thermal", 11.435, 1.238, 15.303, k1=607.76, k2=1260.56)
SUN = Acquisition(date=datetime.date(1988, 8, 14), sun_elevation_deg=49.75588889)
COS_Z, DISTANCE = np.sin(np.radians(49.75588889)), 1.012847792


def scene(bands=(BLUE, SWIR, THERMAL), acquisition=SUN):
    """Much fill that the file does not declare, a few darker pixels, and a dark object of 57."""
    counts = [1, 2000, 999, 1000]
    planes = {"blue": [80, 0, 40, 57], "swir1": [90, 0, 2, 6], "thermal": [140, 0, 130, 130]}
    values = [np.repeat(planes[band.role], counts).reshape(40, 100) for band in bands]
    return image_of(np.uint8(values)).described(bands=bands, acquisition=acquisition)


def first_pixel(image, **params):
    return Calibrate(**params).run(Context(), image).read().floats()[:, 0, 0]


def test_formulas_in_full_precision():
    assert np.polyval(radiance_line(BLUE), 80) == pytest.approx(51.51574803, 1e-8)
    assert np.polyval(reflectance_line(BLUE, SUN), 80) == pytest.approx(0.1096884548, 1e-8)
    kelvin = brightness_temperature(np.polyval(radiance_line(THERMAL), 140), 607.76, 1260.56)
    assert kelvin == pytest.approx(297.6950881, 1e-8)


@pytest.mark.parametrize(
    ("to", "blue"), [("toa", 0.1096884548), ("dos1", 0.04287686145), ("cost", 0.05307206854)]
)
def test_worked_example_with_thermal_left_uncorrected(to, blue):
    result = Calibrate(to=to).run(Context(), scene()).read()
    assert result.values[::2, 0, 0] == pytest.approx([blue, 297.6950881], 1e-7)
    assert result.valid.sum() == 2000
    assert result.values[0][result.valid].min() >= 0


def test_cost_leaves_swir_as_dos1_does():
    assert first_pixel(scene(), to="cost")[1] == first_pixel(scene(), to="dos1")[1]


def test_dark_value_can_be_given():
    assert first_pixel(scene(), to="dos1", dark={"blue": 80})[0] == pytest.approx(0.01)


@pytest.mark.parametrize(("to", "passing"), [("dos1", 1), ("cost", COS_Z)])
def test_relative_scattering_worked_in_radiance(to, passing):
    in_blue = 170.52 / 254 * 56 - 1.52 - 0.01 * 1983 * COS_Z * passing / (np.pi * DISTANCE**2)
    haze = in_blue * (1.676 / 0.485) ** -2
    swir = np.pi * (30.57 / 254 * 89 - 0.37 - haze) * DISTANCE**2 / (220 * COS_Z)
    found = first_pixel(scene(), to=to, haze="clear")
    assert found[:2] == pytest.approx([first_pixel(scene(), to=to)[0], swir])


def test_dark_level_falls_back_to_a_percentile():
    levels = np.rint(np.random.default_rng(0).normal(9000, 300, 1_000_000)).astype(int)
    assert np.bincount(levels).max() > 1000  # but only among ordinary land
    for sample in (levels, levels[:50_000]):
        expected = np.percentile(sample, 0.01, method="inverted_cdf")
        assert dark_level(np.bincount(sample)) == expected


@pytest.mark.parametrize(
    ("image", "params", "message"),
    [
        (scene((THERMAL,)), {"to": "dos1"}, "not for thermal"),
        (scene(), {"to": "dos1", "dark": {"thermal": 9}}, "takes no dark value"),
        (scene(acquisition=Acquisition()), {}, "sun's elevation"),
        (scene(acquisition=Acquisition(sun_elevation_deg=-5)), {}, "below the horizon"),
        (image_of(np.ones((2, 2))), {}, "MTL file"),
    ],
)
def test_refusals(image, params, message):
    with pytest.raises(UnsuitableInput, match=message):
        first_pixel(image, **params)


def product(name, pattern="*MTL.txt"):
    return open_image(list(real_data(name).glob(pattern)))


@pytest.mark.parametrize("to", ["toa", "dos1", "cost"])
def test_level2_is_refused(to):
    with pytest.raises(UnsuitableInput, match="already surface reflectance"):
        first_pixel(product("colombia-c2"), to=to)


def test_real_product_gives_the_worked_figures():
    raw = product("amazon-tm")
    blue, thermal = raw.select(["blue", "thermal"]).read().values
    for to, expected in (("toa", 0.1096884548), ("dos1", 0.04287686145), ("cost", 0.05307206854)):
        result = Calibrate(to=to).run(Context(), raw).select(["blue", "thermal"]).read().values
        np.testing.assert_allclose(result[0][blue == 80][0], expected, 1e-6)
        np.testing.assert_allclose(result[1][thermal == 140][0], 297.6950881, 1e-6)


def test_two_sensors_agree_on_one_summer_landscape():
    raws = [product("marburg-pan", f"{sensor}*MTL.txt") for sensor in ("LE07", "LC08")]
    etm, oli = (Calibrate().run(Context(), raw).select(["red"]).read().values for raw in raws)
    counts = raws[1].select(["red"]).read().values
    np.testing.assert_allclose(oli, (counts * 2e-5 - 0.1) / np.sin(np.radians(58.9967518)), 1e-6)
    assert np.median(etm) == pytest.approx(np.median(oli), abs=0.01)
