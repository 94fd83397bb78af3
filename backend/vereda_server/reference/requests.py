"""The jobs that draw a reference sample and read labels for it."""

from typing import Literal

from pydantic import ConfigDict, Field

from vereda.assess.design import DesignOptions
from vereda.engine.legend import MAX_CLASSES, Code
from vereda_server.fields import Id, Incoming, Name, Prose
from vereda_server.jobs.broker import Queue
from vereda_server.jobs.requests import LightRequest
from vereda_server.jobs.sample_requests import SampleFile


class DesignRequest(Incoming, DesignOptions):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body that is built late

    map_id: Id = Field(description="The class map to sample. Its classes are the strata.")

    @property
    def options(self) -> DesignOptions:
        return DesignOptions(**{name: getattr(self, name) for name in DesignOptions.model_fields})


class DrawReference(LightRequest, DesignRequest):
    kind = "draw_reference"

    name: Name = "Reference sample"
    classes: Literal["map", "project"] = Field(
        default="map", description="Whose classes the points are labelled in."
    )
    instructions: Prose = Field(default="", description="Shown to everyone who labels.")


class LabelImport(SampleFile):
    field: Name = Field(default="class", description='Class names or codes, or "unsure".')
    mapping: dict[str, Code | Name | None] = Field(
        default={},
        max_length=MAX_CLASSES,
        description="From a value to a class's code or name, or to null to leave it out.",
    )


class ImportLabels(LightRequest, LabelImport):
    kind = "import_labels"

    reference_id: int

    @property
    def queue(self) -> Queue:
        return "quick"
