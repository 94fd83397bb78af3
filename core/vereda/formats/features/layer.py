"""What every reader gives, the choices that it takes, and the limits that it keeps."""

import codecs
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field
from rasterio.crs import CRS

from vereda.engine.bands import Frozen
from vereda.engine.values import Array
from vereda.errors import LimitExceeded, listing
from vereda.formats.tables import MAX_CELLS

MAX_FEATURES = 1_000_000
MAX_VERTICES = 20_000_000
MAX_LAYERS = 1000
MAX_FILE_BYTES = 1_000_000_000
# Exports and class rasters carry their legend in these fields. A shapefile allows ten letters.
NAME_FIELD, CODE_FIELD, COLOUR_FIELD = "class", "class_code", "colour"


def _known_encoding(name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name.removesuffix("-sig")
    except LookupError as error:
        raise ValueError(f"'{name}' is no encoding; try utf-8 or cp1252") from error


Encoding = Annotated[
    str | None,
    Field(max_length=40, description="Of a CSV file or shapefile, such as cp1251."),
    AfterValidator(_known_encoding),
]


class ReadOptions(Frozen):
    """What a file can leave unclear."""

    layers: tuple[str, ...] = Field(
        default=(),
        max_length=MAX_LAYERS,
        description="Layers, sheets or files to read. Several are joined, with a field 'layer'.",
    )
    crs: str | None = Field(
        default=None, max_length=20_000, description="An EPSG code or WKT, in place of the file's."
    )
    encoding: Encoding = None
    x: str | None = Field(default=None, description="A table's longitude or easting column.")
    y: str | None = Field(default=None, description="A table's latitude or northing column.")


@dataclass(frozen=True, eq=False)
class Records:
    """Features as a file holds them, before any repair. A missing geometry is None."""

    geometries: Array
    fields: dict[str, Array]
    crs: CRS | None
    notes: tuple[str, ...] = ()
    found: dict[str, str] = field(default_factory=dict)
    """The `ReadOptions` that the reader settled by itself or was given."""
    rows: Array | None = None
    """For a table, the row of each feature, by which messages name it."""

    @property
    def numbers(self) -> Array:
        return np.arange(1, len(self.geometries) + 1) if self.rows is None else self.rows

    @property
    def noun(self) -> str:
        return "feature" if self.rows is None else "row"


@dataclass(frozen=True)
class Layer:
    name: str
    read: Callable[[], Records]
    likely: bool = True
    """Whether it is read when the user names no layer."""


def require_within_limits(name: str, features: int, vertices: int = 0, fields: int = 0) -> None:
    for count, limit, what, remedy in (
        (features, MAX_FEATURES, "features", "Clip it to your area, or split it."),
        (vertices, MAX_VERTICES, "vertices", "Clip it to your area, or simplify its outlines."),
        (features * fields, MAX_CELLS, "attribute values", "Delete the fields you do not need."),
    ):
        if count > limit:
            raise LimitExceeded(f"{name} is past the limit of {limit:,} {what}. {remedy}")


def objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)


def by_field(name: str, attributes: Sequence[Mapping[str, Any]]) -> dict[str, Array]:
    """Turn each feature's attributes into one array for each field."""
    keys = dict.fromkeys(key for some in attributes for key in some)
    require_within_limits(name, len(attributes), fields=len(keys))
    return {key: objects(some.get(key) for some in attributes) for key in keys}


def numbered(what: str, source: str, numbers: Array, noun: str) -> tuple[str, ...]:
    """A note that names features by number, if there are any."""
    nouns = noun if len(numbers) == 1 else f"{noun}s"
    return (f"{what}: {nouns} {listing(numbers)} of {source}.",) if len(numbers) else ()
