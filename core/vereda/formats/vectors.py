"""Read features from a vector file, and turn them into samples."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rasterio.crs import CRS

from vereda.engine.legend import Legend
from vereda.engine.samples import Samples, Shapes
from vereda.engine.values import Array
from vereda.errors import UnreadableFile, UnsuitableInput, listing


@dataclass(frozen=True, eq=False, kw_only=True)
class Features(Shapes):
    """Valid two-dimensional geometries with their attributes."""

    source: str
    fields: dict[str, Array]
    numbers: Array
    """Each feature's place in the file, from 1."""

    def labels(self, field: str) -> list[int | str | None]:
        """A field's values as class codes or names. The field's letter case does not matter."""
        found = [name for name in self.fields if name.casefold() == field.casefold()]
        if not found:
            raise UnsuitableInput(
                f"{self.source} has no field '{field}'. Choose the class field among "
                f"{listing(self.fields, 20) or 'its fields, once it has one'}."
            )
        return [_label(value) for value in self.fields[field if field in found else found[0]]]

    def samples(self, field: str, legend: Legend | None = None) -> Samples:
        labels = self.labels(field)
        kept = np.array([label is not None for label in labels], bool)
        if not kept.any():
            raise UnsuitableInput(f"No feature of {self.source} has a value in '{field}'.")
        present = [label for label in labels if label is not None]
        samples = Samples.labelled(self.geometries[kept], present, self.crs, legend)
        unlabelled = _note(f"Left out, with no '{field}'", self.source, self.numbers[~kept])
        return replace(samples, ids=self.numbers[kept], notes=self.notes + unlabelled)


def read_samples(
    path: Path, field: str = "class", legend: Legend | None = None, crs: CRS | None = None
) -> Samples:
    """Samples whose classes are matched to `legend`, by name or by code, or added to it."""
    return read_features([path], crs).samples(field, legend)


def read_features(paths: Sequence[Path], crs: CRS | None = None) -> Features:
    """The features of a file, given with any sidecars. `crs` is for a file that names none."""
    import pyogrio.errors
    import pyogrio.raw

    path = next((path for path in paths if path.suffix.lower() == ".shp"), paths[0])
    if not path.is_file():
        raise UnreadableFile(f"There is no file {path}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            meta, _, binary, columns = pyogrio.raw.read(path.resolve(), force_2d=True)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise UnreadableFile(
            f"{path.name} cannot be read as a GeoPackage, GeoJSON or shapefile. Export it again."
        ) from error
    if binary is None or not len(binary):
        raise UnsuitableInput(f"{path.name} holds no geometries.")
    geometries = shapely.from_wkb(binary, on_invalid="fix")
    broken = ~shapely.is_valid(geometries) & ~shapely.is_missing(geometries)
    geometries[broken] = shapely.make_valid(
        geometries[broken], method="structure", keep_collapsed=False
    )
    kept = ~(shapely.is_missing(geometries) | shapely.is_empty(geometries))
    numbers = np.arange(1, len(geometries) + 1)
    return Features(
        geometries=geometries[kept],
        crs=CRS.from_user_input(meta["crs"]) if meta["crs"] else crs,
        notes=_note("Repaired, crossing themselves", path.name, numbers[broken & kept])
        + _note("Left out, with no geometry", path.name, numbers[~kept]),
        source=path.name,
        fields={name: values[kept] for name, values in zip(meta["fields"], columns, strict=True)},
        numbers=numbers[kept],
    )


def _label(value: Any) -> int | str | None:
    text = "" if value is None or value != value else str(value).strip()
    whole = text.removesuffix(".0")
    return int(whole) if whole.removeprefix("-").isdecimal() else text or None


def _note(what: str, source: str, numbers: Array) -> tuple[str, ...]:
    noun = "feature" if len(numbers) == 1 else "features"
    return (f"{what}: {noun} {listing(numbers)} of {source}.",) if len(numbers) else ()
