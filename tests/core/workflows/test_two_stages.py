from dataclasses import replace

import numpy as np
import pytest

from vereda.assess.held_out import assess
from vereda.classify.forest import RandomForest
from vereda.engine import Context
from vereda.engine.evaluation import Evaluation
from vereda.simulate import simulate
from vereda.workflows.second_stage import SecondStage
from vereda.workflows.templates import Given, find_template


@pytest.fixture(scope="module")
def land():
    return simulate(320)


def study(image, training, test, **params):
    given = {"scene": [Given("scene", image.bands)], "training": [Given()], "test": [Given()]}
    workflow = find_template("two-stages").with_params({"trees": 10} | params).build(given)
    return Evaluation(workflow.recipe, {"scene": image, "training": training, "test": test})


def test_both_stages_are_judged_on_the_same_test_pixels(land):
    made = study(land.image, land.training, land.test)
    table = made.value("comparison")
    first, second = (entry.accuracy for entry in table.entries)
    assert first.basis == second.basis == "held_out"
    assert first.pixel_count == second.pixel_count == 36 * len(land.test)
    assert second.overall_accuracy > 0.8
    assert table.tests[0].difference == pytest.approx(
        first.overall_accuracy - second.overall_accuracy
    )
    assert len(made.value("first.model").info.bands) == 6 + 1 + 3
    assert len(made.value("second.model").info.bands) == 6 + 10
    assert assess(made.value("second.map"), land.training).basis == "training"


def test_shuffled_labels_stay_at_chance(land):
    random = np.random.default_rng(0)
    training, test = (
        replace(s, codes=random.permutation(s.codes)) for s in (land.training, land.test)
    )
    made = study(land.image, training, test)
    image, first = made.value("features"), made.value("first.model")
    rows, _, _ = SecondStage().out_of_fold(Context(), image, training, first)
    # Chance is 1 in 6, and with some 70 polygons its standard deviation is under 0.05.
    assert (rows.features[:6].argmax(axis=0) + 1 == rows.codes).mean() < 0.27
    assert made.value("comparison").entries[1].accuracy.overall_accuracy < 0.27
    # What a second stage trained in sample would have been given:
    assert assess(made.value("first.map"), training).overall_accuracy > 0.95


def test_a_class_of_one_polygon_keeps_the_probabilities_in_their_columns(land):
    kept = land.training.codes != 1
    kept[np.flatnonzero(~kept)[0]] = True
    training = land.training.subset(kept)
    first = RandomForest(trees=5).run(Context(), land.image, training)
    rows, bands, notes = SecondStage(folds=2).out_of_fold(Context(), land.image, training, first)
    assert [bands[0].name, bands[4].name] == ["Probability of Forest", "Probability of Water"]
    assert not rows.features[0, rows.codes == 1].any()
    assert rows.features[4, rows.codes == 5].min() > 0.9
    assert "Forest" in notes[-1]
