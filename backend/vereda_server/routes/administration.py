import shutil
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import func, select

from vereda_server import models
from vereda_server.access import Administrator, Database, TheSite
from vereda_server.database.types import now
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Incoming, Outgoing
from vereda_server.jobs.submit import ACTIVE
from vereda_server.models import Task, Worker
from vereda_server.paging import Page, Paging
from vereda_server.quotas import server_quotas
from vereda_server.site import Site
from vereda_server.storage.cleanup import CleanupReport, clean_up
from vereda_server.storage.disk import bytes_in

router = APIRouter(prefix="/admin", tags=["Administration"])
Gigabytes = Annotated[float, Field(gt=0, le=1e9)]
MAX_JOBS = 200


class WorkerStatus(Outgoing):
    name: str
    queues: list[str]
    concurrency: int
    running: int
    last_seen: datetime
    silent: bool = Field(description="Whether it has not been heard from for a whole lease.")


class QueuedJob(Outgoing):
    id: int
    name: str
    queue: str
    state: str
    progress: float
    created_at: datetime
    project_id: int
    project: str
    user: str | None


class ServerStatus(Outgoing):
    workers: list[WorkerStatus]
    jobs: list[QueuedJob] = Field(description=f"The {MAX_JOBS} oldest unfinished ones.")
    unfinished_jobs: int
    disk_bytes: int
    free_bytes: int


class ProjectStorage(Outgoing):
    id: int
    name: str
    owners: list[str]
    deleted_at: datetime | None
    scene_bytes: int
    result_bytes: int
    total_bytes: int = Field(description="With uploads and the scratch files of running jobs.")
    quota_gb: float | None = Field(description="Its own. Null: the server's.")


class ProjectQuota(Incoming):
    quota_gb: Gigabytes | None


class ServerQuotas(Incoming):
    """Null is no limit."""

    project_gb: Gigabytes | None = None
    projects_per_user: Id | None = Field(default=None, description="That a user may own.")
    jobs_per_user: Id | None = Field(default=None, description="Unfinished, previews apart.")


class Cleanup(Incoming):
    project_id: Id | None = Field(default=None, description="Default: every project.")
    empty_bin: bool = Field(default=False, description="This cannot be undone.")
    older_than_days: int = Field(
        default=30, ge=0, le=36_500, description="What was deleted since stays in the bin."
    )


@router.get("/status")
def get_server_status(_: Administrator, session: Database, site: TheSite) -> ServerStatus:
    """The workers, the queue and the disk."""
    job, project, user = models.Job, models.Project, models.User
    held = select(Task.worker, func.count()).filter_by(state="running").group_by(Task.worker)
    running = dict(session.execute(held).all())
    heard_since = now() - timedelta(seconds=site.settings.lease_seconds)
    workers = [
        vars(row) | {"running": running.get(row.name, 0), "silent": row.last_seen < heard_since}
        for row in session.scalars(select(Worker).order_by(Worker.name))
    ]
    jobs = session.execute(
        select(job.id, job.name, job.queue, job.state, job.progress, job.created_at, job.project_id)
        .add_columns(project.name.label("project"), user.name.label("user"))
        .add_columns(func.count().over().label("total"))
        .join(project, project.id == job.project_id)
        .outerjoin(user, user.id == job.user_id)
        .where(job.state.in_(ACTIVE))
        .order_by(job.id)
        .limit(MAX_JOBS)
    ).all()
    disk = shutil.disk_usage(site.settings.data_dir)
    return ServerStatus(
        workers=[*map(WorkerStatus.model_validate, workers)],
        jobs=[*map(QueuedJob.model_validate, jobs)],
        unfinished_jobs=jobs[0].total if jobs else 0,
        disk_bytes=disk.total,
        free_bytes=disk.free,
    )


@router.get("/storage")
def list_storage(
    _: Administrator, session: Database, site: TheSite, paging: Paging
) -> Page[ProjectStorage]:
    """What each project holds on disk, those in the bin included."""
    return paging.page(session, select(models.Project), lambda rows: _storage(site, session, rows))


@router.patch("/storage/{project_id}")
def set_project_quota(
    project_id: Id, body: ProjectQuota, _: Administrator, session: Database, site: TheSite
) -> ProjectStorage:
    project = _find(session, project_id)
    project.quota_gb = body.quota_gb
    session.commit()
    return _storage(site, session, [project])[0]


@router.get("/quotas")
def get_quotas(_: Administrator, session: Database) -> ServerQuotas:
    return ServerQuotas.model_validate(server_quotas(session), from_attributes=True)


@router.patch("/quotas")
def change_quotas(body: ServerQuotas, user: Administrator, session: Database) -> ServerQuotas:
    session.add(quotas := server_quotas(session))
    for name, value in body.changes(*ServerQuotas.model_fields).items():
        setattr(quotas, name, value)
    session.commit()
    return get_quotas(user, session)


@router.post("/cleanup")
def clean_storage(
    body: Cleanup, _: Administrator, session: Database, site: TheSite
) -> CleanupReport:
    """Remove the stored files that nothing refers to, after emptying the bin if asked."""
    if body.project_id is not None:
        _find(session, body.project_id)
    session.commit()
    before = now() - timedelta(days=body.older_than_days) if body.empty_bin else None
    return clean_up(site, body.project_id, before)


def _find(session: Database, project_id: int) -> models.Project:
    if (project := session.get(models.Project, project_id)) is None:
        raise NotFound(f"There is no project {project_id}.")
    return project


def _storage(site: Site, session: Database, rows: Sequence[models.Project]) -> list[ProjectStorage]:
    owners: dict[int, list[str]] = {}
    owning = select(models.Member.project_id, models.User.name).join(models.User)
    for project_id, name in session.execute(owning.where(models.Member.role == "owner")):
        owners.setdefault(project_id, []).append(name)
    shown = []
    for row in rows:
        files = site.files(row.id)
        sizes = {folder: bytes_in(folder) for folder in files.folder.glob("*")}
        derived = {
            "owners": owners.get(row.id, []),
            "scene_bytes": sizes.get(files.scenes, 0),
            "result_bytes": sizes.get(files.store().folder, 0),
            "total_bytes": sum(sizes.values()),
        }
        shown.append(ProjectStorage.model_validate(vars(row) | derived))
    return shown
