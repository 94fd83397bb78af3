"""Open a class map, whether Vereda or another program made it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vereda.engine.context import Context
from vereda.engine.grid import Window
from vereda.engine.kernel import kernel
from vereda.engine.legend import MAX_CLASSES, Legend
from vereda.engine.local import local
from vereda.engine.raster import Raster
from vereda.engine.values import Array
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image


def open_map(path: Path, context: Context | None = None) -> Raster:
    """A map with its own legend or, lacking one, a class named after each code that it holds."""
    return with_classes(open_image([path]), path.name, context)


def with_classes(raster: Raster, name: str, context: Context | None = None) -> Raster:
    return raster if raster.info.legend else as_map(raster, name, context or Context())


def as_map(raster: Raster, name: str, context: Context) -> Raster:
    """Read a single band of whole numbers as classes."""

    def codes_in(window: Window) -> set[float]:
        block = raster.read(window)
        if block.values.dtype in ("uint8", "uint16"):
            seen = np.zeros(2 ** (8 * block.values.itemsize), bool)
            _mark(block.values[0].ravel(), block.valid.ravel(), seen)
            return set(np.flatnonzero(seen).tolist())
        return set(np.unique(block.values[0][block.valid])[: MAX_CLASSES + 1].tolist())

    codes: set[float] = set()
    # So little is done to a block that small ones would spend their time waiting for the GIL.
    for found in context.map(codes_in, replace(context, block_px=1024).windows(raster)):
        codes |= found
        if len(raster.bands) > 1 or len(codes) > MAX_CLASSES or any(code % 1 for code in found):
            raise UnsuitableInput(
                f"{name} is not a class map, which has one band of at most {MAX_CLASSES:,} "
                "different whole numbers."
            )
    negative = sorted(int(code) for code in codes if code < 0)
    legend = Legend().including(int(code) for code in codes if code >= 0)
    if not legend.classes:
        raise UnsuitableInput(f"{name} holds no class: every pixel is nodata.")
    info = raster.info.class_map(legend)
    if raster.info.dtype == info.dtype:
        return raster.described(**vars(info))
    mapped = local(
        lambda b: np.where(b.values < 0, np.int32(info.nodata or 0), b.values), raster, info=info
    )
    return mapped.described(
        notes=tuple(f"Code {c} of {name} was read as nodata." for c in negative)
    )


@kernel
def _mark(values: Array, valid: Array, seen: Array) -> None:
    for pixel in range(len(values)):
        if valid[pixel]:
            seen[values[pixel]] = True
