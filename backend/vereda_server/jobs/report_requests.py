"""The jobs that write reports and read zones."""

from pydantic import Field

from vereda.report.files import ReportFormat
from vereda_server.fields import Name
from vereda_server.jobs.broker import Queue
from vereda_server.jobs.requests import LightRequest
from vereda_server.jobs.sample_requests import SampleFile


class Reporting(LightRequest):
    result_id: int
    table_ids: list[int]
    stale_ids: list[int]

    @property
    def queue(self) -> Queue:
        return "review"  # seconds at any size, so it need not wait behind a classification


class WriteReport(Reporting):
    kind = "report"

    format: ReportFormat

    @property
    def queue(self) -> Queue:
        return "long" if self.format == "gpkg" else "review"


class Publish(Reporting):
    kind = "publish"


class ImportZones(SampleFile):
    kind = "import_zones"

    field: Name = Field(default="name", description="Holds each zone's name.")
    name: Name | None = None
