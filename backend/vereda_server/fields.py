"""Building blocks of the API's schemas."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
import shapely
from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from pydantic_core import PydanticSerializationError, to_json
from shapely.errors import ShapelyError

from vereda.engine import Array
from vereda.errors import LimitExceeded, UnsuitableInput

MAX_VERTICES = 1_000_000
Id = Annotated[int, Field(ge=1, lt=2**31)]
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$"
    ),
]
Longitude = Annotated[float, Field(ge=-360, le=360)]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Prose = Annotated[str, StringConstraints(max_length=5000, pattern=r"^[^\x00]*$")]


class Incoming(BaseModel):
    """A request's body. A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def changes(self, *nullable: str) -> dict[str, Any]:
        """The fields that were sent. Only those named here can be cleared with null."""
        sent = {name: getattr(self, name) for name in self.model_fields_set}
        return {
            name: value for name, value in sent.items() if value is not None or name in nullable
        }


class Outgoing(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True
    )


class Geometry(BaseModel):
    """GeoJSON, in longitude and latitude."""

    type: Literal["Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon"]
    coordinates: list[Any]

    @classmethod
    def of(cls, shape: Any) -> "Geometry":
        return cls.model_validate_json(shapely.to_geojson(shape))

    def shape(self) -> Any:
        return shapes_of([self])[0]


def shapes_of(geometries: Sequence[Geometry]) -> Array:
    """Valid, flat shapely geometries. A ring that crosses itself becomes its separate loops."""
    try:
        texts = np.array([to_json(vars(one)) for one in geometries], object)
        shapes: Array = shapely.from_geojson(texts)
    except (ShapelyError, PydanticSerializationError) as error:
        types = " or ".join(dict.fromkeys(one.type for one in geometries))
        raise UnsuitableInput(f"That is not a GeoJSON {types}: {error}") from error
    if (shapely.get_num_coordinates(shapes) > MAX_VERTICES).any():
        raise LimitExceeded(f"A geometry may have {MAX_VERTICES:,} vertices. Simplify it.")
    if (abs(shapely.get_coordinates(shapes)) > (360, 90)).any():
        raise UnsuitableInput("Coordinates must be degrees: longitude first, then latitude.")
    shapes = shapely.force_2d(shapes)
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    if shapely.is_empty(shapes).any():
        raise UnsuitableInput("The geometry is empty, or encloses nothing. Draw it again.")
    return shapes


def numbers(text: str | None, name: str, count: int | None = None) -> list[float]:
    """A query parameter that lists numbers with commas."""
    try:
        values = [float(part) for part in text.split(",")] if text else []
    except ValueError:
        values = [float("nan")]
    if not all(abs(value) < 1e38 for value in values) or (
        values and count not in (None, len(values))
    ):
        raise UnsuitableInput(f"'{name}' must be {count or 'a list of'} numbers, with commas.")
    return values
