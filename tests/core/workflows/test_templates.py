from dataclasses import replace

import numpy as np
import pytest

from vereda.assess.held_out import assess
from vereda.engine import ArrayRaster, Band, Context, Legend
from vereda.engine.evaluation import Evaluation
from vereda.engine.recipe import Recipe, Step
from vereda.engine.sampling import Sampler
from vereda.engine.warp import warp
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.formats.recipe_files import read_recipe
from vereda.simulate import simulate
from vereda.workflows.compare_maps import CompareMaps
from vereda.workflows.templates import Given, find_template, templates
from vereda.workflows.templates.guesses import Candidate, guess_scenes
from vereda.workflows.templates.saved import portable, slots_of


@pytest.fixture(scope="module")
def landscape():
    return simulate(side_px=192)


def build(name, images, **params):
    given = {slot: [Given(slot, one.bands) for one in some] for slot, some in images.items()}
    samples = {"training": [Given()], "test": [Given()]}
    return find_template(name).with_params(params).build(given | samples)


def steps_of(workflow, op):
    return [step.operation for step in workflow.recipe.steps if step.op == op]


@pytest.mark.parametrize("name", templates())
def test_a_template_explains_itself(name):
    described = templates()[name].describe()
    assert described.summary.endswith(".")
    assert described.study
    assert all(one.get("description") for one in described.parameters["properties"].values())


def test_maps_are_compared_by_class_name_on_the_finest_pixels(landscape):
    truth, test = landscape.truth, landscape.test
    classes = truth.info.legend.classes
    backwards = Legend.of(entry.model_copy(update={"code": 7 - entry.code}) for entry in classes)
    wrong = np.where(truth.values == 2, 1, truth.values)  # regrowth mapped as forest
    recoded = np.where(wrong, 7 - wrong, 0).astype(np.uint8)
    fine = warp(ArrayRaster(recoded, replace(truth.info, legend=backwards)), landscape.pan.grid)

    table = CompareMaps().run(Context(), [truth, fine], test)
    perfect, flawed = (entry.accuracy for entry in table.entries)
    assert (perfect.overall_accuracy, perfect.pixel_count) == (1, len(test) * 12 * 12)
    assert flawed.overall_accuracy == pytest.approx(np.mean(test.codes != 2))
    assert flawed.kappa == pytest.approx(assess(fine, test).kappa)
    assert table.tests[0].difference == pytest.approx(np.mean(test.codes == 2))
    with pytest.raises(UnsuitableInput, match="used in training"):
        CompareMaps().run(Context(), [truth, fine], test, [test])


def test_the_amazon_study_has_its_published_textures_and_says_what_it_lacks(landscape):
    sentinel = landscape.radar.described(
        bands=(Band(name="a", role="vh"), Band(name="b", role="vv"))
    )
    workflow = build("amazon-experiments", {"scene": [landscape.image], "radar": [sentinel]})
    assert [(one.band, *one.measures, one.window) for one in steps_of(workflow, "glcm")] == [
        (3, "dissimilarity", 9),
        (4, "dissimilarity", 9),
        (2, "second_moment", 25),
        (2, "contrast", 31),
        (1, "contrast", 25),
        (1, "second_moment", 19),
    ]
    assert "VV stood in for HH." in workflow.notes
    assert any("for want of a pan band" in note for note in workflow.notes)
    assert workflow.recipe.outputs[0] == "comparison"


def test_seasons_give_the_studys_attributes_and_no_training_object_is_tested(landscape):
    images = {"scene": [landscape.image], "series": list(landscape.dates)}
    bands = ["blue", "green", "red", "nir", "swir1"]  # five, as RapidEye has
    workflow = build(
        "objects-and-seasons", images, bands=bands, scale=150, networks=["9"], max_epochs=5
    )
    samples = {"training": [landscape.training], "test": [landscape.test]}
    evaluation = Evaluation(workflow.recipe, workflow.bind(images | samples))
    seasons = evaluation.value("signatures").best_dates
    assert len(seasons) >= 3
    assert len(evaluation.value("seasonal").bands) == 18 - 4 + len(seasons)

    def objects_under(plots):
        return Sampler(evaluation.value("segments"), plots).collect(Context(), 10**6).features[0]

    apart = ~np.isin(objects_under(landscape.test), objects_under(evaluation.value("rows")))
    assert 0 < apart.sum() < len(apart)
    assert {e.accuracy.pixel_count for e in evaluation.value("comparison").entries} == {apart.sum()}


@pytest.mark.parametrize(
    ("slots", "params", "message"),
    [
        ((), {}, "needs its input 'scene'"),
        (("scene", "lidar"), {}, "no input lidar"),
        (("scene",), {"optical_textures": ["red rough 9"]}, "band, measure and window"),
        (("scene",), {"optical_textures": ["red contrast 8"]}, "must be odd"),
        (("scene",), {"optical_textures": ["rededge contrast 9"]}, "scene: .*'rededge'"),
        (("scene",), {"windw": 3}, "takes bands, correction"),
    ],
)
def test_a_wrong_request_is_refused_before_any_work(landscape, slots, params, message):
    with pytest.raises((InvalidRecipe, UnsuitableInput), match=message):
        build("amazon-experiments", dict.fromkeys(slots, (landscape.image,)), **params)


def test_scenes_are_guessed_by_their_bands(landscape):
    images = [landscape.radar, landscape.pan, landscape.image, *reversed(landscape.dates)]
    scenes = [
        Candidate(n, "", one.bands, one.info.acquisition.date) for n, one in enumerate(images)
    ]
    amazon, seasons = map(find_template, ("amazon-experiments", "objects-and-seasons"))
    assert guess_scenes(amazon.slots, scenes) == {"scene": [2], "pan": [1], "radar": [0]}
    assert guess_scenes(seasons.slots, scenes)["series"] == [8, 7, 6, 5, 4, 3]


def test_a_saved_recipe_has_one_slot_for_each_scene():
    steps = [
        Step(id="index-0123456789ab", op="index", inputs={"image": "scene7-ba9876543210"}),
        Step(id="index", op="index", inputs={"image": "scene"}),
        Step(id="both", op="stack", inputs={"images": ["index-0123456789ab", "index", "scene8"]}),
    ]
    recipe = Recipe(steps=steps, outputs=["both"])
    saved = portable(recipe, recipe.keys({"scene7-ba9876543210": "a", "scene": "a", "scene8": "b"}))
    assert list(slots_of(saved)) == ["scene", "scene2"]
    assert (
        saved.keys({"scene": "a", "scene2": "b"})["both"]
        == recipe.keys({"scene7-ba9876543210": "a", "scene": "a", "scene8": "b"})["both"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_recipe_file_is_read_however_it_was_saved(tmp_path, encoding):
    step = Step(id="map", op="recode", inputs={"map": "old"}, params={"classes": {"Água": "Rio"}})
    recipe = Recipe(steps=[step], outputs=["map"])
    (tmp_path / "r.json").write_text(recipe.model_dump_json(indent=1), encoding, newline="\r\n")
    assert read_recipe(tmp_path / "r.json") == recipe
