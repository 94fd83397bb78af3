"""Compare feature sets and classifiers, and make the whole map of any entry."""

from fastapi import APIRouter
from pydantic import Field

from vereda.assess.comparison import Comparison
from vereda.assess.folds import Split
from vereda.engine.recipe import Step
from vereda.errors import UnsuitableInput
from vereda.workflows.compare import MAX_METHODS, MAX_SETS, Method
from vereda.workflows.compare_recipes import comparison_recipe, entry_recipe
from vereda_server.access import Editing
from vereda_server.bindings import make_plan
from vereda_server.feature_choice import FeatureChoice
from vereda_server.fields import Id, Incoming, Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result, SampleSet
from vereda_server.plans import Plan, Source
from vereda_server.samples.snapshots import snapshot, training_snapshot

router = APIRouter(prefix="/projects/{project_id}", tags=["Comparison"])


class NamedFeatures(FeatureChoice):
    name: Name


class ComparisonRequest(Incoming):
    feature_sets: list[NamedFeatures] = Field(min_length=1, max_length=MAX_SETS)
    methods: list[Method] = Field(min_length=1, max_length=MAX_METHODS)
    vote: bool = Field(default=False, description="Add the classifiers' majority on each set.")
    sample_set_id: Id | None = Field(default=None, description="Default: every training set.")
    test_set_id: Id | None = Field(default=None, description="Default: cross-validate.")
    folds: int = 5
    split: Split = "polygon"
    block_px: int | None = None
    buffer_px: int | None = Field(default=None, description="Default: the widest window.")
    seed: int = 0
    name: Name = "Comparison"


@router.post("/comparisons", status_code=202)
def compare(body: ComparisonRequest, access: Editing) -> Job:
    """Rate every method on every feature set. The job's result is one table."""
    inputs: dict[str, Source | Plan] = {"samples": training_snapshot(access, body.sample_set_id)}
    if body.test_set_id is not None:
        inputs["reference"] = snapshot(access, [access.get(SampleSet, body.test_set_id)])
    steps, images = list[Step](), []
    for number, choice in enumerate(body.feature_sets, 1):
        prefix = f"set{number}."
        inputs |= {prefix + name: given for name, given in choice.images(access).items()}
        layers = [prefix + name for name in choice.layer_names()]
        own, image = choice.feature_set().steps(f"{prefix}scene", layers, prefix)
        steps += own
        images.append(image)
    elsewhere = {"feature_sets", "sample_set_id", "test_set_id", "name"}
    params = body.model_dump(exclude=elsewhere, exclude_none=True)
    params["names"] = [choice.name for choice in body.feature_sets]
    recipe = comparison_recipe(steps, images, params, "reference" in inputs)
    return start(access, RunPlan(plan=make_plan(recipe, inputs)), body.name)


@router.post("/results/{result_id}/entries/{entry}/map", status_code=202)
def map_entry(result_id: Id, entry: int, access: Editing) -> Job:
    """Make the whole map of a comparison's entry, counted from 0, with the samples it used."""
    result = access.get(Result, result_id)
    if (result.table or {}).get("type") != "comparison":
        raise UnsuitableInput(f"{result.name} is not a comparison.")
    entries = Comparison.model_validate(result.table).entries
    if not 0 <= entry < len(entries):
        raise UnsuitableInput(f"{result.name} has the entries 0 to {len(entries) - 1}.")
    made = Plan.model_validate(result.plan)
    recipe = entry_recipe(made.recipe, result.step, entries[entry])
    return start(access, RunPlan(plan=made.following(recipe)), entries[entry].name[:190])
