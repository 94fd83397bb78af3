"""Reference samples as the API shows them. No point ever comes with its stratum."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import Field

from vereda.engine import Legend, LegendClass
from vereda.engine.reference import UNSETTLED, UNSURE, Design
from vereda_server import accounts
from vereda_server.access import Access
from vereda_server.fields import Outgoing
from vereda_server.models import Label, Reference
from vereda_server.reference.labels import final_label, labels_by_point
from vereda_server.reference.sharing import assignments


class Workload(Outgoing):
    user_id: int
    name: str
    assigned: int
    done: int


class LabelProgress(Outgoing):
    labelled: int = Field(description="Points with one class, which estimates use.")
    unsure: int
    unsettled: int = Field(description="Points with two different classes.")
    unlabelled: int
    labelled_twice: int = Field(description="Points that several people gave a class on screen.")
    agreed: int = Field(description="Those of them that got the same class from all.")
    workloads: list[Workload] = Field(description="Empty unless the points are shared out.")


class ReferenceSampleInfo(Outgoing):
    """A labeller gets null for all that could tell of the map."""

    id: int
    name: str
    instructions: str
    created_at: datetime
    size: int
    classes: list[LegendClass]
    scene_id: int | None = Field(description="The imagery that labelling opens with.")
    to_do: int = Field(description="The points that wait for the caller.")
    map_id: int | None
    design: Design | None
    progress: LabelProgress | None


def show_reference(access: Access, row: Reference) -> ReferenceSampleInfo:
    design, blind = Design.model_validate(row.design), access.role == "labeller"
    labels, shares = labels_by_point(access.session, row), assignments(access, row)
    mine = shares.get(access.user.id, set())
    return ReferenceSampleInfo(
        id=row.id,
        name=row.name,
        instructions=row.instructions,
        created_at=row.created_at,
        size=design.size,
        classes=list(Legend.model_validate(row.legend).classes),
        scene_id=row.scene_id,
        to_do=len(mine - _done(labels, access.user.id)) if shares else design.size - len(labels),
        map_id=None if blind else row.map_id,
        design=None if blind else design,
        progress=None if blind else _progress(access, design.size, labels, shares),
    )


def _done(labels: Mapping[int, Sequence[Label]], user_id: int) -> set[int]:
    return {n for n, given in labels.items() if any(one.user_id == user_id for one in given)}


def _progress(
    access: Access, size: int, labels: Mapping[int, Sequence[Label]], shares: Mapping[int, set[int]]
) -> LabelProgress:
    finals = Counter(min(0, final_label(given)) for given in labels.values())
    on_screen = (
        [one.code for one in given if one.source == "screen" and one.code is not None]
        for given in labels.values()
    )
    twice = [codes for codes in on_screen if len(codes) > 1]
    names = accounts.names_of(access.session, shares)
    return LabelProgress(
        labelled=finals[0],
        unsure=finals[UNSURE],
        unsettled=finals[UNSETTLED],
        unlabelled=size - len(labels),
        labelled_twice=len(twice),
        agreed=sum(len(set(codes)) == 1 for codes in twice),
        workloads=[
            Workload(
                user_id=user_id,
                name=names.get(user_id, "A former member"),
                assigned=len(points),
                done=len(points & _done(labels, user_id)),
            )
            for user_id, points in sorted(shares.items())
        ],
    )
