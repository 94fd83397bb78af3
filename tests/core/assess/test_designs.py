"""Drawing, weighting and the accounts, on maps whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod
from scipy.stats import binomtest, chisquare

from tests.support.data import real_data
from tests.support.reference import labelled_from, labelled_sample, with_errors
from vereda.assess.checked import checked_points
from vereda.assess.design import DesignOptions, allocate
from vereda.assess.drawing import draw_sample
from vereda.assess.estimate import estimate
from vereda.assess.map_differences import map_differences
from vereda.engine import ArrayRaster, Context, Grid, Legend, Shapes
from vereda.engine.grid import WGS84
from vereda.engine.reference import UNLABELLED, UNSETTLED, UNSURE
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.formats.maps import open_map
from vereda.simulate import simulate

METHODS = ["stratified", "simple", "systematic"]


@pytest.fixture(scope="module")
def landscape():
    return simulate(side_px=256)


@pytest.fixture(scope="module")
def mapped(landscape):
    return with_errors(landscape.truth)


def on_grid(grid, codes):
    plain = ArrayRaster.on(grid, codes.astype(np.uint8))
    return ArrayRaster(plain.values, plain.info.class_map(Legend().including([1, 2])))


@given(st.lists(st.integers(1, 500), min_size=1, max_size=12), st.integers(2, 60), st.floats(0, 1))
def test_an_allocation_sums_to_its_size_within_its_bounds(pixels, floor, fullness):
    pixels = np.array(pixels)
    least = np.minimum(floor, pixels)
    size = int(least.sum() + fullness * (pixels - least).sum())
    counts = allocate(size, pixels / pixels.sum(), floor, pixels)
    assert counts.sum() == size
    assert (least <= counts).all()
    assert (counts <= pixels).all()


@pytest.mark.parametrize("method", METHODS)
def test_points_are_distinct_valid_pixels_that_a_seed_repeats(landscape, method):
    tiled = np.tile(landscape.truth.values, (3, 3))  # several blocks, with gaps in each
    grid = replace(landscape.truth.grid, height=768, width=768)
    class_map = ArrayRaster(tiled, replace(landscape.truth.info, grid=grid))
    options = DesignOptions(method=method, size=900, seed=4)
    sample = draw_sample(class_map, options)
    assert sample == draw_sample(class_map, options, context=Context(block_px=100, threads=1))
    assert len(set(zip(sample.rows, sample.columns, strict=True))) == len(sample)
    assert len(sample) == pytest.approx(900, rel=0.08 * (method == "systematic"))
    assert tiled[0, sample.rows, sample.columns].tolist() == list(sample.strata)
    assert abs(np.corrcoef(sample.strata, range(len(sample)))[0, 1]) < 0.1


@pytest.mark.parametrize("method", METHODS)
def test_every_pixel_has_the_same_chance(landscape, method):
    grid = replace(landscape.truth.grid, height=6, width=7)
    class_map, hits = on_grid(grid, np.ones((6, 7))), np.zeros((6, 7))
    for seed in range(80):
        sample = draw_sample(class_map, DesignOptions(method=method, size=9, floor=2, seed=seed))
        hits[sample.rows, sample.columns] += 1
    assert chisquare(hits.ravel()).pvalue > 0.01


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"size": 100}, UnsuitableInput, "take 300, and 100 were asked for"),
        ({"target_standard_error": 0.001}, LimitExceeded, "at most 20,000"),
        ({"expected_by_class": {"Ice": 0.9}}, UnsuitableInput, "no class ice"),
    ],
)
def test_an_impossible_design_says_why(landscape, options, error, words):
    with pytest.raises(error, match=words):
        draw_sample(landscape.truth, DesignOptions(**options))


def test_every_point_is_accounted_for(landscape, mapped):
    sample = labelled_sample(mapped, landscape.truth, size=600)
    labels = [UNLABELLED] * 7 + [UNSURE] * 5 + [UNSETTLED] * 3 + list(sample.labels[15:])
    holed = ArrayRaster(mapped.values.copy(), mapped.info)
    holed.values[0, sample.rows[20:31], sample.columns[20:31]] = 0
    training = Shapes(geometries=shapely.points(*sample.centres())[40:53], crs=WGS84)
    found = estimate(holed, sample.with_labels(labels), [training])
    assert dict(found.points) == {
        "drawn": 600,
        "used": 561,
        "on_nodata": 11,
        "in_training": 13,
        "unlabelled": 7,
        "unsure": 5,
        "unsettled": 3,
    }
    assert np.sum(found.matrix) == 561
    assert "Left out, on pixels that trained the map: 13 points." in found.notes
    points = checked_points(holed, sample.with_labels(labels), [training])
    assert np.average(points.correct, weights=points.weights) == pytest.approx(
        found.overall_accuracy
    )


def test_half_a_map_is_estimated_for_its_own_ground(landscape, mapped):
    sample = labelled_sample(mapped, landscape.truth, size=2000)
    half = ArrayRaster(np.where(np.arange(256) < 128, mapped.values, 0), mapped.info)
    partly = sample.with_labels([UNLABELLED] * 1000 + list(sample.labels[1000:]))
    true_ha = np.bincount(landscape.truth.values[0, :, :128].ravel(), minlength=7)[1:] * 0.09
    for area, hectares in zip(estimate(half, partly).areas, true_ha, strict=True):
        assert abs(area.area_ha - hectares) < 3 * area.standard_error_ha


def test_a_stratum_without_labels_is_refused_and_one_label_has_no_variance(landscape, mapped):
    sample = labelled_sample(mapped, landscape.truth, size=400)
    labels = np.where(np.equal(sample.strata, 5), UNLABELLED, sample.labels).tolist()
    with pytest.raises(UnsuitableInput, match="stratum Water has a class yet"):
        estimate(mapped, sample.with_labels(labels))
    labels[sample.strata.index(5)] = 5
    found = estimate(mapped, sample.with_labels(labels))
    assert found.overall_interval is None
    assert "Water has only one usable point" in " ".join(found.notes)


def test_a_sample_without_errors_claims_no_certainty(landscape):
    found = estimate(landscape.truth, labelled_sample(landscape.truth, landscape.truth, size=400))
    assert found.overall_accuracy == pytest.approx(1)
    assert [found.overall_interval, *(area.interval_ha for area in found.areas)] == [None] * 7
    assert "does not make the figure exact" in " ".join(found.notes)


def test_a_rare_class_among_heavy_points_gets_a_warning(landscape):
    sample = labelled_sample(landscape.truth, landscape.truth, size=600, allocation="equal")
    labels = list(sample.labels)
    labels[sample.strata.index(5)] = 1
    notes = estimate(landscape.truth, sample.with_labels(labels)).notes
    assert any("Water in a large stratum" in note for note in notes)


def test_a_small_simple_sample_pools_the_classes_that_it_missed(landscape, mapped):
    sample = labelled_sample(mapped, landscape.truth, method="simple", size=12)
    found = estimate(mapped, sample)
    assert found.total_ha == pytest.approx(np.count_nonzero(mapped.values) * 0.09)
    assert "Weighted as one class" in " ".join(found.notes)


def true_hectares(grid, chosen):
    """From pyproj's geodesic area of one pixel in each row."""
    lon, lat = grid.to_ground(
        np.array([0, 1, 1, 0]), np.arange(grid.height)[:, None] + [0, 0, 1, 1]
    )
    areas = [
        Geod(ellps="WGS84").polygon_area_perimeter(*row)[0] for row in zip(lon, lat, strict=True)
    ]
    return np.abs(areas) @ chosen.sum(axis=1) / 1e4


