import numpy as np
import pytest
import shapely

from vereda.classify.apply import classify
from vereda.classify.scores import probabilities
from vereda.classify.vote import vote
from vereda.engine import ArrayRaster, Band, Raster, Shapes, Window
from vereda.engine.combine import stack
from vereda.engine.evaluation import Evaluation
from vereda.engine.store import Store
from vereda.engine.warp import warp
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.prepare.mask import hide
from vereda.simulate import simulate
from vereda.workflows.ensemble.ballots import Ballot, winners
from vereda.workflows.scene_curve import subsets_of
from vereda.workflows.templates import Given, find_template

QUICK = {"trees": 5, "shadow_buffer_m": 60, "cloud_buffer_m": 30, "classifiers": ["mlc"]}


@pytest.fixture(scope="module")
def land():
    return simulate(256)


def study(land, scenes, store=None, masks=(), shapes=(), test=None, **params):
    filled = {"scenes": scenes, "masks": masks, "shapes": shapes}
    filled |= {"training": [land.training], "test": [test or land.test]}
    given = {
        slot: [Given(slot, one.bands if isinstance(one, Raster) else ()) for one in values]
        for slot, values in filled.items()
    }
    workflow = find_template("cloudy-scenes").with_params(QUICK | params).build(given)
    return Evaluation(workflow.recipe, workflow.bind(filled), store=store and Store(store))


def layer(land, values):
    return ArrayRaster.on(land.image.grid, np.broadcast_to(values, (256, 256)).astype(np.uint8))


@pytest.fixture(scope="module")
def whole(land, tmp_path_factory):
    return study(land, land.dates[:4], tmp_path_factory.mktemp("store"))


def test_independent_voters_give_the_binomial_majority():
    wrong = np.random.default_rng(0).random((5, 400_000)) > 0.7
    voted = winners([Ballot(own.astype(np.int16), None) for own in wrong], 2)
    assert (voted == 0).mean() == pytest.approx(0.83692, abs=0.002)


def test_subsets_are_all_different_and_all_taken_if_few():
    assert len(set(subsets_of(20, 3, 100, 0))) == 100
    assert subsets_of(3, 2, 100, 0) == [(0, 1), (0, 2), (1, 2)]


def test_the_tables_rate_the_very_map_that_is_made(whole):
    accuracy, curve = whole.value("accuracy"), whole.value("curve")
    assert [point.subsets for point in curve.points] == [4, 6, 4, 1]
    assert curve.points[-1].accuracy == accuracy.overall_accuracy
    assert curve.points[-1].coverage == accuracy.pixel_count / curve.test_pixels
    assert curve.points[0].accuracy == pytest.approx(np.mean([s.accuracy for s in curve.scenes]))
    assert curve.points[-1].coverage > max(scene.coverage for scene in curve.scenes)
    assert whole.value("comparison").trials[0].accuracy.matrix == accuracy.matrix


def test_the_map_is_the_vote_with_every_probability(whole):
    images = [whole.value(f"features{n}") for n in range(1, 5)]
    images = [hide(one, one.select(["In shadow"]), lambda flags: flags == 1) for one in images]
    models = [whole.value(f"model{n}") for n in range(1, 5)]
    expected = vote([*map(classify, images, models)], [*map(probabilities, images, models)]).read()
    assert (expected.filled(0)[3] == 1).any()
    assert np.array_equal(whole.value("map").read().filled(0), expected.filled(0))
    clear = sum(image.read().valid.astype(int) for image in images)
    assert np.array_equal(whole.value("votes").read().filled(0)[0], clear)


def test_each_effect_equals_the_run_without_it(land, whole):
    changes = {"mask_shadows": False}, {"balance": "none"}, {"distances": False}
    for trial, change in zip(whole.value("effects").trials[1:], changes, strict=True):
        alone = study(land, land.dates[:4], subsets=1, **change).value("curve").points[-1]
        assert (trial.accuracy.overall_accuracy, trial.coverage) == (alone.accuracy, alone.coverage)


def test_there_are_sixteen_features_and_two_distances(land):
    x, y = land.image.grid.to_ground(np.array([128.5]), np.array([128.5]))
    mark = Shapes(geometries=shapely.points(x, y), crs=land.image.grid.crs)
    made = study(land, land.dates[3:5], shapes=[mark], bottom_class="Water")
    names = [band.name for band in made.value("model1").info.bands]
    assert len(names) == 18
    found, scene = made.value("features1").read(), land.dates[3].read()
    assert not found.valid[~scene.valid].any()
    ratio = found.values[names.index("blue / nir")]
    assert np.allclose(
        ratio[found.valid], scene.values[0, found.valid] / scene.values[3, found.valid]
    )
    assert np.allclose(found.values[17], 30 * np.hypot(*np.indices((256, 256)) - 128), rtol=0.01)


