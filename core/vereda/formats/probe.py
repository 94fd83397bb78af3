"""A quick look at a raster's values, whatever its size."""

from collections.abc import Iterator

import numpy as np

from vereda.engine.grid import Window
from vereda.engine.raster import Block, Raster
from vereda.engine.values import Array

_PATCH_PX = 48


def patches(raster: Raster, shares: tuple[float, ...] = (0.5, 0.25, 0.75)) -> Iterator[Block]:
    """Small blocks at these shares of the way down and across."""
    grid = raster.grid
    height, width = min(_PATCH_PX, grid.height), min(_PATCH_PX, grid.width)
    for down in shares:
        for across in shares:
            top, left = round(down * (grid.height - height)), round(across * (grid.width - width))
            yield raster.read(Window(top, left, height, width))


def probe(raster: Raster) -> Array:
    """(band, pixel): some of the pixels that have a value in every band."""
    return np.concatenate([block.values[:, block.valid] for block in patches(raster)], axis=1)
