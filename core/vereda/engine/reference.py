"""A probability sample of a map: its design, its points and their labels."""

from functools import cached_property
from typing import Literal, Self

import numpy as np
from affine import Affine
from pydantic import Field, model_validator
from rasterio.crs import CRS

from vereda.engine.bands import Frozen
from vereda.engine.grid import WGS84, Floats, Grid
from vereda.engine.legend import Code, Legend

MAX_POINTS = 20_000
UNLABELLED, UNSURE, UNSETTLED = -1, -2, -3
"""Labels that are not classes. An unsettled point was given two different classes."""
Method = Literal["stratified", "simple", "systematic"]
Allocation = Literal["floor", "proportional", "equal"]


class Stratum(Frozen):
    """A class of the map that the sample was drawn from."""

    code: Code
    name: str
    pixels: int = Field(gt=0)
    area_ha: float = Field(gt=0)
    points: int = Field(ge=0)


class Design(Frozen):
    method: Method
    allocation: Allocation | None = Field(default=None, description="Only if stratified.")
    floor: int | None = Field(default=None, description="The fewest points asked of a stratum.")
    spacing_px: float | None = Field(default=None, description="Only if systematic.")
    target_standard_error: float | None = Field(
        default=None, description="Of overall accuracy, if the size was calculated from it."
    )
    seed: int
    map_name: str
    strata: tuple[Stratum, ...] = Field(min_length=1)
    crs: str
    transform: tuple[float, float, float, float, float, float]
    height: int = Field(gt=0)
    width: int = Field(gt=0)

    @cached_property
    def grid(self) -> Grid:
        return Grid(CRS.from_wkt(self.crs), Affine(*self.transform), self.height, self.width)

    @property
    def size(self) -> int:
        return sum(stratum.points for stratum in self.strata)

    @property
    def area_ha(self) -> float:
        return sum(stratum.area_ha for stratum in self.strata)

    def describe(self) -> str:
        """A phrase for a methods section."""
        points = f"sample of {self.size:,} pixels of {self.map_name}"
        if self.method == "simple":
            return f"a simple random {points}"
        if self.method == "systematic":
            return f"a systematic {points}, {self.spacing_px:.1f} pixels apart from a random start"
        shared = {
            "equal": "equal allocation",
            "proportional": "proportional allocation",
            "floor": f"at least {self.floor} in each and the rest in proportion to area",
        }[self.allocation or "proportional"]
        strata = f"its {len(self.strata)} classes as strata"
        return f"a stratified random {points}, with {strata} and {shared}"


class ReferenceSample(Frozen):
    """Points are pixels of the design's grid, in random order and numbered from 1.

    It is not `Samples`, so no classifier can be trained on it.
    """

    design: Design
    rows: tuple[int, ...] = Field(min_length=1, max_length=MAX_POINTS)
    columns: tuple[int, ...]
    strata: tuple[int, ...]
    """The code of each point's stratum."""
    legend: Legend
    """The classes that a point can be given."""
    labels: tuple[int, ...]
    """For each point a code of the legend, `UNLABELLED`, `UNSURE` or `UNSETTLED`."""
    notes: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if {len(self.columns), len(self.strata), len(self.labels)} != {len(self.rows)}:
            raise ValueError("every point needs a row, a column, a stratum and a label")
        drawn = dict(zip(*np.unique_counts(self.strata), strict=True))
        if drawn != {one.code: one.points for one in self.design.strata if one.points}:
            raise ValueError("the points are not those of the design")
        if set(self.labels) - {*self.legend.codes, UNLABELLED, UNSURE, UNSETTLED}:
            raise ValueError("a label is not in the legend")
        return self

    def __len__(self) -> int:
        return len(self.rows)

    def centres(self, crs: CRS | None = WGS84) -> tuple[Floats, Floats]:
        return self.design.grid.to_ground(np.add(self.columns, 0.5), np.add(self.rows, 0.5), crs)

    def with_labels(self, labels: list[int], legend: Legend | None = None) -> "ReferenceSample":
        return ReferenceSample(**dict(self) | {"labels": labels, "legend": legend or self.legend})
