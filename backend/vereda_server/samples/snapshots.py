"""Copy sample sets as they are now, for a job to use."""

import hashlib
from collections.abc import Sequence

import numpy as np

from vereda.engine import Samples
from vereda.engine.grid import WGS84
from vereda_server.access import Access
from vereda_server.models import Sample, SampleSet
from vereda_server.plans import SamplesSource
from vereda_server.projects import ProjectLegend


def load_samples(access: Access, sets: Sequence[SampleSet]) -> Samples:
    """The sets' samples in id order, with the project's whole legend."""
    query = access.all(Sample).where(Sample.set_id.in_([one.id for one in sets]))
    columns = query.with_only_columns(Sample.id, Sample.class_id, Sample.geometry)
    rows = access.session.execute(columns.order_by(Sample.id)).all()
    legend = ProjectLegend(access.session, access.project.id)
    return Samples(
        geometries=np.array([row.geometry for row in rows], object),
        crs=WGS84,
        codes=np.array([legend.by_id[row.class_id].code for row in rows], np.int64),
        legend=legend.legend,
        ids=np.array([row.id for row in rows], np.int64),
    )


def snapshot(access: Access, sets: Sequence[SampleSet]) -> SamplesSource:
    # Read before the samples, so that an edit in between makes the result stale, not wrong.
    revisions = {one.id: one.revision for one in sets}
    samples = load_samples(access, sets)
    content = b"".join(array.tobytes() for array in samples.to_arrays().values())
    key = hashlib.sha256(content).hexdigest()[:40]
    access.files.store().put(key, samples)
    return SamplesSource(key=key, revisions=revisions)
