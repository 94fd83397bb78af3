import sqlite3
from contextlib import closing

import numpy as np
import pytest
import shapely

from tests.support.rasters import image_of, map_of, on_ground
from vereda.classify.apply import classify
from vereda.engine import Context, Samples
from vereda.engine.evaluation import Evaluation
from vereda.engine.recipe import Recipe, Step
from vereda.engine.sampling import Sampler
from vereda.errors import InvalidRecipe
from vereda.segment.classification import ObjectSamples
from vereda.segment.export import write_objects
from vereda.segment.objects import SegmentMeans
from vereda.segment.segmentation import Segment
from vereda.simulate import simulate
from vereda.workflows.classification import assessment_recipe, classification_recipe
from vereda.workflows.feature_sets import Feature, FeatureSet
from vereda.workflows.objects import object_recipe

WAYS = ["means", "majority", "table"]


@pytest.fixture(scope="module")
def landscape():
    return simulate(side_px=192)


@pytest.fixture(scope="module")
def inputs(landscape):
    segments = Segment().run(Context(), landscape.image)
    return {"scene": landscape.image, "samples": landscape.training, "segments": segments}


def boxes(grid, labelled):
    shapes = [on_ground(shapely.box(*corners), grid) for corners, _ in labelled]
    return Samples.labelled(shapes, [label for _, label in labelled], grid.crs)


def assessed(recipe, inputs, reference=None):
    recipe = assessment_recipe(recipe, "map", reference and "reference")
    given = inputs | ({"reference": reference} if reference else {})
    return Evaluation(recipe, given).value(recipe.outputs[0])


@pytest.mark.parametrize("way", WAYS)
def test_each_way_gives_a_good_map_with_one_class_in_each_segment(way, landscape, inputs):
    recipe = object_recipe(
        way, "knn", {"neighbours": 1}, FeatureSet(features=[Feature(op="index")])
    )
    classes = Evaluation(recipe, inputs).value("map").read()
    numbers = inputs["segments"].read().values
    assert len(np.unique(numbers * 256 + classes.values)) == len(np.unique(numbers))
    assert (classes.values == landscape.truth.values).mean() > 0.7
    assert assessed(recipe, inputs).basis == "cross_validated"


def test_means_are_classified_as_the_mean_spectral_image_would_be(inputs):
    made = Evaluation(object_recipe("means", "mlc"), inputs)
    means = SegmentMeans().run(Context(), inputs["scene"], inputs["segments"])
    expected = classify(means, made.value("model")).read().filled(0)
    np.testing.assert_array_equal(made.value("map").read().filled(0), expected)


def test_an_object_takes_the_class_of_over_half_its_labelled_pixels():
    segments = image_of(np.uint32([[1] * 6 + [2] * 4 + [3] * 2 + [4] * 2]), nodata=0)
    labelled = [((0, 0, 2, 1), "a"), ((3, 0, 8, 1), "b"), ((8, 0, 14, 1), "a")]
    samples = boxes(segments.grid, labelled)
    rows = ObjectSamples().run(Context(), samples, segments)
    pixels = Sampler(segments, rows).collect(Context(), 100)
    names = [samples.legend[code].name for code in pixels.codes]
    assert dict(zip(pixels.features[0], names, strict=True)) == {1: "b", 3: "a", 4: "a"}
    assert len(pixels) == 3
    assert pixels.groups[1] == pixels.groups[2]
    assert "1 object" in rows.notes[0]
    # So a map trained on the points knows the polygons, if they are offered as its test.
    assert type(rows).from_arrays(rows.to_arrays()).place_digest == samples.place_digest


