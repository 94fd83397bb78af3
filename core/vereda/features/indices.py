"""Spectral indices and band ratios."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from pydantic import ConfigDict, Field, field_validator

from vereda.engine import Array, Band, BandRef, Block, Context, Image, Operation, Raster, local
from vereda.engine.statistics import percentile_range, pixel_sample
from vereda.errors import UnsuitableInput
from vereda.features.parameters import short_name

IndexName = Literal[
    "ndvi", "gndvi", "ndre", "ndwi", "mndwi", "ndmi", "ndbi", "nbr", "savi", "evi", "evi2"
]
IndexRole = Literal["blue", "green", "red", "rededge", "nir", "swir1", "swir2"]
_BRIGHTEST_REFLECTANCE = 2  # sunlit cloud and snow pass 1


def normalised_difference(first: Array, second: Array) -> Array:
    return np.asarray((first - second) / (first + second))


class Formula(NamedTuple):
    roles: tuple[IndexRole, ...]
    compute: Callable[..., Array] = normalised_difference


FORMULAS: dict[IndexName, Formula] = {
    "ndvi": Formula(("nir", "red")),
    "gndvi": Formula(("nir", "green")),
    "ndre": Formula(("nir", "rededge")),
    "ndwi": Formula(("green", "nir")),
    "mndwi": Formula(("green", "swir1")),
    "ndmi": Formula(("nir", "swir1")),
    "ndbi": Formula(("swir1", "nir")),
    "nbr": Formula(("nir", "swir2")),
    "savi": Formula(("nir", "red"), lambda n, r: 1.5 * (n - r) / (n + r + 0.5)),
    "evi": Formula(
        ("nir", "red", "blue"), lambda n, r, b: 2.5 * (n - r) / (n + 6 * r - 7.5 * b + 1)
    ),
    "evi2": Formula(("nir", "red"), lambda n, r: 2.5 * (n - r) / (n + 2.4 * r + 1)),
}


class Index(Operation):
    """Compute a spectral index from the bands' roles.

    Vegetation: NDVI, GNDVI, NDRE, SAVI, EVI and EVI2. Water: NDWI and MNDWI. Moisture: NDMI.
    Built-up land: NDBI. Burns: NBR. SAVI, EVI and EVI2 need reflectance from 0 to 1.
    """

    # Every operation has a `name` of its own, so the parameter goes by an alias.
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    name = "index"
    title = "Spectral index"

    index: IndexName = Field(
        default="ndvi",
        alias="name",
        title="Index",
        description="NDWI and MNDWI show water, NDMI moisture, NDBI built-up land and NBR burns. "
        "The others show vegetation.",
    )
    bands: dict[IndexRole, BandRef] = Field(
        default_factory=dict,
        description='For an image without roles, such as {"red": 3, "nir": 4}.',
    )
    scale: float = Field(
        default=1, gt=0, description="Turns the values into reflectance, such as 0.0001."
    )

    @field_validator("index", mode="before")
    @classmethod
    def _in_any_case(cls, name: object) -> str:
        return str(name).strip().lower()

    def run(self, context: Context, image: Image) -> Image:
        formula = FORMULAS[self.index]
        used = image.select([self.bands.get(role, role) for role in formula.roles])
        if formula.compute is not normalised_difference:
            self._require_reflectance(used.select([1]), context)

        def apply(block: Block) -> Array:
            values = block.floats()
            return formula.compute(*(values if self.scale == 1 else values * self.scale))

        role = self.index if self.index in ("ndvi", "evi") else None
        band = Band(name=self.index.upper(), role=role)
        return local(apply, used, info=image.info.image([band]), gaps="own")

    def _require_reflectance(self, infrared: Raster, context: Context) -> None:
        def bright() -> dict[str, Array]:
            return {"high": np.array(percentile_range(pixel_sample(infrared, context, 100_000))[1])}

        high = float(context.fit("bright", bright)["high"]) * self.scale
        if high > _BRIGHTEST_REFLECTANCE:
            raise UnsuitableInput(
                f"{self.index.upper()} needs reflectance from 0 to 1, and near infrared reaches "
                f"{high:.4g}. Calibrate the image, or give the scale, such as 0.0001. NDVI takes "
                "any units."
            )


class Ratio(Operation):
    """Divide one band by another, which cancels much of the shading of slopes."""

    name = "ratio"
    title = "Band ratio"

    numerator: BandRef = Field(default="nir", description="The band above the line.")
    denominator: BandRef = Field(default="red", description="The band below it.")

    def run(self, context: Context, image: Image) -> Image:
        used = image.select([self.numerator, self.denominator])
        info = image.info.image([" / ".join(short_name(band, image) for band in used.bands)])
        return local(lambda block: np.divide(*block.floats()), used, info=info, gaps="own")
