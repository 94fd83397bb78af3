"""Shortcuts that write the recipe of the main job."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.recipe import Step
from vereda.engine.registry import find_operation
from vereda.errors import UnsuitableInput
from vereda.workflows.auto_recipe import STAND_IN, accuracy_recipe
from vereda.workflows.classification import assessment_recipe, classification_recipe
from vereda_server.access import Access, Editing
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.feature_choice import FeatureChoice
from vereda_server.fields import Geometry, Id, Incoming, Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result, Sample, SampleSet
from vereda_server.plans import Plan
from vereda_server.samples.queries import sample_counts, sets_for
from vereda_server.samples.snapshots import snapshot, training_snapshot

router = APIRouter(prefix="/projects/{project_id}", tags=["Classification"])


class Classification(FeatureChoice):
    method: Name = "forest"
    params: dict[str, Any] = Field(default_factory=dict)
    area: Geometry | None = Field(default=None, description="Limits the map, not the training.")
    sample_set_id: Id | None = Field(default=None, description="Default: every training set.")
    name: Name | None = None

    def auto_params(self) -> dict[str, Any] | None:
        if self.method != "auto":
            return None
        return Step(id="auto", op="auto", params=self.params).operation.model_dump()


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
    if result.kind != "map":
        raise UnsuitableInput(f"{result.name} is not a class map.")
    if body.sample_set_id is not None:
        sets = [access.get(SampleSet, body.sample_set_id)]
    else:
        filled = {} if body.cross_validate else sample_counts(access, Sample.set_id)
        sets = [one for one in sets_for(access, "test") if one.id in filled]
    made = Plan.model_validate(result.plan)
    name = f"reference-{result.id}"
    choices = access.all(Result).where(Result.parent_id == result.id, Result.step == "auto")
    if not sets and (choice := access.session.scalars(choices).first()):
        made = Plan.model_validate(choice.plan)  # validating only the winner would flatter it
        recipe = accuracy_recipe(made.recipe)
    else:
        recipe = assessment_recipe(made.recipe, result.step, name if sets else None)
    plan = made.following(
        recipe, **({name: snapshot(access, sets, made.class_names)} if sets else {})
    )
    return start(access, RunPlan(plan=plan, parent_id=result.id), f"Accuracy of {result.name}")


def classification_plan(access: Access, body: Classification, outputs: tuple[str, ...]) -> Plan:
    recipe = classification_recipe(
        STAND_IN if body.method == "auto" else body.method,
        {} if body.method == "auto" else body.params,
        body.feature_set(),
        body.area is not None,
        outputs,
        body.layer_names(),
    )
    inputs = {
        **body.images(access),
        "samples": training_snapshot(access, body.sample_set_id),
    }
    if body.area is not None:
        inputs["area"] = freeze(access, Binding(geometry=body.area))
    return make_plan(recipe, inputs)
