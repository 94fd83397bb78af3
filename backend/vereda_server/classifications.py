"""The plans of the main job: a map, its preview and its accuracy."""

from typing import Any

from pydantic import Field

from vereda.engine.recipe import Step
from vereda.errors import UnsuitableInput
from vereda.workflows.auto import AutoChoice
from vereda.workflows.auto_recipe import STAND_IN, accuracy_recipe, chosen_recipe
from vereda.workflows.classification import assessment_recipe, classification_recipe
from vereda_server.access import Access
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.feature_choice import FeatureChoice
from vereda_server.fields import Geometry, Id, Name
from vereda_server.models import Result, Sample, SampleSet
from vereda_server.plans import Plan
from vereda_server.samples.queries import sample_counts, sets_for
from vereda_server.samples.snapshots import snapshot, training_snapshot

_AUTO_CHOSE = "This is the recipe that Auto last chose. Classify lets it choose again."
_AUTO_HAS_NOT = "This is a random forest, because Auto has not chosen a recipe for this image yet."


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


def preview_plan(access: Access, body: Classification) -> tuple[Plan, list[str]]:
    """With its notes. Auto does not search for a preview."""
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


def assessment_plan(
    access: Access, result: Result, set_id: int | None, cross_validate: bool
) -> Plan:
    if result.kind != "map":
        raise UnsuitableInput(f"{result.name} is not a class map.")
    if set_id is not None:
        sets = [access.get(SampleSet, set_id)]
    else:
        filled = {} if cross_validate else sample_counts(access, Sample.set_id)
        sets = [one for one in sets_for(access, "test") if one.id in filled]
    made = Plan.model_validate(result.plan)
    name = f"reference-{result.id}"
    choices = access.all(Result).where(Result.parent_id == result.id, Result.step == "auto")
    if not sets and (choice := access.session.scalars(choices).first()):
        made = Plan.model_validate(choice.plan)  # validating only the winner would flatter it
        recipe = accuracy_recipe(made.recipe)
    else:
        recipe = assessment_recipe(made.recipe, result.step, name if sets else None)
    return made.following(
        recipe, **({name: snapshot(access, sets, made.class_names)} if sets else {})
    )
