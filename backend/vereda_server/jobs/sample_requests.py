"""The jobs that read sample files and legends."""

from pydantic import ConfigDict, Field

from vereda.engine.legend import MAX_CLASSES, Code
from vereda.formats.features.layer import Encoding, ReadOptions
from vereda_server.fields import Id, Name
from vereda_server.jobs.broker import Queue
from vereda_server.jobs.requests import JobRequest, LightRequest


class SampleFile(JobRequest, ReadOptions):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body that is built late

    upload_ids: list[Id] = Field(min_length=1, max_length=2000)

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**{name: getattr(self, name) for name in ReadOptions.model_fields})


class InspectSampleFile(LightRequest, SampleFile):
    kind = "inspect_sample_file"

    @property
    def queue(self) -> Queue:
        return "quick"


class SampleImport(SampleFile):
    field: Name = Field(default="class", description="Its values are class names or codes.")
    mapping: dict[str, Code | Name | None] = Field(
        default={},
        max_length=MAX_CLASSES,
        description="From a value to a class's code or name, or to null to leave it out. "
        "Other values are matched to the legend, or added to it.",
    )


class ImportSamples(LightRequest, SampleImport):
    kind = "import_samples"

    set_id: int


class ImportLegend(LightRequest):
    kind = "import_legend"

    upload_id: Id
    encoding: Encoding = None

    @property
    def queue(self) -> Queue:
        return "quick"
