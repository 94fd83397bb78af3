"""Results as the API shows them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Union

from pydantic import Field, TypeAdapter

from vereda.engine import Band, LegendClass, Table
from vereda.engine.operation import Kind
from vereda.engine.recipe import Recipe
from vereda.engine.registry import operations
from vereda_server import models
from vereda_server.access import Access
from vereda_server.fields import Outgoing
from vereda_server.layers.catalogue import result_layer
from vereda_server.staleness import stale_ids

_TABLES = {op.output_type(): None for op in operations().values() if op.output_kind() == "table"}
AnyTable: Any = Annotated[Union[*_TABLES], Field(discriminator="type")]
"""Every kind of table that an operation returns, so that each has a schema in the API."""
TABLE: TypeAdapter[Table] = TypeAdapter(AnyTable)


class Result(Outgoing):
    id: int
    job_id: int
    parent_id: int | None = Field(description="The map that a table is about.")
    name: str
    kind: Kind
    key: str = Field(description="Equal keys stand for equal content.")
    step: str
    live: bool = Field(description="Whether its pixels are computed on demand.")
    stale: bool = Field(description="Whether its samples, classes or scenes have changed since.")
    created_at: datetime
    layer: str | None
    bounds: list[float] | None
    bands: list[Band] | None
    legend: list[LegendClass] | None
    table: AnyTable | None
    notes: list[str]
    recipe: Recipe
    scene_ids: list[int] = Field(description="The scenes that it comes from.")


def show_results(access: Access, rows: Sequence[models.Result]) -> list[Result]:
    stale, shown = stale_ids(access, rows), []
    for row in rows:
        sources = row.plan["sources"].values()
        derived = {
            "stale": row.id in stale,
            "layer": result_layer(row),
            "recipe": row.plan["recipe"],
            "scene_ids": sorted({source["scene_id"] for source in sources if "scene_id" in source}),
        }
        shown.append(Result.model_validate(vars(row) | derived))
    return shown
