from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.database.types import Geometry, now
from vereda_server.models.base import (
    NEVER_REUSE_IDS,
    Base,
    Binnable,
    InProject,
    Json,
    spatial_index,
)


class SampleSet(InProject, Binnable):
    __tablename__ = "sample_set"

    name: Mapped[str]
    purpose: Mapped[str]
    design: Mapped[Json | None]
    """How a reference sample was drawn."""
    valid_from: Mapped[date | None]
    valid_to: Mapped[date | None]
    revision: Mapped[int] = mapped_column(default=0)
    """The project's revision when its samples last changed."""


class SampleState(Binnable):
    """What an edit can change."""

    set_id: Mapped[int] = mapped_column(ForeignKey("sample_set.id", ondelete="CASCADE"), index=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("legend_class.id"), index=True)
    name: Mapped[str | None]
    geometry: Mapped[Any] = mapped_column(Geometry)
    author_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    updated_at: Mapped[datetime] = mapped_column(default=now)


class Sample(InProject, SampleState):
    __tablename__ = "sample"
    __table_args__ = (
        UniqueConstraint("project_id", "client_key"),
        Index(None, "project_id", "changed_in"),
        spatial_index("sample", "geometry"),
        NEVER_REUSE_IDS,
    )

    revision: Mapped[int] = mapped_column(default=1)
    changed_in: Mapped[int]
    """The project's revision at its last change."""
    client_key: Mapped[str | None]
    """Lets a client send a new sample again after a lost answer."""
    purged: Mapped[bool] = mapped_column(default=False)
    """Emptied from the bin. The blank row stays, to tell whoever catches up that it is gone."""
    # The bounding box, which SQLite filters on in place of a spatial index.
    west: Mapped[float]
    south: Mapped[float]
    east: Mapped[float]
    north: Mapped[float]


class SampleRevision(Base, SampleState):
    """An earlier state of a sample."""

    __tablename__ = "sample_revision"

    sample_id: Mapped[int] = mapped_column(
        ForeignKey("sample.id", ondelete="CASCADE"), primary_key=True
    )
    revision: Mapped[int] = mapped_column(primary_key=True)
