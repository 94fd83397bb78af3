"""Shortcuts that write the recipe of the main job."""

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.registry import find_operation
from vereda_server.access import Editing
from vereda_server.classifications import Classification, assessment_plan, classification_plan
from vereda_server.fields import Id, Incoming
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result

router = APIRouter(prefix="/projects/{project_id}", tags=["Classification"])


class Assessment(Incoming):
    sample_set_id: Id | None = Field(default=None, description="Default: every test set.")
    cross_validate: bool = Field(default=False, description="Even if there are test samples.")


@router.post("/classifications", status_code=202)
def classify(body: Classification, access: Editing) -> Job:
    """Train and make a map. The job's results are the map and its class areas."""
    plan = classification_plan(access, body, outputs=("map", "areas"))
    run = RunPlan(plan=plan, auto=body.auto_params())
    return start(access, run, body.name or find_operation(body.method).title)


@router.post("/results/{result_id}/assessments", status_code=202)
def assess(result_id: Id, access: Editing, body: Assessment | None = None) -> Job:
    """Measure a map's accuracy on test samples or, where there are none, by cross-validation."""
    body, result = body or Assessment(), access.get(Result, result_id)
    plan = assessment_plan(access, result, body.sample_set_id, body.cross_validate)
    return start(access, RunPlan(plan=plan, parent_id=result.id), f"Accuracy of {result.name}")
