"""Parameters that several features share."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from vereda.classify.classifier import without_quality_bands
from vereda.engine import Raster


def _odd(window: int) -> int:
    if window % 2 == 0:
        raise ValueError("the window must be odd, such as 5 or 9")
    return window


Odd = Annotated[int, AfterValidator(_odd), Field(json_schema_extra={"step": 2})]


def chosen_bands(image: Raster, bands: Sequence[int | str]) -> Raster:
    """These bands or, if none is named, all but the quality bands."""
    return image.select(bands) if bands else without_quality_bands(image)
