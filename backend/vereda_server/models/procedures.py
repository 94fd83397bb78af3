from sqlalchemy.orm import Mapped, mapped_column

from vereda_server.models.base import Binnable, InProject, Json


class StoredProcedure(InProject, Binnable):
    """The steps of a guided mapping, and what they read."""

    __tablename__ = "procedure"

    name: Mapped[str]
    inputs: Mapped[Json]
    """A `vereda_server.bindings.Binding` for each name that the steps use."""
    steps: Mapped[list[Json]]
    class_ids: Mapped[Json]
    """By the names that classes had when it was saved, so that the steps follow a renaming."""
    notes: Mapped[list[str]]
    revision: Mapped[int] = mapped_column(default=1)
