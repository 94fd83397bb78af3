from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Block, Context, Image, Operation, Raster, RasterInfo, Window
from vereda.engine.align import grid_covering, onto
from vereda.engine.warp import Resampling
from vereda.errors import UnsuitableInput, listing

Overlap = Literal["first", "mean"]
Record = TypeVar("Record", bound=BaseModel)


def mosaic(
    images: Sequence[Raster], overlap: Overlap = "first", resampling: Resampling = "nearest"
) -> Raster:
    """One image that covers them all, in the first one's coordinate system and pixels.

    A pixel takes all its bands from the same images, so a spectrum is never half of each.
    """
    first = images[0]
    if overlap == "mean":
        if first.info.legend is not None:
            raise UnsuitableInput("Classes cannot be averaged. Let the first map win, or vote.")
        images = [
            image.select([n for n, b in enumerate(image.bands, 1) if b.role != "quality"] or [1])
            for image in images
        ]
    _check_alike(images)
    grid = grid_covering([image.grid for image in images], first.grid.crs)
    parts = [onto(image, grid, resampling) for image in images]
    # Whatever differs, such as gains or the sun, cannot be applied to the whole.
    bands = [_shared(same) for same in zip(*(image.bands for image in images), strict=True)]
    info = replace(
        first.info,
        grid=grid,
        bands=tuple(bands),
        acquisition=_shared([image.info.acquisition for image in images]),
        notes=(),
    )
    storage = {(part.info.dtype, part.info.nodata) for part in parts}
    if overlap == "mean" or len(storage) > 1 or storage != {(info.dtype, info.nodata)}:
        info = info if info.legend else replace(info, dtype=np.dtype("float32"), nodata=None)
    if any(band.units == "dn" for band in bands) and info.acquisition.date is None:
        note = "Digital numbers of different dates do not match. Calibrate before the mosaic."
        info = replace(info, notes=(note,))
    reaches = []
    for image in images:
        columns, rows = grid.to_pixels(*image.grid.outline(), image.grid.crs)
        box = (rows.min(), columns.min(), np.ptp(rows), np.ptp(columns))
        reaches.append(Window(*map(int, box)).padded(2))
    return _Mosaic(parts, reaches, info, overlap)


class Mosaic(Operation):
    """Join neighbouring images, or fill one image's gaps from others.

    The images need the same bands. The result has the first one's coordinate system and pixels.
    """

    name = "mosaic"
    title = "Mosaic"

    overlap: Overlap = Field(
        default="first", description="Where several images have a value: the first, or their mean."
    )
    resampling: Resampling = Field(
        default="nearest", description="How images on other grids get their new values."
    )

    def run(self, context: Context, images: list[Image]) -> Image:
        return mosaic(images, self.overlap, self.resampling)


def _check_alike(images: Sequence[Raster]) -> None:
    def meanings(image: Raster) -> list[str]:
        return [f"{b.role or 'no role'} in {b.units or 'unstated units'}" for b in image.bands]

    for number, image in enumerate(images, 1):
        if meanings(image) != meanings(images[0]):
            raise UnsuitableInput(
                f"Image {number} has the bands {listing(meanings(image), 4)}, and the first has "
                f"{listing(meanings(images[0]), 4)}. Give them the same bands, roles and units."
            )
        if image.info.legend != images[0].info.legend:
            raise UnsuitableInput(f"Map {number} has other classes than the first. Recode it.")


def _shared(records: Sequence[Record]) -> Record:
    differing = {
        name: None
        for name, value in records[0]
        if name != "name" and any(getattr(record, name) != value for record in records)
    }
    return records[0].model_copy(update=differing)


class _Mosaic(Raster):
    def __init__(
        self, parts: Sequence[Raster], reaches: Sequence[Window], info: RasterInfo, overlap: Overlap
    ) -> None:
        self._parts, self._reaches, self.info, self._overlap = parts, reaches, info, overlap

    def _read(self, window: Window) -> Block:
        shape, averaging = (window.height, window.width), self._overlap == "mean"
        values = np.zeros((len(self.bands), *shape), np.float64 if averaging else self.info.dtype)
        counts = np.zeros(shape, np.int32)
        for part, reach in zip(self._parts, self._reaches, strict=True):
            if reach.overlap(window).size and (averaging or not counts.all()):
                block = part.read(window)
                taken = block.valid if averaging else block.valid & (counts == 0)
                np.add(values, block.values, out=values, where=taken, casting="unsafe")
                counts += taken
        if averaging:
            values = (values / np.maximum(counts, 1)).astype(np.float32)
        return Block(values, (counts > 0)[None], window)

    def coarser(self, factor: int) -> Raster:
        info = replace(self.info, grid=self.grid.coarser(factor))
        parts = [part.coarser(factor) for part in self._parts]
        return _Mosaic(parts, [info.grid.window] * len(parts), info, self._overlap)
