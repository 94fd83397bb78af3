"""The gaps that a file does not declare: fill values, a black border, alpha, and cloud."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from vereda.engine.bands import Band, Flags
from vereda.engine.combine import physical
from vereda.engine.grid import Window
from vereda.engine.raster import Block, Mask, Raster, RasterInfo
from vereda.errors import listing


def usable(stored: Raster) -> Raster:
    """Stored numbers as operations see them: border and cloud masked, scale and offset applied."""
    bands, image = stored.bands, stored
    if bordered := [n for n, band in enumerate(bands, 1) if band.border is not None]:
        fill = np.array([bands[number - 1].border for number in bordered])[:, None, None]
        image = hidden(
            image,
            stored.select(bordered),
            lambda block: np.asarray((block.values == fill).all(axis=0)),
        )
    for number, quality in enumerate(bands, 1):
        if quality.masks and quality.flags is not None and quality.role == "quality":
            affected = [
                band.role != "quality" and quality.date in (None, band.date) for band in bands
            ]
            image = hidden(
                image, stored.select([number]), partial(_obscured, quality.flags), affected
            )
    if image is not stored:  # done now, so that a result's file is not masked a second time
        spent = tuple(band.model_copy(update={"masks": False, "border": None}) for band in bands)
        image = image.described(bands=spent)
    return physical(image)


def masking_notes(bands: Sequence[Band]) -> list[str]:
    """What `usable` will hide."""
    notes = []
    if masking := dict.fromkeys(band.name for band in bands if band.masks):
        notes.append(f"The cloud, shadow and fill that {listing(masking)} marks are masked.")
    if borders := sorted({f"{band.border:g}" for band in bands if band.border is not None}):
        notes.append(f"A border, where every band holds {listing(borders)}, is masked as nodata.")
    return notes


def hidden(
    image: Raster,
    witness: Raster,
    is_gap: Callable[[Block], Mask],
    affected: Sequence[bool] | None = None,
) -> Raster:
    """The image with gaps, in all bands or the affected ones, wherever the witness shows them."""
    return _Hidden(image, witness, is_gap, affected or [True] * len(image.bands), image.info)


def without_values(image: Raster, values: Collection[float]) -> Raster:
    """The image with a gap in each band wherever that band holds one of these stored values."""
    dtype = image.info.dtype
    if dtype.kind == "f":
        return _WithoutValues(image, list(values), image.info)
    held = [value for value in values if holds(dtype, value)]
    if not held or held == [image.info.nodata]:
        return image
    return _WithoutValues(image, held, replace(image.info, nodata=held[0]))


def holds(dtype: np.dtype[np.integer], value: float) -> bool:
    return float(value).is_integer() and np.iinfo(dtype).min <= value <= np.iinfo(dtype).max


def _obscured(scheme: Flags, quality: Block) -> Mask:
    from vereda.prepare.quality import flagged

    return np.asarray(flagged(quality.filled(0)[0], scheme) | ~quality.valid)


@dataclass(eq=False)
class _Hidden(Raster):
    source: Raster
    witness: Raster
    is_gap: Callable[[Block], Mask]
    affected: Sequence[bool]
    info: RasterInfo

    def __post_init__(self) -> None:
        self.striped = self.source.striped

    def _read(self, window: Window) -> Block:
        block = self.source.read(window)
        gaps = self.is_gap(block if self.witness is self.source else self.witness.read(window))
        if not gaps.any():
            return block
        if not all(self.affected):
            gaps = gaps & np.array(self.affected)[:, None, None]
        return Block(block.values, block.band_valid & ~gaps, window)

    def _select(self, indexes: list[int]) -> Raster:
        chosen = self.source.select([index + 1 for index in indexes])
        return hidden(chosen, self.witness, self.is_gap, [self.affected[i] for i in indexes])

    def coarser(self, factor: int) -> Raster:
        source, witness = self.source.coarser(factor), self.witness.coarser(factor)
        return hidden(source, witness, self.is_gap, self.affected)


@dataclass(eq=False)
class _WithoutValues(Raster):
    source: Raster
    values: list[float]
    info: RasterInfo

    def __post_init__(self) -> None:
        self.striped = self.source.striped

    def _read(self, window: Window) -> Block:
        block = self.source.read(window)
        valid = block.band_valid
        for value in self.values:
            valid = valid & (block.values != self.info.dtype.type(value))
        return Block(block.values, valid, window)

    def _select(self, indexes: list[int]) -> Raster:
        return without_values(self.source.select([index + 1 for index in indexes]), self.values)

    def coarser(self, factor: int) -> Raster:
        return without_values(self.source.coarser(factor), self.values)
