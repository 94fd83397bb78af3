"""Compile the main job's kernels before the first user waits for them.

Numba keeps what it compiles on disk, where the API's processes find it too.
"""

from vereda.assess.areas import class_areas
from vereda.classify.apply import classify
from vereda.classify.forest import RandomForest
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import Context, Raster
from vereda.engine.evaluation import Evaluation
from vereda.engine.operation import Value
from vereda.engine.warp import warp
from vereda.features.glcm import Glcm
from vereda.simulate import simulate
from vereda.workflows.auto_recipe import STAND_IN, settle
from vereda.workflows.classification import classification_recipe
from vereda_worker.registry import handlers


def warm_up(queue: str) -> None:
    """The workers start together, so each takes what its own queue will need first."""
    handlers()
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
