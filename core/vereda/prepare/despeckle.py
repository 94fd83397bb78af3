"""Filter the radar bands of an image, whatever scale they are stored in."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field, field_validator

from vereda.engine import Array, Band, Block, Context, Image, Operation, Raster, local
from vereda.errors import listing
from vereda.prepare.speckle import Method, filter_speckle

Scale = Literal["intensity", "amplitude", "db"]
_POLARISATIONS = ("hh", "hv", "vv", "vh")
_NEPERS_PER_DB = float(np.log(10) / 10)


class Despeckle(Operation):
    """Smooth radar speckle while keeping edges and bright targets.

    The filters are those of Lee (1980), Frost et al. (1982) and Lopes et al. (1990). They work on
    linear intensity: amplitudes and decibels are converted, filtered and converted back. Where
    some bands are radar, the others pass unchanged.
    """

    name = "despeckle"
    title = "Filter radar speckle"

    method: Method = Field(default="lee", description="The filter.")
    window: int = Field(default=5, ge=3, le=31, description="The window's side in pixels; odd.")
    looks: float | None = Field(
        default=None,
        ge=0.1,
        le=1000,
        description="The equivalent number of looks. By default the product's, or else 1.",
    )
    damping: float = Field(
        default=1, gt=0, le=100, description="For Frost and enhanced Lee: more keeps more detail."
    )
    units: Scale | None = Field(
        default=None, description="What the values are. By default each band's own units."
    )

    @field_validator("window")
    @classmethod
    def _odd(cls, window: int) -> int:
        if window % 2 == 0:
            raise ValueError("the window must be odd, such as 5 or 7")
        return window

    def run(self, context: Context, image: Image) -> Image:
        scales, notes = self._scales(image, context)
        looks = self.looks or image.info.acquisition.looks
        if looks is None and self.method != "frost":
            notes.append("The product gives no number of looks, so 1 was used.")
        radius = self.window // 2

        def one_band(plane: Array, scale: Scale | None) -> Array:
            if scale is None:
                return plane[radius:-radius, radius:-radius]
            intensity = _to_intensity(plane, scale)
            smooth = filter_speckle(intensity, self.method, self.window, looks or 1, self.damping)
            return _from_intensity(smooth, scale)

        def apply(block: Block) -> Array:
            planes = list(map(one_band, block.floats(), scales))
            return planes[0] if len(planes) == 1 else np.stack(planes)

        info = replace(image.info.image(image.bands), notes=tuple(notes))
        return local(apply, image, info=info, halo=radius, gaps="band")

    def _scales(self, image: Raster, context: Context) -> tuple[list[Scale | None], list[str]]:
        """Each band's scale, or None if it is not to be filtered; and what had to be assumed."""
        only_radar = any(_is_radar(band) for band in image.bands)
        scales: list[Scale | None] = []
        assumed: dict[Scale, list[str]] = {}
        for number, band in enumerate(image.bands, 1):
            if band.role == "quality" or (only_radar and not _is_radar(band)):
                scales.append(None)
            elif scale := self.units or _stated_scale(band):
                scales.append(scale)
            else:
                scales.append(scale := _guess_scale(image.select([number]), context, number))
                assumed.setdefault(scale, []).append(band.name)
        return scales, [
            f"No radar units are given for {listing(names)}, so the values were taken as "
            f"{'decibels' if scale == 'db' else scale}."
            for scale, names in assumed.items()
        ]


def radar_scale(plane: Raster, context: Context) -> Scale | None:
    """What the values of a one-band raster are, or None if it is not radar."""
    band = plane.bands[0]
    return (_stated_scale(band) or _guess_scale(plane, context, 1)) if _is_radar(band) else None


def _is_radar(band: Band) -> bool:
    return band.role in _POLARISATIONS or _stated_scale(band) is not None


def _stated_scale(band: Band) -> Scale | None:
    match band.units:
        case "intensity" | "amplitude" | "db":
            return band.units
    return None


def _guess_scale(plane: Raster, context: Context, number: int) -> Scale:
    """Only decibels fall well below 0, and radar products store amplitude as whole numbers."""

    def lowest() -> dict[str, Array]:
        squares = list(plane.grid.window.split(256, 256))
        order = np.random.default_rng(0).permutation(len(squares))
        found: list[float] = []
        for block in (plane.read(squares[index]) for index in order):
            if block.valid.any():
                found.append(np.percentile(block.values[0][block.valid][::16], 25))
            if len(found) == 5:
                break
        return {"low": np.array(np.median(found or [0]))}

    if context.fit(f"low {number}", lowest)["low"] < -1:
        return "db"
    band = plane.bands[0]
    counts = band.units == "dn" or plane.info.dtype.kind != "f"
    return "amplitude" if counts and band.role in _POLARISATIONS else "intensity"


def _to_intensity(values: Array, scale: Scale) -> Array:
    if scale == "intensity":
        return values
    return np.asarray(np.exp(values * _NEPERS_PER_DB) if scale == "db" else values * values)


def _from_intensity(values: Array, scale: Scale) -> Array:
    if scale == "intensity":
        return values
    return np.asarray(np.log(values) / _NEPERS_PER_DB if scale == "db" else np.sqrt(values))
