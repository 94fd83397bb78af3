from datetime import datetime

from fastapi import APIRouter
from sqlalchemy import select

from vereda_server import accounts, models
from vereda_server.access import Editing, Reading
from vereda_server.errors import NotFound
from vereda_server.fields import Geometry, Id, Incoming, Outgoing
from vereda_server.samples.editing import revert_sample
from vereda_server.samples.listing import show_samples
from vereda_server.samples.schemas import Revision, Sample

router = APIRouter(prefix="/projects/{project_id}/samples/{sample_id}", tags=["Samples"])


class SampleVersion(Outgoing):
    revision: int
    author: str | None
    updated_at: datetime
    deleted: bool
    geometry: Geometry
    class_id: int
    set_id: int
    name: str | None


class SampleRestore(Incoming):
    to_revision: Id
    revision: Revision | None = None


@router.get("/history")
def get_sample_history(sample_id: Id, access: Reading) -> list[SampleVersion]:
    """Every state of a sample, deleted or not, oldest first. The first is its author's."""
    own = select(models.Sample).filter_by(id=sample_id, project_id=access.project.id, purged=False)
    if (newest := access.session.scalar(own)) is None:
        raise NotFound(f"This project has no sample {sample_id}.")
    past = models.SampleRevision
    earlier = select(past).where(past.sample_id == sample_id, past.revision < newest.revision)
    states = [*access.session.scalars(earlier.order_by(past.revision)), newest]
    names = accounts.names_of(access.session, (state.author_id for state in states))
    return [
        SampleVersion.model_validate(
            vars(state)
            | {
                "author": names.get(state.author_id),
                "deleted": state.deleted_at is not None,
                "geometry": Geometry.of(state.geometry),
            }
        )
        for state in states
    ]


@router.post("/restore")
def restore_sample(sample_id: Id, body: SampleRestore, access: Editing) -> Sample:
    """Make an earlier state the newest. With `revision`, a change since then answers 409."""
    row = revert_sample(access, sample_id, body.to_revision, body.revision)
    return show_samples(access.session, [row])[0]
