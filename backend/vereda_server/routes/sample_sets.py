from collections.abc import Sequence
from datetime import date
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from vereda.errors import UnsuitableInput, counted
from vereda_server import models
from vereda_server.access import Access, Editing, Reading
from vereda_server.database.types import now
from vereda_server.errors import Conflict
from vereda_server.fields import Id, Incoming, Name, Outgoing
from vereda_server.paging import Page, Paging
from vereda_server.projects import begin_change
from vereda_server.samples.queries import sample_counts, sets_for

router = APIRouter(prefix="/projects/{project_id}/sample-sets", tags=["Samples"])
Purpose = Literal["training", "test"]


class SampleSet(Outgoing):
    id: int
    name: str
    purpose: Purpose
    valid_from: date | None
    valid_to: date | None
    revision: int
    sample_count: int = 0


class SampleSetChange(Incoming):
    name: Name | None = None
    purpose: Purpose | None = None
    valid_from: date | None = Field(default=None, description="The first date its labels hold.")
    valid_to: date | None = None


class SampleSetCreate(SampleSetChange):
    name: Name
    purpose: Purpose = "training"


@router.get("")
def list_sample_sets(access: Reading, paging: Paging) -> Page[SampleSet]:
    return paging.page(
        access.session, access.all(models.SampleSet), lambda rows: _show(access, rows)
    )


@router.post("", status_code=201)
def create_sample_set(body: SampleSetCreate, access: Editing) -> SampleSet:
    row = models.SampleSet(project_id=access.project.id, **dict(body))
    _check_dates(row)
    access.session.add(row)
    access.session.commit()
    return _show(access, [row])[0]


@router.patch("/{set_id}")
def change_sample_set(set_id: Id, body: SampleSetChange, access: Editing) -> SampleSet:
    change = begin_change(access.session, access.project.id)
    row = access.get(models.SampleSet, set_id)
    if body.purpose not in (None, row.purpose):
        row.revision = change
    for name, value in body.changes("valid_from", "valid_to").items():
        setattr(row, name, value)
    _check_dates(row)
    _commit_if_trainable(access)
    return _show(access, [row])[0]


@router.delete("/{set_id}", status_code=204)
def delete_sample_set(set_id: Id, access: Editing) -> None:
    """Refused while the set has samples."""
    begin_change(access.session, access.project.id)
    row = access.get(models.SampleSet, set_id)
    if count := sample_counts(access, models.Sample.set_id).get(row.id):
        raise Conflict(f"{row.name} has {counted(count, 'sample')}. Delete or move them first.")
    row.deleted_at = now()
    _commit_if_trainable(access)


def _check_dates(row: models.SampleSet) -> None:
    if row.valid_from and row.valid_to and row.valid_to < row.valid_from:
        raise UnsuitableInput(
            f"{row.name} would end on {row.valid_to}, before it starts on {row.valid_from}. "
            "Correct one of the dates."
        )


def _commit_if_trainable(access: Access) -> None:
    if not sets_for(access, "training"):
        raise Conflict("A project needs one training set. Add another first.")
    access.session.commit()


def _show(access: Access, rows: Sequence[models.SampleSet]) -> list[SampleSet]:
    counts = sample_counts(access, models.Sample.set_id)
    return [
        SampleSet.model_validate(row).model_copy(update={"sample_count": counts.get(row.id, 0)})
        for row in rows
    ]
