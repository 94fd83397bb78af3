"""Jobs as the API shows them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from vereda_server import models
from vereda_server.access import Access
from vereda_server.fields import Outgoing
from vereda_server.jobs.broker import Queue
from vereda_server.jobs.requests import JobRequest
from vereda_server.jobs.submit import submit
from vereda_server.results import Result, show_results


class Job(Outgoing):
    id: int
    kind: str
    name: str
    queue: Queue
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    progress: float = Field(description="From 0 to 1.")
    message: str
    error: str | None
    outcome: dict[str, Any] | None
    results: list[Result] = Field(default_factory=list)
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


def show_jobs(access: Access, rows: Sequence[models.Job]) -> list[Job]:
    jobs = {row.id: Job.model_validate(row) for row in rows}
    if done := [row.id for row in rows if row.state == "succeeded"]:
        query = access.all(models.Result).where(models.Result.job_id.in_(done))
        made = access.session.scalars(query.order_by(models.Result.id)).all()
        for result in show_results(access, made):
            jobs[result.job_id].results.append(result)
    return list(jobs.values())


def start(access: Access, request: JobRequest, name: str) -> Job:
    return Job.model_validate(submit(access, request, name))
