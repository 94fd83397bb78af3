"""Design and draw reference samples, move them through files, and estimate from them."""

from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from vereda.assess.areas import Areas, class_areas
from vereda.assess.design import plan_strata
from vereda.assess.map_differences import MAX_MAPS
from vereda.engine import Legend
from vereda.engine.reference import Stratum
from vereda.errors import UnsuitableInput
from vereda.formats.raster_file import open_own
from vereda.formats.reference_files import PointFormat, save_design, write_points
from vereda_server.access import Editing, Reading, Seeing
from vereda_server.bindings import finished_map
from vereda_server.database.types import now
from vereda_server.downloads import attachment, file_stem
from vereda_server.fields import Id, Incoming, Name, Prose
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Reference
from vereda_server.paging import Page, Paging, each
from vereda_server.reference.estimates import estimate_plan
from vereda_server.reference.labels import labels_by_point, load_sample
from vereda_server.reference.requests import (
    DesignRequest,
    DrawReference,
    ImportLabels,
    LabelImport,
)
from vereda_server.reference.schemas import ReferenceSampleInfo, show_reference
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}/reference-samples", tags=["Reference samples"])


class ReferenceSampleChange(Incoming):
    """The design and the points cannot be changed."""

    name: Name | None = None
    instructions: Prose | None = None
    add_classes: list[Name] = Field(
        default=[], max_length=100, description="For cover that the sample's classes lack."
    )


class EstimateRequest(Incoming):
    map_id: Id | None = Field(default=None, description="Default: the map that was sampled.")


class DifferencesRequest(Incoming):
    map_ids: list[Id] = Field(min_length=2, max_length=MAX_MAPS)


@router.get("")
def list_reference_samples(access: Seeing, paging: Paging) -> Page[ReferenceSampleInfo]:
    show = each(partial(show_reference, access))
    return paging.page(access.session, access.all(Reference), show)


@router.post("/allocation")
def calculate_allocation(body: DesignRequest, access: Editing) -> list[Stratum]:
    """The sample-size calculator: how many points a design would put in each class."""
    key = finished_map(access, body.map_id).key
    access.session.commit()  # counting pixels must not hold a connection
    return plan_strata(_areas(access.files.store().path(key, "map")), body.options)


@router.post("", status_code=202)
def draw_reference_sample(body: DrawReference, access: Editing) -> Job:
    """The job's outcome has the `reference_sample_id`."""
    finished_map(access, body.map_id)
    return start(access, body, f"Draw {body.name}")


@router.get("/{sample_id}")
def get_reference_sample(sample_id: Id, access: Seeing) -> ReferenceSampleInfo:
    return show_reference(access, access.get(Reference, sample_id))


@router.patch("/{sample_id}")
def change_reference_sample(
    sample_id: Id, body: ReferenceSampleChange, access: Editing
) -> ReferenceSampleInfo:
    row, changes = access.get(Reference, sample_id), body.changes()
    legend = Legend.model_validate(row.legend).including(changes.pop("add_classes", ()))
    for name, value in (changes | {"legend": legend.model_dump(mode="json")}).items():
        setattr(row, name, value)
    access.session.commit()
    return show_reference(access, row)


@router.delete("/{sample_id}", status_code=204)
def delete_reference_sample(sample_id: Id, access: Editing) -> None:
    """Estimates that were made from it stay, each with its own copy of the labels."""
    access.get(Reference, sample_id).deleted_at = now()
    access.session.commit()


@router.get("/{sample_id}/export", response_class=Response)
def export_reference_sample(
    sample_id: Id,
    access: Reading,
    format: PointFormat | Literal["json"] = "gpkg",
    revealed: Annotated[bool, Query(description="Add the labels, notes and strata.")] = False,
) -> Response:
    """The points, ready for labelling. As json: the design with its points and labels."""
    row = access.get(Reference, sample_id)
    labels = labels_by_point(access.session, row)
    sample, suffix = load_sample(row, labels), "design.json" if format == "json" else format
    notes = {n: " | ".join(one.note for one in given if one.note) for n, given in labels.items()}
    access.session.commit()  # writing the file must not hold a connection
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"points.{suffix}")
        if format == "json":
            save_design(sample, path)
        else:
            write_points(sample, path, revealed, notes if revealed else None)
        name = f"{file_stem(row.name)}.{suffix}"
        return attachment(path.read_bytes(), name, "application/octet-stream")


@router.post("/{sample_id}/imports", status_code=202)
def import_reference_labels(sample_id: Id, body: LabelImport, access: Editing) -> Job:
    """Read labels from exported points. One that differs from a label on screen is unsettled."""
    request = ImportLabels(reference_id=access.get(Reference, sample_id).id, **dict(body))
    return start(access, request, f"Import {whole_uploads(access, body.upload_ids)[0].filename}")


@router.post("/{sample_id}/estimates", status_code=202)
def estimate_accuracy(sample_id: Id, access: Editing, body: EstimateRequest | None = None) -> Job:
    """Design-based accuracy and areas of any map of the sampled ground."""
    row = access.get(Reference, sample_id)
    if not (map_id := (body and body.map_id) or row.map_id):
        raise UnsuitableInput(f"The map that {row.name} was drawn from is gone. Give a map_id.")
    assessed = finished_map(access, map_id)
    run = RunPlan(plan=estimate_plan(access, row, [assessed]), parent_id=assessed.id)
    return start(access, run, f"Estimate for {assessed.name}")


@router.post("/{sample_id}/differences", status_code=202)
def compare_maps_on_sample(sample_id: Id, body: DifferencesRequest, access: Editing) -> Job:
    """Test whether maps differ in overall accuracy. The table belongs to the first."""
    row, maps = access.get(Reference, sample_id), [finished_map(access, n) for n in body.map_ids]
    run = RunPlan(plan=estimate_plan(access, row, maps), parent_id=maps[0].id)
    return start(access, run, f"Maps compared on {row.name}")


@lru_cache(maxsize=8)
def _areas(stored_map: Path) -> Areas:
    return class_areas(open_own(stored_map))
