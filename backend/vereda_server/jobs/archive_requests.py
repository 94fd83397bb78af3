"""The jobs that write and read a project's archive."""

from pathlib import Path

from vereda_server.fields import Id
from vereda_server.jobs.requests import JobRequest, LightRequest
from vereda_server.site import ProjectFiles


class ExportProject(LightRequest):
    kind = "export_project"


class ImportProject(JobRequest):
    kind = "import_project"

    upload_id: Id


def archive_file(files: ProjectFiles, job_id: int) -> Path:
    """Among the scratch files, which are removed after a day."""
    return files.scratch / f"archive-{job_id}.zip"
