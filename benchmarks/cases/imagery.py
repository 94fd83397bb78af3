from pathlib import Path

import rasterio.shutil

from benchmarks.case import CORES, Case, Job
from vereda.engine import Context
from vereda.formats.geotiff import write_scene
from vereda.formats.importing import read_scenes
from vereda.formats.options import ImportOptions


def _import(scene: Path, scratch: Path) -> Job:
    def job() -> None:
        ((_, image),) = read_scenes([scene / "scene.tif"], scratch, ImportOptions())
        write_scene(image, scratch / "out.tif", Context())

    return job


def _plain_copy(scene: Path, scratch: Path) -> Job:
    options = {"compress": "zstd", "level": 1, "predictor": "yes", "resampling": "average"}
    layout = {"driver": "COG", "blocksize": 256, "num_threads": CORES}
    return lambda: rasterio.shutil.copy(
        scene / "scene.tif", scratch / "out.tif", **options, **layout
    )


CASES = [Case("import", 4096, _import, {"GDAL ZSTD COG copy": _plain_copy}, target=1 / 1.5)]
