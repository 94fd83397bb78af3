from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
import pywt
from affine import Affine
from rasterio.crs import CRS
from scipy import ndimage

from tests.support.rasters import grid_of, in_blocks
from vereda.engine import ArrayRaster, Band, Context, Window
from vereda.engine.align import grid_covering
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput
from vereda.fusion.fuse import Fuse
from vereda.fusion.methods import Method

METHODS = get_args(Method)


def block_means(values, ratio):
    *lead, height, width = values.shape
    return values.reshape(*lead, height // ratio, ratio, width // ratio, ratio).mean(axis=(-3, -1))


def scene(ratio=4, bands=4, shape=(96, 120)):
    """The true fine bands, a coarse image of them, and a sharp band."""
    random = np.random.default_rng(1)
    fields = ndimage.gaussian_filter(random.normal(size=(bands + 1, *shape)), (0, 2, 2)) * 400
    truth = 500 + fields[0] * np.linspace(1, 2, bands)[:, None, None] + 0.3 * fields[1:]
    image = ArrayRaster.on(
        grid_of(shape[0] // ratio, shape[1] // ratio, ratio), block_means(truth, ratio)
    )
    return truth, image, ArrayRaster.on(grid_of(*shape, 1), 3 * truth.mean(axis=0) + 7)


def fused(image, sharp, **params):
    return Fuse(**params).run(Context(), image, sharp).read().floats()


def resampled(image, sharp, resampling="cubic"):
    return warp(image, sharp.grid, resampling).read().floats().astype(float)


def first_component(bands):
    axis = np.linalg.svd(bands.reshape(len(bands), -1).T - bands.mean((1, 2)), False)[2][0]
    axis *= np.sign(axis.sum())
    return axis[:, None, None], np.tensordot(axis, bands, 1)


def matched(sharp, target, ratio):
    pan = sharp.values[0]
    gain = block_means(target, ratio).std() / block_means(pan, ratio).std()
    return (pan - pan.mean()) * gain + target.mean()


@pytest.mark.parametrize("method", ["wavelet", "pca"])
@pytest.mark.parametrize("gain", [2.5, -1])
def test_a_sharp_band_equal_to_the_first_component_changes_nothing(method, gain):
    _, image, sharp = scene()
    bands = resampled(image, sharp)
    same = ArrayRaster.on(sharp.grid, gain * first_component(bands)[1] + 40)
    np.testing.assert_allclose(fused(image, same, method=method), bands, atol=2e-3)


@pytest.mark.parametrize("ratio", [2, 4, 8])
def test_haar_keeps_the_mean_of_each_coarse_pixel(ratio):
    _, image, sharp = scene(ratio)
    found = fused(image, sharp, wavelet="haar", resampling="nearest")
    np.testing.assert_allclose(block_means(found, ratio), image.values, atol=1e-3)
    assert np.abs(found - resampled(image, sharp, "nearest")).max() > 10


@pytest.mark.parametrize("wavelet", ["db2", "sym4", "bior2.2"])
def test_wavelet_equals_the_transform_of_the_whole_scene(wavelet):
    _, image, sharp = scene()
    bands = resampled(image, sharp)
    axis, component = first_component(bands)
    own, other = (
        pywt.wavedec2(plane, wavelet, "symmetric", 2)
        for plane in (component, matched(sharp, component, 4))
    )
    new = pywt.waverec2([own[0], *other[1:]], wavelet, "symmetric")[:96, :120]
    found = in_blocks(Fuse(wavelet=wavelet).run(Context(), image, sharp), 27)
    np.testing.assert_allclose(found, bands + axis * (new - component), atol=2e-3)


def test_pca_and_ihs_substitute_the_matched_band():
    _, image, sharp = scene()
    bands = resampled(image, sharp)
    axis, component = first_component(bands)
    expected = bands + axis * (matched(sharp, component, 4) - component)
    np.testing.assert_allclose(fused(image, sharp, method="pca"), expected, atol=2e-3)
    intensity = bands[1:3].mean(axis=0)
    found = fused(image, sharp, method="ihs", intensity_bands=[2, 3])
    np.testing.assert_allclose(found, bands + matched(sharp, intensity, 4) - intensity, atol=2e-3)


@pytest.mark.parametrize(("ratio", "window", "weight"), [(2, 5, 0.25), (4, 9, 0.5), (8, 13, 1)])
def test_hpf_follows_gangkofner(ratio, window, weight):
    _, image, sharp = scene(ratio)
    high = (
        sharp.values[0] - ndimage.convolve(sharp.values[0], np.ones((window, window))) / window**2
    )
    for band, found in zip(resampled(image, sharp), fused(image, sharp, method="hpf"), strict=True):
        new = band + weight * band.std() / high.std() * high
        expected = (new - new.mean()) / new.std() * band.std() + band.mean()
        np.testing.assert_allclose(found, expected, atol=2e-3)


def test_ehlers_equals_filtering_the_whole_scene_by_fourier_transform():
    _, image, sharp = scene(bands=4)
    bands, found = resampled(image, sharp), fused(image, sharp, method="ehlers")
    frequency = np.hypot(np.fft.fftfreq(192)[:, None], np.fft.fftfreq(240))
    low = np.cos(np.pi / 2 * np.clip(frequency * 8 - 0.5, 0, 1)) ** 2

    def filtered(plane, gain):
        mirrored = np.pad(plane, [(0, 96), (0, 120)], "symmetric")
        return np.fft.ifft2(np.fft.fft2(mirrored) * gain).real[:96, :120]

    for group, sharpened in ((slice(0, 3), slice(0, 3)), (slice(1, 4), slice(3, 4))):
        old = bands[group].mean(axis=0)
        new = filtered(old, low) + filtered(matched(sharp, old, 4), 1 - low)
        change = (new - new.mean()) / new.std() * old.std() + old.mean() - old
        # Cutting the filter off at eight coarse pixels costs well under 1% of the detail.
        tolerance = 0.005 * np.abs(change).max()
        np.testing.assert_allclose(found[sharpened], bands[sharpened] + change, atol=tolerance)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sign", [1, -1])
def test_fusion_comes_closer_to_the_truth_than_resampling(method, sign):
    truth, image, sharp = scene()
    found = fused(image, ArrayRaster.on(sharp.grid, sign * sharp.values), method=method)
    better = np.std(found - truth) < np.std(resampled(image, sharp) - truth)
    assert better == (sign > 0 or method in ("wavelet", "pca"))  # only those find the sign


@pytest.mark.parametrize("method", METHODS)
def test_gaps_stay_gaps_and_their_stored_values_reach_nothing(method):
    _, image, sharp = scene()
    whole, results = fused(image, sharp, method=method), []
    for marker in (-9999, 30000):
        bands, pan = image.values.copy(), sharp.values.copy()
        bands[1, 5:8, 5:8] = pan[0, 60:70, 80:100] = marker
        holed = ArrayRaster.on(image.grid, bands, marker), ArrayRaster.on(sharp.grid, pan, marker)
        results.append(fused(*holed, method=method))
    np.testing.assert_array_equal(*results)
    assert np.isnan(results[0]).sum() == 4 * (12 * 12 + 10 * 20)
    assert np.nanmax(np.abs(results[0] - whole)) < whole.std()


def test_the_grid_is_the_sharp_one_over_the_shared_ground_in_any_coordinate_system():
    truth, image, sharp = scene()
    part = warp(image, image.grid.part(Window(3, 5, 18, 20)))
    assert Fuse().run(Context(), part, sharp).grid == sharp.grid.part(Window(12, 20, 72, 80))
    mercator = warp(image, grid_covering([image.grid], CRS.from_epsg(3857)), "cubic")
    error = np.nanstd(fused(mercator, sharp) - truth)
    assert error < 0.9 * np.nanstd(resampled(mercator, sharp) - truth)


def test_thermal_and_quality_bands_are_left_out_and_the_pan_band_is_found():
    _, image, sharp = scene()
    bands = tuple(Band(name=role, role=role) for role in ("red", "thermal", "nir", "quality"))
    two = ArrayRaster.on(sharp.grid, np.stack([np.zeros((96, 120)), sharp.values[0]]))
    two = two.described(bands=(Band(name="flat"), Band(name="B8", role="pan")))
    result = Fuse().run(Context(), image.described(bands=bands), two)
    assert [band.role for band in result.bands] == ["red", "nir"]
    assert "thermal and quality" in result.notes[0]


def test_unusable_pairs_are_refused():
    _, image, sharp = scene()
    elsewhere = replace(sharp.grid, transform=Affine.translation(5000, 0) @ sharp.grid.transform)
    for message, pair in {
        "Swap the two": (sharp, image),
        "do not overlap": (image, ArrayRaster.on(elsewhere, sharp.values)),
        "same everywhere": (image, ArrayRaster.on(sharp.grid, sharp.values * 0 + 0.1)),
        "too few valid": (image, ArrayRaster.on(sharp.grid, sharp.values * np.nan)),
        "limit is 32": (ArrayRaster.on(grid_of(24, 30, 40), image.values), sharp),
    }.items():
        with pytest.raises(UnsuitableInput, match=message):
            fused(*pair)


@pytest.mark.parametrize("resampling", ["bilinear", "cubic"])
@pytest.mark.parametrize("size", [1, 1.7, 9])
def test_separable_resampling_equals_the_general_one(resampling, size):
    _, image, sharp = scene()
    image.values[2, 4:6, 7] = np.nan
    step = Affine.translation(-5.3, 2.1) @ Affine.scale(size)
    grid = replace(sharp.grid, transform=sharp.grid.transform @ step)

    def mapping(columns, rows):
        return image.grid.to_pixels(*grid.to_ground(columns, rows), grid.crs)

    found = warp(image, grid, resampling).read().floats()
    general = warp(image, grid, resampling, mapping).read().floats()
    np.testing.assert_allclose(found, general, rtol=1e-6)
    np.testing.assert_array_equal(in_blocks(warp(image, grid, resampling), 13), found)
