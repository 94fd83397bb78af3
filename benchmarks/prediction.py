"""Contenders that train untimed, then classify scene.tif into a file."""

import importlib
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from benchmarks.case import CORES, Contender, Job
from vereda.classify.apply import classify
from vereda.classify.classifier import Classifier
from vereda.engine import Array, Context, Legend
from vereda.engine.sampling import Pixels
from vereda.formats.geotiff import write_geotiff
from vereda.formats.images import open_image


def training_rows(scene: Path) -> tuple[Array, Array]:
    with np.load(scene / "train.npz") as stored:
        return stored["X"].astype(np.float32), stored["y"].astype(np.int64)


def vereda(classifier: Classifier) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        (rows, codes), files = training_rows(scene), [scene / "scene.tif"]
        pixels = Pixels(np.ascontiguousarray(rows.T), codes, *[np.arange(len(codes))] * 3)
        legend = Legend().including(codes.tolist())
        model = classifier.train(Context(), pixels, legend, open_image(files).bands)
        return lambda: write_geotiff(classify(open_image(files), model), scratch / "map.tif")

    return prepare


def estimator(path: str, onnx: bool = False, standardise: bool = False, **params: Any) -> Contender:
    """A scikit-learn estimator by its dotted path, run as it is or through onnxruntime."""

    def prepare(scene: Path, scratch: Path) -> Job:
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from threadpoolctl import threadpool_limits

        warnings.simplefilter("ignore")
        module, _, name = path.rpartition(".")
        model = getattr(importlib.import_module(module), name)(**params)
        model = make_pipeline(StandardScaler(), model) if standardise else model
        rows, codes = training_rows(scene)
        model.fit(rows, codes)
        threadpool_limits(1, "blas")
        predict = _through_onnx(model, rows) if onnx else model.predict
        return lambda: predict_by_tiles(predict, scene / "scene.tif", scratch / "map.tif")

    return prepare


def _through_onnx(model: Any, rows: Array) -> Callable[[Array], Array]:
    import onnxruntime
    from skl2onnx import to_onnx

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    graph = to_onnx(model, rows[:1], options={"zipmap": False}).SerializeToString()
    session = onnxruntime.InferenceSession(graph, settings)
    # Batches that fit the processor's cache are its fastest.
    return lambda table: np.concatenate(
        [session.run(["label"], {"X": table[i : i + 4096]})[0] for i in range(0, len(table), 4096)]
    )


def predict_by_tiles(predict: Callable[[Array], Array], image: Path, output: Path) -> None:
    """What a careful script does: one tile for each core at a time, and no compression."""
    turn = threading.Lock()
    with rasterio.open(image) as source:
        profile = source.profile | {"count": 1, "dtype": "uint8"}
        with rasterio.open(output, "w", **profile) as target, ThreadPoolExecutor(CORES) as pool:

            def work(tile: tuple[Any, Any]) -> None:
                with turn:
                    values = source.read(window=tile[1])
                table = values.reshape(len(values), -1).T.astype(np.float32, order="C")
                found = predict(table).astype(np.uint8).reshape(1, *values.shape[1:])
                with turn:
                    target.write(found, window=tile[1])

            list(pool.map(work, source.block_windows()))
