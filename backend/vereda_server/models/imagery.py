from typing import Any

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.database.types import Geometry
from vereda_server.models.base import NEVER_REUSE_IDS, Binnable, InProject, Json, spatial_index


class Upload(InProject):
    """A file on its way in. How much has arrived is the size of the file itself."""

    __tablename__ = "upload"

    filename: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)


class Scene(InProject, Binnable):
    """A stored COG. Its pixels never change; what they mean can be corrected."""

    __tablename__ = "scene"
    __table_args__ = (spatial_index("scene", "footprint"), NEVER_REUSE_IDS)

    name: Mapped[str]
    digest: Mapped[str]
    footprint: Mapped[Any] = mapped_column(Geometry)
    crs: Mapped[str]
    width: Mapped[int]
    height: Mapped[int]
    pixel_size_m: Mapped[float]
    description: Mapped[Json]
    """A `vereda_server.scenes.SceneDescription`: the date, and what each band means."""
    proposed_border: Mapped[float | None]
    """The value that seems to fill an empty border, until the user has said whether it does."""
    notes: Mapped[list[str]]
