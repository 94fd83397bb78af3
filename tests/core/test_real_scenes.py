"""The main job on real imagery, against scikit-learn 1.9.1 run independently on the same pixels."""

import pytest

from tests.support.data import real_data
from vereda.assess.held_out import assess
from vereda.engine.evaluation import Evaluation
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples
from vereda.workflows.classification import classification_recipe

# Files, bands, training and test pixels, then overall accuracy in % and kappa of each method.
BASELINES = {
    "amazon-tm": ("*_B[1-57].TIF", [], 2334, 2076, (99.9, 0.998), (99.9, 0.998)),
    "north-carolina-etm": ("lsat7_2000_[1-5]0.tif", [], 2121, 737, (46.9, 0.297), (53.3, 0.343)),
    "chiapas-etm": ("*1999*.gtif", [1, 2, 3, 4, 5, 6], 391, 327, (82.3, 0.716), (75.2, 0.642)),
    "zurich-quickbird": ("image.tif", [], 185_668, 190_701, (77.2, 0.681), (84.4, 0.778)),
}


@pytest.mark.parametrize("method", ["mlc", "forest"])
@pytest.mark.parametrize("name", BASELINES)
def test_accuracy_agrees_with_the_baseline(name, method):
    pattern, bands, training_pixels, test_pixels, *figures = BASELINES[name]
    folder = real_data(name)
    inputs = {
        "scene": open_image(sorted(folder.glob(pattern))),
        "samples": read_samples(folder / "train.gpkg"),
    }
    evaluation = Evaluation(classification_recipe(method, bands=bands), inputs)
    accuracy = assess(evaluation.value("map"), read_samples(folder / "test.gpkg"))

    assert sum(evaluation.value("model").info.training_pixels) == training_pixels
    assert accuracy.pixel_count == test_pixels
    overall, kappa = figures[method == "forest"]
    # The baseline is rounded, and its covariances divide by n, which moves it up to 0.1 point.
    assert accuracy.overall_accuracy * 100 == pytest.approx(overall, abs=0.2)
    assert accuracy.kappa == pytest.approx(kappa, abs=0.003)
