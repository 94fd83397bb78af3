"""Read features from the files that a user brings, and turn them into samples."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely
from pydantic import ValidationError
from rasterio.crs import CRS

from vereda.engine.grid import WGS84, crs_name
from vereda.engine.legend import MAX_CLASSES, Legend, LegendClass, name_key
from vereda.engine.samples import Samples, Shapes
from vereda.engine.values import Array
from vereda.errors import NeedsChoice, UnsuitableInput, listing
from vereda.formats.crs import parse_crs
from vereda.formats.features.layer import (
    CODE_FIELD,
    COLOUR_FIELD,
    NAME_FIELD,
    ReadOptions,
    Records,
    numbered,
)
from vereda.formats.features.repair import repaired
from vereda.formats.features.sources import choose, find_layers, joined, read_layers

__all__ = ["Features", "ReadOptions", "as_label", "read_features", "read_samples"]

Label = int | str
ClassMapping = Mapping[str, Label | None]
"""From a field's value to a class's code or name. None leaves those features out."""
_WHOLE = re.compile(r"([-+]?\d{1,18})(?:[.,](?!000$)0+)?")  # 1.000 may be a thousand
_MISSING = {"na", "n/a", "#n/a", "nan", "null", "<null>"}  # as R, Excel and ArcGIS write it


@dataclass(frozen=True, eq=False, kw_only=True)
class Features(Shapes):
    """Valid two-dimensional geometries with their attributes."""

    source: str
    fields: dict[str, Array]
    numbers: Array
    """Each feature's place in the file, from 1, or its row in a table."""
    noun: str
    layers: tuple[str, ...]
    """All the layers that the files hold."""
    options: ReadOptions
    """The layers, columns and encoding that were used."""

    def labels(self, field: str) -> list[Label | None]:
        """A field's values as class codes or names. The field's letter case does not matter."""
        values = [str(v) if v is not None and v == v else "" for v in self._field(field).tolist()]
        known = {value: as_label(value) for value in set(values)}
        # Names that differ only in letter case take one spelling, whatever the file's order.
        names = sorted((label for label in known.values() if isinstance(label, str)), reverse=True)
        spellings = {name_key(name): name for name in names}
        known |= {v: spellings[name_key(n)] for v, n in known.items() if isinstance(n, str)}
        return [known[value] for value in values]

    def samples(
        self, field: str, legend: Legend | None = None, mapping: ClassMapping | None = None
    ) -> Samples:
        """Values that `mapping` does not name are matched to `legend`, or added to it."""
        labels = self.labels(field)
        known = self._with_own_classes(legend or Legend(), field)
        targets = self.targets(field, legend, mapping)
        kept = np.array([targets.get(label) is not None for label in labels], bool)
        if not kept.any():
            raise UnsuitableInput(f"No feature of {self.source} has a class in '{field}'.")
        present = [target for label in labels if (target := targets.get(label)) is not None]
        used = [entry.code for label in set(present) if (entry := known.find(label))]
        legend = known.only([*used, *(legend.codes if legend else [])])
        samples = Samples.labelled(self.geometries[kept], present, self.crs, legend)
        empty = np.array([label is None for label in labels], bool)
        dropped = listing(sorted(f"'{label}'" for label, to in targets.items() if to is None))
        notes = numbered(
            f"Left out, with no '{field}'", self.source, self.numbers[empty], self.noun
        )
        notes += numbered(
            f"Left out, as {dropped}", self.source, self.numbers[~kept & ~empty], self.noun
        )
        return replace(samples, ids=self.numbers[kept], notes=self.notes + notes)

    def targets(
        self, field: str, legend: Legend | None = None, mapping: ClassMapping | None = None
    ) -> dict[Label | None, Label | None]:
        """The class code or name that each of the field's values stands for, if any."""
        present = {label for label in self.labels(field) if label is not None}
        given = {_key(as_label(value)): target for value, target in (mapping or {}).items()}
        if strangers := given.keys() - {*map(_key, present)}:
            raise UnsuitableInput(
                f"No feature of {self.source} has {listing(sorted(strangers))} in '{field}'. Its "
                f"values are {listing(sorted(map(str, present)), 20)}."
            )

        known = self._with_own_classes(legend or Legend(), field)

        def target(label: Label) -> Label | None:
            if _key(label) in given:
                return given[_key(label)]
            if named := known.find(str(label)):
                return named.code
            return None if _key(label) in _MISSING else label

        return {label: target(label) for label in present}

    def require_crs(self) -> None:
        if self.crs is None:
            raise NeedsChoice(
                f"{self.source} names no coordinate system. Give it, such as EPSG:32722.", "crs"
            )

    def on_earth(self) -> "Features":
        """The same features in WGS 84."""
        self.require_crs()
        moved = self.in_crs(WGS84)
        if not np.isfinite(shapely.get_coordinates(moved)).all():
            raise NeedsChoice(
                f"Some of {self.source} lies off the Earth in {crs_name(self.crs)}. Give its true "
                "coordinate system.",
                "crs",
            )
        return replace(self, geometries=moved, crs=WGS84)

    def _field(self, field: str) -> Array:
        found = [name for name in self.fields if name_key(name) == name_key(field)]
        if len(found) != 1 and field not in found:
            raise NeedsChoice(
                f"{self.source} has no field '{field}'. Choose the class field among "
                f"{listing(self.fields, 20) or 'its fields, once it has one'}.",
                "field",
                [*self.fields],
            )
        return self.fields[field if field in found else found[0]]

    def _with_own_classes(self, legend: Legend, field: str) -> Legend:
        """New classes keep the codes and colours that an export or a map gave them, where free."""
        if field.lower() != NAME_FIELD or not {CODE_FIELD, COLOUR_FIELD} <= self.fields.keys():
            return legend
        rows = zip(*map(self.labels, (field, CODE_FIELD, COLOUR_FIELD)), strict=True)
        for label, code, colour in sorted(set(rows), key=str)[:MAX_CLASSES]:
            if label is None or legend.find(label := str(label)):
                continue
            try:
                entry = LegendClass.model_validate({"code": code, "name": label, "colour": colour})
                legend = Legend.of([*legend.classes, entry])
            except ValidationError:
                continue  # the class is given another code
        return legend


