"""Reference samples have tables of their own, so no query for training samples can reach them."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.database.types import now
from vereda_server.models.base import NEVER_REUSE_IDS, Binnable, InProject, Json


class Reference(InProject, Binnable):
    __tablename__ = "reference_sample"

    name: Mapped[str]
    instructions: Mapped[str] = mapped_column(default="")
    map_id: Mapped[int | None] = mapped_column(ForeignKey("result.id", ondelete="SET NULL"))
    """The map that it was drawn from. The labels outlive it."""
    scene_id: Mapped[int | None] = mapped_column(ForeignKey("scene.id", ondelete="SET NULL"))
    design: Mapped[Json]
    points: Mapped[Json] = mapped_column(deferred=True)
    """Lists of `rows`, `columns` and `strata`. Like the design, they are written once."""
    legend: Mapped[Json]
    revision: Mapped[int] = mapped_column(default=0)
    """Counts the changes to its labels."""


class AtPoint:
    reference_id: Mapped[int] = mapped_column(ForeignKey("reference_sample.id", ondelete="CASCADE"))
    number: Mapped[int]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))


class Assignment(InProject, AtPoint):
    __tablename__ = "reference_assignment"
    __table_args__ = (UniqueConstraint("reference_id", "number", "user_id"), NEVER_REUSE_IDS)


class Label(InProject, AtPoint):
    __tablename__ = "reference_label"
    __table_args__ = (
        UniqueConstraint("reference_id", "number", "user_id", "source"),
        NEVER_REUSE_IDS,
    )

    source: Mapped[str]
    """Where it was given: "screen", "file", or "settlement", which overrules the others."""
    code: Mapped[int | None]
    """Null is unsure."""
    note: Mapped[str] = mapped_column(default="")
    updated_at: Mapped[datetime] = mapped_column(default=now)
