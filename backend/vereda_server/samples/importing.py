"""Add many samples, or a legend, at once."""

import numpy as np
import shapely
from pydantic import ValidationError
from sqlalchemy.orm import Session

from vereda.engine import Legend, Samples
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput, explain
from vereda_server.database.types import now
from vereda_server.models import LegendEntry, SampleSet
from vereda_server.projects import ProjectLegend, begin_change, begin_legend_change
from vereda_server.samples.rows import insert_samples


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
        **dict.fromkeys(("created_at", "updated_at"), now()),
    }
    rows = (shared | {"class_id": class_ids[code]} for code in samples.codes.tolist())
    insert_samples(session, rows, geometries)


def merge_legend(session: Session, project_id: int, incoming: Legend) -> None:
    """Add new classes. One of the same name, or still named by its code, takes the new entry."""
    begin_legend_change(session, project_id)
    classes = ProjectLegend(session, project_id)
    rows: dict[int, LegendEntry] = {}
    for row in sorted(classes.by_id.values(), key=lambda row: row.name == str(row.code)):
        entry = incoming.find(row.code if row.name == str(row.code) else row.name)
        if entry is not None and entry.code not in rows:
            rows[entry.code] = row
        elif rival := incoming.find(row.code):
            raise UnsuitableInput(
                f"The file gives the code {row.code} to '{rival.name}', and the project to "
                f"'{row.name}'. Rename that class if they are one, or else change its code."
            )
    for entry in incoming.classes:
        row = rows.get(entry.code) or classes.add(entry.model_copy(update={"parent": None}))
        row.code, row.name, row.colour = entry.code, entry.name, entry.colour
        rows[entry.code] = row
    for entry in incoming.classes:
        if entry.parent is not None:  # a style names no parents, and so leaves them alone
            rows[entry.code].parent_id = rows[entry.parent].id
    try:
        Legend.model_validate(classes.legend)
    except ValidationError as error:
        raise UnsuitableInput(f"With that legend, {explain(error.errors())}.") from error
