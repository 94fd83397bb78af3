"""Turn pixels into nodata where another layer says so."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field, WithJsonSchema

from vereda.engine import (
    Array,
    Band,
    BandRef,
    Context,
    Image,
    Legend,
    Operation,
    Raster,
    RasterInfo,
    local,
)
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput, listing
from vereda.formats.masks import hidden

ClassRef = Annotated[int | str, WithJsonSchema({"type": "string", "format": "class"})]
"""A class's name or code."""


def hide(image: Raster, layer: Raster, unwanted: Callable[[Array], Array]) -> Raster:
    """The image with gaps where `unwanted(values)` holds for a one-band layer, or it has a gap."""
    flags = RasterInfo(layer.grid, (Band(name="hidden"),), np.dtype("uint8"), nodata=1)
    shown = local(lambda block: unwanted(block.values[0]), layer, info=flags)
    return hidden(image, warp(shown, image.grid), lambda block: ~block.valid)


def class_codes(legend: Legend | None, classes: Sequence[int | str]) -> list[int]:
    """The codes of classes given by code or by name. A layer with no legend has only codes."""
    codes = []
    for given in classes:
        label = int(given) if str(given).strip().removeprefix("-").isdecimal() else given
        if legend is not None and (entry := legend.find(label) or legend.find(str(given))):
            codes.append(entry.code)
        elif legend is None and isinstance(label, int):
            codes.append(label)
        else:
            known = listing(c.name for c in legend.classes) if legend else "only numbers"
            raise UnsuitableInput(f"The layer has no class '{given}'. It has {known}.")
    return codes


def apply_mask(
    image: Raster, mask: Raster, classes: Sequence[int | str] = (), invert: bool = False
) -> Raster:
    """Hide the pixels where a one-band mask holds one of `classes`, or by default is not 0."""
    legend = mask.info.legend
    if not classes and legend is not None and 0 not in legend.codes:
        names = listing(entry.name for entry in legend.classes)
        raise UnsuitableInput(f"Say which classes to hide. The mask has {names}.")
    if not classes and mask.info.nodata == 0:  # its zeros are gaps, so nothing would be left
        mask = local(
            lambda block: block.filled(0), mask, info=mask.info.image(["mask"]), gaps="own"
        )
    codes = class_codes(legend, classes)
    return hide(image, mask, lambda v: (np.isin(v, codes) if codes else v != 0) != invert)


class ApplyMask(Operation):
    """Hide the parts of an image that a mask or a class map marks.

    The mask may be on another grid. Pixels for which it has no value are hidden too.
    """

    name = "mask"
    title = "Mask by a layer"

    classes: tuple[ClassRef, ...] = Field(
        default=(),
        max_length=1000,
        description="The classes to hide, by name or value. None means every value but 0.",
    )
    invert: bool = Field(default=False, description="Keep those pixels, and hide the others.")
    mask_band: BandRef | None = Field(
        default=None, description="The band that holds the mask, if the layer has several."
    )

    def run(self, context: Context, image: Image, mask: Image) -> Image:
        if self.mask_band is None and len(mask.bands) > 1 and mask.info.legend is None:
            raise UnsuitableInput(
                f"The mask has {len(mask.bands)} bands. Choose the one that holds the mask."
            )
        band = 1 if self.mask_band is None else self.mask_band
        return apply_mask(image, mask.select([band]), self.classes, self.invert)
