from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.database.types import Geometry
from vereda_server.models.base import NEVER_REUSE_IDS, Binnable, InProject, Record


class Project(Record, Binnable):
    __tablename__ = "project"

    name: Mapped[str]
    description: Mapped[str] = mapped_column(default="")
    example: Mapped[str | None] = mapped_column(unique=True)
    """Which example it is, if any. Everyone who is signed in may view those."""
    area: Mapped[Any] = mapped_column(Geometry, nullable=True)
    quota_gb: Mapped[float | None]
    """In place of the server's quota."""
    revision: Mapped[int] = mapped_column(default=0)
    """Counts changes to samples and classes. Raising it takes the project's lock."""


class Member(InProject):
    __tablename__ = "member"
    __table_args__ = (UniqueConstraint("user_id", "project_id"), NEVER_REUSE_IDS)

    user_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"))
    role: Mapped[str]


class LegendEntry(InProject, Binnable):
    __tablename__ = "legend_class"

    code: Mapped[int]
    name: Mapped[str]
    colour: Mapped[str]
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("legend_class.id"))
