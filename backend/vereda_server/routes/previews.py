"""What answers each edit of the samples: the live map, and reviews of what it learns from."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.registry import find_operation
from vereda.workflows.auto import AutoChoice
from vereda.workflows.auto_recipe import chosen_recipe
from vereda.workflows.review import review_recipe
from vereda_server.access import Access, Editing
from vereda_server.fields import Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result
from vereda_server.plans import Plan
from vereda_server.routes.classifications import Classification, classification_plan

router = APIRouter(prefix="/projects/{project_id}", tags=["Classification"])
_AUTO_CHOSE = "This is the recipe that Auto last chose. Classify lets it choose again."
_AUTO_HAS_NOT = "This is a random forest, because Auto has not chosen a recipe for this image yet."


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
    plan, notes = _without_search(access, body)
    return start(access, RunPlan(plan=plan, live=True, notes=notes), "Preview")


@router.post("/reviews", status_code=202)
def review(body: Review, access: Editing) -> Job:
    """Run an operation on what a preview learns from, or on its model. The result is not kept."""
    operation = find_operation(body.op)
    if any(port.kind == "model" for port in operation.ports().values()):
        plan, _ = _without_search(access, body)
    else:
        plan = classification_plan(access, body, ("map",))
    plan = plan.following(review_recipe(plan.recipe, body.op, body.op_params))
    return start(access, RunPlan(plan=plan, live=True, background=body.background), operation.title)


def _without_search(access: Access, body: Classification) -> tuple[Plan, list[str]]:
    if body.auto_params() is None:
        return classification_plan(access, body, ("map",)), []
    if (choice := _last_choice(access, body)) is None:
        forest = body.model_copy(update={"method": "forest", "params": {}})
        return classification_plan(access, forest, ("map",)), [_AUTO_HAS_NOT]
    plan = classification_plan(access, body, ("map",))
    return plan.following(chosen_recipe(plan.recipe, choice)), [_AUTO_CHOSE]


def _last_choice(access: Access, body: Classification) -> AutoChoice | None:
    def scenes(given: Any) -> set[str]:
        sources = given.sources.values() if isinstance(given, Plan) else [given]
        return {source.key for source in sources if source.kind == "image"}

    wanted = set[str]().union(*map(scenes, body.images(access).values()))
    choices = access.all(Result).where(Result.table["type"].as_string() == "auto")
    for row in access.session.scalars(choices.order_by(Result.id.desc())):
        if scenes(Plan.model_validate(row.plan)) & wanted:
            return AutoChoice.model_validate(row.table)
    return None
