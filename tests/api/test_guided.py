import json

import pytest
import shapely

from tests.support.tiles import middle_tile, picture
from vereda.classify.cluster_labels import CHECK_LABELS
from vereda.client.connection import ServerError
from vereda.engine.evaluation import Evaluation
from vereda.engine.recipe import Recipe
from vereda.formats.images import open_image

NDVI = "(nir - red) / (nir + red)"


@pytest.fixture
def client(user, project):
    return user.python_client().project(project.id)


def test_a_procedure_is_built_finished_replayed_and_corrected(project, client, landscape_files):
    water = project.post("classes", {"name": "Water", "code": 20, "colour": "#0000ff"})
    scene = client.add_scene(landscape_files.image)
    guided = client.start_procedure(scene)
    assert guided.unassigned() == pytest.approx(1)
    guided.threshold(NDVI, high=0, label="Water")
    after_water = guided.unassigned()
    found = guided.cluster(4, method="kmeans")
    guided.label({1: "Forest", 2: "(mixed)", 3: "Pasture", 4: "Pasture"})
    assert guided.unassigned() == pytest.approx(after_water * found.shares[1], abs=1e-3)
    guided.cluster(2, among="mixed")
    guided.label({1: "Forest", 2: "Regrowth"})
    guided.edit(shapely.box(*scene.bounds), "Cloud").undo()
    for show, step in (("map", None), ("values", 1), ("clusters", 2)):
        layer = f"layers/{guided.preview(show, step).layer}"
        tile = "/tiles/{z}/{x}/{y}.png".format(**middle_tile(project.get(f"{layer}/tilejson")))
        assert picture(project.request("GET", layer + tile).content)[..., 3].any()

    project.patch(f"classes/{water['id']}", {"name": "Lake"})
    made = guided.finish()
    assert {"code": 20, "name": "Lake", "colour": "#0000ff", "parent": None} in made.legend
    pixels = {one.name: one.pixels for one in made.areas().classes}
    assert pixels.keys() == {"Lake", "Forest", "Pasture", "Regrowth"}
    assert made.assess(landscape_files.test).basis == "held_out"
    recipe = Recipe.parse(json.dumps(guided.recipe()))
    offline = Evaluation(recipe, {"scene": open_image([landscape_files.image])}).value("areas")
    assert {one.name: one.pixels for one in offline.classes} == pixels

    west, south, east, north = scene.bounds
    clip = {"steps": [{"id": "half", "op": "clip", "inputs": {"image": "s", "area": "a"}}]}
    area = shapely.box(west, south, (west + east) / 2, north)
    half = client.run(clip | {"outputs": ["half"]}, {"s": scene, "a": area})["half"]
    again = guided.replay(half)
    assert CHECK_LABELS in again.clusters(2).notes
    assert CHECK_LABELS in again.finish().notes
    assert not again.label({}, step=2).clusters(2).signatures.unchecked

    later = client.start_procedure(scene).rules({"test": "nir > -1", "yes": "Forest"}).finish()
    corrected, counts = client.correct_transitions([made, later])
    assert {e.rule.earlier: e.pixels for e in counts.effects} == {
        name: pixels[name] for name in ("Pasture", "Regrowth")
    }
    regrown = {one.name: one.pixels for one in corrected[1].areas().classes}["Regrowth"]
    assert regrown == pixels["Pasture"] + pixels["Regrowth"]


def test_a_stale_or_wrong_change_is_refused_and_loses_nothing(user, client, landscape_files):
    mine = client.start_procedure(client.add_scene(landscape_files.image))
    (theirs,) = client.procedures()
    mine.threshold("nir", low=0.2)
    for change, message in (
        (lambda: theirs.threshold("red"), "Someone else has changed"),
        (lambda: mine.threshold("nir +"), "cannot be read"),
        (lambda: mine.threshold("b1", layer="slope"), "needs the input slope"),
        (mine.clusters, "end the steps with"),
    ):
        with pytest.raises(ServerError, match=message):
            change()
    assert [step["formula"] for step in client.procedures()[0].steps] == ["nir"]
    other = user.new_project()
    other.get(f"procedures/{mine.id}", 404)
    other.post("procedures", {"name": "Taken", "inputs": mine.inputs}, 404)
