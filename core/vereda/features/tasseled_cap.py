import re
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from vereda.engine import Context, Image, Operation, Raster
from vereda.engine.bands import Units
from vereda.errors import UnsuitableInput
from vereda.features.linear import weighted_sums
from vereda.formats.sensors import MSI

SetName = Literal[
    "tm4_dn", "tm5_dn", "tm_surface", "etm_toa", "oli_toa", "oli_surface",
    "msi_toa", "msi_toa_6", "rapideye_toa",
]  # fmt: skip


class Coefficients(NamedTuple):
    source: str
    units: Units
    roles: tuple[str, ...]
    brightness: tuple[float, ...]
    greenness: tuple[float, ...]
    wetness: tuple[float, ...]
    offsets: tuple[float, ...] = (0, 0, 0)


_TM = ("blue", "green", "red", "nir", "swir1", "swir2")
SETS: dict[SetName, Coefficients] = {
    "tm4_dn": Coefficients(
        "Crist and Cicone (1984)", "dn", _TM,
        (0.3037, 0.2793, 0.4743, 0.5585, 0.5082, 0.1863),
        (-0.2848, -0.2435, -0.5435, 0.7243, 0.084, -0.18),
        (0.1509, 0.1973, 0.3279, 0.3406, -0.7112, -0.4572),
    ),
    "tm5_dn": Coefficients(
        "Crist, Laurin and Cicone (1986)", "dn", _TM,
        (0.2909, 0.2493, 0.4806, 0.5568, 0.4438, 0.1706),
        (-0.2728, -0.2174, -0.5508, 0.7221, 0.0733, -0.1648),
        (0.1446, 0.1761, 0.3322, 0.3396, -0.621, -0.4186),
        offsets=(10.3695, -0.731, -3.3828),
    ),
    "tm_surface": Coefficients(
        "Crist (1985)", "surface_reflectance", _TM,
        (0.2043, 0.4158, 0.5524, 0.5741, 0.3124, 0.2303),
        (-0.1603, -0.2819, -0.4934, 0.794, -0.0002, -0.1446),
        (0.0315, 0.2021, 0.3102, 0.1594, -0.6806, -0.6109),
    ),
    "etm_toa": Coefficients(
        "Huang et al. (2002)", "toa_reflectance", _TM,
        (0.3561, 0.3972, 0.3904, 0.6966, 0.2286, 0.1596),
        (-0.3344, -0.3544, -0.4556, 0.6966, -0.0242, -0.263),
        (0.2626, 0.2141, 0.0926, 0.0656, -0.7629, -0.5388),
    ),
    "oli_toa": Coefficients(
        "Baig et al. (2014)", "toa_reflectance", _TM,
        (0.3029, 0.2786, 0.4733, 0.5599, 0.508, 0.1872),
        (-0.2941, -0.243, -0.5424, 0.7276, 0.0713, -0.1608),
        (0.1511, 0.1973, 0.3283, 0.3407, -0.7117, -0.4559),
    ),
    "oli_surface": Coefficients(
        "Zhai et al. (2022)", "surface_reflectance", _TM[1:],
        (0.4596, 0.5046, 0.5458, 0.4114, 0.2589),
        (-0.3374, -0.4901, 0.7909, 0.0177, -0.1416),
        (0.2254, 0.3681, 0.225, -0.6053, -0.6298),
    ),
    "msi_toa": Coefficients(
        "Shi and Xu (2019)", "toa_reflectance", tuple(band.role or "" for band in MSI),
        (0.2381, 0.2569, 0.2934, 0.302, 0.3099, 0.374, 0.418,
         0.358, 0.3834, 0.0103, 0.002, 0.0896, 0.078),
        (-0.2266, -0.2818, -0.302, -0.4283, -0.2959, 0.1602, 0.3127,
         0.3138, 0.4261, 0.1454, -0.0017, -0.1341, -0.2538),
        (0.1825, 0.1763, 0.1615, 0.0486, 0.017, 0.0223, 0.0219,
         -0.0755, -0.091, -0.1369, 0.0003, -0.7701, -0.5293),
    ),
    "msi_toa_6": Coefficients(
        "Shi and Xu (2019)", "toa_reflectance", _TM,
        (0.351, 0.3813, 0.3437, 0.7196, 0.2396, 0.1949),
        (-0.3599, -0.3533, -0.4734, 0.6633, 0.0087, -0.2856),
        (0.2578, 0.2305, 0.0883, 0.1071, -0.7611, -0.5308),
    ),
    "rapideye_toa": Coefficients(
        "Schoenert et al. (2014)", "toa_reflectance", ("blue", "green", "red", "rededge", "nir"),
        (0.2435, 0.3448, 0.4881, 0.493, 0.5835),
        (-0.2216, -0.2319, -0.4622, -0.2154, 0.7981),
        (-0.7564, -0.3916, 0.5049, 0.14, 0.0064),
    ),
}  # fmt: skip

