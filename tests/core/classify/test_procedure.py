"""The hierarchical procedure, on grids small enough to work by hand."""

import json
import re

import numpy as np
import pytest
import shapely
from pydantic import ValidationError

from tests.support.data import REPOSITORY
from tests.support.rasters import image_of, map_of, on_ground, samples_of
from vereda.classify.cluster_labels import CHECK_LABELS
from vereda.classify.hand_edits import EditMap
from vereda.classify.threshold import MeasureHistogram
from vereda.engine import Band, Context, Shapes
from vereda.engine.evaluation import Evaluation, output_files, run_recipe
from vereda.engine.grid import WGS84
from vereda.engine.recipe import Recipe
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.formats.maps import open_map
from vereda.workflows.procedure import Procedure

NAN = np.nan


def run(steps, *bands, finish=None, **inputs):
    scene = inputs.pop("scene", None) or image_of(np.array(bands, np.float32)[:, None])
    return Evaluation(Procedure(steps=steps).recipe(**finish or {}), {"scene": scene} | inputs)


def row(made, step="map"):
    """The first row's class names, with - for nodata."""
    raster = made.value(step)
    block = raster.read()
    pixels = zip(block.values[0, 0], block.valid[0], strict=True)
    return " ".join(raster.info.legend[code].name if valid else "-" for code, valid in pixels)


def threshold(**fields):
    return {"kind": "threshold", **fields}


def cluster(count, **fields):
    return {"kind": "cluster", "method": "kmeans", "clusters": count, **fields}


def labelled(step, made, number, *labels):
    return step | {"signatures": made.value(f"clusters{number}").signatures.called(labels)}


def edit(label, first, end):
    grid = image_of([[0]]).grid
    box = on_ground(shapely.box(first, 0, end, 1), grid)
    (lonlat,) = Shapes(geometries=np.array([box]), crs=grid.crs).in_crs(WGS84)
    return {"label": label, "geometry": lonlat.__geo_interface__}


def test_a_threshold_includes_its_ends_and_leaves_assigned_pixels_alone():
    steps = [threshold(low=0.3, high=0.5, label="a"), threshold(low=0.5, label="b")]
    made = run(steps, [0.1, 0.3, 0.5, 0.7, NAN])
    assert row(made) == "Unclassified a a b -"
    assert [c.pixels for c in made.value("areas").classes] == [2, 1, 1]
    assert row(run(steps, [0.1, 0.3, 0.7], finish={"rest": None})) == "- a b"
    assert [c.name for c in run(steps, [0.3, 0.7]).value("map").info.legend.classes] == ["a", "b"]


def test_thresholds_on_two_layers_narrow_a_selection():
    steps = [threshold(low=2), threshold(layer="height", high=10, among="selected", label="low")]
    made = run(steps, [1, 2, 3, 4], height=image_of([[5.0, 5, 50, NAN]]))
    assert row(made, "step1") == "(unassigned) (selected) (selected) (selected)"
    assert row(made, "step2") == "(unassigned) low (unassigned) (unassigned)"


def test_mixed_clusters_go_round_again_with_their_own_standardisation():
    values = [0, 2, 100, 100, 104, 104, 999]
    steps = [threshold(high=500), cluster(2, among="selected")]
    steps[1] = labelled(steps[1], run(steps, values), 2, "water", "(mixed)")
    steps.append(cluster(2, among="mixed"))
    again = run(steps, values).value("clusters3")
    assert (again.centre, again.spread, again.shares) == ([102], [2], [0.5, 0.5])
    assert again.signatures.means.tolist() == [[100], [104]]
    steps[2] = labelled(steps[2], run(steps, values), 3, "crop", None)
    made = run(steps, values)
    assert row(made, "step3") == "water water crop crop (mixed) (mixed) (unassigned)"
    assert CHECK_LABELS not in made.notes("step3")


def test_a_round_with_nothing_left_changes_nothing():
    made = run([threshold(label="all"), cluster(5, among="mixed")], [1, 2])
    assert row(made) == "all all"
    assert "No mixed pixels were left to cluster." in made.notes("map")


@pytest.fixture
def three_classes():
    step = cluster(3)
    return [labelled(step, run([step], [10, 10, 50, 50, 90, 90]), 1, "water", "forest", "bare")]


def test_replay_follows_signatures_where_numbers_would_be_wrong(three_classes):
    made = run(three_classes, [49, 49, 52, 52, 91, 91])  # no water: cluster 1 is now forest
    assert row(made) == "forest forest forest forest bare bare"
    assert CHECK_LABELS in made.notes("map")
    assert made.value("labels1").signatures.unchecked


def test_replay_bridges_a_change_of_radiometry(three_classes):
    made = run(three_classes, [1900, 1500, 1100, 1100, 1500, 1900])
    assert row(made) == "bare forest water water forest bare"
    assert any("relative to each scene" in note for note in made.notes("map"))


def test_replay_leaves_open_what_is_unlike_any_signature():
    step = cluster(3, start="kmeans++")
    first = run([step], [10, 90] * 20, [90, 10] * 20)
    later = run([labelled(step, first, 1, *"ab")], [10, 90] * 20 + [200], [90, 10] * 20 + [200])
    assert set(row(later).split()[:-1]) == {"a", "b"}
    assert row(later).endswith("Unclassified")


