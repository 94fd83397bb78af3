"""Give an archive's records ids of this server. No id that it states is ever stored."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Table

from vereda_server.archives import contents

GONE = 2**31 - 1
"""Stands, within JSON, for a record that was emptied from the bin."""


class Renumbering:
    """New ids keep the order of the old, because samples are trained on in that order."""

    def __init__(self) -> None:
        self._tables: dict[str, tuple[Sequence[int], Sequence[int]]] = {}

    def add(self, table: str, old: Sequence[int], new: Sequence[int]) -> None:
        """Both in ascending order."""
        self._tables[table] = array("q", old), array("q", new)

    def new(self, table: str, given: int) -> int:
        old, new = self._tables[table]
        place = bisect_left(old, given)
        return new[place] if place < len(old) and old[place] == given else GONE

    def row(self, table: Table, row: dict[str, Any]) -> None:
        for column in contents.columns_of(table):
            if (target := contents.points_to(column)) and (given := row[column.name]) is not None:
                row[column.name] = self.new(target, given)
                if row[column.name] == GONE:
                    raise ValueError(f"it lacks the {target} {given}")
        for path, target in contents.IDS_IN_JSON.get(table.name, {}).items():
            self._at(row, path, target)

    def figures(self, table: dict[str, Any]) -> None:
        for path in contents.SAMPLE_IDS_IN_FIGURES.get(table["type"], ()):
            self._at(table, path, "sample")

    def _at(self, document: dict[str, Any], path: str, table: str) -> None:
        _changed(document, path.split("/"), lambda given: self.new(table, given))


def _changed(value: Any, path: list[str], change: Callable[[int], int]) -> Any:
    if value is None:
        return None
    if not path:
        return change(value)
    step, *rest = path
    if step == "#":
        return {str(change(int(key))): inner for key, inner in value.items()}
    if isinstance(value, list):
        return [_changed(inner, rest, change) for inner in value]
    for key in value.keys() if step == "*" else value.keys() & {step}:
        value[key] = _changed(value[key], rest, change)
    return value
