from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from rasterio.features import rasterize
from shapely import Point, box

from tests.support.rasters import grid_of, image_of, samples_of
from vereda.engine import Context, Shapes
from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84
from vereda.engine.sampling import Sampler

IMAGE = image_of(np.arange(1, 401).reshape(20, 20), nodata=400)


def sampled(*labelled, image=IMAGE, cap=10_000, block_px=7):
    sampler = Sampler(image, samples_of(image.grid, *labelled))
    return sampler.collect(Context(block_px=block_px), cap), sampler


@given(st.integers(0, 10**6))
def test_footprints_are_gdals(seed):
    # A scribble, repaired, gives holes and several parts, and reaches past the edges.
    ring = np.random.default_rng(seed).uniform(-8, 48, (12, 2))
    shape = shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)
    grid = grid_of(37, 41)
    samples = samples_of(grid, (1, shape))
    expected = rasterize(samples.geometries, (37, 41), transform=grid.transform)
    np.testing.assert_array_equal(Footprints.of(samples, grid).mask(grid.window), expected > 0)


def test_a_long_edge_bends_with_the_projection():
    grid = grid_of(300, 300)
    _, south, _, north = grid.lonlat_bounds
    parallel = (south + north) / 2
    area = Shapes(geometries=np.array([box(-54, -10, -48, parallel)]), crs=WGS84)
    _, latitudes = grid.to_ground(*(np.indices((300, 300))[::-1] + 0.5), WGS84)
    assert np.mean(Footprints.of(area, grid).mask(grid.window) != (latitudes < parallel)) < 1e-3


def test_overlaps_count_once_or_not_at_all_in_any_order():
    labelled = [("a", box(0, 0, 4, 4)), ("a", box(2, 0, 6, 4)), ("b", box(5, 3, 9, 9))]
    (one, sampler), (other, _) = sampled(*labelled), sampled(*labelled[::-1])
    assert np.bincount(one.codes).tolist() == [0, 23, 23]
    for part in ("features", "codes", "groups"):
        np.testing.assert_array_equal(getattr(one, part), getattr(other, part))
    assert "two classes: 1 pixel of 2 samples, 2 (a) and 3 (b)" in sampler.notes()[0]


def test_every_sample_is_accounted_for():
    pixels, sampler = sampled(
        ("tiny", box(3.1, 2.1, 3.3, 2.3)), ("off", Point(-1, 3)), ("masked", Point(19.5, 19.5))
    )
    assert pixels.features.tolist() == [[44]]
    assert sampler.pixel_counts.tolist() == [1, 0, 0]
    outside, masked, small = sampler.notes()
    assert ("2 (off)" in outside, "3 (masked)" in masked, "1 (tiny)" in small) == (True,) * 3


def test_samples_in_another_crs_land_on_the_same_pixels():
    samples = samples_of(IMAGE.grid, (1, box(2, 3, 9, 7)), (2, Point(11.5, 12.5)))
    moved = replace(samples, geometries=samples.in_crs(WGS84), crs=WGS84)
    found, expected = (Sampler(IMAGE, one).collect(Context(), 99) for one in (moved, samples))
    np.testing.assert_array_equal(found.places, expected.places)


def test_the_cap_keeps_class_shares_whatever_the_blocks():
    image = image_of(np.ones((200, 200)))
    labelled = [(1, box(0, 0, 200, 150)), (2, box(0, 150, 200, 200))]
    (one, _), (other, _) = (
        sampled(*labelled, image=image, cap=2000, block_px=n) for n in (16, 256)
    )
    assert np.bincount(one.codes).tolist() == [0, 1500, 500]
    np.testing.assert_array_equal(one.places, other.places)
    assert np.mean(one.places[one.codes == 1] // 200) == pytest.approx(74.5, abs=4)  # not the top
