from pathlib import Path

import numpy as np
import rasterio

from benchmarks.case import Case, Job
from vereda.assess.design import DesignOptions
from vereda.assess.drawing import draw_sample
from vereda.formats.maps import open_map

_PER_CLASS = 300


def _draw(scene: Path, scratch: Path) -> Job:
    def job() -> None:
        class_map = open_map(scene / "map0.tif")
        assert class_map.info.legend is not None
        size = _PER_CLASS * len(class_map.info.legend.classes)
        draw_sample(class_map, DesignOptions(size=size, allocation="equal", seed=0))

    return job


def _in_memory(scene: Path, scratch: Path) -> Job:
    def job() -> None:
        with rasterio.open(scene / "map0.tif") as file:
            codes = file.read(1).ravel()
        random = np.random.default_rng(0)
        for code in np.flatnonzero(np.bincount(codes)[1:]) + 1:
            random.choice(np.flatnonzero(codes == code), _PER_CLASS, replace=False)

    return job


CASES = [Case("stratified sample", 4096, _draw, {"NumPy, whole map in memory": _in_memory})]
