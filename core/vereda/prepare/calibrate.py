"""Reflectance at the top of the atmosphere or at the surface, and brightness temperature."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from vereda.engine import Acquisition, Array, Band, Block, Context, Image, Operation, Raster, local
from vereda.engine.bands import Units, find_band
from vereda.errors import UnsuitableInput
from vereda.prepare.dark_object import dark_values
from vereda.prepare.radiometry import (
    brightness_temperature,
    cos_zenith,
    radiance_line,
    reflectance_line,
    reflectance_per_radiance,
)

Haze = Literal["each_band", "very_clear", "clear", "moderate", "hazy", "very_hazy"]
Convert = Callable[[Array], Array]

_SCATTERING_POWERS = {"very_clear": 4, "clear": 2, "moderate": 1, "hazy": 0.7, "very_hazy": 0.5}
_DARK_REFLECTANCE = 0.01
_RAW_UNITS = (None, "dn", "radiance")
_NOT_OPTICAL = ("quality", "elevation", "slope", "aspect", "ndvi", "evi", "hh", "hv", "vv", "vh")


class Calibrate(Operation):
    """Convert digital numbers to reflectance, and thermal bands to kelvin.

    Top-of-atmosphere values follow Chander et al. (2009). DOS1 also subtracts the haze seen over
    each band's darkest surface, and COST (Chavez 1996) then allows for the light lost on the way
    down. Thermal bands become brightness temperature and are never corrected for haze. Bands that
    are not optical pass unchanged.
    """

    name = "calibrate"
    title = "Calibrate to reflectance"

    to: Literal["toa", "dos1", "cost"] = Field(
        default="toa",
        title="Convert to",
        description="Top of atmosphere, or surface reflectance by DOS1 or COST.",
    )
    haze: Haze = Field(
        default="each_band",
        description="Measure haze in each band, or only in blue and predict the rest by relative "
        "scattering for this kind of sky, after Chavez (1988).",
    )
    dark: dict[str, float] = Field(
        default={},
        max_length=100,
        title="Dark values",
        description='By band, in its own units, such as {"blue": 57}. The rest are found.',
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.to == "toa" and (self.dark or self.haze != "each_band"):
            raise ValueError("haze and dark values apply only to dos1 and cost")
        return self

    def run(self, context: Context, image: Image) -> Image:
        bands, acquisition = image.bands, image.info.acquisition
        optical = [index for index, band in enumerate(bands) if _is_optical(band)]
        self._refuse_unsuitable(bands, optical)
        lines = {index: reflectance_line(bands[index], acquisition) for index in optical}
        changes: dict[int, tuple[Convert, Units]] = {
            index: (_temperature(band), "kelvin")
            for index, band in enumerate(bands)
            if _is_thermal(band) and band.units in _RAW_UNITS
        }
        if self.to == "toa":
            changes |= {index: (_linear(*line), "toa_reflectance") for index, line in lines.items()}
            return _converted(image, changes, ())

        dark = self._dark(image, optical, context)
        passing = {index: self._transmittance(bands[index], acquisition) for index in optical}
        haze = {
            index: lines[index][0] * value + lines[index][1] - _DARK_REFLECTANCE * passing[index]
            for index, value in dark.items()
        }
        if self.haze != "each_band":
            ((blue, in_blue),) = haze.items()
            haze = {n: in_blue * self._relative(bands[n], bands[blue], acquisition) for n in lines}
        for index, (gain, offset) in lines.items():
            line = _linear(gain / passing[index], (offset - haze[index]) / passing[index], floor=0)
            changes[index] = (line, "surface_reflectance")
        used = ", ".join(f"{bands[index].name} {value:g}" for index, value in dark.items())
        return _converted(image, changes, (f"Dark values: {used}.",))

    def _refuse_unsuitable(self, bands: tuple[Band, ...], optical: list[int]) -> None:
        if any(band.units == "surface_reflectance" for band in bands):
            raise UnsuitableInput(
                "This image is already surface reflectance, as Level-2 products are, and "
                "correcting it again would spoil it. Use it as it is."
            )
        if not optical and self.to != "toa":
            raise UnsuitableInput(
                "Dark-object subtraction is for reflected light, not for thermal or radar bands. "
                "For brightness temperature, calibrate to toa."
            )
        if not optical and not any(map(_is_thermal, bands)):
            raise UnsuitableInput("The image has no optical or thermal band. Choose another.")
        if len({band.date for band in bands if _is_optical(band)} - {None}) > 1:
            raise UnsuitableInput(
                "The bands are of several dates, each with its own sun. Calibrate each scene, "
                "and then stack them."
            )

    def _dark(self, image: Raster, optical: list[int], context: Context) -> dict[int, float]:
        needed = optical if self.haze == "each_band" else [find_band(image.bands, "blue")]
        given = {find_band(image.bands, band): value for band, value in self.dark.items()}
        for index in given.keys() - set(needed):
            raise UnsuitableInput(
                f"'{image.bands[index].name}' takes no dark value: thermal bands never do, and "
                "relative scattering uses only blue's. Remove it."
            )
        if missing := [index for index in needed if index not in given]:
            chosen = image.select([index + 1 for index in missing])
            found = context.fit("dark", lambda: {"values": dark_values(chosen, context)})
            given |= dict(zip(missing, found["values"].tolist(), strict=True))
        return {index: given[index] for index in needed}

    def _transmittance(self, band: Band, acquisition: Acquisition) -> float:
        if self.to != "cost":
            return 1
        if band.wavelength_um is None and band.role is None:
            raise UnsuitableInput(f"COST needs the role or wavelength of '{band.name}'. Set it.")
        infrared = (band.wavelength_um or 0) >= 1 or band.role in ("swir1", "swir2", "cirrus")
        return 1 if infrared else cos_zenith(acquisition)

    def _relative(self, band: Band, blue: Band, acquisition: Acquisition) -> float:
        """A band's haze as a multiple of blue's, both as reflectance."""
        if band.wavelength_um is None or blue.wavelength_um is None:
            raise UnsuitableInput(
                "Relative scattering needs every band's wavelength. Set them, or measure haze in "
                "each band."
            )
        radiance = (band.wavelength_um / blue.wavelength_um) ** -_SCATTERING_POWERS[self.haze]
        own, of_blue = (reflectance_per_radiance(each, acquisition) for each in (band, blue))
        return float(radiance * own / of_blue)


def calibrated_if_possible(image: Raster) -> Raster:
    """Top-of-atmosphere values for a Level-1 product. Any other image comes back as it is."""
    raw = any(band.calibration and band.units in _RAW_UNITS for band in image.bands)
    return Calibrate().run(Context(), image) if raw else image


def _is_thermal(band: Band) -> bool:
    return band.role in ("thermal", "thermal2") or bool(band.calibration and band.calibration.k1)


def _is_optical(band: Band) -> bool:
    fitting = band.units in (*_RAW_UNITS, "toa_reflectance")
    return fitting and band.role not in _NOT_OPTICAL and not _is_thermal(band)


def _linear(gain: float, offset: float, floor: float = -np.inf) -> Convert:
    return lambda values: np.maximum(values * np.float64(gain) + offset, floor)


def _temperature(band: Band) -> Convert:
    radiance, constants = _linear(*radiance_line(band)), band.calibration
    if constants is None or constants.k1 is None or constants.k2 is None:
        raise UnsuitableInput(
            f"'{band.name}' has no thermal constants K1 and K2. Set them, or leave the band out."
        )
    k1, k2 = constants.k1, constants.k2
    return lambda values: brightness_temperature(radiance(values), k1, k2)


def _converted(
    image: Raster, changes: dict[int, tuple[Convert, Units]], notes: tuple[str, ...]
) -> Raster:
    def apply(block: Block) -> Array:
        values = block.floats()
        for index, (convert, _) in changes.items():
            plane = values[index]
            if image.bands[index].units in (None, "dn"):
                plane[plane == 0] = np.nan  # fill, whether or not the file says so
            plane[:] = convert(plane)
        return values

    bands = [
        band.model_copy(update={"units": changes[index][1]}) if index in changes else band
        for index, band in enumerate(image.bands)
    ]
    return local(apply, image, info=replace(image.info.image(bands), notes=notes), gaps="band")
