from dataclasses import replace

from sqlalchemy import select

from vereda.assess.areas import Areas, class_areas
from vereda.assess.zones import named_zones
from vereda.engine.recipe import Recipe, Step
from vereda.formats.vectors import read_features
from vereda.report import files
from vereda.report.content import Report
from vereda_server.database.types import now
from vereda_server.jobs.report_requests import ImportZones, Publish, Reporting, WriteReport
from vereda_server.jobs.requests import RunPlan
from vereda_server.models import Publication
from vereda_server.plans import Plan, SamplesSource
from vereda_server.projects import begin_change
from vereda_server.reports import gather
from vereda_worker.handlers.recipes import run_plan
from vereda_worker.run import Run


def write_report(run: Run, request: WriteReport) -> None:
    report, path = _report(run, request), run.files.report(run.job.id, request.format)
    context = run.context.stage(0.1, 1, "Writing the file")
    files.write_report(report, path, context, run.site.settings.static_dir)
    with run.finishing():
        run.outcome = {"download": f"reports/{run.job.id}", "bytes": path.stat().st_size}


def publish(run: Run, request: Publish) -> None:
    from vereda.report.page import report_html  # folium and Matplotlib are slow to load

    report, context = _report(run, request), run.context.stage(0.1, 1, "Writing the report")
    page = report_html(report, context, run.site.settings.static_dir).replace("\0", "")
    with run.finishing() as session:
        begin_change(session, run.job.project_id)  # two jobs must not both find no row
        owner = {"project_id": run.job.project_id, "result_id": request.result_id}
        row = session.scalar(select(Publication).filter_by(**owner)) or Publication(**owner)
        row.page, row.published_at = page, now()
        session.add(row)


def import_zones(run: Run, request: ImportZones) -> None:
    with run.uploads(request.upload_ids) as paths:
        features = read_features(paths, options=request.options)
    features.on_earth()  # only to refuse those that are not
    key = run.files.store().add(named_zones(features, request.field).to_arrays())
    step = Step(
        id="zones", op="zones", inputs={"shapes": "zone_file"}, params={"field": request.field}
    )
    sources = {"zone_file": SamplesSource(key=key, revisions={})}
    plan = Plan.of(Recipe(steps=(step,), outputs=("zones",)), {**sources})
    run_plan(run, RunPlan(plan=plan), request.upload_ids)


def _report(run: Run, request: Reporting) -> Report:
    with run.site.session() as session:
        report = gather(session, run.files, run.job.project_id, request)
    if report.all(Areas):
        return report
    areas = class_areas(report.class_map, run.context.stage(0, 0.1, "Measuring areas"))
    return replace(report, tables=[areas, *report.tables])
