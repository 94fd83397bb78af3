"""The model library. A model is a result, so it is listed, renamed and downloaded as one."""

from pathlib import PurePath
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from vereda.classify.details import ModelDetails, describe
from vereda.engine import Model
from vereda.engine.registry import find_operation
from vereda.workflows.models import application_recipe, model_input, training_recipe
from vereda_server.access import Editing, Reading
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.feature_choice import FeatureChoice
from vereda_server.fields import Geometry, Id, Name
from vereda_server.jobs.model_requests import ImportModel
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result
from vereda_server.plans import Plan
from vereda_server.samples.snapshots import training_snapshot
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}", tags=["Models"])


class ModelTraining(FeatureChoice):
    method: Name = "forest"
    params: dict[str, Any] = Field(default_factory=dict)
    other_images: list[Binding] = Field(
        default_factory=list,
        max_length=50,
        description="More scenes or results with the same bands, read under the same samples.",
    )
    sample_set_id: Id | None = Field(default=None, description="Default: every training set.")
    name: Name | None = None


class ModelApplication(FeatureChoice):
    area: Geometry | None = None
    name: Name | None = None


@router.post("/models", status_code=202)
def train_model(body: ModelTraining, access: Editing) -> Job:
    """Train on one scene or several, and keep the model without making a map."""
    others = {f"other{n}": freeze(access, image) for n, image in enumerate(body.other_images, 1)}
    features, layers = body.feature_set(), body.layer_names()
    recipe = training_recipe(body.method, body.params, features, layers, list(others))
    samples = training_snapshot(access, body.sample_set_id)
    plan = make_plan(recipe, {**body.images(access), **others, "samples": samples})
    return start(access, RunPlan(plan=plan), body.name or find_operation(body.method).title)


@router.post("/models/imports", status_code=202)
def import_model(body: ImportModel, access: Editing) -> Job:
    """Add a model that Vereda exported. A worker checks all of the file first."""
    (upload,) = whole_uploads(access, [body.upload_id])
    return start(access, body, body.name or PurePath(upload.filename).stem[:200])


@router.post("/models/{result_id}/maps", status_code=202)
def apply_model(result_id: Id, body: ModelApplication, access: Editing) -> Job:
    """Map a scene with a model. Bands are matched by role, or else by name, and by units."""
    recipe = application_recipe(body.feature_set(), body.layer_names(), body.area is not None)
    inputs = {**body.images(access), "model": freeze(access, Binding(result_id=result_id))}
    if body.area is not None:
        inputs["area"] = freeze(access, Binding(geometry=body.area))
    name = body.name or access.get(Result, result_id).name
    return start(access, RunPlan(plan=make_plan(recipe, inputs)), name)


@router.get("/results/{result_id}/model")
def get_model_details(result_id: Id, access: Reading) -> ModelDetails:
    """What a model has learnt. Given a map, it describes the model that made it."""
    result = access.get(Result, result_id)
    plan = Plan.model_validate(result.plan)
    step = result.step if result.kind == "model" else model_input(plan.recipe, "model")
    model = plan.evaluation(access.files).value(step)
    assert isinstance(model, Model)
    return describe(model)
