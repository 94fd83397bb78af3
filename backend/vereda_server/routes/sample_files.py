from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from vereda.formats.legends import LegendFormat, legend_bytes
from vereda.formats.raster_file import RasterFile
from vereda.formats.sample_exports import SampleFormat, write_samples
from vereda_server.access import Editing, Reading, Seeing
from vereda_server.downloads import attachment, file_stem
from vereda_server.fields import Id
from vereda_server.jobs.sample_requests import (
    ImportLegend,
    ImportSamples,
    InspectSampleFile,
    SampleImport,
)
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import SampleSet, Scene
from vereda_server.projects import ProjectLegend
from vereda_server.samples.snapshots import load_samples
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}", tags=["Samples"])
_FILE = "application/octet-stream"


@router.post("/sample-files", status_code=202)
def inspect_sample_file(body: InspectSampleFile, access: Editing) -> Job:
    """Look into uploaded files.

    The job's outcome has their `layers`, `fields` with values, some `geometries`, and `notes`. Its
    `question`, if there is one, names the option to give before importing.
    """
    return start(access, body, f"Read {whole_uploads(access, body.upload_ids)[0].filename}")


@router.post("/sample-sets/{set_id}/imports", status_code=202)
def import_samples(set_id: Id, body: SampleImport, access: Editing) -> Job:
    """Add a file's features to a set. The outcome's `notes` list what was repaired or left out."""
    request = ImportSamples(set_id=access.get(SampleSet, set_id).id, **dict(body))
    return start(access, request, f"Import {whole_uploads(access, body.upload_ids)[0].filename}")


@router.get("/sample-sets/{set_id}/export", response_class=Response)
def export_samples(
    set_id: Id, access: Reading, format: SampleFormat = "gpkg", scene_id: Id | None = None
) -> Response:
    """A zip holds shapefiles. A tif is a class raster on the grid of `scene_id`."""
    chosen, grid = access.get(SampleSet, set_id), None
    if scene_id is not None:
        grid = RasterFile(access.files.scene(access.get(Scene, scene_id).digest), trusted=True).grid
    samples, name = load_samples(access, [chosen]), f"{file_stem(chosen.name)}.{format}"
    access.session.commit()  # writing the file must not hold a connection
    with TemporaryDirectory() as scratch:
        write_samples(samples, path := Path(scratch, f"samples.{format}"), grid)
        return attachment(path.read_bytes(), name, _FILE)


@router.post("/legend/imports", status_code=202, tags=["Legend"])
def import_legend(body: ImportLegend, access: Editing) -> Job:
    """Read a CSV, XLSX or QGIS style. Classes of the same name take its codes and colours."""
    return start(access, body, f"Import {whole_uploads(access, [body.upload_id])[0].filename}")


@router.get("/legend/export", response_class=Response, tags=["Legend"])
def export_legend(access: Seeing, format: LegendFormat = "csv") -> Response:
    legend = ProjectLegend(access.session, access.project.id).legend
    return attachment(legend_bytes(legend, format), f"legend.{format}", _FILE)
