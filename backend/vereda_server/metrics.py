"""Prometheus metrics. All come from the database, so every API process gives the same answer."""

import logging
import math
import re
import shutil
import time
from typing import get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vereda_server.counters import Counters, series
from vereda_server.database.types import now
from vereda_server.jobs.broker import Queue
from vereda_server.jobs.submit import ACTIVE
from vereda_server.jobs.workers import live_workers
from vereda_server.logs import about
from vereda_server.models import Counter, Task
from vereda_server.site import Site

logger = logging.getLogger(__name__)
_BUCKETS_S = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, math.inf)
_FAMILIES = {
    "vereda_requests_total": ("counter", "API requests, by route and status."),
    "vereda_request_seconds": ("histogram", "Time until the answer begins, by route."),
    "vereda_attempts_total": ("counter", "Attempts at jobs and parts, by how they ended."),
    "vereda_lost_attempts_total": ("counter", "Attempts whose worker fell silent."),
    "vereda_worked_seconds_total": ("counter", "Time spent on attempts."),
    "vereda_tasks": ("gauge", "Unfinished jobs and parts."),
    "vereda_oldest_queued_seconds": ("gauge", "Age of the oldest job or part that waits."),
    "vereda_workers": ("gauge", "Workers heard from in the last minute."),
    "vereda_worker_slots": ("gauge", "How many jobs they can run at once."),
    "vereda_disk_free_bytes": ("gauge", "Room left for the data folder."),
}


class MeasureRequests:
    """Count and log by route. Addresses are left out, because those of tiles carry signatures."""

    def __init__(self, app: ASGIApp, counters: Counters) -> None:
        self._app, self._counters = app, counters

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, answered = time.perf_counter(), False

        async def send_and_count(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                self._count(scope, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            await self._app(scope, receive, send_and_count)
        except Exception:
            if not answered:
                self._count(scope, 500, time.perf_counter() - began)
            raise

    def _count(self, scope: Scope, status: int, seconds: float) -> None:
        route, add = getattr(scope.get("route"), "name", None) or "other", self._counters.add
        add("vereda_requests_total", route=route, status=status)
        add("vereda_request_seconds_count", route=route)
        add("vereda_request_seconds_sum", seconds, route=route)
        for limit in _BUCKETS_S:
            shown = "+Inf" if limit == math.inf else limit
            add("vereda_request_seconds_bucket", seconds <= limit, route=route, le=shown)
        with about(route=route, status=status, seconds=round(seconds, 3)):
            logger.log(logging.WARNING if status >= 500 else logging.DEBUG, "Answered")


def exposition(site: Site, session: Session) -> str:
    """In Prometheus's text format."""
    site.counters.flush()
    values = {row.series: row.value for row in session.scalars(select(Counter))}
    values |= _queues(session)
    values["vereda_disk_free_bytes"] = shutil.disk_usage(site.settings.data_dir).free
    lines, names = [], sorted(values, key=_in_order)
    for family, (kind, meaning) in _FAMILIES.items():
        lines += [f"# HELP {family} {meaning}", f"# TYPE {family} {kind}"]
        own = re.compile(rf"{family}(_bucket|_sum|_count)?\b")
        lines += [f"{name} {values[name]}" for name in names if own.match(name)]
    return "\n".join(lines) + "\n"


def _queues(session: Session) -> dict[str, float]:
    found: dict[str, float] = {}
    for queue in get_args(Queue):
        for state in ACTIVE:
            tasks = select(func.count(Task.id), func.min(Task.created_at))
            count, oldest = session.execute(tasks.filter_by(queue=queue, state=state)).one()
            found[series("vereda_tasks", queue=queue, state=state)] = count
            if state == "queued":
                age = (now() - oldest).total_seconds() if count else 0
                found[series("vereda_oldest_queued_seconds", queue=queue)] = age
        workers = live_workers(session, queue)
        found[series("vereda_workers", queue=queue)] = len(workers)
        found[series("vereda_worker_slots", queue=queue)] = sum(w.concurrency for w in workers)
    return found


def _in_order(name: str) -> tuple[str, float]:
    """A histogram's buckets must rise."""
    head, _, limit = name.partition(',le="')
    return head, float(limit.removesuffix('"}') or 0)
