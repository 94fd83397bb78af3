from dataclasses import replace

import numpy as np
import pytest

from vereda.assess.cross_validation import CrossValidate
from vereda.assess.held_out import assess
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import ArrayRaster, Context
from vereda.engine.evaluation import Evaluation
from vereda.errors import InvalidRecipe
from vereda.simulate import simulate
from vereda.workflows.compare import Compare
from vereda.workflows.compare_recipes import comparison_recipe, entry_recipe
from vereda.workflows.feature_sets import Feature, FeatureSet

METHODS = [{"op": "mlc"}, {"op": "forest", "params": {"trees": 10}}, {"op": "tree"}]


@pytest.fixture(scope="module")
def landscape():
    return simulate(side_px=256)


def test_each_entry_scores_what_its_whole_map_scores(landscape):
    means = Feature(op="window_statistics", params={"bands": [4], "window": 7})
    steps, textured = FeatureSet(bands=(1, 2), features=(means,)).steps()
    params = {"methods": METHODS, "vote": True}
    recipe = comparison_recipe(steps, ["scene", textured], params, reference=True)
    inputs = {"scene": landscape.image, "samples": landscape.training}
    table = Evaluation(recipe, inputs | {"reference": landscape.test}).value("comparison")

    assert recipe.by_id["comparison"].operation.buffer_px == 7
    assert (len(table.entries), len(table.tests)) == (8, 28)
    for entry in table.entries:
        whole = Evaluation(entry_recipe(recipe, "comparison", entry), inputs).value("map")
        assert entry.accuracy.matrix == assess(whole, landscape.test).matrix, entry.name


def test_folds_are_those_of_a_plain_cross_validation(landscape):
    image, samples, folding = (
        landscape.image,
        landscape.training,
        {"split": "block", "buffer_px": 5},
    )
    model = MaximumLikelihood().run(Context(), image, samples)
    alone = CrossValidate(**folding).run(Context(), image, samples, model)
    table = Compare(methods=METHODS[:1], **folding).run(Context(), [image, image], samples, None)
    assert [entry.accuracy.matrix for entry in table.entries] == [alone.matrix] * 2
    assert (table.tests[0].difference, table.tests[0].p_value) == (0, 1)


def test_a_gap_in_one_image_leaves_the_pixel_out_for_all(landscape):
    holed = ArrayRaster(landscape.image.values.copy(), landscape.image.info)
    holed.values[:, ::2] = 0
    images = [landscape.image, holed]
    table = Compare(methods=METHODS[:1]).run(Context(), images, landscape.training, None)
    assert {entry.accuracy.pixel_count for entry in table.entries} == {18 * len(landscape.training)}


def test_labels_shuffled_among_polygons_score_chance(landscape):
    plots = landscape.training
    shuffled = replace(plots, codes=np.random.default_rng(0).permutation(plots.codes))
    smooth = FeatureSet(features=(Feature(op="multiscale"),)).evaluate(landscape.image)
    compare = Compare(methods=METHODS[1:], vote=True)
    table = compare.run(Context(), [landscape.image, smooth], shuffled, None)
    # Each plot is one guess among six classes, so this is 2.5 standard errors above chance.
    ceiling = 1 / 6 + 2.5 * np.sqrt(5 / 36 / len(plots))
    assert max(entry.accuracy.overall_accuracy for entry in table.entries) < ceiling
    assert min(test.adjusted_p_value for test in table.tests) > 0.05


def test_a_method_that_cannot_run_says_why_and_spares_the_others(landscape):
    methods = [{"op": "mlc", "params": {"max_class_pixels": 3}}, METHODS[1]]
    images = [landscape.image]
    table = Compare(methods=methods).run(Context(), images, landscape.training, landscape.test)
    assert "at least 7 training pixels" in table.entries[0].refusal
    assert table.entries[1].accuracy.overall_accuracy > 0.9
    assert table.entries[0].refusal in table.to_csv().decode()


def test_only_classifiers_are_compared(landscape):
    with pytest.raises(InvalidRecipe, match="'areas' does not classify"):
        Compare(methods=[{"op": "areas"}]).run(Context(), [landscape.image], landscape.test, None)
