from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy import ndimage

from tests.support.rasters import image_of, on_ground, samples_of
from vereda.engine import Context, Samples, Shapes
from vereda.engine.evaluation import Evaluation
from vereda.errors import UnsuitableInput
from vereda.simulate import simulate
from vereda.workflows.auto import Auto, AutoAccuracy
from vereda.workflows.auto_recipe import STAND_IN, settle
from vereda.workflows.auto_search.choice import choose, nested
from vereda.workflows.auto_search.trial import Predictions
from vereda.workflows.classification import classification_recipe


@pytest.fixture(scope="module")
def landscape():
    return simulate(side_px=224, seed=7)


def mapped(recipe, inputs):
    return Evaluation(recipe, inputs).value("map").read().values[0]


def scattered_points(landscape):
    truth, grid = landscape.truth.values[0], landscape.image.grid
    places = np.random.default_rng(0).permutation(np.argwhere(truth > 0))[:150]
    spots = on_ground(shapely.points(places[:, ::-1] + 0.5), grid)
    return Samples.labelled(spots, truth[*places.T].tolist(), grid.crs, landscape.training.legend)


def some_plots(landscape):
    return landscape.training.subset(np.arange(0, len(landscape.training), 2))


@pytest.mark.parametrize("samples_in", [some_plots, scattered_points])
def test_it_beats_the_forest_and_holds_its_own_at_boundaries(landscape, samples_in):
    inputs = {"scene": landscape.image, "samples": samples_in(landscape)}
    recipe, _ = settle(classification_recipe(STAND_IN), inputs, {}, Context())
    assert [step.op for step in recipe.steps[:3]] == ["multiscale", "blend", "smooth_within_edges"]
    truth = landscape.truth.values[0]
    boundary = (ndimage.minimum_filter(truth, 3) != ndimage.maximum_filter(truth, 3)) & (truth > 0)
    auto, forest = (
        mapped(one, inputs) != truth for one in (recipe, classification_recipe("forest"))
    )
    assert auto[truth > 0].sum() < 0.75 * forest[truth > 0].sum()
    assert auto[boundary].sum() <= forest[boundary].sum()


def test_labels_shuffled_among_polygons_score_chance(landscape):
    plots = some_plots(landscape)
    shuffled = replace(plots, codes=np.random.default_rng(0).permutation(plots.codes))
    choice = Auto().run(Context(), landscape.image, shuffled)
    # Each plot is one guess among six classes, so this is 2.5 standard errors above chance.
    ceiling = 1 / 6 + 2.5 * np.sqrt(5 / 36 / len(plots))
    assert max(choice.accuracy.overall_accuracy, choice.forest_accuracy) < ceiling


def test_nesting_takes_the_luck_out_of_the_winners_score():
    random, folds, clusters = np.random.default_rng(0), np.arange(400) % 4, np.arange(400)
    guesses = Predictions(
        random.integers(2, size=(500, 400)), random.integers(2, size=(4, 500, 400)), None
    )
    truth, allowed = random.integers(2, size=400), np.ones(500, bool)
    correct = guesses.outer == truth
    assert correct[choose(correct, clusters, allowed)].mean() > 0.55
    assert (nested(guesses, truth, folds, clusters, allowed) == truth).mean() < 0.55


def test_only_a_gain_in_many_places_displaces_the_usual_recipe():
    correct, clusters = np.zeros((3, 100), bool), np.r_[np.zeros(60, int), np.arange(1, 41)]
    correct[1, :60] = correct[2, 60:80] = True
    assert choose(correct, clusters, np.array([True, True, True])) == 2
    assert choose(correct, clusters, np.array([True, True, False])) == 0


@pytest.fixture
def halves():
    """Bands without roles, and one point in each half."""
    values = np.random.default_rng(0).normal(size=(3, 40, 40)) + 10 * (np.arange(40) >= 20)
    image = image_of(values)
    return image, samples_of(image.grid, (1, shapely.Point(5, 5)), (2, shapely.Point(30, 30)))


def test_one_sample_a_class_gets_a_map_and_no_score(halves):
    inputs = dict(zip(("scene", "samples"), halves, strict=True))
    recipe, choice = settle(classification_recipe(STAND_IN), inputs, {}, Context())
    assert (mapped(recipe, inputs) == 1 + (np.arange(40) >= 20)).mean() > 0.98
    assert "usual recipe" in choice.notes[0]
    with pytest.raises(UnsuitableInput, match="at least two samples"):
        AutoAccuracy().run(Context(), choice)


def test_two_samples_a_class_are_enough_to_search(halves):
    spots = [(1 + (x > 20), shapely.Point(x, y)) for x in (5, 33) for y in (5, 33)]
    choice = Auto().run(Context(), halves[0], samples_of(halves[0].grid, *spots))
    assert choice.accuracy.sample_count == 4


def test_an_area_limits_the_map(halves):
    image, _ = halves
    samples = samples_of(image.grid, (1, shapely.box(4, 4, 7, 7)), (2, shapely.box(29, 29, 32, 32)))
    box = np.array([on_ground(shapely.box(10, 0, 30, 8), image.grid)])
    inputs = {"scene": image, "samples": samples, "area": Shapes(geometries=box, crs=samples.crs)}
    recipe, _ = settle(classification_recipe(STAND_IN, within_area=True), inputs, {}, Context())
    assert (mapped(recipe, inputs) == [[1] * 10 + [2] * 10] * 8).mean() > 0.95
