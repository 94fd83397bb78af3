"""Add many samples at once."""

import numpy as np
import shapely
from sqlalchemy import insert
from sqlalchemy.orm import Session

from vereda.engine import Samples
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput
from vereda_server.models import Sample, SampleSet
from vereda_server.projects import ProjectLegend, begin_change
from vereda_server.samples.editing import located

_ROWS_PER_STATEMENT = 5000


def add_samples(session: Session, into: SampleSet, samples: Samples, author_id: int | None) -> None:
    """The samples' legend must extend the project's; its new classes are added too."""
    geometries = samples.in_crs(WGS84)
    if not (np.abs(shapely.total_bounds(geometries)) <= (360, 90, 360, 90)).all():
        raise UnsuitableInput(
            "The samples lie off the Earth in their coordinate system. Import them with the right "
            "CRS, and check that x or longitude comes first."
        )
    into.revision = begin_change(session, into.project_id)
    legend = ProjectLegend(session, into.project_id)
    legend.extend(samples.legend)
    class_ids = legend.ids
    shared = {
        "project_id": into.project_id,
        "set_id": into.id,
        "author_id": author_id,
        "changed_in": into.revision,
    }
    for start in range(0, len(samples), _ROWS_PER_STATEMENT):
        part = slice(start, start + _ROWS_PER_STATEMENT)
        pairs = zip(geometries[part], samples.codes[part].tolist(), strict=True)
        rows = [shared | located(shape) | {"class_id": class_ids[code]} for shape, code in pairs]
        session.execute(insert(Sample), rows)
