"""Freeze what a request names as a recipe's inputs."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field, model_validator

from vereda.engine.operation import Kind, Port
from vereda.engine.recipe import Recipe
from vereda.errors import InvalidRecipe, UnsuitableInput
from vereda.workflows.models import model_input
from vereda_server.access import Access
from vereda_server.fields import Geometry, Id, Incoming
from vereda_server.models import Reference, Result, SampleSet, Scene
from vereda_server.plans import Plan, SceneSource, ShapeSource, Source
from vereda_server.reference.estimates import reference_snapshot
from vereda_server.samples.snapshots import snapshot


class Binding(Incoming):
    """Exactly one of the ids or the geometry."""

    scene_id: Id | None = None
    sample_set_id: Id | None = None
    reference_sample_id: Id | None = None
    result_id: Id | None = None
    geometry: Geometry | None = None
    part: Literal["model", "features"] | None = Field(
        default=None,
        description="With a map's result_id: the model that made it, or the image that was read.",
    )

    @model_validator(mode="after")
    def _one(self) -> Self:
        if len(self.changes().keys() - {"part"}) != 1:
            raise ValueError(
                "give one of scene_id, sample_set_id, reference_sample_id, result_id and geometry"
            )
        if self.part and self.result_id is None:
            raise ValueError("part goes with result_id")
        return self


def freeze(access: Access, binding: Binding) -> Source | Plan:
    if binding.scene_id is not None:
        return SceneSource.of(access.get(Scene, binding.scene_id))
    if binding.sample_set_id is not None:
        return snapshot(access, [access.get(SampleSet, binding.sample_set_id)])
    if binding.reference_sample_id is not None:
        return reference_snapshot(access, access.get(Reference, binding.reference_sample_id))
    if binding.result_id is not None:
        plan = Plan.model_validate(access.get(Result, binding.result_id).plan)
        if binding.part is None:
            return plan
        name = model_input(plan.recipe, "model" if binding.part == "model" else "image")
        return plan.sources.get(name) or plan.following(plan.recipe.up_to(name))
    assert binding.geometry is not None
    return ShapeSource(geometry=Geometry.of(binding.geometry.shape()))


def plan_of(access: Access, result_id: int, kind: Kind) -> Plan:
    result = access.get(Result, result_id)
    if result.kind != kind:
        raise UnsuitableInput(f"{result.name} is of kind {result.kind}. Choose one of kind {kind}.")
    return Plan.model_validate(result.plan)


def finished_map(access: Access, result_id: int) -> Result:
    result = access.get(Result, result_id)
    if result.kind != "map" or result.live:
        raise UnsuitableInput(f"{result.name} is not a finished class map. Classify first.")
    return result


def make_plan(recipe: Recipe, inputs: Mapping[str, Source | Plan]) -> Plan:
    for name, wanted in recipe.check_inputs(inputs).items():
        given = inputs[name]
        kind = given.output_kind() if isinstance(given, Plan) else given.kind
        if not Port(kind=wanted).accepts(kind):
            raise InvalidRecipe(f"The input '{name}' must be of kind {wanted}, not {kind}.")
    return Plan.joining(recipe, inputs)
