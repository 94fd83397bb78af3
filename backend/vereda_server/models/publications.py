from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.database.types import now
from vereda_server.models.base import InProject


class Publication(InProject):
    """A map's report, which anyone with the link may read. Withdrawing deletes the row."""

    __tablename__ = "publication"

    result_id: Mapped[int] = mapped_column(ForeignKey("result.id", ondelete="CASCADE"), unique=True)
    page: Mapped[str] = mapped_column(deferred=True)
    """The whole report as it was published, so that serving it reads nothing else."""
    published_at: Mapped[datetime] = mapped_column(default=now)
