from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.models.base import Binnable, InProject, Json


class Job(InProject):
    """The truth about a piece of work. A queue message carries only its id."""

    __tablename__ = "job"

    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    kind: Mapped[str]
    name: Mapped[str]
    queue: Mapped[str]
    request: Mapped[Json]
    state: Mapped[str] = mapped_column(default="queued", index=True)
    attempt: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    due_at: Mapped[datetime]
    """When the sweeper steps in: a running job's lease ends, or a queued one is sent again."""
    progress: Mapped[float] = mapped_column(default=0)
    message: Mapped[str] = mapped_column(default="")
    error: Mapped[str | None]
    outcome: Mapped[Json | None]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]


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
