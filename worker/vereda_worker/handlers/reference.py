from vereda.assess.drawing import draw_sample
from vereda.engine.reference import UNSURE
from vereda.errors import UnsuitableInput, counted
from vereda.formats.reference_files import read_labels
from vereda.formats.vectors import read_features
from vereda_server.layers.catalogue import open_result
from vereda_server.models import Reference, Result
from vereda_server.plans import Plan, SceneSource
from vereda_server.projects import ProjectLegend
from vereda_server.reference.labels import load_sample, put_labels
from vereda_server.reference.requests import DrawReference, ImportLabels
from vereda_worker.run import Run


def draw_reference(run: Run, request: DrawReference) -> None:
    with run.site.session() as session:
        sampled = session.get_one(Result, request.map_id)
        legend = ProjectLegend(session, run.job.project_id).legend
    if request.classes == "project" and not legend.classes:
        raise UnsuitableInput("The project has no classes. Label the points in the map's.")
    sample = draw_sample(
        open_result(run.files, sampled),
        request.options,
        sampled.name,
        legend if request.classes == "project" else None,
        run.context.stage(0, 1, "Drawing points"),
    )
    sources = Plan.model_validate(sampled.plan).sources.values()
    row = Reference(
        project_id=run.job.project_id,
        name=request.name,
        instructions=request.instructions,
        map_id=sampled.id,
        scene_id=next((one.scene_id for one in sources if isinstance(one, SceneSource)), None),
        design=sample.design.model_dump(mode="json"),
        points=sample.model_dump(mode="json", include={"rows", "columns", "strata"}),
        legend=sample.legend.model_dump(mode="json"),
    )
    with run.finishing() as session:
        session.add(row)
        session.flush()
        run.outcome = {"reference_sample_id": row.id}


def import_labels(run: Run, request: ImportLabels) -> None:
    with run.site.session() as session:
        sample = load_sample(session.get_one(Reference, request.reference_id), {})
    with run.uploads(request.upload_ids) as paths:
        features = read_features(paths, options=request.options)
    found = read_labels(features, sample, request.field, request.mapping)
    given = {
        number: (None if code == UNSURE else code, found.remarks.get(number, ""))
        for number, code in found.labels.items()
    }
    with run.finishing(request.upload_ids) as session:
        row = session.get_one(Reference, request.reference_id)
        notes = list(found.notes)
        if changed := put_labels(session, row, run.job.user_id, "file", given):
            notes.append(f"It changed {counted(changed, 'label')} from your earlier files.")
        run.outcome = {"imported": len(given), "notes": notes}
