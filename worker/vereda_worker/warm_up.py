"""Compile the main job's kernels before the first user waits for them."""

from vereda.classify.apply import classify
from vereda.classify.forest import RandomForest
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import Context
from vereda.features.glcm import Glcm
from vereda.simulate import simulate


def warm_up() -> None:
    landscape = simulate(side_px=128)
    for classifier in (MaximumLikelihood(), RandomForest(trees=20)):
        model = classifier.run(Context(threads=1), landscape.image, landscape.training)
        classify(landscape.image, model).read()
    Glcm().run(Context(threads=1), landscape.image).read()
