"""What the workspace shows about samples while they are drawn."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.rasters import on_ground
from vereda.assess.sample_check import CheckSamples
from vereda.assess.sample_statistics import sample_statistics
from vereda.assess.scatter import Scatter
from vereda.assess.split import SplitSamples
from vereda.classify.forest import RandomForest
from vereda.classify.mlc import MaximumLikelihood
from vereda.classify.suggestions import UncertainPlaces, margin_uncertainty
from vereda.engine import ArrayRaster, Context, Samples
from vereda.engine.grid import WGS84
from vereda.engine.sampling import Sampler
from vereda.simulate import simulate

GRID = simulate(side_px=128).image.grid


def boxes(*labelled):
    """Samples from (label, left, top, right, bottom), in pixels."""
    shapes = [on_ground(shapely.box(*box), GRID) for _, *box in labelled]
    return Samples.labelled(shapes, [label for label, *_ in labelled], GRID.crs)


def halves():
    """Dark on the left and bright on the right, with a little noise."""
    values = np.random.default_rng(0).normal(size=(2, 128, 128)).astype(np.float32)
    values[:, :, 64:] += 20
    return values


def four_of_each():
    rows = range(0, 128, 32)
    return [(name, x, y, x + 6, y + 6) for name, x in (("dark", 4), ("light", 100)) for y in rows]


def test_statistics_count_usable_pixels_and_name_each_problem():
    values = 1e6 + np.arange(128 * 128, dtype=np.float32).reshape(128, 128)
    values[20:30, :10] = np.nan
    samples = boxes(
        ("a", 0, 0, 4, 2),
        ("a", 200, 0, 210, 5),
        ("a", 0, 20, 3, 23),
        ("a", 8, 24, 12, 25),
        ("b", 50.1, 50.1, 50.3, 50.3),
        ("b", 3, 0, 6, 1),
    )
    table = sample_statistics(ArrayRaster.on(GRID, values), samples)
    assert table.samples.pixels == [7, 0, 0, 2, 1, 2]
    assert table.problems == {
        "off_scene": [2],
        "masked": [3],
        "partly_masked": [4],
        "sub_pixel": [5],
        "overlapping": [1, 6],
    }
    of_b = np.float64([values[50, 50], values[0, 4], values[0, 5]])
    assert (table.classes[1].samples, table.classes[1].pixels) == (2, 3)
    assert table.classes[1].mean == pytest.approx([of_b.mean()], rel=1e-12)
    assert table.classes[1].deviation == pytest.approx([of_b.std(ddof=1)], rel=1e-12)
    assert table.samples.means[1:4] == [None, None, [values[24, 10:12].mean()]]


def test_scatter_gives_each_pixel_its_values_place_and_sample():
    image, samples = ArrayRaster.on(GRID, halves()), boxes(*four_of_each())
    table = Scatter(pixels=50).run(Context(), image, samples)
    columns, rows = np.int64(GRID.to_pixels(table.longitudes, table.latitudes, WGS84))
    np.testing.assert_array_equal(table.values, image.values[:, rows, columns])
    assert table.sample_ids == (1 + rows // 32 + 4 * (columns > 64)).tolist()
    assert np.unique_counts(table.codes).counts.tolist() == [25, 25]


@pytest.mark.parametrize("method", [MaximumLikelihood(), RandomForest(trees=10)], ids=type)
def test_check_finds_the_one_wrong_label(method):
    image = ArrayRaster.on(GRID, halves())

    def check(*labelled):
        samples = boxes(*labelled)
        model = method.run(Context(), image, samples)
        return CheckSamples().run(Context(), image, samples, model), samples.legend

    clean, _ = check(*four_of_each())
    assert (clean.score, clean.doubts) == (1, [])
    spoilt, legend = check(*four_of_each(), ("dark", 80, 50, 83, 53))
    (doubt,) = spoilt.doubts
    assert (doubt.sample_id, doubt.verdict) == (9, "mislabelled")
    assert legend[doubt.taken_for].name == "light"
    assert spoilt.score <= 288 / 297  # its nine pixels count as wrong


def test_classes_that_look_alike_are_contradicted_but_not_called_mislabelled():
    image = ArrayRaster.on(GRID, halves())
    twins = [("twin", 30, y, 33, y + 3) for y in range(0, 128, 32)]
    samples = boxes(*four_of_each(), *twins)
    model = RandomForest(trees=10).run(Context(), image, samples)
    doubts = CheckSamples().run(Context(), image, samples, model).doubts
    assert {(d.sample_id, d.verdict) for d in doubts} == {(n, "contradicted") for n in range(9, 13)}


def test_check_gives_no_score_to_a_class_with_one_sample():
    image, samples = ArrayRaster.on(GRID, halves()), boxes(*four_of_each()[3:5])
    model = MaximumLikelihood().run(Context(), image, samples)
    check = CheckSamples().run(Context(), image, samples, model)
    assert (check.score, check.doubts) == (None, [])
    assert "Too few samples to score dark" in check.notes[0]


def test_margin_is_the_gap_between_the_two_best():
    scores = np.array([[1, 0.5, 0.6], [0, 0.5, 0.1], [0, 0, 0.3]])
    assert margin_uncertainty(scores) == pytest.approx([0, 1, 0.7])


def test_suggestions_visit_each_ambiguous_patch_but_not_a_sampled_one():
    values, corners = halves(), [(10, 30), (100, 30), (60, 85), (110, 110)]
    for row, column in corners:
        values[:, row : row + 10, column : column + 10] = 10
    image, samples = ArrayRaster.on(GRID, values), boxes(*four_of_each())
    fitted = MaximumLikelihood().run(Context(), ArrayRaster.on(GRID, _mirrored(values)), samples)
    drawn = boxes(("dark", 110, 110, 120, 120))
    places = UncertainPlaces(count=3).run(Context(), image, fitted, drawn).places
    visited = {(row, column) for row, column in corners for place in places
               if 0 <= place.row - row < 10 and 0 <= place.column - column < 10}  # fmt: skip
    assert visited == set(corners[:3])
    assert all(set(place.between) == {"dark", "light"} for place in places)


def _mirrored(values):
    """The bright samples become the exact mirror image of the dark ones, so that 10 is a tie."""
    values = values.copy()
    values[:, :, 100:106] = 20 - values[:, :, 4:10]
    return values


@pytest.mark.parametrize("by", ["polygon", "block"])
@pytest.mark.parametrize("seed", range(4))
def test_split_leaves_every_class_something_to_learn_from(by, seed):
    pairs = [("twin", x, y, x + 2, y + 2) for y in (10, 70) for x in (40, 43)]
    samples = boxes(*four_of_each(), *pairs, ("lone", 60, 60, 62, 62))
    split = SplitSamples(by=by, one_in=2, seed=seed)
    table = split.run(Context(), ArrayRaster.on(GRID, halves()), samples)
    counts = {entry.name: (entry.training, entry.test) for entry in table.classes}
    assert counts == {"dark": (2, 2), "light": (2, 2), "twin": (2, 2), "lone": (1, 0)}
    assert "lone" in table.notes[0]
    if by == "block":
        assert set(table.test_ids) & {9, 10, 11, 12} in ({9, 10}, {11, 12})


def test_a_new_sample_reads_only_its_own_square(tmp_path):
    reads = []

    class Counting(ArrayRaster):
        def _read(self, window):
            reads.append(window)
            return super()._read(window)

    image, context = Counting.on(GRID, halves()), Context(block_px=32)
    image.identity = (tmp_path,)
    Sampler(image, boxes(*four_of_each())).collect(context, 1000)
    reads.clear()
    more = boxes(*four_of_each(), ("dark", 40, 40, 44, 44))
    relabelled = replace(more, codes=more.codes[::-1])
    found = Sampler(image, relabelled).collect(context, 1000)
    assert [tuple(window) for window in reads] == [(40, 40, 4, 4)]
    np.testing.assert_array_equal(found.features, halves().reshape(2, -1)[:, found.places])
