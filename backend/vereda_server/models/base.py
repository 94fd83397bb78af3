from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, Double, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from vereda_server.database.types import Moment, now

Json = dict[str, Any]
# Ids name files and cached tiles, so SQLite must never hand one out twice.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        datetime: Moment,
        Json: JSON(none_as_null=True),
        list[Json]: JSON(none_as_null=True),
        list[str]: JSON,
        list[float]: JSON(none_as_null=True),
    }


class Record(Base):
    __abstract__ = True
    __table_args__: Any = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-3)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


class InProject(Record):
    __abstract__ = True

    project_id: Mapped[int] = mapped_column(
        ForeignKey("project.id", ondelete="CASCADE"), index=True, sort_order=-2
    )


class Binnable:
    """Deleting only sets the time, so that it can be undone."""

    deleted_at: Mapped[datetime | None]


def spatial_index(table: str, column: str) -> Index:
    index = Index(f"ix_{table}_{column}_gist", column, postgresql_using="gist")
    return index.ddl_if(dialect="postgresql")