def test_replay_matches_bands_by_role():
    def scene(**planes):
        bands = tuple(Band(name=role, role=role) for role in planes)
        return image_of(np.array([*planes.values()], np.float32)[:, None]).described(bands=bands)

    step = cluster(2, start="kmeans++")
    step = labelled(step, run([step], scene=scene(red=[1, 8], nir=[9, 7])), 1, "forest", "bare")
    assert row(run([step], scene=scene(nir=[7, 9], red=[8, 1]))) == "bare forest"
    with pytest.raises(UnsuitableInput, match="labelled in the bands red and nir"):
        run([step], scene=scene(hh=[7, 9], hv=[8, 1])).value("map")


def test_samples_can_label_the_clusters():
    values = [0, 0, 50, 50, 54, 54, 100, 100]
    points = [(name, shapely.Point(x + 0.5, 0.5)) for name, x in (("a", 0), ("b", 2), ("c", 4))]
    samples = samples_of(image_of([values]).grid, *points)
    steps = [cluster(3, purity=0.9), cluster(3, among="mixed", start="kmeans++", purity=0)]
    made = run(steps, values, samples=samples)
    assert row(made, "step1") == "a a" + " (mixed)" * 6
    assert row(made) == "a a b b c c c c"
    assert made.value("map").info.training_digest == samples.place_digest


def test_hand_edits_overwrite_and_the_later_one_wins():
    edits = {"kind": "edit", "edits": [edit("b", 1, 5), edit("c", 2, 3), edit("b", 50, 60)]}
    steps = [threshold(label="a"), edits]
    made = run(steps, [1, 1, 1, 1, NAN])
    assert row(made) == "a b c b -"
    assert "Outside the map, and so left out: 1 polygon." in made.notes("map")
    assert len(Procedure(steps=steps).for_another_date().steps) == 1


def test_an_edit_keeps_a_finished_maps_codes():
    edited = EditMap(edits=[edit("7", 0, 1)]).run(Context(), map_of([[3, 7, 3]]))
    assert edited.read().values.tolist() == [[[7, 7, 3]]]


def test_the_finished_map_takes_the_given_legend_and_its_parents():
    classes = [
        {"code": 40, "name": "Forest", "colour": "#00ff00"},
        {"code": 41, "name": "Wet forest", "colour": "#008800", "parent": 40},
        {"code": 9, "name": "Unused", "colour": "#000000"},
    ]
    made = run([threshold(label="wet FOREST")], [1], finish={"classes": classes})
    assert made.value("map").info.legend.codes == [40]
    assert row(made) == "Forest"


def test_a_rule_tree_needs_only_the_values_on_its_own_path():
    bands = (Band(name="Soil"), Band(name="Green vegetation"))
    fractions = image_of([[[NAN, 0.7, 0.1, 0.1, NAN, 0.9]], [[NAN, 0, 0.8, 0.2, 0.9, 0]]])
    green = {"test": '"Green vegetation" > 0.5', "yes": "forest"}
    tree = {
        "test": "b1 < 5",
        "yes": "water",
        "no": {"test": "soil > .5", "yes": "bare", "no": green},
    }
    rules = {"kind": "rules", "tree": tree, "layers": ["scene", "fractions"]}
    steps = [threshold(low=99, label="cloud"), rules]
    made = run(steps, [1, 9, 9, 9, 9, 99], fractions=fractions.described(bands=bands))
    assert row(made) == "water bare forest Unclassified Unclassified cloud"


def test_a_histogram_gives_whole_numbers_a_bin_each():
    found = MeasureHistogram().run(Context(), image_of([[1, 1, 2, 4, NAN]]))
    assert (found.edges, found.counts) == ([0.5, 1.5, 2.5, 3.5, 4.5], [2, 1, 0, 1])


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (threshold(low=2, high=1), "swap them"),
        ({"kind": "edit", "edits": [{"label": "a", "geometry": {}}]}, "not a GeoJSON"),
        (cluster(2, labels={"1": "forest"}), "Extra inputs"),
    ],
)
def test_a_wrong_step_is_refused(step, message):
    with pytest.raises(ValidationError, match=message):
        Procedure(steps=[step])


def test_the_documented_recipe_is_labelled_by_copying_its_signatures(landscape_files, tmp_path):
    page = (REPOSITORY / "docs" / "guided-mapping.md").read_text()
    written = json.loads(re.findall(r"```json\n(.*?)```", page, re.DOTALL)[0])

    def classes():
        recipe, scene = Recipe.model_validate(written), open_image([landscape_files.image])
        notes = run_recipe(recipe, {"scene": scene}, output_files(recipe, tmp_path))
        assert CHECK_LABELS not in notes
        return {entry.name for entry in open_map(tmp_path / "map.tif").info.legend.classes}

    assert classes() == {"Water", "Unclassified"}
    signatures = json.loads((tmp_path / "clusters.json").read_text())["signatures"]
    for one in signatures["clusters"]:
        one["label"] = "Land"
    written["steps"][4]["params"]["signatures"] = signatures
    assert classes() == {"Water", "Land"}
