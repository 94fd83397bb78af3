"""Keep the procedures of guided mapping, and turn them into plans."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import update

from vereda.engine.legend import name_key
from vereda.engine.recipe import Name as InputName
from vereda.engine.recipe import Recipe
from vereda.workflows.procedure import MAX_PROCEDURE_STEPS, Procedure, ProcedureStep
from vereda_server.access import Access
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.errors import Conflict, NotFound
from vereda_server.fields import Outgoing
from vereda_server.models import StoredProcedure
from vereda_server.plans import Plan
from vereda_server.projects import ProjectLegend

Inputs = Annotated[
    dict[InputName, Binding],
    Field(max_length=100, description="`scene`, and each other layer that the steps name."),
]
Steps = Annotated[tuple[ProcedureStep, ...], Field(max_length=MAX_PROCEDURE_STEPS)]


class SavedProcedure(Outgoing):
    id: int
    name: str
    inputs: Inputs
    steps: Steps
    notes: list[str] = Field(description="What awaits a check. The finished map repeats them.")
    revision: int
    created_at: datetime


def add(
    access: Access, name: str, procedure: Procedure, inputs: Mapping[str, Binding], notes: list[str]
) -> SavedProcedure:
    plan_for(access, procedure.recipe(), inputs)
    columns = _columns(access, procedure.steps, inputs, {})
    row = StoredProcedure(project_id=access.project.id, name=name, notes=notes, **columns)
    access.session.add(row)
    access.session.commit()
    return show(access, [row])[0]


def show(access: Access, rows: Sequence[StoredProcedure]) -> list[SavedProcedure]:
    classes = ProjectLegend(access.session, access.project.id).by_id

    def name_now(row: StoredProcedure, name: str) -> str:
        found = classes.get(row.class_ids.get(name_key(name), 0))
        return found.name if found else name

    shown = [SavedProcedure.model_validate(row) for row in rows]
    for one, row in zip(shown, rows, strict=True):
        one.steps = Procedure(steps=one.steps).relabelled(partial(name_now, row)).steps
    return shown


def classes_of(access: Access) -> list[dict[str, Any]]:
    legend = ProjectLegend(access.session, access.project.id).legend
    return [entry.model_dump() for entry in legend.classes]


def named_classes(access: Access, saved: SavedProcedure) -> dict[int, str]:
    """So that the map is still assessed rightly once a class has been renamed."""
    classes = ProjectLegend(access.session, access.project.id)
    labels, names = set(map(name_key, Procedure(steps=saved.steps).labels())), classes.mapped_as({})
    shown = {names[row.id] for row in classes.by_id.values() if name_key(row.name) in labels}
    return {class_id: name for class_id, name in names.items() if name in shown}


def recipe_of(access: Access, saved: SavedProcedure, **finish: Any) -> Recipe:
    return Procedure(steps=saved.steps).recipe(classes=classes_of(access), **finish)


def plan_for(access: Access, recipe: Recipe, inputs: Mapping[str, Binding]) -> Plan:
    """A layer that no step reads any longer is ignored."""
    needed = inputs.keys() & recipe.input_kinds()
    try:
        return make_plan(recipe, {name: freeze(access, inputs[name]) for name in sorted(needed)})
    except NotFound as error:
        raise NotFound(f"{error} If it was deleted, restore it from the bin.") from error


def change(
    access: Access, row: StoredProcedure, seen: int, changes: dict[str, Any]
) -> SavedProcedure:
    """`seen` is the revision that the changes were made to."""
    wanted = show(access, [row])[0].model_copy(update=changes)
    recipe = Procedure(steps=wanted.steps).recipe()
    recipe.check_inputs(wanted.inputs.keys() & recipe.input_kinds())
    columns = _columns(access, wanted.steps, wanted.inputs, row.class_ids)
    unchanged = update(StoredProcedure).filter_by(id=row.id, revision=seen)
    saved = unchanged.values(name=wanted.name, notes=wanted.notes, revision=seen + 1, **columns)
    if access.session.scalar(saved.returning(StoredProcedure.id)) is None:
        raise Conflict(f"Someone else has changed {row.name}. Make your change again on theirs.")
    access.session.commit()
    return wanted.model_copy(update={"revision": seen + 1})


def replay(
    access: Access, old: SavedProcedure, name: str, inputs: Mapping[str, Binding], keep_edits: bool
) -> SavedProcedure:
    new, notes = Procedure(steps=old.steps).for_another_date(keep_edits), []
    if any(step.kind in ("threshold", "rules") for step in new.steps):
        notes.append(f"Thresholds and rules have the values chosen for {old.name}. Check them.")
    if len(new.steps) < len(old.steps):
        notes.append(f"The hand edits of {old.name} were left out.")
    return add(access, name, new, inputs, notes)


def _columns(
    access: Access,
    steps: Sequence[ProcedureStep],
    inputs: Mapping[str, Binding],
    former_names: Mapping[str, int],
) -> dict[str, Any]:
    classes = ProjectLegend(access.session, access.project.id).by_id.values()
    return {
        "steps": [step.model_dump(mode="json") for step in steps],
        "inputs": {name: one.model_dump(exclude_none=True) for name, one in inputs.items()},
        "class_ids": {**former_names, **{name_key(one.name): one.id for one in classes}},
    }
