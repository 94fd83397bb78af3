"""Guided mapping: procedures that a team keeps, previews, finishes and replays."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import update

from vereda.classify.apply import UNCLASSIFIED
from vereda.engine.legend import name_key
from vereda.engine.recipe import Name as InputName
from vereda.engine.recipe import Recipe
from vereda.workflows.procedure import MAX_PROCEDURE_STEPS, Procedure, ProcedureStep, View
from vereda_server.access import Access, Editing, Reading
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.database.types import now
from vereda_server.errors import Conflict
from vereda_server.fields import Id, Incoming, Name, Outgoing, Prose
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import StoredProcedure
from vereda_server.paging import Page, Paging
from vereda_server.plans import Plan
from vereda_server.projects import ProjectLegend

router = APIRouter(prefix="/projects/{project_id}", tags=["Guided mapping"])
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


class ProcedureCreate(Incoming):
    name: Name
    inputs: Inputs
    steps: Steps = ()


class ProcedureChange(Incoming):
    revision: Id = Field(description="The one that this change was made to.")
    name: Name | None = None
    inputs: Inputs | None = None
    steps: Steps | None = None
    notes: list[Prose] | None = Field(default=None, max_length=20)


class ProcedurePreview(Incoming):
    inputs: Inputs
    steps: Steps
    show: View = "map"


class ProcedureFinish(Incoming):
    name: Name | None = None
    rest: Name | None = Field(
        default=UNCLASSIFIED, description="The class of unassigned pixels. Null makes them nodata."
    )


class ProcedureReplay(Incoming):
    name: Name
    inputs: Inputs
    keep_edits: bool = Field(default=False, description="Whether hand edits hold there too.")


@router.get("/procedures")
def list_procedures(access: Reading, paging: Paging) -> Page[SavedProcedure]:
    return paging.page(access.session, access.all(StoredProcedure), partial(_show, access))


@router.post("/procedures", status_code=201)
def create_procedure(body: ProcedureCreate, access: Editing) -> SavedProcedure:
    return _add(access, body.name, Procedure(steps=body.steps), body.inputs, [])


@router.get("/procedures/{procedure_id}")
def get_procedure(procedure_id: Id, access: Reading) -> SavedProcedure:
    return _show(access, [access.get(StoredProcedure, procedure_id)])[0]


@router.patch("/procedures/{procedure_id}")
def change_procedure(procedure_id: Id, body: ProcedureChange, access: Editing) -> SavedProcedure:
    """To undo a step, send the steps without it. A change to an old revision is refused."""
    row = access.get(StoredProcedure, procedure_id)
    wanted = _show(access, [row])[0].model_copy(update=body.changes())
    recipe = Procedure(steps=wanted.steps).recipe()
    recipe.check_inputs(wanted.inputs.keys() & recipe.input_kinds())
    columns = _columns(access, wanted.steps, wanted.inputs, row.class_ids)
    unchanged = update(StoredProcedure).filter_by(id=row.id, revision=body.revision)
    saved = unchanged.values(
        name=wanted.name, notes=wanted.notes, revision=body.revision + 1, **columns
    )
    if access.session.scalar(saved.returning(StoredProcedure.id)) is None:
        raise Conflict(f"Someone else has changed {row.name}. Make your change again on theirs.")
    access.session.commit()
    return wanted.model_copy(update={"revision": body.revision + 1})


@router.delete("/procedures/{procedure_id}", status_code=204)
def delete_procedure(procedure_id: Id, access: Editing) -> None:
    """The maps that it made stay."""
    access.get(StoredProcedure, procedure_id).deleted_at = now()
    access.session.commit()


@router.get("/procedures/{procedure_id}/recipe")
def get_procedure_recipe(procedure_id: Id, access: Reading) -> Recipe:
    """The procedure as a recipe for `vereda run`."""
    return _recipe(access, get_procedure(procedure_id, access))


@router.post("/procedure-previews", status_code=202)
def preview_procedure(body: ProcedurePreview, access: Editing) -> Job:
    """Look at steps, saved or not. The results are a live layer and a table.

    `map` gives the map so far and its areas; `clusters`, the last step's cluster numbers and their
    signatures; `values`, what the last step thresholds and its histogram.
    """
    recipe = Procedure(steps=body.steps).view(body.show, classes=_classes(access))
    plan = _plan(access, recipe, body.inputs)
    return start(access, RunPlan(plan=plan, live=True), f"Guided {body.show}")


@router.post("/procedures/{procedure_id}/maps", status_code=202)
def finish_procedure(procedure_id: Id, access: Editing, body: ProcedureFinish | None = None) -> Job:
    """Make an ordinary class map, with the project's legend, and its areas."""
    body, saved = body or ProcedureFinish(), get_procedure(procedure_id, access)
    plan = _plan(access, _recipe(access, saved, rest=body.rest), saved.inputs)
    plan = plan.model_copy(update={"named_classes": _named_classes(access, saved)})
    return start(access, RunPlan(plan=plan, notes=saved.notes), body.name or saved.name)


