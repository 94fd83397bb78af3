from dataclasses import replace

import numpy as np
import pytest
from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.transform import GCPTransformer
from scipy import ndimage

from tests.support.data import real_data
from tests.support.rasters import image_of
from vereda.engine import Context
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.prepare.phase import phase_shift
from vereda.prepare.polynomial import Polynomial
from vereda.prepare.registration import Register, RegistrationResiduals


def terrain(seed=0):
    return ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(320, 320)), 1)


GROUND = terrain()
REFERENCE = image_of(GROUND)
PLACES = np.random.default_rng(1).uniform(20, 280, (14, 2))


def pairs(seen, true):
    return [{"image": a.tolist(), "reference": b.tolist()} for a, b in zip(seen, true, strict=True)]


def residuals(image, reference=REFERENCE, **params):
    return RegistrationResiduals(**params).run(Context(), image, reference)


@pytest.mark.parametrize(("count", "order"), [(5, 1), (14, 2)])  # GDAL picks the order by count
def test_polynomial_matches_gdal(count, order):
    true = PLACES[:count]
    seen = true * 1.1 + 1e-4 * true[:, ::-1] ** 2 + np.sin(true)
    points = [GroundControlPoint(*a[::-1], *b) for a, b in zip(true, seen, strict=True)]
    with GCPTransformer(points) as gdal:
        expected = np.column_stack(gdal.xy(PLACES[:, 1], PLACES[:, 0], offset="ul"))
    np.testing.assert_allclose(Polynomial.fit(true, seen, order)(PLACES), expected, atol=1e-6)


@pytest.mark.parametrize("order", range(4))
def test_leave_one_out_equals_refitting(order):
    seen = PLACES + np.sin(PLACES)
    refitted = [
        residuals(REFERENCE, points=pairs(np.delete(seen, n, 0), np.delete(PLACES, n, 0)), order=0)
        .shift_px + PLACES[n]
        if order == 0
        else Polynomial.fit(np.delete(PLACES, n, 0), np.delete(seen, n, 0), order)(PLACES[n])
        for n in range(len(PLACES))
    ]  # fmt: skip
    table = residuals(REFERENCE, points=pairs(seen, PLACES), order=order)
    errors = np.hypot(*(refitted - seen).T)
    np.testing.assert_allclose([point.left_out_px for point in table.points], errors)
    assert table.left_out_rmse_px == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert "over half a pixel" in table.notes[-1]


def test_the_fewest_points_fit_perfectly_and_say_so():
    table = residuals(REFERENCE, points=pairs(PLACES[:3] + np.sin(PLACES[:3]), PLACES[:3]))
    assert (table.rmse_px, table.left_out_rmse_px) == (pytest.approx(0, abs=1e-9), None)
    assert "unchecked" in table.notes[0]


@pytest.mark.parametrize(
    ("places", "message"),
    [
        (PLACES[:2], "at least 3"),
        (np.array([[10, 10], [100, 100.2], [200, 199.9], [250, 250]]), "along one line"),
        (np.array([[10, 10], [100, 30], [5e5, 9e6]]), "point 3 lies outside"),
    ],
)
def test_bad_layouts_are_refused(places, message):
    with pytest.raises(UnsuitableInput, match=message):
        residuals(REFERENCE, points=pairs(places, places))


def test_points_in_longitude_and_latitude_undo_a_quarter_turn():
    turned = np.column_stack([PLACES[:, 1], 320 - PLACES[:, 0]])
    seen, true = (np.column_stack(REFERENCE.grid.to_ground(*p.T, WGS84)) for p in (turned, PLACES))
    register = Register(points=pairs(seen, true), coordinates="lonlat")
    result = register.run(Context(), image_of(np.rot90(GROUND)), REFERENCE)
    np.testing.assert_array_equal(result.read().values[0], GROUND)


def test_phase_shift_has_the_right_sign_and_precision():
    moved = np.fft.ifft2(ndimage.fourier_shift(np.fft.fft2(GROUND), (-2.35, 4.6))).real
    assert phase_shift(moved[:128, :160], GROUND[:128, :160])[0] == pytest.approx([4.6, -2.35])


def test_grid_of_shifts_recovers_a_rotation_despite_a_drifting_patch():
    moved = ndimage.shift(ndimage.rotate(GROUND, 0.6, reshape=False), (40, -3))
    moved[220:, :90] = moved[212:-8, 6:96].copy()
    result = Register(resampling="cubic", patch_px=64).run(Context(), image_of(moved), REFERENCE)
    inner = np.s_[20:160, 20:300]
    assert np.corrcoef(result.read().values[0][inner].flat, GROUND[inner].flat)[0, 1] > 0.995
    assert "disagreed" in result.notes[1]


def test_unrelated_images_are_refused():
    with pytest.raises(UnsuitableInput, match="no place that matches"):
        residuals(image_of(terrain(seed=5)), patch_px=64)


def displaced(image, columns, rows):
    transform = image.grid.transform @ Affine.translation(columns, rows)
    return image.described(grid=replace(image.grid, transform=transform))


def test_real_band_with_a_wrong_georeference_is_put_back():
    band5, band7 = (open_image(list(real_data("amazon-tm").glob(f"*B{n}.TIF"))) for n in (5, 7))
    wrong = displaced(band7, 6.4, -3.7)
    assert residuals(wrong, band5).shift_px == pytest.approx((6.4, -3.7), abs=0.15)
    block = Register().run(Context(), wrong, band5).read()
    assert block.valid.all()
    np.testing.assert_array_equal(block.values, band7.read().values)


def test_real_scenes_twelve_years_and_a_pixel_size_apart():
    folder = real_data("marburg-pan")
    red, pan = (open_image(list(folder.glob(name))) for name in ("LE07*B3.TIF", "LC08*B8.TIF"))
    table = residuals(displaced(red, 2, 3), pan)
    assert (table.order, table.shift_px) == (0, pytest.approx((2, 3), abs=0.5))
