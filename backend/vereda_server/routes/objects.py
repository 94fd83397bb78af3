"""Classify, pick and export segments. The recipe step `segment` makes them."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field

from vereda.engine.recipe import Recipe, Step
from vereda.engine.registry import find_operation
from vereda.segment.validation import Way
from vereda.workflows.feature_sets import MAX_FEATURES
from vereda.workflows.objects import object_recipe
from vereda_server import models
from vereda_server.access import Editing, Reading
from vereda_server.bindings import Binding, freeze, make_plan, plan_of
from vereda_server.classifications import Classification
from vereda_server.downloads import file_stem
from vereda_server.errors import NotFound
from vereda_server.fields import Id, Incoming
from vereda_server.jobs.object_requests import ExportObjects
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.samples.snapshots import training_snapshot

router = APIRouter(prefix="/projects/{project_id}", tags=["Objects"])
_WAYS = {"means": "on segment means", "majority": "by segment majority", "table": "on objects"}


class ObjectClassification(Classification):
    segments_id: Id = Field(description="A result of the kind `segments`.")
    way: Way = Field(
        default="means",
        description="Apply the model to segment means, give each segment its commonest class, or "
        "train and predict on the table of object attributes.",
    )
    attributes: dict[str, Any] = Field(
        default_factory=dict, description="For the table: the parameters of `object_attributes`."
    )


class ObjectExport(Incoming):
    map_id: Id | None = Field(default=None, description="Gives each object its commonest class.")
    image: Binding | None = Field(default=None, description="Default: the one that was segmented.")
    layers: list[Binding] = Field(
        default_factory=list, max_length=MAX_FEATURES, description="Each band adds its mean."
    )


@router.post("/object-classifications", status_code=202)
def classify_objects(body: ObjectClassification, access: Editing) -> Job:
    """Make a map with one class in each segment. The results are the map and its class areas."""
    recipe = object_recipe(
        body.way,
        body.method,
        body.params,
        body.feature_set(),
        layers=body.layer_names(),
        attributes=body.attributes,
        within_area=body.area is not None,
    )
    inputs = {
        **body.images(access),
        "segments": plan_of(access, body.segments_id, "segments"),
        "samples": training_snapshot(access, body.sample_set_id),
    }
    if body.area is not None:
        inputs["area"] = freeze(access, Binding(geometry=body.area))
    name = body.name or f"{find_operation(body.method).title} {_WAYS[body.way]}"
    return start(access, RunPlan(plan=make_plan(recipe, inputs)), name)


@router.post("/results/{result_id}/object-exports", status_code=202)
def export_objects(result_id: Id, access: Editing, body: ObjectExport | None = None) -> Job:
    """Write segments to a GeoPackage with their attributes. Then download it by the job's id."""
    body, segments = body or ObjectExport(), plan_of(access, result_id, "segments")
    layers = {f"layer{n}": freeze(access, layer) for n, layer in enumerate(body.layers, 1)}
    if body.image is not None:
        image = freeze(access, body.image)
    else:
        (name,) = segments.recipe.by_id[segments.recipe.outputs[0]].sources("image")
        image = segments.sources.get(name) or segments.following(segments.recipe.up_to(name))
    links: dict[str, Any] = {"segments": "segments", "image": "image", "layers": list(layers)}
    step = Step(id="objects", op="object_attributes", inputs=links)
    inputs = {"segments": segments, "image": image, **layers}
    request = ExportObjects(
        plan=make_plan(Recipe(steps=(step,), outputs=(step.id,)), inputs),
        map_plan=None if body.map_id is None else plan_of(access, body.map_id, "map"),
    )
    return start(access, request, f"Polygons of {access.get(models.Result, result_id).name}"[:200])


@router.get("/object-exports/{job_id}", response_class=FileResponse)
def download_objects(job_id: Id, access: Reading) -> FileResponse:
    """The GeoPackage of a finished export, for a day."""
    job, path = access.get(models.Job, job_id), access.files.objects(job_id)
    if job.state != "succeeded" or not path.exists():
        raise NotFound("This export has not finished, or has expired. Export the objects again.")
    kind = "application/geopackage+sqlite3"
    return FileResponse(path, filename=f"{file_stem(job.name)}.gpkg", media_type=kind)
