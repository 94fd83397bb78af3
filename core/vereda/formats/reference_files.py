"""A reference sample as files: its design, and its points for labelling elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import shapely
from pydantic import ValidationError

from vereda.engine.bands import Frozen
from vereda.engine.context import digest
from vereda.engine.grid import WGS84
from vereda.engine.ground import Ground
from vereda.engine.legend import Legend, name_key
from vereda.engine.reference import UNLABELLED, UNSURE, ReferenceSample
from vereda.engine.values import Array
from vereda.errors import LimitExceeded, UnreadableFile, UnsuitableInput, counted, listing
from vereda.formats.atomic import atomic
from vereda.formats.features.layer import NAME_FIELD, objects
from vereda.formats.sample_exports import write_features
from vereda.formats.vectors import ClassMapping, Features

PointFormat = Literal["gpkg", "zip", "geojson", "kml", "kmz", "gpx", "csv", "xlsx"]
POINT_FIELD, NOTE_FIELD = "point", "note"
MAX_NOTE = 2000
_UNSURE_WORDS = ("unsure", "?")
_STRAY_M = 30  # a field GPS under trees
_MAX_DESIGN_BYTES = 16 * 2**20


class _DesignFile(Frozen):
    version: Literal[1] = 1
    checksum: str
    sample: ReferenceSample


@dataclass(frozen=True)
class FileLabels:
    """By point number."""

    labels: dict[int, int]
    remarks: dict[int, str]
    notes: tuple[str, ...]


def design_path(points: Path) -> Path:
    return points.with_suffix(".design.json")


def save_design(sample: ReferenceSample, path: Path) -> None:
    with atomic(path) as partial:
        content = _DesignFile(checksum=_checksum(sample), sample=sample).model_dump_json()
        partial.write_text(content, encoding="utf-8")


def load_design(path: Path) -> ReferenceSample:
    if path.stat().st_size > _MAX_DESIGN_BYTES:
        raise LimitExceeded(f"{path.name} is too large to be a design. Give the .design.json file.")
    try:
        found = _DesignFile.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise UnreadableFile(
            f"{path.name} is not a design as Vereda wrote it. Give the .design.json file that came "
            "with the points."
        ) from error
    if found.checksum != _checksum(found.sample):
        raise UnreadableFile(
            f"The design in {path.name} was changed after the points were drawn, so its weights "
            "no longer hold. Use the original file, or draw a new sample."
        )
    return found.sample


def write_points(
    sample: ReferenceSample,
    path: Path,
    revealed: bool = False,
    remarks: Mapping[int, str] | None = None,
) -> None:
    """An empty class for each point or, if `revealed`, its label and its stratum."""
    numbers = np.arange(1, len(sample) + 1, dtype=np.int32)
    names = {one.code: one.name for one in sample.legend.classes} | {UNSURE: _UNSURE_WORDS[0]}
    columns = {
        POINT_FIELD: numbers,
        NAME_FIELD: objects(names.get(label, "") if revealed else "" for label in sample.labels),
        NOTE_FIELD: objects((remarks or {}).get(number, "") for number in numbers.tolist()),
    }
    if path.suffix.lower() in (".gpx", ".kml", ".kmz"):  # what a GPS shows
        columns["name"] = objects(map(str, numbers))
    if revealed:
        by_code = {stratum.code: stratum for stratum in sample.design.strata}
        strata = [by_code[code] for code in sample.strata]
        columns["stratum"] = objects(stratum.name for stratum in strata)
        columns["stratum_px"] = np.array([stratum.pixels for stratum in strata])
        columns["stratum_ha"] = np.array([stratum.area_ha for stratum in strata])
    write_features(path, np.asarray(shapely.points(*sample.centres())), columns, WGS84)


def read_labels(
    features: Features,
    sample: ReferenceSample,
    field: str = NAME_FIELD,
    mapping: ClassMapping | None = None,
) -> FileLabels:
    """Match features to points by their `point` field or, without one, by their pixel."""
    numbers, values = _point_numbers(features, sample), features.labels(field)
    targets = features.targets(field, sample.legend, mapping)
    codes = {value: _code(target, sample.legend) for value, target in targets.items()}
    if strangers := sorted(f"'{value}'" for value, code in codes.items() if code is None):
        raise UnsuitableInput(
            f"{features.source} has the class {listing(strangers)}. The sample's classes are "
            f"{listing((one.name for one in sample.legend.classes), 30)}, or 'unsure'. Correct the "
            "file, or add the class to the sample."
        )
    labels: dict[int, int] = {}
    for number, value in zip(numbers, values, strict=True):
        code = codes.get(value, UNLABELLED)
        if code not in (None, UNLABELLED) and labels.setdefault(number, code) != code:
            raise UnsuitableInput(f"{features.source} gives point {number} two classes. Keep one.")
    if not labels:
        raise UnsuitableInput(f"No point of {features.source} has a class in '{field}'.")
    by_key = {name_key(name): list(column) for name, column in features.fields.items()}
    texts = by_key.get(NOTE_FIELD, [])
    remarks = {
        number: str(text).replace("\0", "").strip()[:MAX_NOTE]
        for number, text in zip(numbers, texts, strict=False)
        if text is not None and text == text
    }
    return FileLabels(labels, remarks, features.notes)


def with_file_labels(sample: ReferenceSample, found: FileLabels) -> ReferenceSample:
    labels = [found.labels.get(number, old) for number, old in enumerate(sample.labels, 1)]
    return sample.with_labels(labels).model_copy(update={"notes": found.notes})


def _code(target: int | str | None, legend: Legend) -> int | None:
    if target is None:
        return UNLABELLED
    if entry := legend.find(target):
        return entry.code
    return UNSURE if name_key(str(target)) in _UNSURE_WORDS else None


def _point_numbers(features: Features, sample: ReferenceSample) -> list[int]:
    features.require_crs()
    grid = sample.design.grid
    places = shapely.get_coordinates(shapely.centroid(features.in_pixels(grid)))
    if POINT_FIELD in map(name_key, features.fields):
        given = features.labels(POINT_FIELD)
    else:
        at = {pixel: n for n, pixel in enumerate(zip(sample.columns, sample.rows, strict=True), 1)}
        given = [at.get((column, row)) for column, row in np.floor(places).astype(int).tolist()]
    numbers = np.array([n if isinstance(n, int) and 0 < n <= len(sample) else 0 for n in given])
    if (strange := (numbers == 0) | _strayed(places, numbers, sample)).any():
        raise UnsuitableInput(
            f"{counted(int(strange.sum()), features.noun)} of {features.source} "
            f"({listing(features.numbers[strange])}) cannot be matched to this sample's points. "
            "Check that it is this sample's file, with no point added, moved or renumbered."
        )
    return list(numbers.tolist())


def _strayed(places: Array, numbers: Array, sample: ReferenceSample) -> Array:
    ground = Ground(sample.design.grid)
    centres = np.column_stack([sample.columns, sample.rows])[numbers - 1] + 0.5
    beyond = (np.abs(places - centres) - 0.5) * [ground.pixel_width_m, ground.pixel_height_m]
    return np.asarray((beyond > _STRAY_M).any(axis=1))


def _checksum(sample: ReferenceSample) -> str:
    return digest(sample.model_dump(mode="json", include={"design", "rows", "columns", "strata"}))