def test_missing_bands_and_a_missing_shore_are_left_out_with_notes(land):
    made = study(land, [scene.select(["red", "nir"]) for scene in land.dates[3:5]])
    assert [band.name for band in made.value("model1").info.bands] == ["Red", "Nir", "red / nir"]
    notes = " ".join(made.notes("model1"))
    for said in ("NOT masked", "blue, green", "1 of the 6 ratios", "shore was left out"):
        assert said in notes


def test_a_scene_that_cannot_train_is_left_out(land, tmp_path):
    masks = [layer(land, 1), layer(land, land.truth.values[0] != 1), layer(land, 0)]
    for _ in ("computed", "read from the store"):
        made = study(land, [land.image] * 3, tmp_path, masks)
        assert made.value("votes").read().filled(0).max() == 1
        assert [scene.votes for scene in made.value("curve").scenes] == [False, False, True]
        notes = " ".join(made.notes("map"))
        assert "Scene 1 (2020-07-15) was left out. No training site is clear" in notes
        assert "Scene 2 (2020-07-15) was left out. Only 'Forest'" in notes
    with pytest.raises(UnsuitableInput, match="No scene could be trained"):
        study(land, [land.image] * 2, masks=masks[:2]).value("map")


def test_scenes_of_different_extent_fill_each_other(land):
    parts = Window(0, 0, 256, 180), Window(0, 60, 256, 196)
    scenes = [warp(land.image, land.image.grid.part(part)) for part in parts]
    made = study(land, scenes, cloud_tests="none")
    assert made.value("map").read().valid.sum() == land.image.read().valid.sum()
    assert made.value("curve").points[-1].accuracy == made.value("accuracy").overall_accuracy


def test_a_stack_of_dates_equals_its_scenes(land):
    scenes = [scene.select(["nir"]) for scene in land.dates[:2]]
    masks = [layer(land, np.arange(256) < 50), layer(land, 0)]
    apart = study(land, scenes, masks=masks).value("curve")
    stacked = study(land, [stack(scenes)], masks=[stack(masks)], bands_per_date=1).value("curve")
    assert stacked.points == apart.points


def test_a_quality_band_gives_the_clouds_and_is_no_feature(land):
    codes = layer(land, np.repeat([0, 1, 2, 4], 64))
    quality = codes.described(bands=(Band(name="Fmask", role="quality", flags="fmask"),))
    made = study(land, [stack([land.image, quality])] * 2)
    assert made.value("clouds1").read().values[0, -1, ::64].tolist() == [0, 0, 2, 1]
    assert "Fmask" not in [band.name for band in made.value("model1").info.bands]


def test_flooded_sites_do_not_train_and_are_counted(land):
    flooded, pasture = land.image.values.copy(), land.truth.values[0] == 3
    flooded[:, pasture] = land.image.values[:, land.truth.values[0] == 5].mean(axis=1)[:, None]
    high = ArrayRaster(flooded, land.image.info)
    trained, tested = (36 * (part.codes == 3).sum() for part in (land.training, land.test))
    for scenes, in_ensemble in (([high, high, land.image], tested), ([high, land.image], 0)):
        made = study(land, scenes, cloud_tests="none", exposed=["Pasture"])
        tides = made.value("tides")
        assert 3 not in made.value("model1").info.codes
        assert (tides.scenes[0].dropped_from_training, tides.scenes[0].mismatched) == (
            trained,
            tested,
        )
        assert tides.scenes[0].matched_accuracy > tides.scenes[0].accuracy
        assert (tides.scenes[-1].mismatched, tides.ensemble.mismatched) == (0, in_ensemble)


def test_a_site_that_trains_cannot_test(land):
    with pytest.raises(UnsuitableInput, match="No test pixel is left"):
        study(land, land.dates[:2], test=land.training).value("curve")


def test_wrong_inputs_are_refused(land):
    with pytest.raises(InvalidRecipe, match="two or more scenes"):
        study(land, land.dates[:1])
    with pytest.raises(InvalidRecipe, match="2 scenes and 1 mask"):
        study(land, land.dates[:2], masks=[layer(land, 0)])
    with pytest.raises(UnsuitableInput, match=r"Scene 1 .*reflectance scale"):
        study(land, [land.image] * 2).value("map")
    with pytest.raises(UnsuitableInput, match="no class 'Sand'"):
        study(land, land.dates[:2], bottom_class="Sand").value("map")
    dated = [layer(land, 0).described(acquisition=s.info.acquisition) for s in land.dates[1::-1]]
    with pytest.raises(UnsuitableInput, match="was given the mask of 2020-03-17"):
        study(land, land.dates[:2], masks=dated).value("map")
