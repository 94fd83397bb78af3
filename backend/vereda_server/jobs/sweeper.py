"""Recover jobs whose worker or message was lost. Any number of sweepers may run at once."""

import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import delete, select, update

from vereda.formats.atomic import PARTIAL_SUFFIX
from vereda_server.database.types import now
from vereda_server.jobs.expiry import expire_previews
from vereda_server.jobs.submit import RESEND_AFTER
from vereda_server.models import Credential, Job, Upload
from vereda_server.site import Site

logger = logging.getLogger(__name__)
_LONGEST_RESEND = timedelta(minutes=5)
_KEEP_LEFTOVERS = timedelta(days=1)
_KEEP_UPLOADS = timedelta(days=7)
_WORKER_DIED = (
    "The worker stopped in the middle of this job each time it tried, most likely for lack of "
    "memory. Try a smaller area or fewer bands, or give the worker more memory."
)


def sweep(site: Site) -> None:
    with site.session.begin() as session:
        lapsed = update(Job).where(Job.state == "running", Job.due_at <= now())
        spent = lapsed.where(Job.attempt >= site.settings.max_attempts)
        session.execute(spent.values(state="failed", error=_WORKER_DIED, finished_at=now()))
        session.execute(lapsed.values(state="queued", progress=0, message="Waiting to try again"))
        waiting = Job.state == "queued", Job.due_at <= now()
        due = session.execute(select(Job.id, Job.queue, Job.created_at).where(*waiting)).all()
        for job in due:
            pause = min(max((now() - job.created_at) / 2, RESEND_AFTER), _LONGEST_RESEND)
            session.execute(
                update(Job).where(Job.id == job.id, *waiting).values(due_at=now() + pause)
            )
    for job in due:
        site.broker.send(job.id, job.queue)


def release_jobs_of(site: Site, worker: str) -> None:
    """End the leases of a worker that is known to be gone."""
    with site.session.begin() as session:
        held = update(Job).where(Job.state == "running", Job.worker == worker)
        session.execute(held.values(due_at=now()))


def tidy(site: Site) -> None:
    """Remove what expired, was abandoned, or was left by a killed worker."""
    site.broker.forget_delivered()
    with site.session.begin() as session:
        session.execute(delete(Credential).where(Credential.expires_at < now()))
        abandoned = delete(Upload).where(Upload.created_at < now() - _KEEP_UPLOADS)
        for upload_id, project_id in session.execute(
            abandoned.returning(Upload.id, Upload.project_id)
        ):
            site.files(project_id).upload(upload_id).unlink(missing_ok=True)
    projects = site.settings.data_dir / "projects"
    for leftover in [*projects.glob(f"*/*/.*{PARTIAL_SUFFIX}*"), *projects.glob("*/scratch/*")]:
        if leftover.stat().st_mtime < (now() - _KEEP_LEFTOVERS).timestamp():
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
    expire_previews(site)


@contextmanager
def sweeping(site: Site) -> Iterator[None]:
    stop = threading.Event()

    def keep_sweeping() -> None:
        turn = 0
        while not stop.wait(1):
            try:
                sweep(site)
                if turn % 600 == 0:
                    tidy(site)
            except Exception as error:  # the database may be restarting
                logger.warning("The sweeper will try again: %s", error)
            turn += 1

    thread = threading.Thread(target=keep_sweeping, name="sweeper", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
