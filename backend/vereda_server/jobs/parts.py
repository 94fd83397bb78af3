"""A split job holds no worker. Its parts run, and whoever sees them all done queues it again."""

import shutil
from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from vereda_server.database.types import now
from vereda_server.jobs.requests import RunPart
from vereda_server.jobs.submit import RESEND_AFTER
from vereda_server.jobs.workers import live_workers
from vereda_server.models import Job, Part, Task
from vereda_server.site import Site


def add_parts(session: Session, job: Task, requests: Sequence[RunPart]) -> list[int]:
    """Returns the parts to send: one for each job that the workers can run at once."""
    parts = [
        Part(
            project_id=job.project_id,
            user_id=job.user_id,
            part_of=job.id,
            kind=request.kind,
            name=job.name,
            queue=job.queue,
            request=request.model_dump(mode="json"),
            size=request.size,
            due_at=now() + RESEND_AFTER,
        )
        for request in requests
    ]
    session.add_all(parts)
    session.flush()
    slots = sum(worker.concurrency for worker in live_workers(session, job.queue))
    return [part.id for part in parts[: slots or 1]]


def gather(site: Site, job_id: int) -> None:
    """Give a split job its parts' progress, and their end once they have one."""
    waiting = Job.id == job_id, Job.state == "running", Job.worker.is_(None)
    with site.session() as session:
        facts = Job.attempt, Job.splits, Job.queue, Job.project_id
        job = session.execute(select(*facts).where(*waiting)).first()
        own = select(Part.state, Part.progress, Part.size, Part.error).where(Part.part_of == job_id)
        parts = session.execute(own.order_by(Part.id)).all()
        if job is None:
            return
        # The attempt shows that the parts were read while the job still waited for them.
        change = update(Job).where(*waiting, Job.attempt == job.attempt).returning(Job.id)
        done = sum(p.progress * p.size for p in parts) / (sum(p.size for p in parts) or 1)
        start, end = job.splits[-1]["start"], job.splits[-1]["end"]
        change = change.values(progress=start + done * (end - start))
        errors = [part.error for part in parts if part.state == "failed"]
        ended = bool(errors) or all(part.state == "succeeded" for part in parts)
        if errors:
            change = change.values(state="failed", error=errors[0], finished_at=now())
        elif ended:
            change = change.values(state="queued", due_at=now() + RESEND_AFTER)
        if ended := session.scalar(change) is not None and ended:
            session.execute(delete(Part).filter_by(part_of=job_id))
        session.commit()
    if ended and errors:
        shutil.rmtree(site.files(job.project_id).parts(job_id), ignore_errors=True)
    elif ended:
        site.broker.send(job_id, job.queue)
