"""Bring a multispectral image and a sharp band onto one grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vereda.engine import Grid, Raster, Window
from vereda.engine.align import pixel_sides
from vereda.engine.warp import Resampling, warp
from vereda.errors import UnsuitableInput, listing

MAX_RATIO = 32
_NOT_REFLECTED = ("quality", "thermal", "thermal2", "elevation", "slope", "aspect")


@dataclass(frozen=True)
class Pair:
    coarse: Raster
    """The bands to sharpen, on their own grid."""
    sharp: Raster
    """One band, cut to the ground that the two share."""
    resampling: Resampling
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        image: Raster,
        sharp: Raster,
        bands: Sequence[int | str] = (),
        sharp_band: int | str | None = None,
        resampling: Resampling = "cubic",
    ) -> "Pair":
        if image.info.legend or sharp.info.legend:
            raise UnsuitableInput("A class map cannot be fused. Choose two images.")
        notes = []
        if not bands:
            bands = [n for n, b in enumerate(image.bands, 1) if b.role not in _NOT_REFLECTED]
            if not bands:
                raise UnsuitableInput("The image has no spectral band. Name the bands to sharpen.")
            if others := [band.name for band in image.bands if band.role in _NOT_REFLECTED]:
                notes.append(f"Left out, not being reflected light: {listing(others)}.")
        if sharp_band is None:
            sharp_band = next((n for n, b in enumerate(sharp.bands, 1) if b.role == "pan"), 1)
            if len(sharp.bands) > 1:
                name = sharp.bands[sharp_band - 1].name
                notes.append(f"The detail comes from the sharp image's band '{name}'.")
        shared = warp(sharp.select([sharp_band]), _shared_part(sharp.grid, image.grid))
        pair = cls(image.select(bands), shared, resampling, tuple(notes))
        if pair.ratio < 0.9:
            raise UnsuitableInput(
                f"The sharp image's pixels are {1 / pair.ratio:.3g} times as wide as the image's. "
                "Swap the two, or first bring them onto one grid with the stack operation."
            )
        if round(pair.ratio) > MAX_RATIO:
            raise UnsuitableInput(
                f"The image's pixels are {pair.ratio:.0f} times as wide as the sharp image's, and "
                f"the limit is {MAX_RATIO}. Coarsen the sharp image with the stack operation."
            )
        return pair

    @property
    def ratio(self) -> float:
        """How many sharp pixels span a coarse one. It need not be whole."""
        fine = self.sharp.grid
        areas = [math.prod(pixel_sides(grid, fine.crs)) for grid in (self.coarse.grid, fine)]
        return round(math.sqrt(areas[0] / areas[1]), 6)

    @property
    def resampled(self) -> Raster:
        """The coarse bands on the sharp grid, with no detail added."""
        return warp(self.coarse, self.sharp.grid, self.resampling)


def _shared_part(fine: Grid, coarse: Grid) -> Grid:
    columns, rows = fine.to_pixels(*coarse.outline(), coarse.crs)
    columns, rows = columns.clip(0, fine.width), rows.clip(0, fine.height)
    if not (columns.max() - columns.min() >= 1 and rows.max() - rows.min() >= 1):
        raise UnsuitableInput(
            "The image and the sharp image do not overlap. Check their coordinate systems."
        )
    top, left = math.floor(rows.min() + 0.1), math.floor(columns.min() + 0.1)
    bottom, right = math.ceil(rows.max() - 0.1), math.ceil(columns.max() - 0.1)
    return fine.part(Window(top, left, bottom - top, right - left))