@router.post("/procedures/{procedure_id}/replays", status_code=201)
def replay_procedure(procedure_id: Id, body: ProcedureReplay, access: Editing) -> SavedProcedure:
    """Copy the steps to another scene. Its clusters take their labels from the nearest signatures.

    Give every layer again, since one from the old date would make a wrong map.
    """
    old = get_procedure(procedure_id, access)
    new, notes = Procedure(steps=old.steps).for_another_date(body.keep_edits), []
    if any(step.kind in ("threshold", "rules") for step in new.steps):
        notes.append(f"Thresholds and rules have the values chosen for {old.name}. Check them.")
    if len(new.steps) < len(old.steps):
        notes.append(f"The hand edits of {old.name} were left out.")
    return _add(access, body.name, new, body.inputs, notes)


def _add(
    access: Access, name: str, procedure: Procedure, inputs: Mapping[str, Binding], notes: list[str]
) -> SavedProcedure:
    _plan(access, procedure.recipe(), inputs)
    columns = _columns(access, procedure.steps, inputs, {})
    row = StoredProcedure(project_id=access.project.id, name=name, notes=notes, **columns)
    access.session.add(row)
    access.session.commit()
    return _show(access, [row])[0]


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


def _show(access: Access, rows: Sequence[StoredProcedure]) -> list[SavedProcedure]:
    classes = ProjectLegend(access.session, access.project.id).by_id

    def name_now(row: StoredProcedure, name: str) -> str:
        found = classes.get(row.class_ids.get(name_key(name), 0))
        return found.name if found else name

    shown = [SavedProcedure.model_validate(row) for row in rows]
    for one, row in zip(shown, rows, strict=True):
        one.steps = Procedure(steps=one.steps).relabelled(partial(name_now, row)).steps
    return shown


def _classes(access: Access) -> list[dict[str, Any]]:
    legend = ProjectLegend(access.session, access.project.id).legend
    return [entry.model_dump() for entry in legend.classes]


def _named_classes(access: Access, saved: SavedProcedure) -> dict[int, str]:
    """So that the map is still assessed rightly once a class has been renamed."""
    classes = ProjectLegend(access.session, access.project.id)
    labels, names = set(map(name_key, Procedure(steps=saved.steps).labels())), classes.mapped_as({})
    shown = {names[row.id] for row in classes.by_id.values() if name_key(row.name) in labels}
    return {class_id: name for class_id, name in names.items() if name in shown}


def _recipe(access: Access, saved: SavedProcedure, **finish: Any) -> Recipe:
    return Procedure(steps=saved.steps).recipe(classes=_classes(access), **finish)


def _plan(access: Access, recipe: Recipe, inputs: Mapping[str, Binding]) -> Plan:
    """A layer that no step reads any longer is ignored."""
    needed = inputs.keys() & recipe.input_kinds()
    return make_plan(recipe, {name: freeze(access, inputs[name]) for name in sorted(needed)})
