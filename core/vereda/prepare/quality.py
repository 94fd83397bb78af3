"""Decode the quality bands that come with satellite products."""

from collections.abc import Collection
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import Array, BandRef, Context, Image, Operation, Raster
from vereda.engine.bands import Flags, find_band
from vereda.errors import UnsuitableInput
from vereda.prepare.mask import hide

Condition = Literal["cloud", "cirrus", "shadow", "snow", "water"]
OBSCURED: tuple[Condition, ...] = ("cloud", "cirrus", "shadow")

# A condition holds where all the bits of any one of its patterns are set. Collection 1 has only a
# two-bit confidence for cirrus, shadow and snow, and both bits together mean "high".
_BIT_PATTERNS: dict[str, dict[str, tuple[int, ...]]] = {
    "landsat_c1": {
        "fill": (1 << 0, 1 << 1),
        "cloud": (1 << 4,),
        "shadow": (3 << 7,),
        "snow": (3 << 9,),
        "cirrus": (3 << 11,),
    },
    "landsat_c2": {
        "fill": (1 << 0,),
        "cloud": (1 << 1, 1 << 3),
        "cirrus": (1 << 2,),
        "shadow": (1 << 4,),
        "snow": (1 << 5,),
        "water": (1 << 7,),
    },
}
_CODES: dict[str, dict[str, tuple[int, ...]]] = {
    "sentinel2_scl": {
        "fill": (0, 1),
        "shadow": (3,),
        "water": (6,),
        "cloud": (8, 9),
        "cirrus": (10,),
        "snow": (11,),
    },
    "fmask": {"fill": (255,), "water": (1,), "shadow": (2,), "snow": (3,), "cloud": (4,)},
}


def flagged(quality: Array, scheme: Flags, conditions: Collection[Condition] = OBSCURED) -> Array:
    """Where a quality band marks one of the conditions, or fill or a defective pixel."""
    values, found = quality.astype(np.uint16), np.zeros(quality.shape, bool)
    for condition in ("fill", *conditions):
        for pattern in _BIT_PATTERNS.get(scheme, {}).get(condition, ()):
            found |= values & pattern == pattern
        for code in _CODES.get(scheme, {}).get(condition, ()):
            found |= values == code
    return found


def mask_quality(
    image: Raster,
    conditions: Collection[Condition] = OBSCURED,
    band: int | str = "quality",
    scheme: Flags | None = None,
) -> Raster:
    """The image without its quality band, and with gaps where that band marks the conditions."""
    index = find_band(image.bands, band)
    scheme = scheme or image.bands[index].flags
    if scheme is None:
        raise UnsuitableInput(
            f"Nothing says how '{image.bands[index].name}' is coded. Choose its scheme: "
            "landsat_c1, landsat_c2, sentinel2_scl or fmask."
        )
    if "water" in conditions and scheme == "landsat_c1":
        raise UnsuitableInput("Landsat Collection 1 does not flag water. Use the water mask.")
    others = [number + 1 for number in range(len(image.bands)) if number != index]
    if not others:
        raise UnsuitableInput("The image is only a quality band. Stack it with the bands to mask.")
    quality = image.select([index + 1])
    return hide(image.select(others), quality, lambda values: flagged(values, scheme, conditions))


class MaskQuality(Operation):
    """Hide the cloud, cirrus and shadow that a product's quality band marks.

    Reads Landsat BQA (Collection 1) and QA_PIXEL (Collection 2), the Sentinel-2 scene
    classification, and Fmask. Fill and defective pixels are always hidden. The quality band is left
    out of the result.
    """

    name = "mask_quality"
    title = "Mask by the quality band"

    hide: tuple[Condition, ...] = Field(
        default=OBSCURED, max_length=5, description="What to turn into nodata."
    )
    band: BandRef = Field(default="quality", description="The quality band.")
    scheme: Flags | None = Field(
        default=None, description="How the band is coded, if the product does not say."
    )

    def run(self, context: Context, image: Image) -> Image:
        return mask_quality(image, self.hide, self.band, self.scheme)
