"""Remember the pixels under samples, so that one new polygon costs only its own square."""

import hashlib
from threading import Lock

import numpy as np
from cachetools import LRUCache

from vereda.engine.grid import Window
from vereda.engine.raster import Mask, Raster
from vereda.engine.values import Array

_MOST_BYTES = 128 * 2**20
_ENTRY_BYTES = 1000  # what its key and its arrays' headers take


def _size(entry: tuple[Array, Mask]) -> int:
    return entry[0].nbytes + entry[1].nbytes + _ENTRY_BYTES


_known: LRUCache[object, tuple[Array, Mask]] = LRUCache(_MOST_BYTES, _size)
_lock = Lock()


def pixels_under(raster: Raster, window: Window, covered: Mask) -> tuple[Array, Mask]:
    """float32 (band, pixel) and each pixel's validity, in row order. Never write to them."""
    name = raster.identity, window, hashlib.blake2b(np.packbits(covered).data).digest()
    with _lock:
        found = _known.get(name)
    if found is None:
        block = raster.read(window)
        with np.errstate(over="ignore", invalid="ignore"):  # in gaps
            found = block.values[:, covered].astype(np.float32), block.valid[covered]
        if raster.identity is not None and _size(found) <= _MOST_BYTES:
            with _lock:
                _known[name] = found
    return found
