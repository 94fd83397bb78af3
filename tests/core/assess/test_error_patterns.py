import numpy as np
import pytest
import shapely
from scipy.ndimage import distance_transform_cdt

from tests.support.rasters import image_of, map_of, samples_of
from tests.support.reference import labelled_sample
from vereda.assess.checked import checked_points
from vereda.assess.error_patterns import FindErrorPatterns, boundary_distances
from vereda.assess.estimate import estimate
from vereda.assess.local_accuracy import LocalAccuracy
from vereda.assess.spatial_statistics import local_means, morans_i, weighted_share
from vereda.engine import Context


def poor_in_the_west():
    random = np.random.default_rng(8)
    places = random.uniform(0, 1000, (200, 2))
    return places, 1.0 * (random.random(200) < np.where(places[:, 0] < 300, 0.6, 0.1))


def test_morans_i_matches_pysal():
    places, wrong = poor_in_the_west()
    found, by_chance, p_value = morans_i(places, wrong, np.zeros(200))
    # esda 2.9.0: Moran(wrong, libpysal.weights.KNN.from_array(places, k=8)).I
    assert found == pytest.approx(0.38037275376396307, rel=1e-12)
    assert by_chance == pytest.approx(-1 / 199, abs=0.004)  # four standard errors of the mean
    assert p_value == 0.001
    assert morans_i(places, np.zeros(200), np.zeros(200)) is None


def test_a_poor_class_does_not_pass_for_a_poor_place():
    places, wrong = poor_in_the_west()
    _, by_chance, p_value = morans_i(places, wrong, 1 * (places[:, 0] < 300))
    assert by_chance > 0.2
    assert p_value > 0.05


def test_equal_weights_give_wilsons_interval():
    share, interval = weighted_share(np.arange(20) < 17, np.full(20, 3.0), np.arange(20))
    # statsmodels: proportion_confint(17, 20, method="wilson")
    assert (share, *interval) == pytest.approx((0.85, 0.639581135, 0.947631254))
    in_polygons = weighted_share(np.arange(200) < 170, np.ones(200), np.arange(200) // 10)
    assert in_polygons[1] == pytest.approx(interval)


def test_local_means_follow_their_definition():
    places, wrong = poor_in_the_west()
    weights, axis = np.random.default_rng(0).uniform(1, 5, 200), np.linspace(-100, 1100, 13)
    found = local_means(places, wrong, weights, 120, axis, axis)
    for (row, column), value in np.ndenumerate(found):
        squared = ((places - (axis[column], axis[row])) ** 2).sum(axis=1)
        w = weights * np.exp(-squared / (2 * 120**2))
        expected = np.average(wrong, weights=w) if w.sum() ** 2 / (w @ w) >= 20 else np.nan
        assert value == pytest.approx(expected, nan_ok=True)
    assert 20 < np.isfinite(found).sum() < 150


def test_boundary_distances_match_scipy():
    codes = np.random.default_rng(1).integers(0, 4, (12, 3)).repeat(24, 0).repeat(24, 1)
    class_map = map_of(codes)
    everywhere = samples_of(class_map.grid, (1, shapely.box(0, 0, 72, 288)))
    points = checked_points(class_map, everywhere)
    to_others = {n: distance_transform_cdt(np.isin(codes, [0, n]), "chessboard") for n in (1, 2, 3)}
    expected = np.choose(codes, [codes, *to_others.values()])[points.rows, points.columns]
    np.testing.assert_array_equal(
        boundary_distances(class_map, points, Context()), expected.clip(max=9)
    )


@pytest.fixture(scope="module")
def wrong_in_the_north():
    """Half of the northern pixels are wrong. One class is rare, so the weights differ widely."""
    random = np.random.default_rng(0)
    mapped = np.where(random.random((200, 200)) < 0.1, 2, 1)
    wrong = (np.arange(200)[:, None] < 100) & (random.random((200, 200)) < 0.1 + 0.4 * mapped)
    class_map, truth = map_of(mapped), map_of(np.where(wrong, 3 - mapped, mapped))
    return class_map, labelled_sample(class_map, truth, size=2000, allocation="equal"), wrong


def test_parts_are_weighted_by_the_design(wrong_in_the_north):
    class_map, sample, wrong = wrong_in_the_north
    halves = [("North", shapely.box(0, 0, 200, 100)), ("All", shapely.box(0, 0, 200, 200))]
    table = FindErrorPatterns().run(
        Context(),
        class_map,
        sample,
        confidence=image_of(np.where(wrong, 0.25, 0.9).astype(np.float32)),
        zones=samples_of(class_map.grid, *halves),
    )
    everywhere, north = table.by_zone
    assert everywhere.accuracy == pytest.approx(estimate(class_map, sample).overall_accuracy)
    assert north.interval[0] < 1 - wrong[:100].mean() < north.interval[1]
    assert [(p.name, round(p.accuracy)) for p in table.by_confidence] == [
        ("Below 0.5", 0),
        ("0.9 to 0.99", 1),
    ]
    assert (table.basis, table.clustering.p_value) == ("design_based", 0.001)


def test_local_accuracy_finds_the_poor_half(wrong_in_the_north):
    class_map, sample, wrong = wrong_in_the_north
    layer = LocalAccuracy(bandwidth_m=450).run(Context(), class_map, sample).read().floats()[0]
    assert np.nanmean(layer[:60]) == pytest.approx(1 - wrong[:100].mean(), abs=0.05)
    assert np.nanmin(layer[150:]) > 0.99
    narrow = LocalAccuracy(bandwidth_m=30).run(Context(), class_map, sample)
    assert not narrow.read().valid.any()
    assert "Label more points" in narrow.notes[0]
