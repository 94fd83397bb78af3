"""Which workers there are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from vereda_server.database.types import now
from vereda_server.jobs.repeating import repeating
from vereda_server.models import Worker
from vereda_server.site import Site

SILENT_AFTER = timedelta(seconds=60)
_REPORT_S = 10


def live_workers(session: Session, queue: str | None = None) -> list[Worker]:
    heard = select(Worker).where(Worker.last_seen > now() - SILENT_AFTER).order_by(Worker.name)
    return [worker for worker in session.scalars(heard) if queue in (None, *worker.queues)]


@contextmanager
def present(site: Site, name: str, queues: Sequence[str], concurrency: int) -> Iterator[None]:
    """Keep this process's row in the table of workers."""
    facts = {"name": name, "queues": list(queues), "concurrency": concurrency, "started_at": now()}

    def report() -> None:
        with site.session.begin() as session:
            session.merge(Worker(**facts, last_seen=now()))
        site.counters.flush()

    try:
        with repeating("report in", report, _REPORT_S):
            yield
    finally:
        with suppress(OperationalError), site.session.begin() as session:
            session.execute(delete(Worker).filter_by(name=name))
