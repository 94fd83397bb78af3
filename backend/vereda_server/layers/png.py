"""PNG with one fixed filter and ISA-L's deflate. Pillow's encoder would be half a tile's time."""

import struct

import numpy as np
from isal import isal_zlib

from vereda.engine import Array

_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # by number of channels: grey, with alpha, RGB, with alpha
_UP_FILTER = 2


def encode_png(pixels: Array) -> bytes:
    """From uint8 (row, column, channel)."""
    height, width, channels = pixels.shape
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:] = _UP_FILTER, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBBxxx", width, height, 8, _COLOUR_TYPES[channels])
    parts = [b"\x89PNG\r\n\x1a\n"]
    for chunk in (b"IHDR" + header, b"IDAT" + isal_zlib.compress(filtered.data, 1), b"IEND"):
        parts += [
            struct.pack(">I", len(chunk) - 4),
            chunk,
            struct.pack(">I", isal_zlib.crc32(chunk)),
        ]
    return b"".join(parts)
