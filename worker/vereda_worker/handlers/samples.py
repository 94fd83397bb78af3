from collections import Counter

from vereda.engine.grid import crs_name
from vereda.errors import UnsuitableInput
from vereda.formats.crs import parse_crs
from vereda.formats.vectors import Features, read_features
from vereda_server.jobs.requests import ImportSamples, InspectSampleFile, ReadUploads
from vereda_server.models import SampleSet
from vereda_server.projects import ProjectLegend, begin_change
from vereda_server.samples.importing import add_samples
from vereda_worker.run import Run

_VALUES_SHOWN = 200


def inspect_sample_file(run: Run, request: InspectSampleFile) -> None:
    features, fields = _read(run, request), []
    for name in features.fields:
        counts = Counter(label for label in features.labels(name) if label is not None)
        values = [{"value": v, "count": n} for v, n in counts.most_common(_VALUES_SHOWN)]
        fields.append({"name": name, "values": values, "distinct": len(counts)})
    with run.finishing():
        crs = crs_name(features.crs) if features.crs else None
        run.outcome = {"count": len(features), "crs": crs, "fields": fields}


def import_samples(run: Run, request: ImportSamples) -> None:
    features = _read(run, request)
    with run.finishing(request.upload_ids) as session:
        begin_change(session, run.job.project_id)  # the legend must hold still from here on
        into = session.get_one(SampleSet, request.set_id)
        if into.deleted_at is not None:
            raise UnsuitableInput(f"The set {into.name} has been deleted. Import into another.")
        samples = features.samples(request.field, ProjectLegend(session, into.project_id).legend)
        add_samples(session, into, samples, run.job.user_id)
        run.outcome = {"imported": len(samples), "notes": list(samples.notes)}


def _read(run: Run, request: ReadUploads) -> Features:
    with run.uploads(request.upload_ids) as paths:
        return read_features(paths, crs=parse_crs(request.crs) if request.crs else None)
