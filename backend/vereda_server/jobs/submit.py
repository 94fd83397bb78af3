"""The API's side of a job: start it, or cancel it."""

import shutil
from datetime import timedelta

from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from vereda.errors import LimitExceeded, UnsuitableInput
from vereda_server import quotas
from vereda_server.access import Access
from vereda_server.database.types import now
from vereda_server.jobs.requests import JobRequest
from vereda_server.models import Job, Part

ACTIVE = ("queued", "running")
RESEND_AFTER = timedelta(seconds=5)
MAX_ACTIVE_JOBS = 1000
KEYED = "idempotency"
"""Where in `Session.info` a request leaves the idempotency columns of its job."""


def submit(access: Access, request: JobRequest, name: str) -> Job:
    active = select(func.count(Job.id)).where(Job.user_id == access.user.id, Job.state.in_(ACTIVE))
    if access.session.scalars(active).one() >= MAX_ACTIVE_JOBS:
        raise LimitExceeded(f"You have {MAX_ACTIVE_JOBS:,} unfinished jobs. Wait, or cancel some.")
    quotas.check_job(access, request.queue, request.takes_space)
    job = Job(
        project_id=access.project.id,
        user_id=access.user.id,
        kind=request.kind,
        name=name,
        queue=request.queue,
        request=request.model_dump(mode="json"),
        due_at=now() + RESEND_AFTER,
        **access.session.info.pop(KEYED, {}),
    )
    access.session.add(job)
    try:
        access.session.commit()  # first, or a quick worker would find no row
    except IntegrityError:
        access.session.rollback()
        earlier = keyed_job(
            access.session, job.user_id, job.idempotency_key, job.idempotency_digest
        )
        if earlier is None:
            raise
        return earlier  # a retry overtook this request
    access.site.broker.send(job.id, job.queue)
    return job


def keyed_job(
    session: Session, user_id: int | None, key: str | None, digest: str | None
) -> Job | None:
    """The job that this user's request has already started."""
    if key is None:
        return None
    job = session.scalar(select(Job).filter_by(user_id=user_id, idempotency_key=key))
    if job is not None and job.idempotency_digest != digest:
        raise UnsuitableInput(
            f"This Idempotency-Key started job {job.id} with another request. Use a new key."
        )
    return job


def cancel(access: Access, job: Job) -> None:
    """The worker finds out at its next heartbeat, and can publish nothing from now on."""
    unfinished = update(Job).where(Job.id == job.id, Job.state.in_(ACTIVE))
    access.session.execute(unfinished.values(state="cancelled", finished_at=now()))
    access.session.execute(delete(Part).filter_by(part_of=job.id))
    access.session.commit()
    access.session.refresh(job)
    shutil.rmtree(access.files.parts(job.id), ignore_errors=True)
