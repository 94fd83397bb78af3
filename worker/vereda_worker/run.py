"""One attempt at one job. Every write is conditional on its still being the current attempt."""

import logging
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import delete, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from vereda.engine import Context
from vereda.errors import UnreadableFile
from vereda_server.access import in_project
from vereda_server.database.types import now
from vereda_server.models import Job, Upload
from vereda_server.site import Site

logger = logging.getLogger(__name__)
_HEARTBEAT_S = 0.4  # also how soon progress shows, and a cancellation is noticed
_UPLOAD_GONE = "The upload was already imported, or has expired."


class Superseded(Exception):
    """The job was cancelled, or given to another attempt."""


class Run:
    def __init__(self, site: Site, job: Job) -> None:
        self.site, self.job, self.files = site, job, site.files(job.project_id)
        self.context = Context(report=self._report)
        self.outcome: dict[str, Any] = {}
        """Set it before `finishing` ends, for the client to read."""
        self._status = (0.0, "Starting")
        self._superseded = False

    @classmethod
    def claim(cls, site: Site, job_id: int, worker: str) -> "Run | None":
        """None if the job is taken, cancelled or done, as when a message comes twice."""
        claimed = update(Job).where(Job.id == job_id, Job.state == "queued")
        claimed = claimed.values(
            state="running",
            attempt=Job.attempt + 1,
            worker=worker,
            due_at=_lease_end(site),
            started_at=now(),
        )
        with site.session.begin() as session:
            job = session.scalar(claimed.returning(Job))
        return None if job is None else cls(site, job)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(_HEARTBEAT_S) and not self._superseded:
                progress, message = self._status
                try:
                    with self.site.session.begin() as session:
                        lease = _lease_end(self.site)
                        self._write(session, progress=progress, message=message, due_at=lease)
                except Superseded:
                    self._superseded = True
                except OperationalError as error:  # the lease outlasts a database restart
                    logger.warning("Job %s missed a heartbeat: %s", self.job.id, error.orig)

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    @contextmanager
    def finishing(self, spent_uploads: Sequence[int] = ()) -> Iterator[Session]:
        """One transaction that adds the job's rows and ends it, so both happen or neither."""
        with self.site.session.begin() as session:
            self._write(session, state="succeeded", progress=1, message="")
            yield session
            spent = delete(Upload).where(Upload.id.in_(spent_uploads)).returning(Upload.id)
            if set(session.scalars(spent)) != set(spent_uploads):  # another job was quicker
                raise UnreadableFile(_UPLOAD_GONE)
            ended = update(Job).where(Job.id == self.job.id)
            session.execute(ended.values(outcome=self.outcome or None, finished_at=now()))
        for upload_id in spent_uploads:
            self.files.upload(upload_id).unlink(missing_ok=True)

    def fail(self, reason: str) -> None:
        with self.site.session.begin() as session:
            self._write(session, state="failed", error=reason.replace("\0", ""), finished_at=now())

    @contextmanager
    def uploads(self, upload_ids: Sequence[int]) -> Iterator[list[Path]]:
        """The uploads under their own names, alone in a scratch folder, so sidecars are found."""
        with self.site.session() as session:
            query = in_project(Upload, self.job.project_id).where(Upload.id.in_(upload_ids))
            names = {upload.id: upload.filename for upload in session.scalars(query)}
        if names.keys() != set(upload_ids):
            raise UnreadableFile(_UPLOAD_GONE)
        with self.scratch() as folder:
            for upload_id, name in names.items():
                (folder / name).hardlink_to(self.files.upload(upload_id))
            yield [folder / names[upload_id] for upload_id in upload_ids]

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self.files.scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            dir=self.files.scratch, ignore_cleanup_errors=True
        ) as name:
            yield Path(name)

    def _report(self, share: float, activity: str) -> None:
        if self._superseded:
            raise Superseded
        self._status = (max(share, self._status[0]), activity)

    def _write(self, session: Session, **values: Any) -> None:
        mine = update(Job).filter_by(id=self.job.id, attempt=self.job.attempt, state="running")
        if session.scalar(mine.values(**values).returning(Job.id)) is None:
            raise Superseded


def _lease_end(site: Site) -> datetime:
    return now() + timedelta(seconds=site.settings.lease_seconds)
