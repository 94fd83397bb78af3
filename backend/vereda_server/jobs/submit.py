"""The API's side of a job: start it, or cancel it."""

from datetime import timedelta

from sqlalchemy import func, select, update

from vereda.errors import LimitExceeded
from vereda_server.access import Access
from vereda_server.database.types import now
from vereda_server.jobs.requests import JobRequest
from vereda_server.models import Job

ACTIVE = ("queued", "running")
RESEND_AFTER = timedelta(seconds=5)
MAX_ACTIVE_JOBS = 1000


def submit(access: Access, request: JobRequest, name: str) -> Job:
    active = select(func.count()).where(Job.user_id == access.user.id, Job.state.in_(ACTIVE))
    if access.session.scalars(active).one() >= MAX_ACTIVE_JOBS:
        raise LimitExceeded(f"You have {MAX_ACTIVE_JOBS:,} unfinished jobs. Wait, or cancel some.")
    job = Job(
        project_id=access.project.id,
        user_id=access.user.id,
        kind=request.kind,
        name=name,
        queue=request.queue,
        request=request.model_dump(mode="json"),
        due_at=now() + RESEND_AFTER,
    )
    access.session.add(job)
    access.session.commit()  # first, or a quick worker would find no row
    access.site.broker.send(job.id, job.queue)
    return job


def cancel(access: Access, job: Job) -> None:
    """The worker finds out at its next heartbeat, and can publish nothing from now on."""
    unfinished = update(Job).where(Job.id == job.id, Job.state.in_(ACTIVE))
    access.session.execute(unfinished.values(state="cancelled", finished_at=now()))
    access.session.commit()
    access.session.refresh(job)
