"""Guided mapping: procedures that a team keeps, previews, finishes and replays."""

from functools import partial

from fastapi import APIRouter
from pydantic import Field

from vereda.classify.apply import UNCLASSIFIED
from vereda.engine.recipe import Recipe
from vereda.workflows.procedure import Procedure, View
from vereda_server import procedures
from vereda_server.access import Editing, Reading
from vereda_server.database.types import now
from vereda_server.fields import Id, Incoming, Name, Prose
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import StoredProcedure
from vereda_server.paging import Page, Paging
from vereda_server.procedures import Inputs, SavedProcedure, Steps

router = APIRouter(prefix="/projects/{project_id}", tags=["Guided mapping"])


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
    return paging.page(
        access.session, access.all(StoredProcedure), partial(procedures.show, access)
    )


@router.post("/procedures", status_code=201)
def create_procedure(body: ProcedureCreate, access: Editing) -> SavedProcedure:
    return procedures.add(access, body.name, Procedure(steps=body.steps), body.inputs, [])


@router.get("/procedures/{procedure_id}")
def get_procedure(procedure_id: Id, access: Reading) -> SavedProcedure:
    return procedures.show(access, [access.get(StoredProcedure, procedure_id)])[0]


@router.patch("/procedures/{procedure_id}")
def change_procedure(procedure_id: Id, body: ProcedureChange, access: Editing) -> SavedProcedure:
    """To undo a step, send the steps without it. A change to an old revision is refused."""
    row = access.get(StoredProcedure, procedure_id)
    return procedures.change(access, row, body.revision, body.changes())


@router.delete("/procedures/{procedure_id}", status_code=204)
def delete_procedure(procedure_id: Id, access: Editing) -> None:
    """The maps that it made stay."""
    access.get(StoredProcedure, procedure_id).deleted_at = now()
    access.session.commit()


@router.get("/procedures/{procedure_id}/recipe")
def get_procedure_recipe(procedure_id: Id, access: Reading) -> Recipe:
    """The procedure as a recipe for `vereda run`."""
    return procedures.recipe_of(access, get_procedure(procedure_id, access))


@router.post("/procedure-previews", status_code=202)
def preview_procedure(body: ProcedurePreview, access: Editing) -> Job:
    """Look at steps, saved or not. The results are a live layer and a table.

    `map` gives the map so far and its areas; `clusters`, the last step's cluster numbers and their
    signatures; `values`, what the last step thresholds and its histogram.
    """
    recipe = Procedure(steps=body.steps).view(body.show, classes=procedures.classes_of(access))
    plan = procedures.plan_for(access, recipe, body.inputs)
    return start(access, RunPlan(plan=plan, live=True), f"Guided {body.show}")


@router.post("/procedures/{procedure_id}/maps", status_code=202)
def finish_procedure(procedure_id: Id, access: Editing, body: ProcedureFinish | None = None) -> Job:
    """Make an ordinary class map, with the project's legend, and its areas."""
    body, saved = body or ProcedureFinish(), get_procedure(procedure_id, access)
    plan = procedures.plan_for(
        access, procedures.recipe_of(access, saved, rest=body.rest), saved.inputs
    )
    plan = plan.model_copy(update={"named_classes": procedures.named_classes(access, saved)})
    return start(access, RunPlan(plan=plan, notes=saved.notes), body.name or saved.name)


@router.post("/procedures/{procedure_id}/replays", status_code=201)
def replay_procedure(procedure_id: Id, body: ProcedureReplay, access: Editing) -> SavedProcedure:
    """Copy the steps to another scene. Its clusters take their labels from the nearest signatures.

    Give every layer again, since one from the old date would make a wrong map.
    """
    old = get_procedure(procedure_id, access)
    return procedures.replay(access, old, body.name, body.inputs, body.keep_edits)
