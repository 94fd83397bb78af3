from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import rasterio
from rasterio.enums import Resampling

from benchmarks.case import CORES, Case, Job, operation, program
from benchmarks.scene import write

_INPUTS: dict[str, str | list[str]] = {"image": "ms.tif", "sharp": "pan.tif"}


def _plain_script(scene: Path, scratch: Path) -> Job:
    """Wavelet-PCA as an analyst would write it: whole arrays, NumPy and PyWavelets."""
    import pywt

    settings = {"wavelet": "db2", "mode": "periodization"}

    def job() -> None:
        with rasterio.open(scene / "pan.tif") as fine, rasterio.open(scene / "ms.tif") as coarse:
            sharp = fine.read(1, out_dtype="float32")
            vectors = np.linalg.eigh(np.cov(coarse.read().reshape(coarse.count, -1)))[1]
            bands = coarse.read(
                out_shape=(coarse.count, *fine.shape),
                resampling=Resampling.cubic,
                out_dtype="float32",
            )
        loadings = (vectors[:, -1] * np.sign(vectors[:, -1].sum())).astype(np.float32)
        component = np.tensordot(loadings, bands, 1)
        matched = (sharp - sharp.mean()) * (component.std() / sharp.std()) + component.mean()
        with ThreadPoolExecutor(CORES) as pool:
            own, other = pool.map(partial(pywt.wavedec2, level=2, **settings), (component, matched))
        change = pywt.waverec2([own[0], *other[1:]], **settings) - component
        for number in range(len(bands)):
            bands[number] += loadings[number] * change
        write(scratch / "out.tif", bands.clip(0, 65535, out=bands).astype(np.uint16))

    return job


_BROVEY = program(
    *("gdal_pansharpen.py", "-q", "{scene}/pan.tif", "{scene}/ms.tif", "out.tif"),
    *("-r", "cubic", "-threads", str(CORES), "-co", "TILED=YES"),
)

CASES = [
    Case(
        "Fusion, wavelet-PCA",
        4096,
        operation("fuse", _INPUTS, method="wavelet"),
        {"PyWavelets script": _plain_script},
    ),
    Case(
        "Fusion, IHS",
        4096,
        operation("fuse", _INPUTS, method="ihs"),
        {"GDAL Brovey": _BROVEY},
        target=1,
    ),
]
