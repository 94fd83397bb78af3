"""Each contender is set to give segments of about 100 pixels."""

import warnings
from pathlib import Path

import numpy as np
import rasterio

from benchmarks.case import Case, Job, operation, program
from benchmarks.scene import write

_SCENE: dict[str, str | list[str]] = {"image": "scene.tif"}
_GRASS = program(
    *("grass", "--tmp-location", "{scene}/scene.tif", "--exec", "sh", "-c"),
    'r.external "$0" output=band && '
    "i.group group=all input=band.1,band.2,band.3,band.4,band.5,band.6 && "
    "i.segment group=all output=segments threshold=0.03 minsize=24 memory=4000 && "
    "r.out.gdal -c segments output=out.tif --overwrite",
    "{scene}/scene.tif",
)


def _felzenszwalb(scene: Path, scratch: Path) -> Job:
    from skimage.segmentation import felzenszwalb

    def job() -> None:
        with rasterio.open(scene / "scene.tif") as source, warnings.catch_warnings(action="ignore"):
            labels = felzenszwalb(source.read().transpose(1, 2, 0), scale=3, min_size=30)
        write(scratch / "out.tif", labels[None].astype(np.uint32))

    return job


CASES = [
    Case(
        "Segmentation, multiresolution",
        1024,
        operation("segment", _SCENE),
        {"GRASS i.segment": _GRASS},
        target=10,
    ),
    *(
        Case(
            f"Segmentation, {method}",
            2048,
            operation("segment", _SCENE, method=method, min_pixels=min_pixels),
            {"scikit-image Felzenszwalb": _felzenszwalb},
            target=4,
        )
        for method, min_pixels in (("edge", 14), ("watershed", 35))
    ),
]
