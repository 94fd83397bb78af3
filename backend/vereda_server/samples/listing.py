"""Samples as GeoJSON. A project's whole list is written as text, with no object per vertex."""

from collections.abc import Sequence
from typing import Any

import shapely
from pydantic_core import to_json
from sqlalchemy import select, type_coerce
from sqlalchemy.orm import Bundle, Session
from sqlalchemy.types import NullType

from vereda_server import models
from vereda_server.samples.rows import SampleRow
from vereda_server.samples.schemas import Sample

_ROW = models.Sample
LISTED: Bundle[Any] = Bundle(
    "sample",
    *(_ROW.id, _ROW.set_id, _ROW.class_id, _ROW.name, _ROW.revision, _ROW.author_id),
    _ROW.updated_at,
    type_coerce(_ROW.geometry, NullType).label("stored"),  # decoded for a whole page at once
)


def show_samples(session: Session, rows: Sequence[models.Sample | SampleRow]) -> list[Sample]:
    return [Sample.model_validate_json(feature) for feature in as_features(session, rows)]


def as_features(session: Session, rows: Sequence[models.Sample | SampleRow]) -> list[str]:
    return _features(session, rows, [row.geometry for row in rows])


def list_features(session: Session, rows: Sequence[Any]) -> list[str]:
    """From rows of `LISTED`."""
    return _features(session, rows, shapely.from_wkb([row.stored for row in rows]))


def _features(session: Session, rows: Sequence[Any], shapes: Any) -> list[str]:
    authors = select(models.User).where(models.User.id.in_({row.author_id for row in rows}))
    names = {user.id: user.name for user in session.scalars(authors)}

    def feature(row: Any, geometry: str) -> str:
        properties = {
            "set_id": row.set_id,
            "class_id": row.class_id,
            "name": row.name,
            "revision": row.revision,
            "author": names.get(row.author_id),
            "updated_at": row.updated_at,
        }
        start = f'"type":"Feature","id":{row.id},"geometry":{geometry}'
        return f'{{{start},"properties":{to_json(properties).decode()}}}'

    return list(map(feature, rows, shapely.to_geojson(shapes)))
