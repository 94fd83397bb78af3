"""What several features share: an odd window, and the choice and naming of bands."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from vereda.classify.matching import without_quality_bands
from vereda.engine import Band, Raster


def _odd(window: int) -> int:
    if window % 2 == 0:
        raise ValueError("the window must be odd, such as 5 or 9")
    return window


Odd = Annotated[int, AfterValidator(_odd), Field(json_schema_extra={"step": 2})]


def short_name(band: Band, image: Raster) -> str:
    """The band's role if no other has it, so that its features match from scene to scene."""
    if band.role is None or sum(other.role == band.role for other in image.bands) > 1:
        return band.name[:130]
    return role_title(band.role)


def role_title(role: str) -> str:
    is_acronym = re.fullmatch(r"nir2?|swir\d|[hv]{2}|ndvi|evi", role)
    return role.upper() if is_acronym else role.replace("_", " ").capitalize()


def chosen_bands(image: Raster, bands: Sequence[int | str]) -> Raster:
    """These bands or, if none is named, all but the quality bands."""
    return image.select(bands) if bands else without_quality_bands(image)
