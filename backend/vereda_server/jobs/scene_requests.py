"""The three ways in which imagery arrives."""

from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

from vereda.formats.options import ImportOptions
from vereda_server.fields import Id, Name, Prose
from vereda_server.jobs.requests import JobRequest


def _ordered(box: list[float]) -> list[float]:
    west, south, east, north = box
    if not (-180 <= west < east <= 180 and -90 <= south < north <= 90):
        raise ValueError("give west, south, east and north, in degrees")
    return box


Bounds = Annotated[list[float], Field(min_length=4, max_length=4), AfterValidator(_ordered)]


class SceneImport(JobRequest, ImportOptions):
    model_config = ConfigDict(defer_build=False)  # FastAPI needs the schema at once

    name: Name | None = Field(default=None, description="By default, taken from the files.")


class ImportScene(SceneImport):
    """Images, products and archives. Single-band files of the same ground become one scene."""

    kind = "import_scene"

    upload_ids: list[Id] = Field(min_length=1, max_length=2000)


class ImportServerFiles(SceneImport):
    kind = "import_server_files"

    paths: list[Prose] = Field(
        min_length=1, max_length=2000, description="Files or folders, within the import folder."
    )


class ImportStacItem(SceneImport):
    kind = "import_stac_item"

    catalogue: Prose
    collection: Name
    item: Name
    bounds: Bounds = Field(description="The window to fetch: west, south, east and north.")
