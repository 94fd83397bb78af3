"""What a file holds, for the user to confirm before it is imported."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pydantic import BaseModel, Field

from vereda.engine.grid import crs_name
from vereda.engine.legend import MAX_CLASSES, Legend
from vereda.errors import NeedsChoice
from vereda.formats.features.layer import ReadOptions
from vereda.formats.tables import column_key
from vereda.formats.vectors import Features, read_features

_SHOWN_FEATURES, _SHOWN_VERTICES, _SHOWN_FIELDS = 1000, 200, 100
_CLASS_FIELDS = (
    "class", "classname", "classe", "clase", "label", "landcover", "lulcname", "lulc", "cover",
    "cobertura", "uso", "category", "type", "classcode", "code", "folder", "layer", "name",
)  # fmt: skip


class FieldValue(BaseModel):
    value: str
    count: int
    code: int | None = Field(description="The class of the legend that it matches.")
    missing: bool = Field(description="Whether it is a mark for no value, such as NA.")


class ClassField(BaseModel):
    name: str
    values: list[FieldValue]
    shown: list[int] = Field(description="Each shown geometry's place in `values`, or -1.")


class Question(BaseModel):
    option: str = Field(description="layers, columns, crs or encoding.")
    message: str


class FilePreview(BaseModel):
    options: ReadOptions = Field(description="Those given, and those that the reader settled.")
    question: Question | None = Field(None, description="What must be answered before importing.")
    layers: list[str] = []
    columns: list[str] = []
    crs: str | None = None
    count: int = 0
    fields: list[ClassField] = Field(
        [], description="Those that could hold classes, likeliest first."
    )
    geometries: list[dict[str, Any]] = Field([], description="Some of them, simplified, in WGS 84.")
    notes: list[str] = []


def preview(paths: Sequence[Path], options: ReadOptions, legend: Legend) -> FilePreview:
    try:
        features = read_features(paths, options=options)
        chosen = np.unique(np.linspace(0, len(features) - 1, _SHOWN_FEATURES).astype(int))
        shown = FilePreview(
            options=features.options,
            layers=[*features.layers],
            columns=[*features.fields] if features.options.x else [],
            count=len(features),
            fields=_class_fields(features, chosen, legend),
            notes=[*features.notes],
        )
    except NeedsChoice as doubt:
        shown = FilePreview(options=options, question=_question(doubt))
        shown.layers = [*doubt.choices] if doubt.option == "layers" else []
        shown.columns = [*doubt.choices] if doubt.option in ("columns", "crs") else []
        return shown
    try:
        outlines = features.on_earth().geometries[chosen]
    except NeedsChoice as doubt:
        return shown.model_copy(update={"question": _question(doubt)})
    detailed = shapely.get_num_coordinates(outlines) > _SHOWN_VERTICES
    tolerances = shapely.length(outlines[detailed]) / _SHOWN_VERTICES
    outlines[detailed] = shapely.simplify(outlines[detailed], tolerances)
    shown.geometries = [*map(json.loads, shapely.to_geojson(outlines))]
    shown.crs = crs_name(features.crs)
    return shown


def _question(doubt: NeedsChoice) -> Question:
    return Question(option=doubt.option, message=str(doubt))


def _class_fields(features: Features, chosen: Any, legend: Legend) -> list[ClassField]:
    def rank(name: str) -> int:
        return (*_CLASS_FIELDS, column_key(name)).index(column_key(name))

    found = []
    names = [
        name for name in features.fields if name not in (features.options.x, features.options.y)
    ]
    for name in sorted(names, key=rank)[:_SHOWN_FIELDS]:
        if len({*map(str, features.fields[name][: 5 * MAX_CLASSES].tolist())}) > 2 * MAX_CLASSES:
            continue  # a measurement or an identifier, not worth a full pass
        labels = features.labels(name)
        counts = Counter(label for label in labels if label is not None)
        if not 0 < len(counts) <= MAX_CLASSES:
            continue
        targets, values = features.targets(name, legend), []
        order = sorted(counts, key=lambda label: (isinstance(label, str), label))
        for label in order:
            entry = None if (target := targets[label]) is None else legend.find(target)
            values.append(
                FieldValue(
                    value=str(label),
                    count=counts[label],
                    code=entry.code if entry else None,
                    missing=target is None,
                )
            )
        places: dict[object, int] = {label: place for place, label in enumerate(order)}
        shown = [places.get(labels[index], -1) for index in chosen]
        found.append(ClassField(name=name, values=values, shown=shown))
    return found
