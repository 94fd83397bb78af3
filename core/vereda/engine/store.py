"""A folder of computed things, each under its key and each either whole or absent."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vereda.engine.context import KEY_LENGTH, Context
from vereda.engine.operation import Kind, Value
from vereda.engine.raster import Raster
from vereda.engine.samples import Samples
from vereda.engine.values import Arrays, Model, Table, load_arrays, save_arrays
from vereda.errors import NotComputed
from vereda.formats.atomic import atomic
from vereda.formats.geotiff import write_geotiff
from vereda.formats.raster_file import open_own

SUFFIXES: dict[Kind, str] = {
    "image": ".tif",
    "map": ".tif",
    "segments": ".tif",
    "samples": ".npz",
    "model": ".npz",
    "table": ".json",
}


def file_key(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:KEY_LENGTH]


def save(value: Value, path: Path, context: Context, cog: bool = False) -> None:
    if isinstance(value, Raster):
        write_geotiff(value, path, context, cog=cog)
        return
    with atomic(path) as partial:
        if isinstance(value, Table):
            partial.write_text(value.model_dump_json(indent=1), encoding="utf-8")
        else:
            assert isinstance(value, Model | Samples), "no operation returns plain shapes"
            value.save(partial)


@dataclass(frozen=True)
class Store:
    folder: Path
    read_only: bool = False
    """Tiles use a read-only store, so that a request for one can never start a fit."""
    lasting: bool = True
    """One that ends with its run neither compresses nor copies what is on disk already."""

    def path(self, key: str, kind: Kind) -> Path:
        return self.folder / (key + SUFFIXES[kind])

    def value(self, key: str, of_type: Any, compute: Callable[[], Value]) -> Value:
        """A model, samples or a table."""
        is_table = issubclass(of_type, Table)
        path = self.path(key, "table" if is_table else "model")
        if self._lacks(path):
            value = compute()
            save(value, path, Context())
            return value
        kept: Value = (
            of_type.model_validate_json(path.read_bytes()) if is_table else of_type.load(path)
        )
        return kept

    def put(self, key: str, arrays: Arrays) -> None:
        if self._lacks(path := self.path(key, "samples")):
            with atomic(path) as partial:
                save_arrays(partial, arrays)

    def add(self, arrays: Arrays) -> str:
        """Store them under the key of their content, and return it."""
        content = hashlib.sha256()
        for array in arrays.values():
            content.update(array.data)
        self.put(key := content.hexdigest()[:KEY_LENGTH], arrays)
        return key

    def arrays(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        path = self.path(key, "model")
        if self._lacks(path):
            self.put(key, compute())
        return load_arrays(path)

    def raster(self, key: str, compute: Callable[[], Raster], context: Context) -> Raster:
        path = self.path(key, "image")
        if self._lacks(path):
            if (made := compute()).on_disk and not self.lasting:
                return made
            write_geotiff(made, path, context.stage(1, 1), compress=self.lasting)
        return open_own(path)

    def _lacks(self, path: Path) -> bool:
        if path.exists():
            if not self.read_only:
                os.utime(path)  # whoever clears out old files sees that this one is in use
            return False
        if self.read_only:
            raise NotComputed("This layer has not been computed, or has expired. Run it again.")
        return True
