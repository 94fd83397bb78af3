"""Samples as GeoJSON. A project's whole list is written as text, with no object per vertex."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import shapely
from pydantic_core import to_json
from sqlalchemy import type_coerce
from sqlalchemy.orm import Bundle, Session
from sqlalchemy.types import NullType

from vereda_server import accounts, models
from vereda_server.samples.rows import SampleRow
from vereda_server.samples.schemas import Sample

_FIELDS = ("id", "set_id", "class_id", "name", "revision", "updated_at", "author_id")
LISTED: Bundle[Any] = Bundle(
    "sample",
    *(getattr(models.Sample, name) for name in _FIELDS),
    type_coerce(models.Sample.geometry, NullType),  # decoded for a whole page at once
)


def show_samples(session: Session, rows: Sequence[models.Sample | SampleRow]) -> list[Sample]:
    return [Sample.model_validate_json(feature) for feature in as_features(session, rows)]


def as_features(session: Session, rows: Sequence[models.Sample | SampleRow]) -> list[str]:
    fields = list(map(attrgetter(*_FIELDS), rows))
    return _features(session, fields, [row.geometry for row in rows])


def list_features(session: Session, rows: Sequence[Any]) -> list[str]:
    """From rows of `LISTED`."""
    fields = [row[:-1] for row in rows]
    return _features(session, fields, shapely.from_wkb([row[-1] for row in rows]))


def _features(session: Session, rows: Sequence[tuple[Any, ...]], shapes: Any) -> list[str]:
    names = accounts.names_of(session, (author_id for *_, author_id in rows))

    def feature(row: tuple[Any, ...], geometry: str) -> str:
        sample_id, set_id, class_id, name, revision, updated_at, author_id = row
        properties = {
            "set_id": set_id,
            "class_id": class_id,
            "name": name,
            "revision": revision,
            "author": names.get(author_id),
            "updated_at": updated_at,
        }
        start = f'"type":"Feature","id":{sample_id},"geometry":{geometry}'
        return f'{{{start},"properties":{to_json(properties).decode()}}}'

    return list(map(feature, rows, shapely.to_geojson(shapes)))
