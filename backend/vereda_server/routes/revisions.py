"""Run a result's recipe again with other parameters."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.recipe import MAX_STEPS, Recipe, Step
from vereda.errors import InvalidRecipe, listing
from vereda_server.access import Editing
from vereda_server.fields import Id, Incoming, Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result
from vereda_server.plans import Plan

router = APIRouter(prefix="/projects/{project_id}", tags=["Classification"])


class Revision(Incoming):
    params: dict[str, dict[str, Any]] = Field(
        max_length=MAX_STEPS, description="By step id: the parameters that replace the step's."
    )
    name: Name | None = None


@router.post("/results/{result_id}/revisions", status_code=202)
def revise(result_id: Id, body: Revision, access: Editing) -> Job:
    """Make a new result from the same inputs. Steps that the change does not reach are reused."""
    result = access.get(Result, result_id)
    made = Plan.model_validate(result.plan)
    if unknown := body.params.keys() - made.recipe.by_id.keys():
        known = listing(made.recipe.by_id, 20)
        raise InvalidRecipe(f"The recipe has no step {listing(sorted(unknown))}. It has {known}.")
    steps = [
        Step(
            id=step.id, op=step.op, inputs=step.inputs, params=body.params.get(step.id, step.params)
        )
        for step in made.recipe.steps
    ]
    outputs = [result.step]
    if result.kind == "map":
        steps.append(Step(id=f"{result.step[:60]}.areas", op="areas", inputs={"map": result.step}))
        outputs.append(steps[-1].id)
    plan = made.following(Recipe(steps=tuple(steps), outputs=tuple(outputs)))
    return start(access, RunPlan(plan=plan), body.name or f"{result.name[:180]}, edited")
