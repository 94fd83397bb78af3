from vereda.classify.details import describe
from vereda.engine import Model
from vereda.engine.recipe import Recipe, Step
from vereda.engine.store import file_key, save
from vereda_server.jobs.model_requests import ImportModel
from vereda_server.jobs.requests import RunPlan
from vereda_server.plans import ModelSource, Plan
from vereda_worker.handlers.recipes import run_plan
from vereda_worker.run import Run


def import_model(run: Run, request: ImportModel) -> None:
    """Only a checked copy is stored, so no other process opens the upload."""
    with run.uploads([request.upload_id]) as [path]:
        model = Model.load(path)
        source = ModelSource(key=file_key(path))
    describe(model)
    save(model, run.files.store().path(source.key, "model"), run.context)
    step = Step(id="model", op="save_model", inputs={"model": "file"})
    plan = Plan.of(Recipe(steps=(step,), outputs=("model",)), {"file": source})
    run_plan(run, RunPlan(plan=plan), [request.upload_id])
