"""What a project has deleted, and putting it back."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import aliased

from vereda.errors import counted
from vereda_server import accounts
from vereda_server.access import Access
from vereda_server.errors import NotFound
from vereda_server.fields import Outgoing
from vereda_server.models import LegendEntry, Reference, Result, Sample, Scene, StoredProcedure
from vereda_server.samples.editing import restore_samples

BinKind = Literal["samples", "scene", "result", "reference-sample", "procedure"]
PLAIN: dict[BinKind, Any] = {
    "reference-sample": Reference,
    "procedure": StoredProcedure,
    "scene": Scene,
}
"""The kinds that go into the bin, and come out, alone."""


class BinItem(Outgoing):
    kind: BinKind
    id: int = Field(description="Samples that were deleted together are one item, with one id.")
    name: str
    deleted_at: datetime
    deleted_by: str | None = Field(default=None, description="Known for samples.")


def list_bin(access: Access) -> list[BinItem]:
    items = _sample_items(access)
    for kind, model in (PLAIN | {"result": Result}).items():
        query = _results(access) if model is Result else _binned(access, model)
        rows = query.with_only_columns(model.id, model.name, model.deleted_at)
        items += (
            BinItem.model_validate(row._asdict() | {"kind": kind})
            for row in access.session.execute(rows)
        )
    return sorted(items, key=lambda item: item.deleted_at, reverse=True)


def restore(access: Access, kind: BinKind, item_id: int) -> None:
    session = access.session
    if kind == "samples":
        together = _samples(access).where(Sample.changed_in == item_id)
        if ids := list(session.scalars(together.with_only_columns(Sample.id))):
            return restore_samples(access, ids)
    elif kind in PLAIN:
        if row := session.scalar(_binned(access, PLAIN[kind]).filter_by(id=item_id)):
            row.deleted_at = None
            return session.commit()
    elif result := session.scalar(_results(access).where(Result.id == item_id)):
        # Its tables come back too, but not one that had been deleted before it.
        family = (Result.id == item_id) | (Result.parent_id == item_id)
        with_it = update(Result).where(family, Result.deleted_at >= result.deleted_at)
        session.execute(with_it.values(deleted_at=None))
        return session.commit()
    raise NotFound(f"The bin holds no {kind} {item_id}. It may have been restored or emptied.")


def _samples(access: Access) -> Select[Sample]:
    own = select(Sample).filter_by(project_id=access.project.id, purged=False)
    return own.where(Sample.deleted_at.is_not(None))


def _binned(access: Access, model: Any) -> Select[Any]:
    return select(model).where(model.project_id == access.project.id, model.deleted_at.is_not(None))


def _results(access: Access) -> Select[Result]:
    """A table is not listed while its map is in the bin."""
    parent = aliased(Result)
    with_parent = select(parent.id).where(
        parent.id == Result.parent_id, parent.deleted_at.is_not(None)
    )
    own = select(Result).filter_by(project_id=access.project.id, live=False)
    return own.where(Result.deleted_at.is_not(None), ~with_parent.exists())


def _sample_items(access: Access) -> list[BinItem]:
    deletion = Sample.changed_in, Sample.author_id
    classes = func.count(Sample.class_id.distinct()), func.min(LegendEntry.name)
    query = (
        _samples(access)
        .join(LegendEntry, LegendEntry.id == Sample.class_id)
        .with_only_columns(*deletion, func.max(Sample.deleted_at), func.count(), *classes)
    )
    rows = access.session.execute(query.group_by(*deletion)).all()
    names = accounts.names_of(access.session, (row.author_id for row in rows))
    return [
        BinItem(
            kind="samples",
            id=change,
            name=f"{counted(count, 'sample')} of {name if kinds == 1 else f'{kinds} classes'}",
            deleted_at=when,
            deleted_by=names.get(author_id),
        )
        for change, author_id, when, count, kinds, name in rows
    ]
