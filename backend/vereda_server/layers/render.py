"""Colour a block of pixels, and encode it as a PNG."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vereda.engine import Array, Block, Legend
from vereda.engine.legend import MAX_CODE
from vereda_server.layers.png import encode_png

_OUTLINE_COLOURS = np.array([(0, 0, 0, 0), (0, 0, 0, 50), (255, 226, 64, 235)], np.uint8)


def image_png(block: Block, low: Sequence[float], high: Sequence[float]) -> bytes:
    """One band as grey, or three as red, green and blue."""
    planes = []
    for values, bottom, top in zip(block.values, low, high, strict=True):
        with np.errstate(all="ignore"):  # in gaps
            levels = (values.astype(np.float32) - bottom) * (255 / ((top - bottom) or 1)) + 0.5
            planes.append(levels.clip(0, 255, out=levels).astype(np.uint8))
    if not block.valid.all():
        planes = [plane * block.valid for plane in (*planes, np.uint8(255))]
    return encode_png(np.stack(planes, axis=-1))


def map_png(block: Block, legend: Legend) -> bytes:
    codes = np.where(block.valid, block.values[0], np.int32(MAX_CODE + 1)).astype(np.intp)
    return encode_png(_colours(legend).take(codes, axis=0, mode="clip"))


def outline_png(block: Block) -> bytes:
    """Lines between unequal pixels, with a shadow for bright ground. The margin is dropped."""
    numbers = block.filled(0)[0]
    own = numbers[1:-1, 1:-1]
    line = (own != numbers[1:-1, 2:]) | (own != numbers[2:, 1:-1])
    shadow = (own != numbers[1:-1, :-2]) | (own != numbers[:-2, 1:-1])
    return encode_png(_OUTLINE_COLOURS.take(np.where(line, 2, shadow), axis=0))


@lru_cache(maxsize=32)
def _colours(legend: Legend) -> Array:
    table = np.zeros((MAX_CODE + 2, 4), np.uint8)
    for entry in legend.classes:
        table[entry.code] = (*entry.rgb, 255)
    return table
