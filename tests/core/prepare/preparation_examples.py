from dataclasses import replace

import numpy as np

from tests.support.examples import Example
from vereda.engine import ArrayRaster, Band
from vereda.engine.bands import Calibration


def with_quality(landscape):
    image = landscape.image
    quality = np.where(landscape.truth.values == 6, 22280, 21824).astype(np.uint16)
    bands = (*image.bands, Band(name="QA", role="quality", flags="landsat_c2"))
    values = np.concatenate([image.values, quality * image.read().valid])
    return {"image": ArrayRaster(values, replace(image.info, bands=bands))}


def level1(landscape):
    constants = Calibration(radiance_gain=0.04, radiance_offset=-1, esun=1500)
    bands = tuple(
        band.model_copy(update={"calibration": constants, "wavelength_um": wavelength})
        for band, wavelength in zip(landscape.image.bands, WAVELENGTHS_UM, strict=True)
    )
    sun = {"sun_elevation_deg": 50, "sun_azimuth_deg": 60}
    acquisition = landscape.image.info.acquisition.model_copy(update=sun)
    return {"image": landscape.image.described(bands=bands, acquisition=acquisition)}


def cloudy(landscape):
    values = landscape.image.values.copy()
    values[:, 60:75, 120:140], values[:, 75:90, 95:115] = 4000, 200
    return {"image": ArrayRaster(values, level1(landscape)["image"].info)}


WAVELENGTHS_UM = (0.485, 0.56, 0.66, 0.83, 1.65, 2.22)
CORNERS = [{"image": place, "reference": place} for place in [(5, 5), (180, 9), (20, 170)]]
EXAMPLES = [
    Example("calibrate", {"to": "toa"}, level1),
    Example("calibrate", {"to": "cost", "haze": "clear"}, level1),
    Example("detect_clouds", inputs=cloudy),
    Example("water_mask", {"method": "otsu"}),
    Example("register", {"resampling": "cubic"}, tolerance=1e-6),
    Example("register", {"order": 1, "points": CORNERS}),
    Example("mask_quality", inputs=with_quality),
    Example("mask", {"classes": ["water"]}, lambda landscape: {"mask": landscape.truth}),
    *(
        Example("despeckle", {"method": method, "looks": 16})
        for method in ("lee", "enhanced_lee", "frost", "gamma_map")
    ),
]
