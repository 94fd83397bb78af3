import base64
import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import PIL.Image
import pytest
import shapely
from scipy import ndimage

from tests.support.rasters import image_of, samples_of
from vereda.engine import Context, Legend, LegendClass
from vereda.engine.evaluation import Evaluation
from vereda.engine.recipe import Recipe
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.features import separability as measures
from vereda.features.best_textures import BestTextures, combination_score
from vereda.features.candidates import textures_at
from vereda.features.cooccurrence import MEASURES
from vereda.features.glcm import Glcm, GreyLevels
from vereda.features.ranking import FeatureImportance, RankFeatures
from vereda.features.separability import separability
from vereda.simulate import simulate
from vereda.workflows.classification import classification_recipe
from vereda.workflows.feature_sets import Feature, FeatureSet


def stripes(values, *names, margin=0):
    """An image whose classes lie side by side, each 40 pixels wide and under one sample."""
    image = image_of(np.float32(values))
    boxes = [shapely.box(40 * n + margin, 0, 40 * n + 40 - margin, 40) for n in range(len(names))]
    return image, samples_of(image.grid, *zip(names, boxes, strict=True))


def noise(bands, classes):
    return np.random.default_rng(0).normal(size=(bands, 40, 40 * classes))


def test_measures_equal_numerical_integration_of_the_densities():
    moments = [np.array(m) for m in ([10, 20], [[4, 1], [1, 3]], [13, 18], [[6, -2], [-2, 5]])]
    assert measures.divergence(*moments) == pytest.approx(4.082167832)
    assert measures.transformed_divergence(*moments) == pytest.approx(799.3342417)
    assert measures.bhattacharyya(*moments) == pytest.approx(0.3940344892)
    assert measures.jeffries_matusita(*moments) == pytest.approx(0.6513384025)


def test_weakest_pairs_come_first():
    # With unit variances, the divergence is the squared distance between the means.
    values = np.tile(noise(1, 1) / noise(1, 1).std(ddof=1), 3) + np.repeat([0, 5, 1], 40)
    table = separability(*stripes(values, "a", "b", "c"))
    expected = 2000 * (1 - np.exp(-np.array([1, 16, 25]) / 8))
    assert [(p.names, p.rating) for p in table.pairs] == [
        (("a", "c"), "poor"),
        (("b", "c"), "fair"),
        (("a", "b"), "good"),
    ]
    np.testing.assert_allclose([p.transformed_divergence for p in table.pairs], expected, 1e-6)
    assert table.mean_transformed_divergence == pytest.approx(expected.mean())
    assert table.to_csv().decode().splitlines()[1].startswith("a,c,235.0")


def test_sub_classes_of_one_map_class_are_not_compared():
    image, samples = stripes(noise(2, 3), 1, 2, 3)
    parents = {1: None, 2: 1, 3: None}
    classes = (
        LegendClass(code=c, name=str(c), colour="#000000", parent=p) for c, p in parents.items()
    )
    table = separability(image, replace(samples, legend=Legend.of(classes)))
    assert {pair.codes for pair in table.pairs} == {(1, 3), (2, 3)}


def test_a_repeated_band_is_noted_and_changes_nothing():
    values = noise(1, 2) + np.repeat([0, 1], 40)
    once, twice = (
        separability(*stripes(v, "a", "b")) for v in (values, np.tile(values, (2, 1, 1)))
    )
    assert twice.min_jeffries_matusita == pytest.approx(once.min_jeffries_matusita, rel=1e-4)
    assert "singular" in twice.notes[0]


def test_a_class_too_small_to_judge_is_not_called_separable():
    image = image_of(noise(3, 2))
    drawn = [("a", shapely.box(0, 0, 9, 9)), ("b", shapely.box(9, 0, 12, 1))]
    with pytest.raises(UnsuitableInput, match="two classes with at least 4"):
        separability(image, samples_of(image.grid, *drawn))
    table = separability(image, samples_of(image.grid, *drawn, ("c", shapely.box(20, 0, 30, 9))))
    assert [pair.names for pair in table.pairs] == [("a", "c")]
    assert "'b'" in table.notes[0]


def test_ranking_passes_over_a_band_that_repeats_the_best():
    values = noise(4, 2) + np.outer([0, 3, 0, 2], np.repeat([0, 1], 40))[:, None]
    values[2] = values[1] + 0.3 * values[2]
    scene = stripes(values, "a", "b")
    ranking = RankFeatures().run(Context(), *scene)
    assert [feature.band for feature in ranking.alone] == [2, 3, 4, 1]
    assert [feature.band for feature in ranking.together[:2]] == [2, 4]
    every = separability(*scene).mean_transformed_divergence
    assert ranking.together[-1].transformed_divergence == pytest.approx(every)


