from typing import cast

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import Field

from vereda.report.files import ReportFormat
from vereda_server import models
from vereda_server.access import Reading
from vereda_server.downloads import file_stem
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Incoming
from vereda_server.jobs.report_requests import WriteReport
from vereda_server.jobs.schemas import Job, start
from vereda_server.reports import contents

router = APIRouter(prefix="/projects/{project_id}", tags=["Reports"])
_TITLES: dict[ReportFormat, str] = {
    "html": "Report",
    "xlsx": "Workbook",
    "zip": "Tables",
    "png": "Figure",
    "gpkg": "Polygons",
}


class ReportChoice(Incoming):
    format: ReportFormat = Field(default="html", description="A zip holds the tables as CSV.")


@router.post("/results/{result_id}/reports", status_code=202)
def write_report(result_id: Id, access: Reading, body: ReportChoice | None = None) -> Job:
    """Write a map and its newest tables to a file. It changes nothing, so viewers may too."""
    request = WriteReport(format=(body or ReportChoice()).format, **contents(access, result_id))
    name = access.get(models.Result, result_id).name
    return start(access, request, f"{_TITLES[request.format]} of {name}")


@router.get("/reports/{job_id}", response_class=Response)
def download_report(job_id: Id, access: Reading) -> Response:
    """The file that this job wrote. It is kept for a day."""
    job = access.get(models.Job, job_id)
    if job.kind == WriteReport.kind and job.state == "succeeded":
        suffix = cast(ReportFormat, job.request["format"])
        stem = file_stem(access.get(models.Result, job.request["result_id"]).name)
        if (path := access.files.report(job.id, suffix)).exists():
            return FileResponse(path, filename=f"{stem}-{_TITLES[suffix].lower()}.{suffix}")
    raise NotFound(f"Job {job_id} has written no report, or it has expired. Write it again.")