_UNITS: dict[str | None, str] = {
    "dn": "digital numbers",
    "toa_reflectance": "top-of-atmosphere reflectance",
    "surface_reflectance": "surface reflectance",
}
# For each pattern of a sensor's name, the sets for those units. The first pattern that fits holds.
_BY_SENSOR: dict[str, tuple[SetName | None, SetName, SetName]] = {
    r"landsat.?0?4(?!.*mss)": ("tm4_dn", "etm_toa", "tm_surface"),
    r"landsat.?0?5(?!.*mss)": ("tm5_dn", "etm_toa", "tm_surface"),
    r"landsat.?0?7|\betm\b|\btm\b": (None, "etm_toa", "tm_surface"),
    r"landsat.?0?[89]|\boli\b": (None, "oli_toa", "oli_surface"),
    r"sentinel.?2": (None, "msi_toa", "msi_toa_6"),
    r"rapideye": (None, "rapideye_toa", "rapideye_toa"),
}


def _spelt(units: Units | None) -> str:
    return _UNITS.get(units, units or "unstated units")


def _set_for(image: Raster) -> SetName:
    sensor = image.info.acquisition.sensor or ""
    sets = next((s for like, s in _BY_SENSOR.items() if re.search(like, sensor.lower())), None)
    if sets is None:
        raise UnsuitableInput(
            "The tasseled cap needs an image from Landsat TM, ETM+ or OLI, Sentinel-2 or RapidEye. "
            "Set the scene's sensor, or choose the coefficients."
        )
    units = image.select(["red"]).bands[0].units
    if (found := dict(zip(_UNITS, sets, strict=True)).get(units)) is None:
        raise UnsuitableInput(
            f"There is no tasseled cap for {sensor} in {_spelt(units)}. "
            "Calibrate the image, set its bands' units, or choose the coefficients."
        )
    if found == "msi_toa" and not set(SETS[found].roles) <= {band.role for band in image.bands}:
        return "msi_toa_6"
    return found


class TasseledCap(Operation):
    """Turn the bands into brightness, greenness and wetness.

    The coefficients follow the scene's sensor and its bands' units. RapidEye has no shortwave
    infrared, so its third component is not wetness. After Kauth and Thomas (1976).
    """

    name = "tasseled_cap"
    title = "Tasseled cap"

    coefficients: SetName | None = Field(
        default=None, description="By default, the set for the sensor and units."
    )

    def run(self, context: Context, image: Image) -> Image:
        name = self.coefficients or _set_for(image)
        chosen = SETS[name]
        image = image.select(chosen.roles)
        notes = [f"The tasseled cap uses the coefficients {name}, of {chosen.source}."]
        if (units := image.bands[0].units) != chosen.units:
            notes.append(
                f"Those are meant for {_UNITS[chosen.units]}, and the image is in {_spelt(units)}."
            )
        if name == "etm_toa" and re.search(
            "landsat.?0?[45]", str(image.info.acquisition.sensor).lower()
        ):
            notes.append("Those are meant for ETM+, the nearest sensor to TM that has a set.")
        weights = np.array([chosen.brightness, chosen.greenness, chosen.wetness])
        names = ["Brightness", "Greenness", "Third component" if "rapideye" in name else "Wetness"]
        return weighted_sums(image, weights, np.array(chosen.offsets), names, notes)
