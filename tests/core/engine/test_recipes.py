import json

import pytest

from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import Context
from vereda.engine.evaluation import Evaluation, run_recipe
from vereda.engine.recipe import Recipe
from vereda.engine.store import Store
from vereda.errors import InvalidRecipe, NotComputed
from vereda.simulate import simulate
from vereda.workflows.classification import classification_recipe

KEYS = {"scene": "a", "samples": "b"}


@pytest.fixture(scope="module")
def inputs():
    landscape = simulate(side_px=128)
    return {"scene": landscape.image, "samples": landscape.training}


def step(name="one", op="select_bands", **rest):
    return {"id": name, "op": op, "inputs": {"image": "scene"}} | rest


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([step(op="select_band")], "Did you mean 'select_bands'"),
        ([step(params={"band": 1})], "takes bands"),
        ([step(inputs={})], "needs its input 'image'"),
        ([step(inputs={"image": "scene", "extra": "x"})], "no input extra"),
        ([step(inputs={"image": ["a", "b"]})], "not a list"),
        ([step(inputs={"image": "one"})], "must come first"),
        ([step(), step("ONE")], "Two steps"),
        ([step("two")], "No step makes the output one"),
        ([step("../one")], "steps.0.id"),
        ([step("two"), step(op="areas", inputs={"map": "two"})], "kind map, not image"),
        ([step(f"s{n + 1}", inputs={"image": f"s{n}"}) for n in range(60)], "at most 50"),
    ],
)
def test_a_wrong_recipe_says_what_is_wrong(steps, message):
    with pytest.raises(InvalidRecipe, match=message):
        Recipe.parse(json.dumps({"steps": steps, "outputs": ["one"]})).input_kinds()


def test_a_key_follows_content_not_spelling():
    def key(params=None, **changed):
        return classification_recipe("forest", params).keys(KEYS | changed)["map"]

    assert key() == key({"trees": 100, "seed": 0})
    assert len({key(), key({"seed": 1}), key({"trees": 99}), key(samples="c"), key(scene="c")}) == 5


def test_a_stored_model_is_fitted_once_and_never_by_a_tile(inputs, tmp_path, monkeypatch):
    def evaluation(read_only):
        store = Store(tmp_path, read_only)
        return Evaluation(classification_recipe("mlc"), inputs, store=store, input_keys=KEYS)

    with pytest.raises(NotComputed):
        evaluation(read_only=True).value("map")
    expected = evaluation(read_only=False).value("map").read().values
    monkeypatch.setattr(MaximumLikelihood, "fit", None)
    assert (evaluation(read_only=False).value("map").read().values == expected).all()


def test_progress_rises_and_cancelling_keeps_the_old_file(inputs, tmp_path):
    shares, path, recipe = [], tmp_path / "map.tif", classification_recipe("mlc")
    run_recipe(
        recipe, inputs, {"map": path}, Context(block_px=32, report=lambda s, _: shares.append(s))
    )
    assert shares == pytest.approx(sorted(shares))
    assert shares[-1] == pytest.approx(1)

    def cancel(share, activity):
        if share > 0.8:
            raise KeyboardInterrupt

    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(KeyboardInterrupt):
        run_recipe(recipe, inputs, {"map": path}, Context(block_px=32, report=cancel))
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
