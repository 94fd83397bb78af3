from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import update

from vereda.engine.legend import Code, Colour, name_key
from vereda.errors import counted
from vereda_server.access import Access, Editing, Seeing
from vereda_server.database.types import now
from vereda_server.errors import Conflict
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.models import LegendEntry, Sample
from vereda_server.paging import Page, Paging
from vereda_server.projects import ProjectLegend, begin_change, begin_legend_change
from vereda_server.samples.queries import sample_counts

router = APIRouter(prefix="/projects/{project_id}/classes", tags=["Legend"])


class LegendClass(Outgoing):
    id: int
    code: int
    name: str
    colour: str
    parent_id: int | None
    sample_count: int = 0


class ClassChange(Incoming):
    name: Name | None = None
    code: Code | None = Field(default=None, description="Its value in exported maps.")
    colour: Colour | None = None
    parent_id: Id | None = Field(default=None, description="The class that it is mapped as.")


class ClassCreate(ClassChange):
    """A missing code or colour is the next free one."""

    name: Name


@router.get("")
def list_classes(access: Seeing, paging: Paging) -> Page[LegendClass]:
    return paging.page(access.session, access.all(LegendEntry), lambda rows: _show(access, rows))


@router.post("", status_code=201)
def create_class(body: ClassCreate, access: Editing) -> LegendClass:
    begin_change(access.session, access.project.id)
    classes = ProjectLegend(access.session, access.project.id)
    if classes.legend.find(body.name):
        raise Conflict(f"There is already a class called {body.name}.")
    row = classes.add(classes.legend.including([body.name]).classes[-1])
    return _apply(access, classes, row, body)


@router.patch("/{class_id}")
def change_class(class_id: Id, body: ClassChange, access: Editing) -> LegendClass:
    begin_legend_change(access.session, access.project.id)
    classes = ProjectLegend(access.session, access.project.id)
    return _apply(access, classes, access.get(LegendEntry, class_id), body)


@router.delete("/{class_id}", status_code=204)
def delete_class(class_id: Id, access: Editing) -> None:
    """Refused while the class has samples. Its sub-classes become map classes."""
    begin_change(access.session, access.project.id)
    row = access.get(LegendEntry, class_id)
    if count := sample_counts(access, Sample.class_id).get(row.id):
        raise Conflict(
            f"{row.name} has {counted(count, 'sample')}. Delete them or change their class first."
        )
    freed = update(LegendEntry).filter_by(parent_id=row.id).values(parent_id=None)
    if access.session.scalars(freed.returning(LegendEntry.id)).all():
        begin_legend_change(access.session, access.project.id)
    row.deleted_at = now()
    access.session.commit()


def _apply(
    access: Access, classes: ProjectLegend, row: LegendEntry, body: ClassChange
) -> LegendClass:
    if body.parent_id is not None:
        access.get(LegendEntry, body.parent_id)
    for name, value in body.changes("parent_id").items():
        setattr(row, name, value)
    for other in classes.by_id.values():
        if other is not row and other.code == row.code:
            raise Conflict(f"{other.name} already has the code {row.code}. Choose another.")
        if other is not row and name_key(other.name) == name_key(row.name):
            raise Conflict(f"There is already a class called {other.name}.")
        if other.parent_id and classes.by_id[other.parent_id].parent_id:
            raise Conflict("A sub-class cannot have sub-classes of its own. Choose a map class.")
    access.session.commit()
    return _show(access, [row])[0]


def _show(access: Access, rows: Sequence[LegendEntry]) -> list[LegendClass]:
    counts = sample_counts(access, Sample.class_id)
    return [
        LegendClass.model_validate(row).model_copy(update={"sample_count": counts.get(row.id, 0)})
        for row in rows
    ]
