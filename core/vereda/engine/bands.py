"""What each band means."""

import datetime
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from vereda.errors import UnsuitableInput, listing

Role = Literal[
    "coastal", "blue", "green", "yellow", "red", "rededge", "rededge2", "rededge3", "nir", "nir2",
    "water_vapour", "cirrus", "swir1", "swir2", "thermal", "thermal2", "pan",
    "hh", "hv", "vv", "vh", "ndvi", "evi", "elevation", "slope", "aspect", "quality",
]  # fmt: skip
Units = Literal[
    "dn", "radiance", "toa_reflectance", "surface_reflectance", "kelvin",
    "amplitude", "intensity", "db", "metres", "degrees",
]  # fmt: skip
Flags = Literal["landsat_c1", "landsat_c2", "sentinel2_scl", "fmask"]
BandRef = Annotated[int | str, WithJsonSchema({"type": ["integer", "string"], "format": "band"})]
"""A band's number from 1, its role, or its name."""


class Frozen(BaseModel):
    """An immutable record that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Calibration(Frozen):
    """The vendor's constants for a Level-1 band. Gains and offsets apply to stored values."""

    radiance_gain: float | None = Field(default=None, description="W/(m² sr µm) per DN.")
    radiance_offset: float | None = None
    reflectance_gain: float | None = Field(
        default=None, description="Per DN, before dividing by the sine of the sun's elevation."
    )
    reflectance_offset: float | None = None
    esun: float | None = Field(default=None, gt=0, description="Solar irradiance, W/(m² µm).")
    k1: float | None = Field(default=None, gt=0, description="Thermal constant, W/(m² sr µm).")
    k2: float | None = Field(default=None, gt=0, description="Thermal constant, kelvin.")


class Band(Frozen):
    name: str = Field(min_length=1, max_length=300)
    role: Role | None = None
    units: Units | None = None
    date: datetime.date | None = None
    scale: float = Field(default=1.0, description="Physical value = stored value x scale + offset.")
    offset: float = 0.0
    wavelength_um: float | None = Field(default=None, gt=0, description="The band's centre.")
    calibration: Calibration | None = None
    flags: Flags | None = Field(default=None, description="How a quality band is encoded.")
    masks: bool = Field(
        default=False,
        description="Whether the cloud, shadow and fill that this quality band marks become nodata "
        "in the bands of its date when the image is opened.",
    )
    border: float | None = Field(
        default=None,
        description="The stored value that is nodata wherever all the bands that name it hold it.",
    )
    fit: str | None = Field(
        default=None,
        max_length=200,
        description="What a feature took from its scene. Only bands with the same fit compare.",
    )


class Acquisition(Frozen):
    """What holds for all the bands of a scene."""

    sensor: str | None = Field(default=None, max_length=100)
    date: datetime.date | None = None
    sun_elevation_deg: float | None = Field(default=None, ge=-90, le=90)
    sun_azimuth_deg: float | None = Field(default=None, ge=-360, le=360)
    earth_sun_distance_au: float | None = Field(default=None, ge=0.98, le=1.02)
    looks: float | None = Field(default=None, gt=0, description="A radar's equivalent looks.")


def find_band(bands: Sequence[Band], reference: int | str) -> int:
    """The position, from 0, of the band with this number, role or name."""
    if isinstance(reference, int) or reference.strip().isdecimal():
        if not 1 <= int(reference) <= len(bands):
            raise UnsuitableInput(
                f"There is no band {reference}. The image has bands 1 to {len(bands)}."
            )
        return int(reference) - 1
    wanted = reference.strip().casefold()
    found = [index for index, band in enumerate(bands) if band.role == wanted] or [
        index for index, band in enumerate(bands) if band.name.casefold() == wanted
    ]
    if not found:
        raise UnsuitableInput(
            f"This needs a band with the role or name '{reference}', and the image has "
            f"{listing(dict.fromkeys(band.role or band.name for band in bands))}. "
            "Assign the role in the scene's band list, or give the band's number."
        )
    if len(found) > 1:
        numbers = listing(index + 1 for index in found)
        raise UnsuitableInput(f"Bands {numbers} are all '{reference}'. Give the band's number.")
    return found[0]
