import numpy as np
import pytest

from vereda.assess.folds import Buffer, pixel_folds, positions_of, sample_folds
from vereda.engine import Context
from vereda.engine.sampling import Sampler
from vereda.simulate import simulate


@pytest.fixture(scope="module")
def landscape():
    return simulate(side_px=256)


@pytest.fixture(scope="module")
def pixels(landscape):
    return Sampler(landscape.image, landscape.training).collect(Context(), 10**6)


def test_a_block_of_ground_stays_in_one_fold(landscape, pixels):
    folds = pixel_folds(pixels, landscape.image.grid, 5, "block", block_px=50)
    positions, by_block = positions_of(pixels, landscape.image.grid), {}
    for group in np.unique(pixels.groups):
        own = pixels.groups == group
        block = tuple((positions[own].mean(axis=0) - positions.min(axis=0)) // 50)
        by_block.setdefault(block, set()).update(folds[own])
    assert {len(found) for found in by_block.values()} == {1}
    assert set(folds) == set(range(5))


def test_the_buffer_drops_exactly_the_pixels_whose_windows_would_overlap(landscape, pixels):
    held = pixel_folds(pixels, landscape.image.grid, 5) == 0
    positions = positions_of(pixels, landscape.image.grid)
    gaps = np.abs(positions[:, None] - positions[held]).max(axis=2).min(axis=1)
    buffer = Buffer(pixels, landscape.image.grid, 5)
    np.testing.assert_array_equal(buffer(held), gaps >= 5)
    assert ((gaps > 0) & (gaps < 5)).any()
    assert not buffer.notes()


def test_a_buffer_that_would_take_a_class_is_narrowed_and_says_so(landscape, pixels):
    buffer = Buffer(pixels, landscape.image.grid, 200)
    free = buffer(pixel_folds(pixels, landscape.image.grid, 5) == 0)
    assert set(pixels.codes[free]) == set(pixels.codes)
    assert "too close for a buffer of 200" in buffer.notes()[0]


@pytest.mark.parametrize("by", ["polygon", "block"])
def test_samples_split_alike_in_any_order(landscape, by):
    samples, grid = landscape.training, landscape.image.grid
    folds, order = sample_folds(samples, grid, 4, by), np.arange(len(samples))[::-1]
    np.testing.assert_array_equal(sample_folds(samples.subset(order), grid, 4, by), folds[order])
