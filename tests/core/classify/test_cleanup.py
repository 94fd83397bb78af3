import numpy as np
import pytest
import rasterio.features
from scipy import ndimage
from scipy.stats import binom

from tests.support.rasters import image_of, in_blocks, map_of
from vereda.classify.kernels import sieve as sieving
from vereda.classify.majority import majority_filter
from vereda.classify.mapping_unit import MinimumMappingUnit, sieve
from vereda.classify.recode import recode
from vereda.classify.smooth import reach, smoothed_winners
from vereda.classify.vote import vote
from vereda.engine import Band, Context, Legend
from vereda.errors import UnsuitableInput


def speckle(shape, seed=0, classes=4):
    random = np.random.default_rng(seed)
    values = ndimage.gaussian_filter(random.random((classes, *shape)), (0, 0.7, 0.7)).argmax(0) + 1
    values[random.random(shape) < 0.03] = 0
    return values.astype(np.uint8)


def pixels(raster):
    return np.nan_to_num(in_blocks(raster, 23)).astype(int)


def named(*names):
    return Legend().including(names)


@pytest.mark.parametrize(("window", "classes"), [(3, 4), (7, 25)])
def test_majority_is_the_commonest_class_and_ties_keep_the_centre(window, classes):
    def commonest(around):
        counts, centre = np.bincount(around.astype(int)), int(around[len(around) // 2])
        counts[0] = 0
        return centre if not centre or counts[centre] == counts.max() else counts.argmax()

    values = speckle((40, 50), classes=classes)
    expected = ndimage.generic_filter(values, commonest, window, mode="constant")
    np.testing.assert_array_equal(pixels(majority_filter(map_of(values), window))[0], expected)


def test_smoothing_is_scipys_gaussian_filter():
    scores, edge = np.random.default_rng(0).random((4, 50, 60), np.float32), reach(1.5)
    expected = ndimage.gaussian_filter(scores, 1.5, radius=edge, axes=(1, 2)).argmax(axis=0)
    np.testing.assert_array_equal(smoothed_winners(scores, 1.5), expected[edge:-edge, edge:-edge])


def sieved_slowly(values, least, around):
    while True:
        patches = [
            (ndimage.label(values == code, around)[0], code)
            for code in np.unique(values[values > 0])
        ]
        sizes = sum(np.bincount(found.ravel())[found] * (found > 0) for found, _ in patches)
        after = values.copy()
        for found, _ in patches:
            for number in np.unique(found[(found > 0) & (sizes < least)]):
                near = ndimage.binary_dilation(found == number, around) & (values > 0)
                best = max(zip(sizes[near], -values[near].astype(int), strict=True))
                after[found == number] = -best[1]
        if (after == values).all():
            return values
        values = after


@pytest.mark.parametrize("tile_px", [1, 7, 16, 512])
@pytest.mark.parametrize(("least", "diagonal"), [(6, True), (5, False), (120, True)])
def test_minimum_mapping_unit_ignores_the_tiles(monkeypatch, tile_px, least, diagonal):
    monkeypatch.setattr(sieving, "TILE_PX", tile_px)
    values = speckle((9, 12) if tile_px == 1 else (33, 43), seed=tile_px)
    around = ndimage.generate_binary_structure(2, 1 + diagonal)
    found = pixels(sieve(map_of(values), least, diagonal))[0]
    np.testing.assert_array_equal(found, sieved_slowly(values, least, around))


def test_minimum_mapping_unit_leaves_no_small_patch_and_is_close_to_gdal():
    values = speckle((600, 560)).clip(1)
    found = pixels(MinimumMappingUnit(min_area_ha=0.9).run(Context(), map_of(values)))[0]
    for code in range(1, 5):
        sizes = np.bincount(ndimage.label(found == code, np.ones((3, 3)))[0].ravel())
        assert sizes.min() == 10
    assert (found == rasterio.features.sieve(values, 10, connectivity=8)).mean() > 0.98


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"A": "x", "2": "X"}, ["x", "x", "c"]),
        ({"a": "b", "b": "a"}, ["b", "a", "c"]),
        ({"a": "x", "b": "a", "c": None}, ["x", "a", None]),
        ({"a": 3, "b": ""}, ["c", None, "c"]),
        ({"a": 40, "c": "40"}, ["40", "b", "40"]),
    ],
)
def test_recode(changes, expected):
    made = recode(map_of([[1, 2, 3]], named("a", "b", "c")), changes)
    legend = made.info.legend
    assert [legend[code].name if code else None for code in pixels(made)[0, 0]] == expected
    assert {entry.name for entry in legend.classes} == set(expected) - {None}


def test_recode_names_an_unknown_class():
    with pytest.raises(UnsuitableInput, match=r"no class 'forrest'\. Its classes are forest"):
        recode(map_of([[1]], named("forest")), {"forrest": "x"})


def test_five_independent_voters_reach_the_binomial_majority():
    right = np.random.default_rng(0).random((5, 300, 300)) < 0.7
    found = vote([map_of(2 - voter) for voter in right]).read().values[0]
    assert binom.sf(2, 5, 0.7) == pytest.approx(0.83692)
    assert (found == 1).mean() == pytest.approx(0.83692, abs=0.004)


def test_votes_shares_ties_and_gaps():
    legend = named("a", "b")
    maps = [map_of([row], legend) for row in ([1, 2, 0, 0], [2, 1, 2, 0], [2, 0, 0, 0])]
    block = vote(maps).read()
    assert block.values[:, 0, :3].T.tolist() == [[2, 3, 67, 0], [1, 2, 50, 1], [2, 1, 100, 0]]
    assert block.valid.tolist() == [[True, True, True, False]]

    def scores(of_b):
        image = image_of(np.float32([[[1 - of_b] * 4], [[of_b] * 4]]))
        return image.described(bands=(Band(name="a"), Band(name="b")))

    # The third map has no vote at the tie, so its probabilities do not count.
    assert vote(maps, [scores(0.9), scores(0.4), scores(0)]).read().values[0, 0, 1] == 2
    with pytest.raises(UnsuitableInput, match="of every map"):
        vote(maps, [scores(0.9)])


@pytest.mark.parametrize("digests", [("a", "a"), (None, "a"), ("a", "b")])
def test_a_vote_remembers_the_samples_of_its_first_trained_map(digests):
    maps = [map_of([[1, 2]]).described(training_digest=digest) for digest in digests]
    assert vote(maps).info.training_digest == "a"


def test_maps_numbered_apart_vote_by_name():
    maps = [map_of([[1, 2]], named("b", "c")), *[map_of([[1, 3]], named("a", "b", "c"))] * 2]
    made = vote(maps)
    assert [made.info.legend[code].name for code in made.read().values[0, 0]] == ["a", "c"]
    assert made.read().values[2, 0].tolist() == [67, 100]
