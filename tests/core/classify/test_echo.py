from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from vereda.classify import echo as module
from vereda.classify.apply import classify
from vereda.classify.echo import echo
from vereda.classify.mlc import MaximumLikelihood
from vereda.classify.tree import ClassificationTree
from vereda.engine import ArrayRaster, Context
from vereda.engine.evaluation import Evaluation
from vereda.errors import UnsuitableInput
from vereda.simulate import simulate
from vereda.workflows.classification import classification_recipe


@pytest.fixture(scope="module")
def made():
    made = simulate(side_px=192)
    made.image.values[:, 20:23, 31:36] = 0
    return made


@pytest.fixture(scope="module")
def model(made):
    return MaximumLikelihood().run(Context(), made.image, made.training)


def image_like(made, values):
    grid = made.image.grid
    grid = grid.part(grid.window._replace(height=values.shape[1], width=values.shape[2]))
    return ArrayRaster(values, replace(made.image.info, grid=grid, dtype=values.dtype, nodata=None))


def log_densities(values, model):
    classes = zip(model.arrays["means"], model.arrays["covariances"], strict=True)
    return np.dstack(
        [stats.multivariate_normal(*c).logpdf(values.transpose(1, 2, 0)) for c in classes]
    )


def plain_echo(values, model, cell, alpha, threshold):
    """The published steps, one cell at a time."""
    logs, fields, members = log_densities(values, model), [], {}
    labels, limit = logs.argmax(axis=2), stats.chi2.ppf(1 - alpha, cell**2 * len(values))
    inverses = np.linalg.inv(model.arrays["covariances"])
    for row, column in np.ndindex(len(logs) // cell, logs.shape[1] // cell):
        place = np.s_[row * cell : (row + 1) * cell, column * cell : (column + 1) * cell]
        own = logs[place].sum(axis=(0, 1))
        offsets = values.transpose(1, 2, 0)[place] - model.arrays["means"][own.argmax()]
        if not np.sum(offsets @ inverses[own.argmax()] * offsets) < limit:
            continue
        near = sorted(
            members[at][0] for at in [(row - 1, column), (row, column - 1)] if at in members
        )
        ratios = [np.max(fields[n] - fields[n].max() + (own - own.max())) for n in near]
        if near and max(ratios) >= -threshold * cell**2 * np.log(10):
            field = near[np.argmax(ratios)]
            fields[field] += own
        else:
            field = len(fields)
            fields.append(own)
        members[row, column] = field, place
    for field, place in members.values():
        labels[place] = fields[field].argmax()
    return model.info.legend.map_codes(model.info.codes)[labels]


@pytest.mark.parametrize(("cell", "alpha", "threshold"), [(2, 0.02, 2), (3, 1e-4, 6)])
def test_matches_the_published_steps_across_blocks(
    made, model, cell, alpha, threshold, monkeypatch
):
    monkeypatch.setattr(module, "_BLOCK_PX", 16)
    values = made.image.read().floats()[:, :97, :103]
    image = image_like(made, values)
    found = echo(image, model, cell, alpha, threshold).read()
    valid = np.isfinite(values[0])
    np.testing.assert_array_equal(found.valid, valid)
    expected = plain_echo(values, model, cell, alpha, threshold)
    np.testing.assert_array_equal(found.values[0][valid], expected[valid])
    assert (expected != classify(image, model).read().values[0])[valid].any()


def test_alpha_of_one_is_maximum_likelihood(made, model):
    found, expected = echo(made.image, model, alpha=1), classify(made.image, model)
    np.testing.assert_array_equal(found.read().floats(), expected.read().floats())


def test_with_no_threshold_each_homogeneous_cell_keeps_its_best_class(made, model):
    values = made.image.read().floats()[:, 100:]
    found = echo(image_like(made, values), model, alpha=0, threshold=0).read().values[0]
    best = log_densities(values, model).reshape(46, 2, 96, 2, -1).sum(axis=(1, 3)).argmax(axis=2)
    expected = model.info.legend.map_codes(model.info.codes)[best]
    np.testing.assert_array_equal(found, expected.repeat(2, 0).repeat(2, 1))


@pytest.mark.parametrize("alpha", [0.02, 0.2])
def test_about_alpha_of_one_class_s_cells_are_mixed(made, model, alpha, monkeypatch):
    tested = []
    monkeypatch.setattr(module._Fields, "grow", lambda _, costs, passed: tested.append(passed))
    monkeypatch.setattr(module, "_paint", lambda *_: None)
    first = model.arrays["means"][0], model.arrays["covariances"][0]
    values = np.random.default_rng(0).multivariate_normal(*first, (192, 192)).astype(np.float32)
    echo(image_like(made, values.T), model, alpha=alpha)
    assert 1 - np.mean(tested) == pytest.approx(alpha, abs=3 * np.sqrt(alpha / 96**2))


@pytest.mark.parametrize("shape", [(1, 9), (9, 1)])
def test_an_image_thinner_than_a_cell_is_classified_singly(made, model, shape):
    image = image_like(made, made.image.read().floats()[:, 100 : 100 + shape[0], : shape[1]])
    assert (echo(image, model).read().values == classify(image, model).read().values).all()


def test_as_a_method_it_takes_its_own_parameters_and_the_model_s(made):
    recipe = classification_recipe("echo", {"cell": 3, "max_class_pixels": 90})
    evaluation = Evaluation(recipe, {"scene": made.image, "samples": made.training})
    model = evaluation.value("model")
    assert max(model.info.training_pixels) == 90
    expected = echo(made.image, model, cell=3).read().values
    np.testing.assert_array_equal(evaluation.value("map").read().values, expected)


def test_another_kind_of_model_is_refused(made):
    tree = ClassificationTree(prune=False).run(Context(), made.image, made.training)
    with pytest.raises(UnsuitableInput, match="method mlc"):
        echo(made.image, tree)
