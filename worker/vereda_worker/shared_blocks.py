"""The blocks of a raster that several workers compute, each left in a file of its own."""

from io import BytesIO
from pathlib import Path

import numpy as np

from vereda.engine import Block, Context, Raster, Window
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
        # Bare arrays, because a zip's headers and checksums take longer than reading the pixels.
        arrays = BytesIO()  # writing to a file itself, NumPy would not say that the disk is full
        np.save(arrays, block.values)
        if not block.band_valid.all():
            np.save(arrays, block.band_valid)
        with atomic(path) as partial:
            partial.write_bytes(arrays.getbuffer())

    def _read(self, window: Window) -> Block:
        if not (path := self._path(window)).exists():
            return self._raster.read(window)
        with path.open("rb") as file:
            values = np.load(file)
            valid = np.load(file) if file.peek(1) else np.ones((1, *values.shape[1:]), bool)
        return Block(values, valid, window)

    def _path(self, window: Window) -> Path:
        return self._folder / f"{'-'.join(map(str, window))}.npy"
