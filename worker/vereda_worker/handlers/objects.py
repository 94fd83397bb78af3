from vereda.engine import Raster
from vereda.engine.evaluation import Evaluation
from vereda.segment.export import write_objects
from vereda_server.jobs.object_requests import ExportObjects
from vereda_worker.run import Run


def export_objects(run: Run, request: ExportObjects) -> None:
    opening = run.context.stage(0, 0.02)
    evaluation, step = request.plan.evaluation(run.files, opening), request.plan.recipe.steps[-1]
    (segments,), (image,), layers = (
        [_raster(evaluation, name) for name in step.sources(port)]
        for port in ("segments", "image", "layers")
    )
    class_map = None
    if plan := request.map_plan:
        class_map = _raster(plan.evaluation(run.files, opening), plan.recipe.outputs[0])
    path = run.files.objects(run.job.id)
    count = write_objects(path, segments, image, layers, class_map, run.context.stage(0.02, 1))
    with run.finishing():
        run.outcome = {"polygons": count}


def _raster(evaluation: Evaluation, name: str) -> Raster:
    value = evaluation.value(name)
    assert isinstance(value, Raster)
    return value
