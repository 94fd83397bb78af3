"""Set arrays aside on disk, from any thread, until the shelf itself is dropped."""

import weakref
from collections.abc import Hashable
from tempfile import TemporaryFile
from threading import Lock

import numpy as np

from vereda.engine.values import Array


class Shelf:
    """One file that only grows: a file for each name would cost more than its data does."""

    def __init__(self) -> None:
        self._file, self._lock = TemporaryFile(prefix="vereda-"), Lock()  # noqa: SIM115
        self._places: dict[Hashable, tuple[int, list[tuple[tuple[int, ...], str]]]] = {}
        weakref.finalize(self, self._file.close)

    def put(self, name: Hashable, *arrays: Array) -> None:
        with self._lock:
            self._places[name] = self._file.seek(0, 2), [(a.shape, a.dtype.str) for a in arrays]
            self._file.writelines(array.reshape(-1).data for array in arrays)

    def get(self, name: Hashable) -> list[Array]:
        start, layouts = self._places[name]
        arrays = [np.empty(shape, dtype) for shape, dtype in layouts]
        with self._lock:
            self._file.seek(start)
            for array in arrays:
                self._file.readinto(array.reshape(-1).data)
        return arrays
