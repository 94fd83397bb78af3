"""Shortcuts that write the recipes for change, zones and finding errors."""

from pathlib import PurePath

from fastapi import APIRouter
from pydantic import Field

from vereda.engine.legend import MAX_CLASSES
from vereda.errors import UnsuitableInput, listing
from vereda.workflows.change import change_recipe, zone_recipe
from vereda.workflows.error_search import ASSESSMENTS, error_recipe
from vereda_server import quotas
from vereda_server.access import Access, Editing
from vereda_server.bindings import Binding, finished_map, freeze, make_plan
from vereda_server.fields import Id, Incoming, Name
from vereda_server.jobs.report_requests import ImportZones
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result
from vereda_server.plans import Plan
from vereda_server.uploads import whole_uploads

router = APIRouter(prefix="/projects/{project_id}", tags=["Change and errors"])
_NO_ROOM = "There is no layer of local accuracy, because the project is past its storage quota."


class ChangeRequest(Incoming):
    before_id: Id
    after_id: Id
    focus: list[Name | int] = Field(
        default=[],
        max_length=MAX_CLASSES,
        description="Map only these classes' loss and gain. Default: every from-to pair.",
    )
    name: Name | None = None


class ZoneChoice(Incoming):
    zones_id: Id = Field(description="The result of importing zones.")


class ErrorSearch(Incoming):
    assessment_id: Id | None = Field(
        default=None,
        description="Default: the map's newest design-based estimate, or else its newest "
        "assessment on test samples.",
    )
    zones_id: Id | None = None
    bandwidth_m: float | None = Field(default=None, ge=0.01, le=1e8)


@router.post("/changes", status_code=202)
def map_change(body: ChangeRequest, access: Editing) -> Job:
    """The job's results are the change map, its areas and the from-to matrix."""
    maps = {"before": body.before_id, "after": body.after_id}
    before, after = (finished_map(access, one).name for one in maps.values())
    inputs = {port: freeze(access, Binding(result_id=one)) for port, one in maps.items()}
    what = f"{listing(body.focus, 3)} change" if body.focus else "Change"
    plan = make_plan(change_recipe(body.focus), inputs)
    return start(access, RunPlan(plan=plan), body.name or f"{what}, {before} to {after}"[:200])


@router.post("/zones", status_code=202)
def import_zones(body: ImportZones, access: Editing) -> Job:
    """Read uploaded polygons as named zones. They become a result, and add no class or sample."""
    first = whole_uploads(access, body.upload_ids)[0]
    return start(access, body, body.name or PurePath(first.filename).stem[:200])


@router.post("/results/{result_id}/zone-areas", status_code=202)
def measure_zones(result_id: Id, body: ZoneChoice, access: Editing) -> Job:
    """The hectares of each of a map's classes in each zone.

    If the map has a design-based estimate, a second table gives estimated areas with intervals,
    from the newest one's labels as they were then.
    """
    class_map, zones = finished_map(access, result_id), {"zones": _zones(access, body.zones_id)}
    if estimated := _assessment(access, class_map, ("estimate",)):
        plan = make_plan(zone_recipe(estimated.recipe), {**estimated.sources, **zones})
    else:
        plan = make_plan(zone_recipe(), {"map": Plan.model_validate(class_map.plan), **zones})
    by = access.get(Result, body.zones_id).name
    titles = {"zone_estimates": f"Estimated areas by {by}"[:200]}
    run = RunPlan(plan=plan, parent_id=result_id, titles=titles)
    return start(access, run, f"Areas by {by}"[:200])


@router.post("/results/{result_id}/errors", status_code=202)
def find_errors(result_id: Id, access: Editing, body: ErrorSearch | None = None) -> Job:
    """Uses the samples of one of the map's assessments, as they were then.

    The job's results are a table of error patterns and a layer of local accuracy. A project that
    is past its storage quota gets only the table.
    """
    body, class_map = body or ErrorSearch(), finished_map(access, result_id)
    assessed = _assessment(access, class_map, ASSESSMENTS, body.assessment_id)
    if assessed is None:
        raise UnsuitableInput(
            f"Finding errors needs samples that did not train {class_map.name}. Assess it on test "
            "samples or a reference sample first."
        )
    zones = {"zones": _zones(access, body.zones_id)} if body.zones_id else {}
    recipe = error_recipe(assessed.recipe, next(iter(zones), None), body.bandwidth_m)
    plan, notes = make_plan(recipe, {**assessed.sources, **zones}), []
    if quotas.is_full(access):  # the layer takes several times the map's room
        plan, notes = plan.following(plan.recipe.up_to("errors")), [_NO_ROOM]
    titles = {"local_accuracy": f"Local accuracy of {class_map.name}"[:200]}
    run = RunPlan(plan=plan, parent_id=result_id, titles=titles, notes=notes)
    return start(access, run, f"Errors of {class_map.name}"[:200])


def _zones(access: Access, zones_id: int) -> Plan:
    found = access.get(Result, zones_id)
    if found.kind != "samples":
        raise UnsuitableInput(f"{found.name} is not a set of zones. Import some first.")
    return Plan.model_validate(found.plan)


def _assessment(
    access: Access, class_map: Result, ops: tuple[str, ...], wanted: int | None = None
) -> Plan | None:
    tables = access.all(Result).filter_by(parent_id=class_map.id).order_by(Result.id.desc())
    rows = access.session.scalars(tables.filter_by(id=wanted) if wanted else tables).all()
    for op in ops:
        for row in rows:
            if row.plan["recipe"]["steps"][-1]["op"] == op:
                return Plan.model_validate(row.plan)
    return None
