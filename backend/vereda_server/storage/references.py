"""Which stored files and deleted records a project still needs."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sqlalchemy import JSON, Text, select
from sqlalchemy.orm import Session

from vereda.engine.context import KEY_LENGTH
from vereda_server.models import (
    Base,
    Job,
    Reference,
    Result,
    Sample,
    SampleSet,
    Scene,
    StoredProcedure,
)
from vereda_server.plans import Plan

KEY = re.compile(f"[0-9a-f]{{{KEY_LENGTH}}}")

_NAMED_BY = {
    "scene_id": Scene,
    "result_id": Result,
    "sample_set_id": SampleSet,
    "reference_sample_id": Reference,
}


def read_by_procedures(
    session: Session, project_id: int | None = None
) -> dict[Any, dict[int, str]]:
    """By model and id, the name of a procedure that reads the row, even one in the bin.

    A result has its own copy of what it was made from, but a procedure has only these ids.
    """
    found: dict[Any, dict[int, str]] = {model: {} for model in _NAMED_BY.values()}
    query = select(StoredProcedure.name, StoredProcedure.inputs)
    query = query.filter_by(project_id=project_id) if project_id else query
    for name, inputs in session.execute(query):
        for binding in inputs.values():
            for field, model in _NAMED_BY.items():
                if binding.get(field):
                    found[model][binding[field]] = name
    return found


def needed_keys(session: Session, project_id: int) -> set[str]:
    """Every key that any of the project's rows names, and every step of every plan in them.

    It reads all tables, the bin included, so a new kind of record is safe without being listed.
    Jobs are left out: one that has ended needs nothing, and while one runs nothing is removed.
    """
    keys: set[str] = set()
    for table in Base.metadata.sorted_tables:
        if "project_id" not in table.c or table in (Job.__table__, Sample.__table__):
            continue
        if columns := [column for column in table.c if isinstance(column.type, JSON | Text)]:
            rows = select(*columns).where(table.c.project_id == project_id)
            for row in session.execute(rows.execution_options(yield_per=100)):
                keys.update(KEY.findall(json.dumps(tuple(row))))
                keys.update(key for plan in _plans(list(row)) for key in plan.keys.values())
    return keys


def _plans(value: Any) -> Iterator[Plan]:
    if isinstance(value, dict) and value.keys() >= {"recipe", "sources"}:
        yield Plan.model_validate(value)
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _plans(inner)
