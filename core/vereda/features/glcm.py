from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from vereda.engine import Array, BandRef, Block, Context, Image, Operation, Raster, local
from vereda.engine.statistics import percentile_range, pixel_sample
from vereda.features.cooccurrence import (
    MAX_LEVELS,
    MAX_WINDOW,
    MEASURES,
    OFFSETS,
    Measure,
    quantise,
    textures,
)
from vereda.features.parameters import Odd, chosen_bands, short_name
from vereda.prepare.despeckle import radar_scale


@dataclass(frozen=True)
class GreyLevels:
    """One band, with linear radar in decibels, and the range that its levels divide."""

    plane: Raster
    low: float
    high: float
    levels: int

    @classmethod
    def fit(
        cls, plane: Raster, context: Context, levels: int, span: tuple[float, float] | None = None
    ) -> "GreyLevels":
        if (scale := radar_scale(plane, context)) in ("amplitude", "intensity"):
            factor = 20 if scale == "amplitude" else 10
            info = plane.info.image(["decibels"])
            plane = local(lambda block: factor * np.log10(block.floats()), plane, info=info)

        def percentiles() -> dict[str, Array]:
            return {"range": np.array(percentile_range(pixel_sample(plane, context)))}

        low, high = span or context.fit("range", percentiles)["range"]
        return cls(plane, low, high, levels)

    def of(self, block: Block) -> Array:
        return quantise(block.filled(np.nan, np.float64)[0], self.low, self.high, self.levels)


def texture_name(band: str, measure: Measure, window: int) -> str:
    return f"{band} {measure.replace('_', ' ')} {window}x{window}"


class Glcm(Operation):
    """Describe the texture around each pixel by its grey-level co-occurrence matrix.

    Pairs of adjacent pixels are counted both ways, where both are valid and inside the window.
    Levels count from 0, and entropy uses natural logarithms. Radar is first turned into decibels.
    After Haralick, Shanmugam and Dinstein (1973).
    """

    name = "glcm"
    title = "Texture (GLCM)"

    band: BandRef | None = Field(
        default=None, description="By default near infrared, or else the first band."
    )
    measures: tuple[Measure, ...] = Field(
        default=MEASURES, min_length=1, max_length=8, description="One output band each."
    )
    window: Odd = Field(
        default=9, ge=3, le=MAX_WINDOW, description="The window's side in pixels; odd."
    )
    levels: int = Field(default=32, ge=2, le=MAX_LEVELS, description="How many grey levels.")
    range: tuple[float, float] | None = Field(
        default=None,
        description="The values that the levels divide; decibels for radar. By default the 2nd to "
        "the 98th percentile.",
    )
    direction: Literal["all", "0", "45", "90", "135"] = Field(
        default="all",
        description="Degrees anticlockwise from along a row. 'all' averages each measure over the "
        "four.",
    )

    @field_validator("direction", mode="before")
    @classmethod
    def _as_text(cls, direction: object) -> str:
        return str(direction)

    @field_validator("range")
    @classmethod
    def _rising(cls, span: tuple[float, float] | None) -> tuple[float, float] | None:
        if span and span[0] >= span[1]:
            raise ValueError("give the lower value first, then a higher one")
        return span

    def run(self, context: Context, image: Image) -> Image:
        if self.band is None:
            usable = chosen_bands(image, ())
            roles = [band.role for band in usable.bands]
            plane = usable.select([roles.index("nir") + 1 if "nir" in roles else 1])
        else:
            plane = image.select([self.band])
        grey = GreyLevels.fit(plane, context, self.levels, self.range)
        angles = list(OFFSETS) if self.direction == "all" else [int(self.direction)]
        suffix = "" if self.direction == "all" else f" at {self.direction}°"
        band = short_name(plane.bands[0], image)
        names = [texture_name(band, m, self.window) + suffix for m in self.measures]

        def apply(block: Block) -> Array:
            return textures(grey.of(block), self.levels, self.window, self.measures, angles)

        info = image.info.image(
            names, f"{self.levels} levels from {grey.low:.9g} to {grey.high:.9g}"
        )
        return local(apply, grey.plane, info=info, halo=self.window // 2, gaps="own")
