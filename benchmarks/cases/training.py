"""Training alone: from rows in memory to a model that is ready to predict."""

import importlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from benchmarks.case import CORES, Case, Contender, Job
from benchmarks.prediction import training_rows
from vereda.classify.classifier import Classifier, Training
from vereda.classify.cluster import Clustering
from vereda.classify.forest import RandomForest
from vereda.classify.knn import NearestNeighbours
from vereda.classify.mlc import MaximumLikelihood
from vereda.classify.svm import SupportVectorMachine
from vereda.classify.tree import ClassificationTree
from vereda.engine import Array, Context

Rows = Callable[[Path], tuple[Array, Array]]
"""A scene's (row, feature) values and their classes."""


def _mapped_rows(scene: Path) -> tuple[Array, Array]:
    """As many pixels as a method takes, labelled by a simulated map."""
    with rasterio.open(scene / "scene.tif") as image, rasterio.open(scene / "map0.tif") as classes:
        rows, codes = image.read().reshape(image.count, -1).T, classes.read().ravel()
    drawn = np.random.default_rng(0).permutation(len(codes))[:200_000]
    return rows[drawn].astype(np.float32), codes[drawn]


def _vereda(method: Classifier | Clustering, source: Rows) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        rows, codes = source(scene)
        features = np.ascontiguousarray(rows.T)
        if isinstance(method, Clustering):
            return lambda: method.fit(features, Context())
        classes, labels = np.unique(codes, return_inverse=True)
        names, bands = list(map(str, classes)), [f"b{n}" for n in range(len(features))]
        training = Training(features, labels, np.arange(len(labels)), names, bands, [])
        return lambda: method.predictor(method.fit(training, Context()))

    return prepare


def _peer(path: str, source: Rows, standardise: bool, params: dict[str, Any]) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        warnings.simplefilter("ignore")
        module, _, name = path.rpartition(".")
        estimator, (rows, codes) = getattr(importlib.import_module(module), name), source(scene)

        def job() -> None:
            table = (rows - rows.mean(axis=0)) / rows.std(axis=0) if standardise else rows
            estimator(**params).fit(table, codes)

        return job

    return prepare


def _case(
    name: str,
    method: Classifier | Clustering,
    estimator: str,
    *,
    source: Rows = training_rows,
    libraries: tuple[str, ...] = ("sklearnex", "sklearn"),
    standardise: bool = False,
    **params: Any,
) -> Case:
    peers = {one: _peer(f"{one}.{estimator}", source, standardise, params) for one in libraries}
    return Case(f"training {name}", 1024, _vereda(method, source), peers)


_FOREST = "ensemble.RandomForestClassifier"
_TREE = ClassificationTree(min_leaf_pixels=1, prune=False)

CASES = [
    _case("a forest", RandomForest(), _FOREST, n_jobs=CORES),
    _case("a forest on 200,000 pixels", RandomForest(), _FOREST, source=_mapped_rows, n_jobs=CORES),
    _case(
        "extra trees", RandomForest(extra_trees=True), "ensemble.ExtraTreesClassifier", n_jobs=CORES
    ),
    _case("a tree", _TREE, "tree.DecisionTreeClassifier", libraries=("sklearn",)),
    _case(
        "maximum likelihood",
        MaximumLikelihood(),
        "discriminant_analysis.QuadraticDiscriminantAnalysis",
        libraries=("sklearn",),
    ),
    _case(
        "nearest neighbours",
        NearestNeighbours(),
        "neighbors.KNeighborsClassifier",
        standardise=True,
    ),
    _case(
        "a support vector machine",
        SupportVectorMachine(),
        "svm.SVC",
        standardise=True,
        C=10,
        gamma="auto",
    ),
    _case(
        "k-means",
        Clustering(method="kmeans", start="kmeans++", max_iterations=20),
        "cluster.KMeans",
        source=_mapped_rows,
        standardise=True,
        n_clusters=50,
        max_iter=20,
        tol=0,
    ),
]
