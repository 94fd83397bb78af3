"""Gather what a map's report is made from."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from vereda.assess.areas import Areas
from vereda.engine.recipe import Recipe, Step
from vereda.errors import listing
from vereda.formats.raster_file import open_own
from vereda.report.content import Report, Source
from vereda.report.methods import without_repeats
from vereda_server.access import Access, in_project
from vereda_server.bindings import finished_map
from vereda_server.errors import NotFound
from vereda_server.jobs.report_requests import Reporting
from vereda_server.models import Reference, Result, SampleSet, Scene
from vereda_server.plans import Plan, ReferenceSource, SceneSource
from vereda_server.plans import Source as PlanSource
from vereda_server.results import TABLE
from vereda_server.site import ProjectFiles
from vereda_server.staleness import stale_ids

_STALE = (
    "The scene or the samples have changed since this was worked out. It shows them as they were."
)


def contents(access: Access, result_id: int) -> dict[str, Any]:
    """The fields of a `Reporting` request: the map, and its newest table of each kind."""
    class_map, newest = finished_map(access, result_id), {}
    tables = access.all(Result).filter_by(parent_id=class_map.id, kind="table", live=False)
    for row in access.session.scalars(tables.order_by(Result.id)):
        figures = row.table or {}
        zones = row.name if figures["type"] in ("zone_areas", "zone_estimates") else None
        newest[figures["type"], figures.get("basis"), zones] = row
    return {
        "result_id": class_map.id,
        "table_ids": [one.id for one in newest.values()],
        "stale_ids": sorted(stale_ids(access, [class_map, *newest.values()])),
    }


def gather(session: Session, files: ProjectFiles, project_id: int, request: Reporting) -> Report:
    """Reads no pixels, so the map's areas are among the tables only if they were stored."""
    ids = [request.result_id, *request.table_ids]
    found = session.scalars(in_project(Result, project_id).where(Result.id.in_(ids)))
    by_id = {row.id: row for row in found}
    if request.result_id not in by_id:
        raise NotFound("The map has been deleted.")
    class_map, *rows = (by_id[one] for one in ids if one in by_id)
    tables = [TABLE.validate_python(row.table) for row in rows]
    for row, table in zip(rows, tables, strict=True):
        if row.id in request.stale_ids and class_map.id not in request.stale_ids:
            table.notes = (*table.notes, _STALE)

    areas = Step(id="areas", op="areas", inputs={"map": str(class_map.id)})
    plans = {str(row.id): Plan.model_validate(row.plan) for row in [class_map, *rows]}
    plan = Plan.joining(Recipe(steps=(areas,), outputs=("areas",)), plans)
    keys = {row.key for row in [class_map, *rows]}
    outputs = [step.id for step in plan.recipe.steps if plan.keys[step.id] in keys]
    outputs += [] if any(isinstance(table, Areas) for table in tables) else ["areas"]
    whole = Recipe(steps=plan.recipe.steps, outputs=tuple(outputs or plan.recipe.outputs))
    recipe = without_repeats(whole, {name: one.key for name, one in plan.sources.items()})
    return Report(
        title=class_map.name,
        class_map=open_own(files.store().path(class_map.key, "map")),
        tables=tables,
        recipe=recipe,
        sources={
            name: Source(_name(session, project_id, one) or name.partition("-")[0], one.open(files))
            for name, one in plan.following(recipe).sources.items()
        },
        notes=[*class_map.notes, *[_STALE] * (class_map.id in request.stale_ids)],
    )


def _name(session: Session, project_id: int, source: PlanSource) -> str:
    """What the project calls an input, even one that has since been deleted."""
    if isinstance(source, SceneSource):
        return listing(session.scalars(select(Scene.name).filter_by(id=source.scene_id)))
    if isinstance(source, ReferenceSource):
        named = select(Reference.name).filter_by(id=source.reference_sample_id)
        return listing(session.scalars(named))
    if set_ids := getattr(source, "revisions", None):
        return listing(session.scalars(select(SampleSet.name).where(SampleSet.id.in_(set_ids))))
    imported = select(Result).filter_by(project_id=project_id, kind=source.kind, live=False)
    for row in session.scalars(imported.order_by(Result.id.desc())):
        if [one.get("key") for one in row.plan["sources"].values()] == [source.key]:
            return row.name
    return ""