def read_samples(
    path: Path,
    field: str = "class",
    legend: Legend | None = None,
    crs: CRS | None = None,
    options: ReadOptions | None = None,
    mapping: ClassMapping | None = None,
) -> Samples:
    """Samples whose classes are matched to `legend`, by name or by code, or added to it."""
    return read_features([path], crs, options).samples(field, legend, mapping)


def read_features(
    paths: Sequence[Path], crs: CRS | None = None, options: ReadOptions | None = None
) -> Features:
    """The features of files, loose or in archives. `crs` is for a file that names none."""
    paths, options = [Path(path) for path in paths], options or ReadOptions()
    source = next((path for path in paths if path.suffix.lower() == ".shp"), paths[0]).name
    with TemporaryDirectory() as scratch:
        layers = find_layers(paths, options, Path(scratch))
        parts = read_layers(choose(layers, options.layers, source), source)
    placed = {name: _placed(part, options, crs, source) for name, part in parts.items()}
    records = joined(placed, source)
    geometries, notes = repaired(records, source)
    if not options.layers and len(layers) > len(parts):
        others = listing(layer.name for layer in layers if layer.name not in parts)
        notes = (f"Of {source}, only {listing(parts)} was read, and not {others}.", *notes)
    kept = ~shapely.is_missing(geometries)
    if not kept.any():
        raise UnsuitableInput(" ".join([f"{source} holds no geometries.", *records.notes, *notes]))
    return Features(
        geometries=geometries[kept],
        crs=records.crs,
        notes=records.notes + notes,
        source=source,
        fields={name: values[kept] for name, values in records.fields.items()},
        numbers=records.numbers[kept],
        noun=records.noun,
        layers=tuple(layer.name for layer in layers),
        options=options.model_copy(update={"layers": tuple(parts), **records.found}),
    )


def as_label(text: str) -> Label | None:
    """A class code, if the text is a whole number, or else a name."""
    text = " ".join(text.replace("\0", "").encode(errors="replace").decode().split())
    return int(whole[1]) if (whole := _WHOLE.fullmatch(text)) else text or None


def _key(label: Label | None) -> str:
    return name_key(str(label))


def _placed(records: Records, options: ReadOptions, fallback: CRS | None, source: str) -> Records:
    crs = parse_crs(options.crs) if options.crs else records.crs or fallback
    if records.crs is None or crs == records.crs:
        return replace(records, crs=crs)
    note = f"{source} was read in {crs_name(crs)}, in place of {crs_name(records.crs)}."
    return replace(records, crs=crs, notes=(*records.notes, note))
