"""Where the points of one cell of an error matrix lie."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query
from pydantic import Field

from vereda.assess.checked import checked_points
from vereda.engine import Raster, Samples, Shapes
from vereda.engine.legend import Code
from vereda.engine.reference import ReferenceSample
from vereda.errors import UnsuitableInput
from vereda_server.access import Reading
from vereda_server.fields import Id, Outgoing
from vereda_server.models import Result
from vereda_server.plans import Plan

router = APIRouter(prefix="/projects/{project_id}/results", tags=["Results"])
MAX_SHOWN = 5000


class CellPoint(Outgoing):
    id: int = Field(description="The point's number, or the id of the test sample.")
    lon: float
    lat: float


class CellPoints(Outgoing):
    total: int
    points: list[CellPoint] = Field(description=f"An even spread of at most {MAX_SHOWN:,}.")


@router.get("/{result_id}/cell")
def get_matrix_cell(
    result_id: Id,
    access: Reading,
    mapped: Annotated[Code, Query(description="The code of the row's class.")],
    reference: Annotated[Code, Query(description="The code of the column's class.")],
) -> CellPoints:
    """For a design-based estimate, or an assessment on test samples."""
    result = access.get(Result, result_id)
    plan = Plan.model_validate(result.plan)
    step = plan.recipe.by_id[result.step]
    if step.op not in ("estimate", "assess"):
        raise UnsuitableInput(
            f"{result.name} has no points to show. Assess the map on test or reference samples."
        )
    access.session.commit()  # reading the map must not hold a connection
    value = plan.evaluation(access.files).value
    class_map, sample = value(step.sources("map")[0]), value(step.sources("reference")[0])
    assert isinstance(class_map, Raster)
    assert isinstance(sample, Samples | ReferenceSample)
    training = [one for one in map(value, step.sources("training")) if isinstance(one, Shapes)]
    found = checked_points(class_map, sample, training, rename=step.params.get("rename"))
    inside = np.flatnonzero((found.mapped == mapped) & (found.reference == reference))
    shown = inside[:: -(-len(inside) // MAX_SHOWN) or 1]
    places = zip(*(values[shown].tolist() for values in (found.ids, *found.lonlat())), strict=True)
    points = [CellPoint(id=number, lon=lon, lat=lat) for number, lon, lat in places]
    return CellPoints(total=len(inside), points=points)