@pytest.mark.parametrize("method", METHODS)
def test_pixels_in_degrees_count_by_their_area(method):
    # From 70 N to the equator. The map misses a class that holds the north, where pixels are small.
    grid = Grid(WGS84, Affine(0.5, 0, 0, 0, -0.5, 70), 140, 20)
    north = np.indices((140, 20))[0] < 70
    class_map, truth = on_grid(grid, np.ones(north.shape)), on_grid(grid, 1 + north)
    found = estimate(class_map, labelled_sample(class_map, truth, method=method, size=2800))
    assert found.areas[1].area_ha == pytest.approx(true_hectares(grid, north), rel=1e-4)
    assert found.areas[1].share < 0.4


def test_a_real_flood_in_degrees():
    labels = open_map(real_data("spain-radar") / "Spain_7370579_LabelHand.tif")
    codes = labels.read().filled(255)[0]
    truth = on_grid(labels.grid, np.where(codes == 255, 0, codes + 1))
    shifted = np.roll(truth.values[0], 9, axis=1)
    class_map = on_grid(labels.grid, np.where(codes == 255, 0, shifted.clip(1)))
    found = estimate(class_map, labelled_from(truth, draw_sample(class_map, DesignOptions(seed=0))))
    assert found.total_ha == pytest.approx(true_hectares(labels.grid, codes != 255), rel=1e-5)
    low, high = found.areas[1].interval_ha
    assert low < true_hectares(labels.grid, codes == 1) < high


def test_maps_on_a_simple_sample_are_compared_by_mcnemar(landscape, mapped):
    other = with_errors(landscape.truth, seed=1, share=0.2)
    sample = labelled_sample(mapped, landscape.truth, method="simple", size=60)
    first, second = (checked_points(one, sample).correct for one in (mapped, other))
    found = map_differences([mapped, other], sample)
    for rated, one in zip(found.maps, (mapped, other), strict=True):
        assert rated.overall_interval == pytest.approx(estimate(one, sample).overall_interval)
    exact = binomtest(int((first & ~second).sum()), int((first != second).sum())).pvalue
    assert (found.test, found.differences[0].p_value) == ("mcnemar", pytest.approx(exact))


def test_unequal_weights_can_reverse_which_map_is_better(landscape):
    # One map errs in 30% of the forest. The other errs in all the water, which is rarer but
    # has as many points.
    truth = landscape.truth
    some = np.random.default_rng(0).random(truth.values.shape) < 0.3
    wrong = (truth.values == 1) & some, truth.values == 5
    maps = [ArrayRaster(np.where(where, 2, truth.values), truth.info) for where in wrong]
    sample = labelled_sample(truth, truth, size=1200, allocation="equal")
    first, second = (checked_points(one, sample).correct.sum() for one in maps)
    found = map_differences(maps, sample)
    (difference,), true = (
        found.differences,
        (wrong[1].sum() - wrong[0].sum()) / (truth.values > 0).sum(),
    )
    assert first > second
    assert found.test == "weighted_bootstrap"
    assert difference.interval[0] < true < difference.interval[1] < 0
    assert difference.p_value < 0.05
