"""The blocks of a raster that several workers compute, each left in a file of its own."""

from pathlib import Path

import numpy as np

from vereda.engine import Block, Context, Raster, Window
from vereda.engine.values import load_arrays, save_arrays
from vereda.formats.atomic import atomic


class SharedBlocks(Raster):
    """Reads a block from its file, or else computes it, so the pixels never depend on the files.

    The blocks are those that one worker would compute, and nothing is rounded on the way.
    """

    def __init__(self, raster: Raster, folder: Path, context: Context) -> None:
        self._raster, self._folder = raster, folder
        self.info, self.striped = raster.info, raster.striped
        self.windows = context.windows(raster)

    def leave(self, number: int) -> None:
        """Compute a block, unless an earlier attempt has."""
        if (path := self._path(self.windows[number])).exists():
            return
        block = self._raster.read(self.windows[number])
        gaps = {} if block.band_valid.all() else {"valid": block.band_valid}
        with atomic(path) as partial:
            save_arrays(partial, {"values": block.values, **gaps})

    def _read(self, window: Window) -> Block:
        if not (path := self._path(window)).exists():
            return self._raster.read(window)
        kept = load_arrays(path)
        whole = np.ones((1, window.height, window.width), bool)
        return Block(kept["values"], kept.get("valid", whole), window)

    def _path(self, window: Window) -> Path:
        return self._folder / f"{'-'.join(map(str, window))}.npz"
