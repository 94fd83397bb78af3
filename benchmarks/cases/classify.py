from pathlib import Path

import numpy as np
import rasterio.features

from benchmarks.case import Case, Job, operation, program
from benchmarks.prediction import estimator, predict_by_tiles, training_rows, vereda
from benchmarks.scene import write
from vereda.classify.artmap import FuzzyArtmap
from vereda.classify.forest import RandomForest
from vereda.classify.knn import NearestNeighbours
from vereda.classify.mlc import MaximumLikelihood
from vereda.classify.mlp import Perceptron
from vereda.classify.svm import SupportVectorMachine
from vereda.classify.tree import ClassificationTree
from vereda.engine import Array

_QDA = "sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis"
_TREE = "sklearn.tree.DecisionTreeClassifier"
_MLP = "sklearn.neural_network.MLPClassifier"
_MAPS = [f"map{number}.tif" for number in range(5)]


def _artlib(scene: Path, scratch: Path) -> Job:
    from artlib import FuzzyART, SimpleARTMAP

    rows, codes = training_rows(scene)

    def coded(table: Array) -> Array:
        unit = ((table - rows.min(axis=0)) / np.ptp(rows, axis=0)).clip(0, 1).astype(np.float64)
        return np.hstack([unit, 1 - unit])

    model = SimpleARTMAP(FuzzyART(rho=0.75, alpha=0.01, beta=1.0)).fit(coded(rows), codes)
    return lambda: predict_by_tiles(
        lambda table: model.predict(coded(table)), scene / "scene.tif", scratch / "map.tif"
    )


def _gdal_sieve(scene: Path, scratch: Path) -> Job:
    def job() -> None:
        with rasterio.open(scene / "map0.tif") as source:
            sieved = rasterio.features.sieve(source.read(1), 10, connectivity=8)
        write(scratch / "out.tif", sieved[None])

    return job


CASES = [
    Case(
        "maximum likelihood",
        4096,
        vereda(MaximumLikelihood()),
        {"onnxruntime": estimator(_QDA, onnx=True), "scikit-learn": estimator(_QDA)},
        target=3,
    ),
    Case(
        "random forest",
        1024,
        vereda(RandomForest()),
        {
            library: estimator(f"{library}.ensemble.RandomForestClassifier", random_state=0)
            for library in ("sklearnex", "sklearn")
        },
        target=4,
    ),
    Case(
        "classification tree",
        4096,
        vereda(ClassificationTree(min_leaf_pixels=1, prune=False)),
        {"onnxruntime": estimator(_TREE, onnx=True), "scikit-learn": estimator(_TREE)},
    ),
    Case(
        "nearest neighbours",
        1024,
        vereda(NearestNeighbours()),
        {"sklearnex": estimator("sklearnex.neighbors.KNeighborsClassifier", standardise=True)},
    ),
    Case(
        "support vector machine",
        1024,
        vereda(SupportVectorMachine()),
        {"sklearnex": estimator("sklearnex.svm.SVC", standardise=True, C=10, gamma=1 / 6)},
        target=4,
    ),
    Case(
        "perceptron",
        4096,
        vereda(Perceptron(hidden=(64,), max_epochs=50)),
        {"onnxruntime": estimator(_MLP, onnx=True, hidden_layer_sizes=(64,), max_iter=50)},
    ),
    Case("fuzzy ARTMAP", 256, vereda(FuzzyArtmap(max_epochs=1)), {"artlib": _artlib}, target=20),
    Case(
        "majority filter",
        4096,
        operation("majority", {"map": "map0.tif"}),
        {
            "OTB": program(
                "otbcli_ClassificationMapRegularization",
                *("-io.in", "{scene}/map0.tif", "-io.out", "out.tif", "uint8", "-ip.radius", "1"),
            )
        },
    ),
    Case(
        "minimum mapping unit",
        4096,
        operation("minimum_mapping_unit", {"map": "map0.tif"}),
        {"GDAL": _gdal_sieve},
    ),
    Case(
        "vote",
        4096,
        operation("vote", {"maps": _MAPS}),
        {
            "OTB": program(
                "otbcli_FusionOfClassifications",
                *("-out", "out.tif", "uint8", "-il", *(f"{{scene}}/{name}" for name in _MAPS)),
            )
        },
    ),
]
