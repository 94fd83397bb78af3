from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vereda.engine import Model, Raster, Table
from vereda.engine.evaluation import Evaluation
from vereda_server.jobs.requests import RunPlan
from vereda_server.models import Result
from vereda_server.samples.periods import period_notes
from vereda_worker.handlers.auto import settle_auto
from vereda_worker.run import Run
from vereda_worker.splitting import Splitter


def run_plan(run: Run, request: RunPlan, spent_uploads: Sequence[int] = ()) -> None:
    """Store the recipe's outputs by key, then publish them all at once."""
    plan, context, remarks = request.plan, run.context, request.notes
    if request.auto is not None:
        plan, context, remarks = settle_auto(run, plan, request.auto)
    if run.job.queue == "long":
        context = replace(context, crew=Splitter(run, plan))
    recipe, evaluation = plan.recipe, plan.evaluation(run.files, context)
    outputs = [step for step in recipe.steps if step.id in recipe.outputs]
    files = {
        step.id: run.files.store().path(plan.keys[step.id], step.operation.output_kind())
        for step in outputs
    }
    evaluation.run({} if request.live else files, cog=True)

    results: dict[str, Result] = {}
    for step in outputs:
        own = plan.following(recipe.up_to(step.id))
        results[step.id] = Result(
            project_id=run.job.project_id,
            job_id=run.job.id,
            name=request.titles.get(step.id)
            or (f"{run.job.name}, {step.id}" if results else run.job.name),
            kind=step.operation.output_kind(),
            step=step.id,
            key=plan.keys[step.id],
            live=request.live,
            plan=own.model_dump(mode="json"),
            **_described(evaluation, step.id),
        )
        if step.operation.output_kind() == "map":
            results[step.id].notes += period_notes(own)
    main = results.get(request.closing or "map", results[outputs[0].id])
    main.notes = [*remarks, *main.notes]
    with run.finishing(spent_uploads) as session:
        for step in outputs:
            result = results[step.id]
            if remarks and step.op == "auto":
                result.parent_id = results["map"].id
            elif result.table is not None and step.id != request.closing:
                about = [results[name].id for _, name in step.links() if name in results]
                made_with = results["map"].id if "map" in results else None
                result.parent_id = about[0] if about else request.parent_id or made_with
            session.add(result)
            session.flush()


def _described(evaluation: Evaluation, step_id: str) -> dict[str, Any]:
    value = evaluation.value(step_id)
    if isinstance(value, Table):
        return {"table": value.model_dump(mode="json"), "notes": list(value.notes)}
    found: dict[str, Any] = {"notes": evaluation.notes(step_id)}
    if isinstance(value, Raster | Model):
        found["bands"] = [band.model_dump(mode="json") for band in value.info.bands]
        if value.info.legend is not None:
            found["legend"] = value.info.legend.model_dump(mode="json")["classes"]
    if isinstance(value, Raster):
        found["bounds"] = list(value.grid.lonlat_bounds)
    return found
