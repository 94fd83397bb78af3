from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from vereda_server import models
from vereda_server.access import Editing, Reading
from vereda_server.archives.importing import check_empty
from vereda_server.downloads import file_stem
from vereda_server.errors import NotFound
from vereda_server.fields import Id
from vereda_server.jobs.archive_requests import ExportProject, ImportProject
from vereda_server.jobs.schemas import Job, start
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}/archives", tags=["Archives"])


@router.post("", status_code=202)
def export_project(access: Editing) -> Job:
    """Write the whole project to one zip file. The job's outcome has `download` and `bytes`."""
    return start(access, ExportProject(), f"Export {access.project.name}")


@router.get("/{job_id}", response_class=Response)
def download_archive(job_id: Id, access: Reading) -> Response:
    """The file that this job wrote. It is kept for a day, or until the next export."""
    job = access.get(models.Job, job_id)
    if job.state == "succeeded" and (path := access.files.archive(job.id)).exists():
        return FileResponse(path, filename=f"{file_stem(access.project.name)}.vereda.zip")
    raise NotFound(f"Job {job_id} has written no archive, or it has expired. Export again.")


@router.post("/imports", status_code=202)
def import_project(body: ImportProject, access: Editing) -> Job:
    """Fill an empty project from an uploaded archive. It takes the archive's name."""
    (upload,) = whole_uploads(access, [body.upload_id])
    check_empty(access.session, access.project.id)
    return start(access, body, f"Import {upload.filename}")
