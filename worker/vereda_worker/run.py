"""One attempt at one job. Every write is conditional on its still being the current attempt."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NoReturn

from sqlalchemy import delete, func, literal, update
from sqlalchemy.orm import Session

from vereda.engine import Context
from vereda.errors import UnreadableFile
from vereda_server.access import in_project
from vereda_server.database.types import Moment, now
from vereda_server.jobs.parts import add_parts
from vereda_server.jobs.repeating import repeating
from vereda_server.jobs.requests import RunPart
from vereda_server.jobs.turns import next_in_turn
from vereda_server.models import Task, Upload
from vereda_server.site import Site

_HEARTBEAT_S = 0.4  # also how soon progress shows, and a cancellation is noticed
_MOST_OVERDUE = 12  # times `quick_seconds`: a job then leaves its queue even if nobody waits
_MOVED = "Too long for a preview, so waiting with the long jobs"
_UPLOAD_GONE = "The upload was already imported, or has expired."


class Superseded(Exception):
    """This attempt is over: the job was cancelled, given to another attempt, or handed on."""


class Overstayed(Exception):
    """A job on a queue for short work has to make way."""


class Run:
    def __init__(self, site: Site, job: Task) -> None:
        self.site, self.job, self.files = site, job, site.files(job.project_id)
        self.context = Context(report=self._report)
        self.outcome: dict[str, Any] = {}
        """Set it before `finishing` ends, for the client to read."""
        self.ending = "stopped"
        """How the attempt ended, for the log and the metrics."""
        self._status = (job.progress, job.message if job.splits else "Starting")
        self._began = time.monotonic()
        self._superseded = self._overstayed = False

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @classmethod
    def claim(cls, site: Site, job_id: int, worker: str) -> "Run | None":
        """None if the job is taken, cancelled or done, as when a message comes twice."""
        claimed = update(Task).filter_by(id=job_id, state="queued")
        claimed = claimed.values(
            state="running",
            attempt=Task.attempt + 1,
            worker=worker,
            due_at=_lease_end(site),
            started_at=func.coalesce(Task.started_at, literal(now(), Moment)),
        )
        with site.session.begin() as session:
            job = session.scalar(claimed.returning(Task))
        return None if job is None else cls(site, job)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        # The lease outlasts the beats that are missed while the database restarts.
        with repeating("renew the lease", self._beat, _HEARTBEAT_S):
            yield

    def _beat(self) -> None:
        if self.seconds < _HEARTBEAT_S or self._superseded:
            return
        progress, message = self._status
        try:
            with self.site.session.begin() as session:
                lease = _lease_end(self.site)
                self._write(session, progress=progress, message=message, due_at=lease)
                overdue = self.seconds / self.site.settings.quick_seconds
                if self.job.queue != "long" and overdue > 1:
                    in_the_way = next_in_turn(session, self.job.queue) is not None
                    self._overstayed = in_the_way or overdue > _MOST_OVERDUE
        except Superseded:
            self._superseded = True

    def move_to_long_queue(self) -> None:
        """What it has fitted so far is stored, so it goes on from there."""
        with self.site.session.begin() as session:
            self._write(session, state="queued", queue="long", message=_MOVED, due_at=now())
        self.ending = "moved"
        self.site.broker.send(self.job.id, "long")

    def split(self, label: str, parts: Sequence[RunPart], context: Context) -> NoReturn:
        """Leave the job to these parts. It is queued again once they have all succeeded."""
        start, end = context.span
        record = {"label": label, "start": start, "end": end}
        with self.site.session.begin() as session:
            splits = [*(self.job.splits or []), record]
            self._write(
                session, worker=None, splits=splits, progress=start, message=context.activity
            )
            to_wake = add_parts(session, self.job, parts)
        self.ending = "split"
        for part_id in to_wake:
            self.site.broker.send(part_id, self.job.queue)
        raise Superseded

    @contextmanager
    def finishing(self, spent_uploads: Sequence[int] = ()) -> Iterator[Session]:
        """One transaction that adds the job's rows and ends it, so both happen or neither."""
        with self.site.session.begin() as session:
            self._write(session, state="succeeded", progress=1, message="")
            yield session
            spent = delete(Upload).where(Upload.id.in_(spent_uploads)).returning(Upload.id)
            if set(session.scalars(spent)) != set(spent_uploads):  # another job was quicker
                raise UnreadableFile(_UPLOAD_GONE)
            ended = update(Task).filter_by(id=self.job.id)
            session.execute(ended.values(outcome=self.outcome or None, finished_at=now()))
        self.ending = "succeeded"
        for upload_id in spent_uploads:
            self.files.upload(upload_id).unlink(missing_ok=True)

    def fail(self, reason: str) -> None:
        with self.site.session.begin() as session:
            self._write(session, state="failed", error=reason.replace("\0", ""), finished_at=now())
        self.ending = "failed"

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
        if self._overstayed:
            raise Overstayed
        self._status = (max(share, self._status[0]), activity)

    def _write(self, session: Session, **values: Any) -> None:
        mine = update(Task).filter_by(
            id=self.job.id, attempt=self.job.attempt, state="running", worker=self.job.worker
        )
        if session.scalar(mine.values(**values).returning(Task.id)) is None:
            raise Superseded


def _lease_end(site: Site) -> datetime:
    return now() + timedelta(seconds=site.settings.lease_seconds)
