"""What an archive holds: which tables travel, what their columns may contain, and where ids are.

Columns and foreign keys come from the models. Only what those cannot say is listed here.
"""

import re
from datetime import UTC, date, datetime
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    Field,
    StringConstraints,
    create_model,
)
from sqlalchemy import Boolean, Column, Date, Double, Integer, Table, Text

from vereda.engine import Band, Legend, LegendClass
from vereda.engine.legend import Code, Colour
from vereda.engine.operation import Kind
from vereda.engine.recipe import Name as InputName
from vereda.engine.recipe import Recipe
from vereda.engine.reference import Design
from vereda.workflows.procedure import MAX_PROCEDURE_STEPS, ProcedureStep
from vereda_server.bindings import Binding
from vereda_server.database import types
from vereda_server.fields import Geometry, Id, Incoming, Name, Prose
from vereda_server.models import Base
from vereda_server.plans import Plan
from vereda_server.reference.labels import LabelSource
from vereda_server.results import AnyTable
from vereda_server.scenes import SceneDescription
from vereda_server.storage.references import KEY

FORMAT_VERSION = 1
MANIFEST = "vereda.json"
MAX_ROWS = 2_000_000
MAX_ROW_BYTES = 64_000_000
MAX_AUTHORS = 10_000
STORED_FILE = re.compile(rf"scenes/{KEY.pattern}\.tif|store/{KEY.pattern}\.(tif|npz|json)")
"""What a step has only fitted on the way is not among them. The next job fits it again."""

CARRIED = (
    "legend_class",
    "scene",
    "sample_set",
    "sample",
    "sample_revision",
    "job",
    "result",
    "reference_sample",
    "reference_label",
    "procedure",
    "saved_template",
)
"""Each after the tables that its foreign keys point to."""
LEFT_OUT = {
    "member": "Accounts belong to a server.",
    "reference_assignment": "It gives a member a right.",
    "invitation": "It holds a secret.",
    "publication": "Whoever imports has not chosen to publish.",
    "upload": "It is not yet part of the project.",
}

ENDED_JOB = {"level": "job", "kind": "recipe", "queue": "long", "state": "succeeded", "progress": 1}
"""An imported job only says who made a result, and when. Nothing can make it run."""
_JOB_COLUMNS = ("id", "created_at", "user_id", "name", "started_at", "finished_at")
_DERIVED = ("project_id", "west", "south", "east", "north")

IDS_IN_JSON = {
    "result": {
        "plan/sources/*/scene_id": "scene",
        "plan/sources/*/revisions/#": "sample_set",
        "plan/sources/*/class_names/#": "legend_class",
        "plan/named_classes/#": "legend_class",
        "plan/sources/*/reference_sample_id": "reference_sample",
    },
    "procedure": {
        "inputs/*/scene_id": "scene",
        "inputs/*/sample_set_id": "sample_set",
        "inputs/*/reference_sample_id": "reference_sample",
        "inputs/*/result_id": "result",
        "class_ids/*": "legend_class",
    },
}
"""A * stands for every value of a list or a mapping, and a # for every key."""
SAMPLE_IDS_IN_FIGURES = {
    "sample_check": ["doubts/*/sample_id"],
    "sample_statistics": ["problems/*/*", "samples/ids/*"],
    "scatter": ["sample_ids/*"],
    "split": ["test_ids/*"],
}

Count = Annotated[int, Field(ge=0, lt=2**30)]
Key = Annotated[str, StringConstraints(pattern=f"^{KEY.pattern}$")]
"""Keys become file names."""


def _with_plain_keys(plan: Plan) -> Plan:
    for source in plan.sources.values():
        if not KEY.fullmatch(getattr(source, "digest", source.key)):
            raise ValueError("an input's key is not a key")
    plan.recipe.check_inputs(plan.sources)
    return plan


class _Points(Incoming):
    rows: list[Count]
    columns: list[Count]
    strata: list[Code]


_LONG_AGO, _FAR_OFF = datetime(1970, 1, 2, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
_BY_TYPE: dict[type, Any] = {
    Integer: Count,
    Double: float,
    Boolean: bool,
    Text: Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")],
    Date: date,
    types.Moment: Annotated[
        AwareDatetime, Field(gt=_LONG_AGO, lt=_FAR_OFF), AfterValidator(lambda t: t.astimezone(UTC))
    ],
    types.Geometry: Geometry,
}
_BY_COLUMN: dict[str, Any] = {
    "code": Code,
    "colour": Colour,
    "notes": list[str],
    "client_key": Name,
    "scene.digest": Key,
    "scene.description": SceneDescription,
    "sample_set.purpose": Literal["training", "test"],
    "sample_set.design": Design,
    "result.kind": Kind,
    "result.key": Key,
    "result.plan": Annotated[Plan, AfterValidator(_with_plain_keys)],
    "result.bounds": tuple[float, float, float, float],
    "result.bands": list[Band],
    "result.legend": list[LegendClass],
    "result.figures": AnyTable,
    "reference_sample.design": Design,
    "reference_sample.points": _Points,
    "reference_sample.legend": Legend,
    "reference_label.source": LabelSource,
    "procedure.inputs": dict[InputName, Binding],
    "procedure.steps": Annotated[list[ProcedureStep], Field(max_length=MAX_PROCEDURE_STEPS)],
    "procedure.class_ids": dict[str, Id],
    "saved_template.recipe": Recipe,
}


class Format(BaseModel):
    """The part of the manifest that no later version may change."""

    format: Literal["vereda-project"]
    version: int = Field(ge=1, lt=2**31)
    release: Name


class Manifest(Format):
    name: Name
    description: Prose
    area: Geometry | None
    revision: Count
    authors: dict[Id, Name] = Field(max_length=MAX_AUTHORS)
    rows: dict[str, Count]
    """How many each table has, so that none goes missing unseen."""


def tables() -> list[Table]:
    return [Base.metadata.tables[name] for name in CARRIED]


def rows_file(table: Table) -> str:
    return f"tables/{table.name}.jsonl"


def columns_of(table: Table) -> list[Column[Any]]:
    if table.name == "job":
        return [table.c[name] for name in _JOB_COLUMNS]
    return [column for column in table.c if column.name not in _DERIVED]


def points_to(column: Column[Any]) -> str | None:
    """The table whose ids the column holds."""
    if column.name == "id":
        return column.table.name
    return next((link.column.table.name for link in column.foreign_keys), None)


@cache
def row_model(table: Table) -> type[Incoming]:
    """A JSON column has no type to fall back on, so a new one must be listed above."""
    fields: dict[str, Any] = {}
    for column in columns_of(table):
        kind = _BY_COLUMN.get(f"{table.name}.{column.name}") or _BY_COLUMN.get(column.name)
        kind = kind or (Id if points_to(column) else _BY_TYPE[type(column.type)])
        fields[column.name] = (kind | None, None) if column.nullable else (kind, ...)
    return create_model(table.name, __base__=Incoming, **fields)