def test_the_forest_finds_the_informative_bands():
    values = noise(3, 2) + np.outer([0, 4, 2], np.repeat([0, 1], 40))[:, None]
    found = FeatureImportance(trees=20).run(Context(), *stripes(values, "a", "b")).features
    assert [feature.band for feature in found] == [2, 3, 1]
    assert sum(feature.importance for feature in found) == pytest.approx(1)
    assert found[-1].importance < 0.05


def test_textures_under_samples_equal_the_whole_images():
    random = np.random.default_rng(3)
    values = random.normal(size=(150, 140))
    values[random.random(values.shape) < 0.1] = np.nan
    image, places = image_of(values), np.flatnonzero(random.random(values.size) < 0.2)
    found = textures_at(GreyLevels.fit(image, Context(), 32), places, (3, 15), MEASURES, Context())
    for sampled, window in zip(found, (3, 15), strict=True):
        whole = Glcm(window=window).run(Context(), image).read().floats()
        np.testing.assert_array_equal(sampled, whole.reshape(8, -1)[:, places])


def test_combination_score_is_the_optimum_index_factor_of_stretched_textures():
    # Two-valued rows stretch to 0 and 255, whatever their units.
    rows = np.tile(
        [[0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 9, 0, 9, 9, 9], [5, 5, 7, 7, 5, 5, 7, 7]], 20
    )
    assert combination_score(rows) == pytest.approx(3 * 127.5 / (0.5 + 0 + 0.5))
    assert combination_score(rows[[0, 2]]) == pytest.approx(255 / 0.01)


def test_the_search_finds_the_band_whose_classes_differ_only_in_texture():
    values = noise(3, 2)
    smooth = ndimage.gaussian_filter(values[1, :, 40:], 1)
    values[1, :, 40:] = (smooth - smooth.mean()) / smooth.std()
    image, samples = stripes(values, "rough", "smooth", margin=5)
    ranking = BestTextures(windows=(3, 5, 7), thumbnail_px=24).run(Context(), image, samples)
    assert (ranking.candidates, len(ranking.textures), len(ranking.combinations)) == (72, 10, 10)
    assert ranking.notes[0].startswith("Fewer than 5 samples: 'rough' and 'smooth'")
    assert {texture.band for texture in ranking.textures} == {2}
    assert ranking.baseline < 50 < 1800 < ranking.combinations[0].transformed_divergence

    def divergence(*features):
        stacked = FeatureSet(features=features).evaluate(image)
        return separability(stacked, samples).mean_transformed_divergence

    assert ranking.baseline == pytest.approx(divergence(), rel=1e-3)
    pairs = {
        pair: divergence(*(ranking.textures[n].feature for n in pair))
        for pair in combinations(range(10), 2)
    }
    kept = {tuple(found.textures): found.transformed_divergence for found in ranking.combinations}
    assert kept == pytest.approx(dict(sorted(pairs.items(), key=lambda p: -p[1])[:10]), rel=1e-3)
    scores = [found.score for found in ranking.combinations]
    assert scores == sorted(scores, reverse=True)
    assert divergence(*ranking.winners) == pytest.approx(next(iter(kept.values())), rel=1e-3)
    png = base64.b64decode(ranking.textures[0].thumbnail.partition(",")[2])
    assert PIL.Image.open(io.BytesIO(png)).size == (24, 24)


@pytest.mark.parametrize(("use_bands", "first"), [(True, ["Blue"]), (False, [])])
def test_a_feature_set_gives_the_same_pixels_directly_and_as_steps(use_bands, first):
    image = simulate(side_px=64).image
    features = [Feature(op="index"), Feature(op="glcm", params={"measures": ["entropy"]})]
    chosen = FeatureSet(bands=["blue"], use_bands=use_bands).plus(*features)
    steps, made = chosen.steps()
    by_steps = Evaluation(Recipe(steps=steps, outputs=[made]), {"scene": image}).value(made)
    direct = chosen.evaluate(image)
    assert [band.name for band in direct.bands] == [*first, "NDVI", "NIR entropy 9x9"]
    assert direct.bands == by_steps.bands
    np.testing.assert_array_equal(direct.read().floats(), by_steps.read().floats())


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        (FeatureSet(features=[Feature(op="separability")]), "cannot be a feature"),
        (FeatureSet(features=[Feature(op="glcm", params={"window": 4})]), "must be odd"),
        (FeatureSet(use_bands=False), "nothing to classify"),
    ],
)
def test_an_unusable_feature_set_is_refused(chosen, message):
    with pytest.raises(InvalidRecipe, match=message):
        classification_recipe("mlc", bands=chosen)
