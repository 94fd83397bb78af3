from fastapi import APIRouter

from vereda_server.access import Editing
from vereda_server.fields import Id
from vereda_server.jobs.requests import ImportSamples, InspectSampleFile, SampleImport
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import SampleSet
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}", tags=["Samples"])


@router.post("/sample-files", status_code=202)
def inspect_sample_file(body: InspectSampleFile, access: Editing) -> Job:
    """Look into an uploaded file. The job's outcome lists its fields and their values."""
    return start(access, body, f"Read {whole_uploads(access, body.upload_ids)[0].filename}")


@router.post("/sample-sets/{set_id}/imports", status_code=202)
def import_samples(set_id: Id, body: SampleImport, access: Editing) -> Job:
    """Add a file's features to a set. Classes are matched to the legend, or added to it."""
    request = ImportSamples(set_id=access.get(SampleSet, set_id).id, **dict(body))
    return start(access, request, f"Import {whole_uploads(access, body.upload_ids)[0].filename}")
