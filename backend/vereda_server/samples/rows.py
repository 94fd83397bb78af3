"""Read and write many samples at once. Mapped objects would take most of a large edit's time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from itertools import islice
from typing import Any

import shapely
from sqlalchemy import insert, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from vereda.engine import Array
from vereda_server.database.ids import reserve_ids
from vereda_server.database.types import encoded
from vereda_server.models import Base, Sample, SampleRevision
from vereda_server.models.base import Json

_TABLE = Base.metadata.tables[Sample.__tablename__]
_PER_QUERY = 10_000  # SQLite limits a statement's parameters
_HISTORY = ("set_id", "class_id", "name", "geometry", "author_id", "updated_at", "deleted_at")


@dataclass
class SampleRow:
    set_id: int
    class_id: int
    name: str | None
    geometry: Any
    client_key: str | None
    author_id: int | None
    updated_at: datetime
    deleted_at: datetime | None = None
    purged: bool = False
    revision: int = 1
    id: int = 0
    """A new row gets its id when it is written."""


def located(shape: Any) -> dict[str, Any]:
    """A sample's geometry columns."""
    return dict(zip(("west", "south", "east", "north"), shape.bounds, strict=True), geometry=shape)


class SampleRows:
    """One numbered change to a project's samples. The database sees it at `write`."""

    def __init__(self, session: Session, project_id: int, change: int) -> None:
        self._session, self._project_id, self._change = session, project_id, change
        self._new: list[SampleRow] = []
        self._revised: dict[int, dict[str, Any]] = {}

    def read(self, column: InstrumentedAttribute[Any], wanted: Sequence[Any]) -> list[SampleRow]:
        columns = (getattr(Sample, one.name) for one in fields(SampleRow))
        own = select(*columns).where(Sample.project_id == self._project_id)
        queries = (own.where(column.in_(some)) for some in _parts(wanted))
        return [SampleRow(*row) for query in queries for row in self._session.execute(query)]

    def add(self, row: SampleRow) -> None:
        self._new.append(row)

    def revise(self, row: SampleRow, changes: dict[str, Any]) -> None:
        if row.id in self._revised:  # the state in between belongs in the history too
            self.write()
        changes = changes | {"revision": row.revision + 1}
        vars(row).update(changes)
        self._revised[row.id] = changes | {"id": row.id, "changed_in": self._change}

    def write(self) -> None:
        states = select(Sample.id, Sample.revision, *(getattr(Sample, name) for name in _HISTORY))
        for ids in _parts(list(self._revised)):
            earlier = states.where(Sample.id.in_(ids))
            self._session.execute(
                insert(SampleRevision).from_select(["sample_id", "revision", *_HISTORY], earlier)
            )
        if revised := list(self._revised.values()):
            moved = [columns for columns in revised if "geometry" in columns]
            _locate(self._session, moved, [columns["geometry"] for columns in moved])
            self._session.execute(update(Sample), revised)
        if self._new:
            new_ids = reserve_ids(self._session, _TABLE, len(self._new))
            for row, new_id in zip(self._new, new_ids, strict=True):
                row.id = new_id
            shared = {"project_id": self._project_id, "changed_in": self._change}
            rows = (vars(row) | shared for row in self._new)
            insert_samples(self._session, rows, [row.geometry for row in self._new])
        self._new, self._revised = [], {}


def insert_samples(session: Session, rows: Iterable[Json], shapes: Sequence[Any] | Array) -> None:
    """Each row gets its geometry columns from its shape."""
    rows = iter(rows)
    for some in _parts(shapes):
        part = list(islice(rows, len(some)))
        _locate(session, part, some)
        session.execute(insert(_TABLE), part)


def _locate(session: Session, rows: Sequence[Json], shapes: Sequence[Any]) -> None:
    stored = encoded(shapes, session.get_bind().dialect)
    for row, shape, box in zip(rows, stored, shapely.bounds(shapes).tolist(), strict=True):
        row["geometry"] = shape
        row["west"], row["south"], row["east"], row["north"] = box


def _parts(items: Any) -> Iterator[Sequence[Any]]:
    return (items[start : start + _PER_QUERY] for start in range(0, len(items), _PER_QUERY))
