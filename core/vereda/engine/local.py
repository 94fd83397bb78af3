"""Local operations: each block of output comes from the same block of input, plus a halo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vereda.engine.grid import Window
from vereda.engine.raster import Block, Raster, RasterInfo
from vereda.engine.values import Array
from vereda.errors import UnsuitableInput

Gaps = Literal["any", "band", "own"]


def local(
    apply: Callable[..., Array],
    *sources: Raster,
    info: RasterInfo,
    halo: int = 0,
    gaps: Gaps = "any",
) -> Raster:
    """A raster whose pixels are `apply(*blocks)`, one block from each source.

    The blocks come with `halo` extra pixels on every side. `apply` returns (band, row, column) or
    (row, column), with or without the halo, and must not write to the blocks. Results that are not
    finite or that equal `info.nodata` are gaps, and so, by `gaps`, are:

    - "any": the pixels where any band of any source has a gap;
    - "band": each band's own gaps in the first source, for a method that works band by band;
    - "own": no others, for a method that fills gaps.
    """
    for source in sources:
        if not source.grid.matches(info.grid):
            raise UnsuitableInput(
                f"The inputs are on different grids: {info.grid}, and {source.grid}. "
                "Bring them onto one grid with the stack operation."
            )
    return _Local(apply, sources, info, halo, gaps)


@dataclass(eq=False)
class _Local(Raster):
    apply: Callable[..., Array]
    sources: Sequence[Raster]
    info: RasterInfo
    halo: int
    gaps: Gaps

    def __post_init__(self) -> None:
        self.striped = any(source.striped for source in self.sources)

    def _read(self, window: Window) -> Block:
        padded = window.padded(self.halo)
        blocks = [source.read(padded) for source in self.sources]
        centre = (..., *window.within(padded).slices)
        with np.errstate(all="ignore"):  # an undefined result becomes a gap
            values = self.apply(*blocks)
            values = values.reshape(-1, *values.shape[-2:])
            if values.shape[1:] != (window.height, window.width):
                values = values[centre]
            result = Block.of(values.astype(self.info.dtype, copy=False), window, self.info.nodata)
        valid = result.band_valid
        if self.gaps == "any":
            for block in blocks:
                valid &= block.valid[centre]
        elif self.gaps == "band":
            valid = valid & blocks[0].band_valid[centre]
        return Block(result.values, valid, window)

    def coarser(self, factor: int) -> Raster:
        if self.halo:
            return super().coarser(factor)
        info = replace(self.info, grid=self.grid.coarser(factor))
        return replace(self, sources=[source.coarser(factor) for source in self.sources], info=info)
