"""Label a reference sample's points, share them out, and settle disagreements."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Depends, Query
from pydantic import Field
from sqlalchemy import delete

from vereda.engine.grid import WGS84
from vereda.engine.legend import Code
from vereda.engine.reference import UNSETTLED, UNSURE, Design
from vereda.formats.reference_files import MAX_NOTE
from vereda_server import accounts
from vereda_server.access import Access, Editing, Seeing
from vereda_server.errors import Forbidden
from vereda_server.fields import Id, Incoming, Outgoing, Prose
from vereda_server.models import Assignment, Label, Reference
from vereda_server.paging import Page, Paging
from vereda_server.reference.labels import (
    LabelSource,
    begin_labelling,
    check_point,
    final_label,
    labels_by_point,
    put_labels,
)
from vereda_server.reference.schemas import ReferenceSampleInfo, show_reference
from vereda_server.reference.sharing import assignments, share_out

router = APIRouter(
    prefix="/projects/{project_id}/reference-samples/{sample_id}", tags=["Reference samples"]
)
Which = Literal["mine", "doubtful", "all"]
_WHICH = (
    "mine: the caller's points, with only the caller's labels. doubtful: those that are unsure, "
    "unsettled or settled, with everyone's. Labellers may ask only for mine."
)


def _may_label(access: Seeing) -> Access:
    if access.role == "viewer":
        raise Forbidden("You are a viewer of this project, and viewers cannot label.")
    return access


Labelling = Annotated[Access, Depends(_may_label)]


class LabelChoice(Incoming):
    code: Code | None = Field(description="One of the sample's classes. Null is unsure.")
    note: Annotated[Prose, Field(max_length=MAX_NOTE)] = ""


class PointLabel(Outgoing):
    code: int | None = Field(description="Null is unsure.")
    note: str
    author: str
    source: LabelSource


class ReferencePoint(Outgoing):
    number: int = Field(description="From 1, in random order.")
    lon: float
    lat: float
    outline: list[list[float]] = Field(description="The pixel's corners, as longitude, latitude.")
    labels: list[PointLabel]


class Sharing(Incoming):
    user_ids: list[Id] = Field(max_length=200, description="None: open to everyone again.")
    twice: float = Field(default=0, ge=0, le=1, description="The share that two people label.")


@router.get("/points")
def list_reference_points(
    sample_id: Id,
    access: Seeing,
    paging: Paging,
    which: Annotated[Which, Query(description=_WHICH)] = "mine",
) -> Page[ReferencePoint]:
    """Until points are shared out, the caller's are all those that nobody else has labelled."""
    row, me = access.get(Reference, sample_id), access.user.id
    design, labels = Design.model_validate(row.design), labels_by_point(access.session, row)
    numbers = list(range(1, design.size + 1))
    if which == "mine":
        taken, shares = set(labels), assignments(access, row)
        labels = {n: own for n in taken if (own := [x for x in labels[n] if x.user_id == me])}
        waiting = shares.get(me, set()) if shares else set(numbers) - taken
        numbers = sorted(waiting | labels.keys())
    else:
        access.require("read")
        numbers = [n for n in numbers if which == "all" or _doubtful(labels.get(n, ()))]

    later = [number for number in numbers if number > paging.after]
    shown = later[: paging.limit]
    pixels = np.array([row.points["columns"], row.points["rows"]])[:, np.array(shown, int) - 1]
    corners = np.array([[0.5, 0, 1, 1, 0], [0.5, 0, 0, 1, 1]])  # after the centre
    columns, rows = pixels[:, :, None] + corners[:, None]
    places = np.stack(design.grid.to_ground(columns, rows, WGS84), axis=-1)
    authors = {label.user_id for given in labels.values() for label in given if label.user_id}
    names = accounts.names_of(access.session, authors)
    items = [
        ReferencePoint(
            number=number,
            lon=lon,
            lat=lat,
            outline=outline,
            labels=[
                PointLabel.model_validate(vars(one) | {"author": names.get(one.user_id or 0, "")})
                for one in labels.get(number, ())
            ],
        )
        for number, ((lon, lat), *outline) in zip(shown, places.round(9).tolist(), strict=True)
    ]
    return Page(items=items, total=len(numbers), next=shown[-1] if later != shown else None)


@router.put("/points/{number}/label", status_code=204)
def label_point(sample_id: Id, number: Id, body: LabelChoice, access: Labelling) -> None:
    """Set or replace the caller's own label."""
    row = access.get(Reference, sample_id)
    check_point(row, number, body.code)
    if access.role == "labeller" and not _is_open(access, row, number):
        raise Forbidden(f"Point {number} has been given to someone else. Reload your points.")
    put_labels(access.session, row, access.user.id, "screen", {number: (body.code, body.note)})
    access.session.commit()


@router.delete("/points/{number}/label", status_code=204)
def unlabel_point(sample_id: Id, number: Id, access: Labelling) -> None:
    """Take back the caller's own labels, those from files included."""
    row = access.get(Reference, sample_id)
    begin_labelling(access.session, row)
    mine = delete(Label).filter_by(reference_id=row.id, number=number, user_id=access.user.id)
    access.session.execute(mine.where(Label.source != "settlement"))
    access.session.commit()


@router.put("/points/{number}/settlement", status_code=204)
def settle_point(sample_id: Id, number: Id, body: LabelChoice, access: Editing) -> None:
    """Decide a point's class. The labels that it overrules are kept."""
    row = access.get(Reference, sample_id)
    check_point(row, number, body.code)
    put_labels(access.session, row, access.user.id, "settlement", {number: (body.code, body.note)})
    access.session.commit()


@router.put("/assignments")
def share_points_out(sample_id: Id, body: Sharing, access: Editing) -> ReferenceSampleInfo:
    """Deal the unlabelled points evenly, in place of any earlier sharing. No label is lost."""
    row = access.get(Reference, sample_id)
    share_out(access, row, body.user_ids, body.twice)
    access.session.commit()
    return show_reference(access, row)


def _doubtful(labels: Sequence[Label]) -> bool:
    settled = any(label.source == "settlement" for label in labels)
    return settled or final_label(labels) in (UNSURE, UNSETTLED)


def _is_open(access: Access, row: Reference, number: int) -> bool:
    dealt = access.all(Assignment).filter_by(reference_id=row.id)
    mine = dealt.filter_by(number=number, user_id=access.user.id)
    own = access.all(Label).filter_by(reference_id=row.id, number=number, user_id=access.user.id)
    first = access.session.scalar
    return bool(first(mine) or first(own) or not first(dealt.limit(1)))
