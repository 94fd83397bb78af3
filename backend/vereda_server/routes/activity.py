"""What a workspace asks every few seconds. It answers at once, so nothing is held open."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import select

from vereda.engine.context import digest
from vereda_server import accounts
from vereda_server.access import Access, Reading, Role
from vereda_server.fields import Outgoing
from vereda_server.jobs.schemas import Job as ShownJob
from vereda_server.jobs.submit import ACTIVE
from vereda_server.models import Job, LegendEntry, Result, Sample, SampleSet, Scene

router = APIRouter(prefix="/projects/{project_id}", tags=["Projects"])
MAX_SAMPLES = 1000
MAX_JOBS = 20


class ChangedSample(Outgoing):
    id: int
    revision: int
    deleted: bool


class JobUnderWay(ShownJob):
    user_id: int | None
    user: str | None


class ProjectActivity(Outgoing):
    revision: int = Field(description="Pass it as `since` next time.")
    samples: list[ChangedSample] | None = Field(
        description=f"Null without `since`, or past {MAX_SAMPLES:,}: list them all again."
    )
    versions: dict[str, str] = Field(
        description="For classes, sample-sets, scenes and results: a text that changes with them."
    )
    jobs: list[JobUnderWay] = Field(description=f"The {MAX_JOBS} oldest, previews apart.")
    role: Role


@router.get("/activity")
def get_activity(
    access: Reading, since: Annotated[int | None, Query(ge=0, lt=2**31)] = None
) -> ProjectActivity:
    """What has changed in the project, whoever changed it."""
    # The revision was read first, so a change in between is told twice, and never missed.
    return ProjectActivity(
        revision=access.project.revision,
        samples=None if since is None else _samples(access, since),
        versions=_versions(access),
        jobs=_jobs(access),
        role=access.role,
    )


def _samples(access: Access, since: int) -> list[ChangedSample] | None:
    if since > access.project.revision:  # the server was restored from a backup
        return None
    query = select(Sample.id, Sample.revision, Sample.deleted_at.is_not(None).label("deleted"))
    query = query.where(Sample.project_id == access.project.id, Sample.changed_in > since)
    rows = access.session.execute(query.limit(MAX_SAMPLES + 1)).all()
    return None if len(rows) > MAX_SAMPLES else [ChangedSample.model_validate(row) for row in rows]


def _versions(access: Access) -> dict[str, str]:
    def version(model: Any, *names: str, **filters: Any) -> str:
        columns = (getattr(model, name) for name in ("id", "name", *names))
        query = access.all(model).filter_by(**filters).with_only_columns(*columns)
        return digest(
            [repr(tuple(row)) for row in access.session.execute(query.order_by(model.id))]
        )

    return {
        "classes": version(LegendEntry, "code", "colour", "parent_id"),
        "sample-sets": version(SampleSet, "purpose", "valid_from", "valid_to"),
        "scenes": version(Scene, "description", "proposed_border"),
        "results": version(Result, live=False),
    }


def _jobs(access: Access) -> list[JobUnderWay]:
    query = access.all(Job).where(Job.state.in_(ACTIVE), Job.queue == "long").order_by(Job.id)
    rows = access.session.scalars(query.limit(MAX_JOBS)).all()
    names = accounts.names_of(access.session, (row.user_id for row in rows)) if rows else {}
    return [
        JobUnderWay.model_validate(vars(row) | {"user": names.get(row.user_id)}) for row in rows
    ]