@pytest.fixture(scope="module")
def random_labels():
    """Each segment has a value of its own, two samples, and a class that nothing predicts."""
    random, count = np.random.default_rng(0), 120
    segments = image_of(np.arange(1, count + 1, dtype=np.uint32).repeat(8)[None], nodata=0)
    image = image_of(random.normal(size=(3, 1, count)).repeat(8, axis=2))
    labels = random.choice(["a", "b"], count).tolist()
    halves = [((4 * n, 0, 4 * n + 2, 1), labels[n // 2]) for n in range(2 * count)]
    return {"scene": image, "segments": segments, "samples": boxes(image.grid, halves)}


@pytest.mark.parametrize("way", WAYS)
def test_validation_does_not_leak_through_shared_segments(way, random_labels):
    accuracy = assessed(object_recipe(way, "knn", {"neighbours": 1}), random_labels)
    assert 0.3 < accuracy.overall_accuracy < 0.65


def test_no_object_of_the_table_both_trains_and_tests(random_labels):
    samples = random_labels["samples"]
    inputs = random_labels | {"samples": samples.subset(np.arange(0, 200, 2))}
    reference = samples.subset(np.arange(1, 240, 2))
    accuracy = assessed(object_recipe("table", "knn", {"neighbours": 1}), inputs, reference)
    assert "Left out, used in training: 200 pixels." in accuracy.notes


def test_the_table_has_one_row_for_each_object_and_the_means_of_other_layers(random_labels):
    attributes = {"attributes": ["mean", "ratio", "area"], "detail_bands": [2]}
    recipe = object_recipe("table", "tree", layers=["height"], attributes=attributes)
    model = Evaluation(recipe, random_labels | {"height": image_of(np.ones((1, 960)))}).value(
        "model"
    )
    assert sum(model.info.training_pixels) == 120
    names = [band.name for band in model.info.bands]
    assert names[3:] == ["Band 2 ratio", "area", "Band 1 mean (layer 1)"]


@pytest.mark.parametrize("method", ["echo", "auto", "segment"])
def test_only_classifiers_are_taken(method):
    with pytest.raises(InvalidRecipe, match="one classifier"):
        object_recipe("means", method)


def test_attributes_that_are_classified_as_pixels_do_not_leak_either(random_labels):
    described = {"image": "scene", "segments": "segments"}
    steps = [
        Step(id="table", op="object_attributes", inputs=described),
        Step(id="model", op="tree", inputs={"image": "table", "samples": "samples"}),
        Step(id="map", op="classify", inputs={"image": "table", "model": "model"}),
    ]
    assert assessed(Recipe(steps=steps, outputs=["map"]), random_labels).overall_accuracy < 0.65


@pytest.mark.parametrize("way", WAYS)
def test_an_area_limits_the_map_and_not_its_validation(way, inputs):
    area = boxes(inputs["scene"].grid, [((10, 20, 60, 50), "area")])
    recipe = object_recipe(way, "knn", within_area=True)
    made = Evaluation(recipe, inputs | {"area": area}).value("map")
    assert made.read().valid.sum() == 50 * 30
    whole = assessed(object_recipe(way, "knn"), inputs)
    assert assessed(recipe, inputs | {"area": area}) == whole


def test_echo_is_cross_validated_as_echo(inputs):
    given = {name: inputs[name] for name in ("scene", "samples")}
    singly = assessed(classification_recipe("mlc"), given)
    assert assessed(classification_recipe("echo", {"alpha": 1}), given) == singly
    assert assessed(classification_recipe("echo"), given).overall_accuracy > singly.overall_accuracy


def test_exported_figures_are_those_of_each_polygon_s_pixels(tmp_path):
    segments = image_of(np.uint32([[1, 1, 2], [1, 3, 3]]), nodata=0)
    image, height = image_of([[1.0, 2, 5], [6, 7, 9]]), image_of([[0, 0, 4.0], [3, np.nan, np.nan]])
    classes = map_of([[2, 2, 0], [1, 1, 1]])
    write_objects(tmp_path / "a.gpkg", segments, image, [height], classes)
    wanted = "segment,band_1_mean,band_1_max_pixel_diff,band_1_mean_layer_1,class_code,area_m2"
    with closing(sqlite3.connect(tmp_path / "a.gpkg")) as file:
        rows = sorted(file.execute(f"select {wanted} from objects"))
    assert rows == [(1, 3, 5, 1, 2, 2700), (2, 5, 0, 4, None, 900), (3, 8, 2, None, 1, 1800)]
