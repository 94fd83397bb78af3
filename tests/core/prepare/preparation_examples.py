from dataclasses import replace

import numpy as np
from tests.support.examples import Example

from vereda.engine import ArrayRaster, Band


def with_quality(landscape):
    image = landscape.image
    quality = np.where(landscape.truth.values == 6, 22280, 21824).astype(np.uint16)
    bands = (*image.bands, Band(name="QA", role="quality", flags="landsat_c2"))
    values = np.concatenate([image.values, quality * image.read().valid])
    return {"image": ArrayRaster(values, replace(image.info, bands=bands))}


EXAMPLES = [
    Example("mask_quality", inputs=with_quality),
    Example("mask", {"classes": ["water"]}, lambda landscape: {"mask": landscape.truth}),
    *(
        Example("despeckle", {"method": method, "looks": 16})
        for method in ("lee", "enhanced_lee", "frost", "gamma_map")
    ),
]
