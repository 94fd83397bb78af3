import numpy as np
import pytest
import shapely

from tests.support.rasters import image_of, samples_of
from vereda.engine.evaluation import Evaluation
from vereda.engine.recipe import Recipe, Step
from vereda.errors import UnsuitableInput

RANKINGS = {
    "rank_features": {},
    "feature_importance": {"trees": 5},
    "separability": {},
    "best_textures": {"windows": [3], "measures": ["mean"], "count": 1},
}
NOISE = image_of(np.random.default_rng(0).normal(size=(2, 10, 80)).astype(np.float32))
PLOTS = samples_of(
    NOISE.grid, *(("AB"[n % 2], shapely.box(10 * n, 0, 10 * n + 10, 10)) for n in range(8))
)


def ranked(op, taught):
    """On noise, stacked with the scores of a classifier that has learnt `taught`."""
    steps = (
        Step(id="model", op="knn", inputs={"image": "scene", "samples": "taught"}),
        Step(id="scores", op="probabilities", inputs={"image": "scene", "model": "model"}),
        Step(id="both", op="stack", inputs={"images": ["scene", "scores"]}),
        Step(id="rank", op=op, inputs={"image": "both", "samples": "all"}, params=RANKINGS[op]),
    )
    inputs = {"scene": NOISE, "taught": taught, "all": PLOTS}
    return Evaluation(Recipe(steps=steps, outputs=("rank",)), inputs).value("rank")


@pytest.mark.parametrize("op", RANKINGS)
def test_a_layer_is_not_ranked_on_the_samples_that_made_it(op):
    with pytest.raises(UnsuitableInput, match="made from these samples"):
        ranked(op, PLOTS)
    found = ranked(op, PLOTS.subset(np.arange(8) < 4))
    assert "Left out, because a layer was made from them: 4 samples." in found.notes
    if op == "rank_features":
        assert found.alone[0].transformed_divergence < 50
