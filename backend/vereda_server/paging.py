"""Lists come in pages by id, so that an edit between two pages skips and repeats nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from vereda_server.models.base import Record

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Record)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    next: int | None = Field(description="Pass it as `after` for the next page. Null on the last.")


@dataclass(frozen=True)
class _Paging:
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000
    after: Annotated[int, Query(ge=0, lt=2**31)] = 0

    def page(
        self, session: Session, query: Select[Row], show: Callable[[Sequence[Row]], list[Item]]
    ) -> Page[Item]:
        model: Any = query.column_descriptions[0]["entity"]
        ordered = query.where(model.id > self.after).order_by(model.id)
        rows = session.scalars(ordered.limit(self.limit + 1)).all()
        more = len(rows) > self.limit
        total = len(rows)
        if more or self.after:
            total = session.scalars(select(func.count()).select_from(query.subquery())).one()
        shown = show(rows[: self.limit])
        return Page(items=shown, total=total, next=rows[-2].id if more else None)


def whole_page(items: list[Item]) -> Page[Item]:
    return Page(items=items, total=len(items), next=None)


Paging = Annotated[_Paging, Depends()]


def each(show: Callable[[Row], Item]) -> Callable[[Sequence[Row]], list[Item]]:
    return lambda rows: [show(row) for row in rows]
