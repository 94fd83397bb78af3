"""What a report is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import TypeVar

from vereda.engine import Legend, Raster, Table
from vereda.engine.operation import Value
from vereda.engine.recipe import Recipe
from vereda.errors import UnsuitableInput

Kind = TypeVar("Kind", bound=Table)


@dataclass(frozen=True)
class Source:
    """An input of the recipe, under the name by which its user knows it."""

    name: str
    value: Value


@dataclass(frozen=True)
class Report:
    title: str
    class_map: Raster
    tables: Sequence[Table]
    recipe: Recipe
    """Makes the map and the tables."""
    sources: Mapping[str, Source]
    """By the recipe's name for each input."""
    notes: Sequence[str] = ()
    written: date = field(default_factory=lambda: datetime.now(UTC).date())
    software: str = field(default_factory=lambda: f"Vereda {version('vereda')}")

    @property
    def legend(self) -> Legend:
        if self.class_map.info.legend is None:
            raise UnsuitableInput(f"{self.title} is not a class map. Report on a map.")
        return self.class_map.info.legend

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [table for table in self.tables if isinstance(table, kind)]
