"""Recover jobs whose worker or message was lost. Any number of sweepers may run at once."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, select, update

from vereda.formats.atomic import PARTIAL_SUFFIX
from vereda_server.database.types import now
from vereda_server.jobs.expiry import expire_previews
from vereda_server.jobs.parts import gather
from vereda_server.jobs.repeating import repeating
from vereda_server.jobs.submit import ACTIVE, RESEND_AFTER
from vereda_server.jobs.turns import held_count
from vereda_server.jobs.workers import live_workers
from vereda_server.logs import about
from vereda_server.models import Credential, Job, Part, Task, Upload, Worker
from vereda_server.site import Site
from vereda_server.storage.disk import idle

logger = logging.getLogger(__name__)
_AGAIN = "Waiting to try again"
_KEEP_LEFTOVERS = timedelta(days=1)
_KEEP_UPLOADS = timedelta(days=7)
_WORKER_DIED = (
    "The worker stopped in the middle of this job each time it tried, most likely for lack of "
    "memory. Try a smaller area or fewer bands, or give the worker more memory."
)


def sweep(site: Site) -> None:
    _take_back(site)
    with site.session() as session:
        split = session.scalars(select(Job.id).filter_by(state="running", worker=None)).all()
    for job_id in split:
        gather(site, job_id)
    _send_again(site)


def _take_back(site: Site) -> None:
    """Requeue what silent workers hold."""
    lapsed = Task.state == "running", Task.worker.is_not(None), Task.due_at <= now()
    with site.session.begin() as session:
        silent = session.execute(
            select(Task.id, Task.part_of, Task.worker, Task.lapses).where(*lapsed)
        )
        for task in silent.all():
            change: dict[str, Any] = {"state": "queued", "progress": 0, "message": _AGAIN}
            if task.lapses + 1 >= site.settings.max_attempts:
                change = {"state": "failed", "error": _WORKER_DIED, "finished_at": now()}
            taken = update(Task).where(Task.id == task.id, *lapsed).returning(Task.id)
            if session.scalar(taken.values(lapses=Task.lapses + 1, **change)):
                site.counters.add("vereda_lost_attempts_total")
                with about(job=task.part_of or task.id, worker=task.worker):
                    logger.warning("The worker fell silent. Its work is now %s", change["state"])


def _send_again(site: Site) -> None:
    """Wake as many workers as are idle. A busy one looks for more work when it has finished."""
    messages = []
    with site.session.begin() as session:
        waiting = Task.state == "queued", Task.due_at <= now()
        for queue in session.scalars(select(Task.queue).where(*waiting).distinct()).all():
            slots = sum(worker.concurrency for worker in live_workers(session, queue))
            idle = slots - held_count(session, queue) if slots else 1
            if idle > 0:
                put_off = update(Task).where(*waiting, Task.queue == queue).returning(Task.id)
                due = session.scalars(put_off.values(due_at=now() + RESEND_AFTER))
                messages += [(task_id, queue) for task_id in sorted(due)[-idle:]]
    for task_id, queue in messages:
        site.broker.send(task_id, queue)


def release_jobs_of(site: Site, worker: str) -> None:
    """End the leases of a worker that is known to be gone."""
    with site.session.begin() as session:
        held = update(Task).filter_by(state="running", worker=worker)
        session.execute(held.values(due_at=now()))


def tidy(site: Site) -> None:
    """Remove what expired, was abandoned, or was left by a killed worker."""
    site.broker.forget_delivered()
    with site.session.begin() as session:
        session.execute(delete(Credential).where(Credential.expires_at < now()))
        session.execute(delete(Worker).where(Worker.last_seen < now() - _KEEP_LEFTOVERS))
        unfinished = select(Job.id).where(Job.state.in_(ACTIVE))
        session.execute(delete(Part).where(Part.part_of.not_in(unfinished)))
        abandoned = delete(Upload).where(Upload.created_at < now() - _KEEP_UPLOADS)
        for upload_id, project_id in session.execute(
            abandoned.returning(Upload.id, Upload.project_id)
        ):
            site.files(project_id).upload(upload_id).unlink(missing_ok=True)
    projects = site.settings.data_dir / "projects"
    for leftover in [*projects.glob(f"*/*/.*{PARTIAL_SUFFIX}*"), *projects.glob("*/scratch/*")]:
        if idle(leftover, _KEEP_LEFTOVERS):
            with suppress(FileNotFoundError):  # its job, or another sweeper, has removed it
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
    expire_previews(site)


@contextmanager
def sweeping(site: Site) -> Iterator[None]:
    with (
        repeating("sweep", lambda: sweep(site), 1),
        repeating("tidy", lambda: tidy(site), 600),
        repeating("store the metrics", site.counters.flush, 10),
    ):
        yield
