from vereda.errors import UnsuitableInput
from vereda.formats.features.preview import preview
from vereda.formats.legends import read_legend
from vereda.formats.vectors import read_features
from vereda_server.jobs.sample_requests import ImportLegend, ImportSamples, InspectSampleFile
from vereda_server.models import SampleSet
from vereda_server.projects import ProjectLegend, begin_change
from vereda_server.samples.importing import add_samples, merge_legend
from vereda_worker.run import Run


def inspect_sample_file(run: Run, request: InspectSampleFile) -> None:
    with run.site.session() as session:
        legend = ProjectLegend(session, run.job.project_id).legend
    with run.uploads(request.upload_ids) as paths:
        shown = preview(paths, request.options, legend)
    with run.finishing():
        run.outcome = shown.model_dump(mode="json")


def import_samples(run: Run, request: ImportSamples) -> None:
    with run.uploads(request.upload_ids) as paths:
        features = read_features(paths, options=request.options).on_earth()
    with run.finishing(request.upload_ids) as session:
        begin_change(session, run.job.project_id)  # the legend must hold still from here on
        into = session.get_one(SampleSet, request.set_id)
        if into.deleted_at is not None:
            raise UnsuitableInput(f"The set {into.name} has been deleted. Import into another.")
        legend = ProjectLegend(session, into.project_id).legend
        samples = features.samples(request.field, legend, request.mapping)
        add_samples(session, into, samples, run.job.user_id)
        run.outcome = {"imported": len(samples), "notes": list(samples.notes)}


def import_legend(run: Run, request: ImportLegend) -> None:
    with run.uploads([request.upload_id]) as [path]:
        legend = read_legend(path, request.encoding)
    with run.finishing([request.upload_id]) as session:
        merge_legend(session, run.job.project_id, legend)
        run.outcome = {"imported": len(legend.classes)}
