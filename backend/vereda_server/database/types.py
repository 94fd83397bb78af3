"""Column types that behave the same on both databases."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import shapely
from sqlalchemy import DateTime, Dialect, TypeDecorator
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.types import UserDefinedType


def now() -> datetime:
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets the zone, so it is put back."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Geometry(UserDefinedType[Any]):
    """A shapely geometry in longitude and latitude: PostGIS's own type, or WKB on SQLite."""

    cache_ok = True

    def __init__(self, *reflected: Any) -> None:
        """Reflection passes the column's subtype and SRID, which are always the same."""

    def get_col_spec(self, **options: Any) -> str:
        return "geometry(Geometry,4326)"

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        return lambda given: given if isinstance(given, bytes | str) else encoded(given, dialect)

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any]:
        return lambda stored: shapely.from_wkb(stored)


def encoded(shapes: Any, dialect: Dialect) -> Any:
    """One or many, as a `Geometry` column stores them. It takes these as well as shapes."""
    if dialect.name == "sqlite":
        return shapely.to_wkb(shapes, output_dimension=2)
    placed = shapely.set_srid(shapes, 4326)
    return shapely.to_wkb(placed, hex=True, include_srid=True, output_dimension=2)


@compiles(Geometry, "sqlite")
def _as_blob(*args: Any, **options: Any) -> str:
    return "BLOB"


ischema_names["geometry"] = Geometry
