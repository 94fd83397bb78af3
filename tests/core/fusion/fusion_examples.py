import numpy as np

from tests.support.examples import Example
from vereda.engine import ArrayRaster, Window
from vereda.fusion.degrade import degraded, scaled


def with_ratio(ratio):
    def inputs(landscape):
        image = landscape.image
        brightness = np.nan_to_num(image.read().floats().mean(axis=0))
        brightness[150:155, 20:40] = np.nan
        offset = scaled(image.grid.part(Window(1, 3, 190, 188)), ratio)
        sharp = ArrayRaster.on(image.grid, brightness)
        return {"image": degraded(image, offset, ratio), "sharp": sharp}

    return inputs


EXAMPLES = [
    Example("fuse", {"method": "wavelet"}, with_ratio(4), tolerance=1e-6),
    Example("fuse", {"method": "pca"}, with_ratio(2.4)),
    Example("fuse", {"method": "ihs"}, with_ratio(2)),
    Example("fuse", {"method": "hpf"}, with_ratio(3), tolerance=1e-6),
    Example("fuse", {"method": "ehlers"}, with_ratio(2), tolerance=1e-6),
    Example("fusion_quality", {"methods": ["ihs"]}, with_ratio(2)),
]
