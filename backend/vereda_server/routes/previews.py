"""What answers each edit of the samples: the live map, and reviews of what it learns from."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.registry import find_operation
from vereda.workflows.review import review_recipe
from vereda_server.access import Editing
from vereda_server.classifications import Classification, classification_plan, preview_plan
from vereda_server.fields import Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start

router = APIRouter(prefix="/projects/{project_id}", tags=["Classification"])


class Review(Classification):
    op: Name = Field(description="Any operation on the features, the samples or the model.")
    op_params: dict[str, Any] = Field(default_factory=dict)
    background: bool = Field(
        default=False, description="Run at low priority, so that it never delays a preview."
    )


@router.post("/previews", status_code=202)
def preview(body: Classification, access: Editing) -> Job:
    """Only train, on the quick queue. The result's tiles are computed as they are viewed.

    Auto does not search here: it uses its last choice for the image, or else a random forest.
    """
    plan, notes = preview_plan(access, body)
    return start(access, RunPlan(plan=plan, live=True, notes=notes), "Preview")


@router.post("/reviews", status_code=202)
def review(body: Review, access: Editing) -> Job:
    """Run an operation on what a preview learns from, or on its model. The result is not kept."""
    operation = find_operation(body.op)
    if any(port.kind == "model" for port in operation.ports().values()):
        plan, _ = preview_plan(access, body)
    else:
        plan = classification_plan(access, body, ("map",))
    plan = plan.following(review_recipe(plan.recipe, body.op, body.op_params))
    return start(access, RunPlan(plan=plan, live=True, background=body.background), operation.title)
