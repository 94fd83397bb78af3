from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.models.base import NEVER_REUSE_IDS, Base, Binnable, InProject, Json


class Task(InProject):
    """The truth about a piece of work: a job, or a part of one. Messages only wake workers."""

    __tablename__ = "job"
    __table_args__ = (
        UniqueConstraint("user_id", "idempotency_key"),
        Index(None, "user_id", "queue", "started_at"),  # whose turn it is
        NEVER_REUSE_IDS,
    )
    __mapper_args__: Any = {"polymorphic_on": "level"}  # noqa: RUF012

    level: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    kind: Mapped[str]
    name: Mapped[str]
    queue: Mapped[str]
    request: Mapped[Json]
    idempotency_key: Mapped[str | None]
    idempotency_digest: Mapped[str | None]
    """Of the HTTP request that came with the key."""
    state: Mapped[str] = mapped_column(default="queued", index=True)
    attempt: Mapped[int] = mapped_column(default=0)
    lapses: Mapped[int] = mapped_column(default=0)
    """How many attempts ended with a silent worker."""
    worker: Mapped[str | None]
    """None for a running job whose parts are being worked on."""
    due_at: Mapped[datetime]
    """When the sweeper steps in: a running job's lease ends, or a queued one is sent again."""
    progress: Mapped[float] = mapped_column(default=0)
    message: Mapped[str] = mapped_column(default="")
    error: Mapped[str | None]
    outcome: Mapped[Json | None]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    splits: Mapped[list[Json] | None]
    """What a job has handed out in parts so far, and where each lies on its progress bar."""
    part_of: Mapped[int | None] = mapped_column(
        ForeignKey("job.id", ondelete="CASCADE"), index=True
    )
    size: Mapped[int] = mapped_column(default=1)
    """How many blocks or cells a part has, which is its weight in the job's progress."""


class Job(Task):
    """What a user asked for. Queries for jobs never see parts."""

    __mapper_args__: Any = {"polymorphic_identity": "job"}  # noqa: RUF012


class Part(Task):
    """A share of a job that any worker may take. It is deleted once the job goes on."""

    __mapper_args__: Any = {"polymorphic_identity": "part"}  # noqa: RUF012


class Worker(Base):
    """A worker process. It keeps its own row fresh, and removes it when it stops."""

    __tablename__ = "worker"

    name: Mapped[str] = mapped_column(primary_key=True)
    """As in `Job.worker`."""
    queues: Mapped[list[str]]
    concurrency: Mapped[int]
    started_at: Mapped[datetime]
    last_seen: Mapped[datetime]


class Counter(Base):
    """A metric's total over every process."""

    __tablename__ = "counter"

    series: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[float]


class Result(InProject, Binnable):
    """One output of a job, with all that is needed to explain it and to compute it again."""

    __tablename__ = "result"

    job_id: Mapped[int] = mapped_column(ForeignKey("job.id", ondelete="CASCADE"), index=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("result.id"), index=True)
    name: Mapped[str]
    kind: Mapped[str]
    step: Mapped[str]
    key: Mapped[str]
    live: Mapped[bool]
    """Whether its pixels are computed on demand instead of being stored."""
    plan: Mapped[Json]
    """A `vereda_server.plans.Plan`: the recipe, and its inputs as they were."""
    bounds: Mapped[list[float] | None]
    bands: Mapped[list[Json] | None]
    legend: Mapped[list[Json] | None]
    table: Mapped[Json | None] = mapped_column("figures")
    notes: Mapped[list[str]]
