from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic_core import to_json

from vereda_server import models
from vereda_server.access import Editing, Reading
from vereda_server.fields import Id, numbers
from vereda_server.paging import Page, Paging
from vereda_server.samples.editing import apply_edits
from vereda_server.samples.listing import LISTED, as_features, list_features, show_samples
from vereda_server.samples.queries import near
from vereda_server.samples.schemas import (
    Edited,
    Edits,
    Sample,
    SampleChange,
    SampleCreate,
    SampleDeletion,
    SampleUpdate,
)

router = APIRouter(prefix="/projects/{project_id}/samples", tags=["Samples"])


@router.get("", response_model=Page[Sample])
def list_samples(
    access: Reading,
    paging: Paging,
    set_id: Id | None = None,
    bbox: Annotated[str | None, Query(description="west,south,east,north")] = None,
    ids: Annotated[list[Id] | None, Query(alias="id", max_length=1000)] = None,
) -> Response:
    query = access.all(models.Sample).with_only_columns(LISTED)
    if ids:
        query = query.where(models.Sample.id.in_(ids))
    if set_id is not None:
        query = query.where(models.Sample.set_id == set_id)
    if bbox:
        query = query.where(near(access, numbers(bbox, "bbox", 4)))
    page = paging.page(access.session, query, partial(list_features, access.session))
    counts = f'"total":{page.total},"next":{to_json(page.next).decode()}'
    return Response(f'{{"items":[{",".join(page.items)}],{counts}}}', media_type="application/json")


@router.post("/edits", response_model=Edited)
def edit_samples(body: Edits, access: Editing) -> Response:
    """Create, change, delete and restore samples in one transaction.

    A stale revision answers 409, with the sample as it now is in `current`.
    """
    lists = "".join(
        f'"{name}":[{",".join(as_features(access.session, rows))}],'
        for name, rows in apply_edits(access, body)._asdict().items()
    )
    deleted = [deletion.id for deletion in body.delete]
    return Response(f'{{{lists}"deleted":{deleted}}}', media_type="application/json")


@router.post("", status_code=201)
def create_sample(body: SampleCreate, access: Editing) -> Sample:
    return show_samples(access.session, apply_edits(access, Edits(create=[body])).created)[0]


@router.get("/{sample_id}")
def get_sample(sample_id: Id, access: Reading) -> Sample:
    return show_samples(access.session, [access.get(models.Sample, sample_id)])[0]


@router.patch("/{sample_id}")
def change_sample(sample_id: Id, body: SampleChange, access: Editing) -> Sample:
    change = SampleUpdate(id=sample_id, **body.changes("name"))
    return show_samples(access.session, apply_edits(access, Edits(update=[change])).updated)[0]


@router.delete("/{sample_id}", status_code=204)
def delete_sample(sample_id: Id, access: Editing, revision: Id | None = None) -> None:
    """With `revision`, it is refused if someone has changed the sample since."""
    seen = revision or access.get(models.Sample, sample_id).revision
    apply_edits(access, Edits(delete=[SampleDeletion(id=sample_id, revision=seen)]))
