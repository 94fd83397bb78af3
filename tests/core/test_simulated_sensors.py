import numpy as np
import pytest

from vereda.engine import Context
from vereda.prepare.clouds import CLOUD, SHADOW, DetectClouds
from vereda.simulate import simulate


@pytest.fixture(scope="module")
def small():
    return simulate(256)


def test_the_other_sensors_repeat_and_are_labelled(small):
    again = simulate(256)
    dates = again.stored_dates  # asked for in another order
    pairs = zip(
        (small.pan, small.radar, *small.stored_dates), (again.pan, again.radar, *dates), strict=True
    )
    for first, second in pairs:
        assert np.array_equal(first.values, second.values)
        assert "Simulated" in first.info.acquisition.sensor


def test_the_pan_band_is_the_image_at_half_the_pixel_size(small):
    assert small.pan.grid.coarser(2).matches(small.image.grid)
    reduced = small.pan.values[0].reshape(256, 2, 256, 2).mean(axis=(1, 3))
    assert np.corrcoef(reduced.ravel(), small.image.values[1:4].mean(axis=0).ravel())[0, 1] > 0.9


def test_the_radar_has_the_speckle_of_its_looks(small):
    intensity = small.radar.values[0][small.truth.values[0] == 5].astype(float) ** 2
    assert intensity.mean() ** 2 / intensity.var() == pytest.approx(4, rel=0.2)


def test_the_cloud_tests_find_the_clouds_and_their_height(small):
    found = DetectClouds(cloud_buffer_m=0, shadow_buffer_m=0).run(Context(), small.dates[0])
    kinds = found.read().filled(0)
    assert (kinds == CLOUD).mean() == pytest.approx(0.2, abs=0.04)
    assert (kinds == SHADOW).any()
    height_m = int(found.notes[1].split()[-3].replace(",", ""))
    assert height_m == pytest.approx(1200, abs=100)
