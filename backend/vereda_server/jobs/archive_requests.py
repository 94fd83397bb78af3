"""The jobs that write and read a project's archive."""

from vereda_server.fields import Id
from vereda_server.jobs.requests import JobRequest, LightRequest


class ExportProject(LightRequest):
    kind = "export_project"


class ImportProject(JobRequest):
    kind = "import_project"

    upload_id: Id
