import subprocess
from shutil import which

import numpy as np
import pytest
import rasterio
from pydantic import ValidationError

from tests.support.data import real_data
from tests.support.rasters import image_of, write_tiff
from vereda.engine import Acquisition, Band, Context
from vereda.formats.images import open_image
from vereda.prepare.despeckle import Despeckle

METHODS = ("lee", "enhanced_lee", "frost", "gamma_map")
every_method = pytest.mark.parametrize("method", METHODS)
SPECKLE = np.random.default_rng(0).gamma(4, 25, (60, 70)).astype(np.float32)


def filtered(image, **params):
    image = image_of(image) if isinstance(image, np.ndarray) else image
    return Despeckle(**params).run(Context(), image).read().floats()


def by_definition(window, method, looks):
    """One pixel, straight from the papers' formulas."""
    radius, known = len(window) // 2, np.isfinite(window)
    centre, mean = window[radius, radius], window[known].mean()
    ci, cu = window[known].std(ddof=1) / mean, looks**-0.5
    if method == "frost":
        weights = np.exp(-(ci**2) * np.hypot(*np.indices(window.shape) - radius))
        return np.average(window[known], weights=weights[known])
    if ci <= cu:
        return mean
    if method == "lee":
        return mean + (1 - cu**2 / ci**2) * (centre - mean)
    if ci >= (most := (1 + 2 / looks) ** 0.5 if method == "enhanced_lee" else 2**0.5 * cu):
        return centre
    if method == "enhanced_lee":
        return centre + (mean - centre) * np.exp(-(ci - cu) / (most - ci))
    a = (1 + cu**2) / (ci**2 - cu**2)
    b = a - looks - 1
    return (b * mean + np.sqrt(b**2 * mean**2 + 4 * a * looks * mean * centre)) / (2 * a)


@pytest.mark.parametrize(
    ("method", "expected"),
    list(zip(METHODS, (123.5004612, 107.2696231, 96.75995553, 108.7562237), strict=True)),
)
def test_worked_window(method, expected):
    window = np.array([[40.0, 95, 60], [130, 190, 45], [70, 35, 155]])
    assert filtered(window, method=method, window=3, looks=4)[0, 1, 1] == pytest.approx(expected)


@every_method
def test_gaps_and_edges_never_enter_a_window(method):
    values = SPECKLE[:20, :24].copy()
    values[5:8, 4:9], values[14, 15] = np.nan, 5000
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(values.astype(float), 3, constant_values=np.nan), (7, 7)
    )
    expected = np.array([[by_definition(w, method, 4) for w in row] for row in windows])
    expected[np.isnan(values)] = np.nan
    np.testing.assert_allclose(
        filtered(values, method=method, window=7, looks=4)[0], expected, 2e-5
    )


@every_method
@pytest.mark.parametrize("level", [0, 0.37])
def test_constant_image_is_unchanged(method, level):
    np.testing.assert_allclose(filtered(np.full((9, 9), level), method=method), level, 1e-6)


@pytest.mark.skipif(not which("otbcli_Despeckle"), reason="Orfeo ToolBox is not installed")
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("lee", "lee -filter.lee.rad 2 -filter.lee.nblooks 4"),
        ("frost", "frost -filter.frost.rad 2 -filter.frost.deramp 1"),
        ("gamma_map", "gammamap -filter.gammamap.rad 2 -filter.gammamap.nblooks 4"),
    ],
)
def test_matches_orfeo_toolbox(method, options, tmp_path):
    write_tiff(tmp_path / "in.tif", SPECKLE)
    command = f"otbcli_Despeckle -in in.tif -out out.tif -filter {options}".split()
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with rasterio.open(tmp_path / "out.tif") as theirs:
        inner = np.s_[:, 2:-2, 2:-2]  # it repeats the edge, where we shrink the window
        ours = filtered(SPECKLE, method=method, looks=4)
        np.testing.assert_allclose(ours[inner], theirs.read()[inner], 1e-5)


def test_each_scale_is_filtered_as_intensity_and_other_bands_pass():
    bands = (
        Band(name="a", units="intensity"),
        Band(name="b", role="hh", units="dn"),
        Band(name="c", units="db"),
        Band(name="d", role="red"),
    )
    image = image_of([SPECKLE, SPECKLE**0.5, 10 * np.log10(SPECKLE), SPECKLE])
    a, b, c, d = filtered(image.described(bands=bands, acquisition=Acquisition(looks=4)))
    np.testing.assert_array_equal(a, filtered(SPECKLE, looks=4)[0])
    np.testing.assert_allclose([b**2, 10 ** (c / 10)], [a, a], 1e-4)
    np.testing.assert_array_equal(d, SPECKLE)


def test_even_window_is_refused():
    with pytest.raises(ValidationError, match="must be odd"):
        Despeckle(window=4)


@every_method
def test_sentinel1_in_decibels_is_smoothed_and_keeps_its_mean(method):
    folder = real_data("spain-radar")
    radar = open_image([folder / "Spain_7370579_S1Hand.tif"])
    smooth = Despeckle(method=method, looks=4.4).run(Context(), radar)
    before, after = (10 ** (each.read().floats()[1] / 10) for each in (radar, smooth))
    assert np.nanmedian(abs(np.diff(after))) < 0.7 * np.nanmedian(abs(np.diff(before)))
    assert np.nanmean(after) == pytest.approx(np.nanmean(before), rel=0.06)
