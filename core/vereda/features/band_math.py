import re
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from vereda.engine import Array, Band, Block, Context, Image, Operation, local
from vereda.engine.bands import find_band
from vereda.errors import UnsuitableInput
from vereda.features.expressions import Expression, Formula


def band_number(bands: Sequence[Band], name: str) -> int:
    """The band, from 1, that a formula means. 'b4' may be the fourth band, or the one named B4."""
    if not (numbered := re.fullmatch(r"b(?:and)?_?(\d{1,6})", name)):
        return find_band(bands, name.strip('"')) + 1
    place = int(numbered[1])
    named = [n for n, band in enumerate(bands, 1) if re.fullmatch(f"b0*{place}", band.name.lower())]
    if not named or place in named:
        return find_band(bands, place) + 1
    if place <= len(bands):
        raise UnsuitableInput(
            f"'{name}' could be band {place} of the image, or band {named[0]}, which is named so. "
            f'Write band({place}) or "{bands[named[0] - 1].name}".'
        )
    return find_band(bands, bands[named[0] - 1].name) + 1


class BandMath(Operation):
    """Compute a formula of the bands at each pixel.

    Name a band by its role (nir), its number (b4, or band(4)), or its name in quotes. Comparisons
    give 1 or 0. The functions are abs, sqrt, exp, ln, log10, sin, cos, tan, atan, floor, min, max
    and where(test, a, b). An undefined result is nodata, and so is the word nodata.
    """

    name = "band_math"
    title = "Band arithmetic"

    expression: Formula = Field(
        default="(nir - red) / (nir + red)",
        title="Formula",
        description="Such as where(nir > 0.1, swir1 / nir, 0), or (b4 - b3) / (b4 + b3).",
    )

    def run(self, context: Context, image: Image) -> Image:
        formula = Expression(self.expression)
        used = image.select([band_number(image.bands, name) for name in formula.names])

        def apply(block: Block) -> Array:
            planes = block.filled(np.nan, np.float64)
            return formula(dict(zip(formula.names, planes, strict=True)))

        info = image.info.image([" ".join(self.expression.split())[:300]])
        return local(apply, used, info=info, gaps="own")
