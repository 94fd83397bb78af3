from sqlalchemy.orm import Mapped

from vereda_server.models.base import InProject, Json


class SavedTemplate(InProject):
    """A recipe that is kept to run on other scenes."""

    __tablename__ = "saved_template"

    name: Mapped[str]
    recipe: Mapped[Json]
