"""Run the common operations on a tiny scene, which compiles or loads their kernels."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vereda.assess.areas import class_areas
from vereda.classify.apply import classify
from vereda.classify.forest import RandomForest
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import Context, Raster
from vereda.engine.evaluation import Evaluation, output_files, run_recipe
from vereda.engine.operation import Value
from vereda.engine.recipe import Recipe, Step
from vereda.engine.warp import warp
from vereda.features.glcm import Glcm
from vereda.formats.geotiff import write_geotiff
from vereda.formats.raster_file import open_own
from vereda.simulate import simulate
from vereda.workflows.auto_recipe import STAND_IN, settle
from vereda.workflows.classification import classification_recipe

_SCENE = {"image": "scene"}
_TRAINING = _SCENE | {"samples": "samples"}


def _step(op: str, inputs: dict[str, Any], name: str = "", **params: Any) -> Step:
    return Step(id=name or op, op=op, inputs=inputs, params=params)


def _mapping(method: str, **params: Any) -> list[Step]:
    applied = _step("classify", _SCENE | {"model": method}, f"{method}_map")
    return [_step(method, _TRAINING, **params), applied]


_OTHERS = (
    *_mapping("mlc"),
    *_mapping("forest", trees=20),
    _step("confidence", _SCENE | {"model": "forest"}),
    _step("majority", {"map": "mlc_map"}),
    _step("minimum_mapping_unit", {"map": "mlc_map"}),
    _step("pca", _SCENE),
    _step("window_statistics", _SCENE),
    *_mapping("svm"),
    *_mapping("knn"),
    *_mapping("tree"),
    *_mapping("mlp"),
    _step("segment", _SCENE),
    _step("segment_means", _SCENE | {"segments": "segment"}),
    _step("object_attributes", _SCENE | {"segments": "segment"}),
    _step("cluster", _SCENE),
    _step("vote", {"maps": ["mlc_map", "forest_map", "tree_map"]}),
    _step("change", {"before": "mlc_map", "after": "forest_map"}),
    _step("despeckle", _SCENE),
    _step("echo", _SCENE | {"model": "mlc"}),
    *_mapping("artmap"),
)
"""Those that a new user is likely to need first come first."""


def run_the_usual(queue: str) -> None:
    """The workers start together, so each takes what its own queue will need first."""
    landscape, context = simulate(side_px=128), Context(threads=1)
    image, samples = landscape.image, landscape.training
    if queue == "long":
        inputs: dict[str, Value] = {"scene": image, "samples": samples}
        usual, _ = settle(classification_recipe(STAND_IN), inputs, {"search": False}, context)
        made = Evaluation(usual, inputs, context).value("map")
        assert isinstance(made, Raster)
        made.read()
    warp(image, image.grid, mapping=lambda columns, rows: (columns, rows)).read()  # as for a tile
    for classifier in (MaximumLikelihood(), RandomForest(trees=20)):
        class_areas(classify(image, classifier.run(context, image, samples)), context)
    Glcm().run(context, image).read()


def run_the_others() -> None:
    landscape, context = simulate(side_px=128), Context(threads=1)
    recipe = Recipe(steps=_OTHERS, outputs=tuple(step.id for step in _OTHERS))
    with TemporaryDirectory() as scratch:
        write_geotiff(landscape.image, scene := Path(scratch, "scene.tif"), context)
        files = output_files(recipe, Path(scratch))
        run_recipe(
            recipe, {"scene": open_own(scene), "samples": landscape.training}, files, context
        )
