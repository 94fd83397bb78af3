import importlib
import warnings
from pathlib import Path

import numpy as np
import rasterio

from benchmarks.case import Case, Contender, Job, operation
from benchmarks.prediction import predict_by_tiles, training_rows, vereda
from vereda.classify.echo import echo
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import Context, Legend
from vereda.engine.sampling import Pixels
from vereda.formats.geotiff import write_geotiff
from vereda.formats.images import open_image

_PYLANDSTATS_NAMES = {
    "area": "area",
    "perim": "perimeter",
    "para": "perimeter_area_ratio",
    "shape": "shape_index",
    "frac": "fractal_dimension",
}


def _patches(*more: str) -> Contender:
    return operation("patch_metrics", {"map": "map0.tif"}, metrics=[*_PYLANDSTATS_NAMES, *more])


def _pylandstats(scene: Path, scratch: Path) -> Job:
    from pylandstats import Landscape

    def job() -> None:
        landscape = Landscape(str(scene / "map0.tif"))
        table = landscape.compute_patch_metrics_df(metrics=list(_PYLANDSTATS_NAMES.values()))
        np.save(scratch / "out.npy", table.to_numpy())

    return job


def _echo(scene: Path, scratch: Path) -> Job:
    (rows, codes), files = training_rows(scene), [scene / "scene.tif"]
    pixels = Pixels(np.ascontiguousarray(rows.T), codes, *[np.arange(len(codes))] * 3)
    legend = Legend().including(codes.tolist())
    model = MaximumLikelihood().train(Context(), pixels, legend, open_image(files).bands)
    return lambda: write_geotiff(echo(open_image(files), model), scratch / "map.tif")


def _kmeans(library: str) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        estimator = importlib.import_module(f"{library}.cluster").KMeans
        warnings.simplefilter("ignore")

        def job() -> None:
            with rasterio.open(scene / "scene.tif") as source:
                step = max(1, round(source.width / 316))  # about 100,000 pixels
                sample = source.read()[:, ::step, ::step].reshape(source.count, -1)
            model = estimator(50, n_init=1, max_iter=20, tol=0, random_state=0)
            model.fit(sample.T.astype(np.float32, order="C"))
            predict_by_tiles(model.predict, scene / "scene.tif", scratch / "map.tif")

        return job

    return prepare


CASES = [
    Case("patch metrics", 1024, _patches(), {"pylandstats": _pylandstats}, target=20),
    Case(
        "patch metrics with nearest neighbour",
        2048,
        _patches("enn"),
        {"Vereda without it": _patches()},
        target=1 / 3,
    ),
    Case(
        "ECHO",
        4096,
        _echo,
        {"Vereda maximum likelihood": vereda(MaximumLikelihood())},
        target=1 / 3,
    ),
    Case(
        "k-means",
        4096,
        operation("cluster", {"image": "scene.tif"}, method="kmeans", max_iterations=20),
        {library: _kmeans(library) for library in ("sklearnex", "sklearn")},
    ),
]
