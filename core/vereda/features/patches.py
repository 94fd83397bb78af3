"""Patch metrics, as an image in which every pixel holds the values of its patch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from pydantic import Field, field_validator

from vereda.classify.majority import classes_only
from vereda.engine import (
    Array,
    Band,
    Block,
    ClassMap,
    Context,
    Grid,
    Image,
    Operation,
    Raster,
    RasterInfo,
    Window,
)
from vereda.errors import LimitExceeded
from vereda.prepare.euclidean import Spacing

Metric = Literal[
    "area", "perim", "gyrate", "para", "shape", "frac", "circle", "contig", "core", "enn"
]
METRICS: tuple[Metric, ...] = get_args(Metric)
_LENGTHS = ("perim", "gyrate", "enn")
_MAX_VALUES = 400_000_000


def patch_metrics(
    class_map: Raster,
    metrics: Sequence[Metric] = METRICS,
    diagonal: bool = True,
    depth: int = 1,
    fill_lone_enn: bool = False,
    context: Context | None = None,
) -> Raster:
    from vereda.features._patch_measures import measure, sub_metre
    from vereda.features._patchwork import Patchwork

    context, grid = context or Context(), class_map.grid
    sizes = _cell_sizes_m(grid)
    work = Patchwork(classes_only(class_map)[0], diagonal, context.stage(0, 0.4))
    if work.count * len(metrics) > _MAX_VALUES:
        raise LimitExceeded(
            f"The map has {work.count:,} patches, too many for {len(metrics)} metrics. Ask for "
            f"at most {_MAX_VALUES // work.count}, or apply a majority filter first."
        )
    table, notes = measure(work, metrics, sizes, depth, context.stage(0.4, 1)), []
    if grid.crs is None:
        notes.append("The map has no coordinate system, so a pixel counts as 1 m square.")
    if "frac" in metrics and sub_metre(sizes):
        notes.append("The pixels are under 1 m, so frac is measured in pixels and not in metres.")
    if "enn" in metrics and (lone := np.isinf(enn := table[metrics.index("enn")])).any():
        diagonal_m = math.hypot(sizes[:, 0].mean() * grid.width, sizes[:, 1].sum())
        enn[lone] = diagonal_m if fill_lone_enn else np.nan
        given = "the map's diagonal" if fill_lone_enn else "nodata"
        notes.append(f"A class's only patch has no neighbour, so its enn is {given}.")
    bands = [Band(name=name, units="metres" if name in _LENGTHS else None) for name in metrics]
    info = replace(class_map.info.image(bands), notes=tuple(notes))
    return _Painted(info, work.labels[grid.window.within(work.frame).slices], table)


def _cell_sizes_m(grid: Grid) -> Array:
    """(row, 2): width and height. They are nominal where the projection is about true to scale."""
    if grid.crs is None:
        return np.ones((grid.height, 2))
    spacing = Spacing.of(grid)
    sizes = np.column_stack([spacing.width_m, np.diff(spacing.down_m, prepend=-spacing.down_m[0])])
    if grid.crs.is_projected:
        a, b, _, d, e, _ = grid.transform[:6]
        nominal = np.hypot([a, b], [d, e]) * grid.crs.linear_units_factor[1]
        # An equal-area national grid, such as Albers, stretches lengths by about one per cent.
        ratios = sizes / nominal
        if np.allclose(ratios, 1, 0.02) and np.allclose(ratios.prod(axis=1), 1, 0.003):
            sizes[:] = nominal
    return sizes


@dataclass(eq=False)
class _Painted(Raster):
    info: RasterInfo
    labels: Array
    table: Array

    def _read(self, window: Window) -> Block:
        return Block.of(self.table.take(self.labels[window.slices], axis=1), window)


class PatchMetrics(Operation):
    """Measure the size, shape and isolation of every patch of a map, one band for each metric.

    A patch is a connected group of pixels of one class, found on the whole map. Its perimeter
    includes holes and the edges against nodata and the map's border. After FRAGSTATS (McGarigal
    and Marks 1995).
    """

    name = "patch_metrics"
    title = "Patch metrics"

    metrics: tuple[Metric, ...] = Field(
        default=METRICS,
        min_length=1,
        description="area and core are in hectares; perim, gyrate (the mean distance to the "
        "centre) and enn (to the class's nearest other patch) in metres; para in metres per "
        "hectare. shape, frac, circle and contig are indices of form.",
    )
    connectivity: Literal[4, 8] = Field(
        default=8, description="With 8, pixels that meet at a corner belong to one patch."
    )
    depth: int = Field(
        default=1, ge=1, le=250, description="How many pixels of a patch's edge are not core."
    )
    fill_lone_enn: bool = Field(
        default=False,
        description="Give a class's only patch the map's diagonal as its enn, in place of nodata. "
        "Set this when the metrics are features for a classifier.",
    )

    @field_validator("metrics", mode="before")
    @classmethod
    def _once_in_any_case(cls, metrics: object) -> object:
        if isinstance(metrics, list | tuple):
            return tuple(dict.fromkeys(str(metric).lower() for metric in metrics))
        return metrics

    def run(self, context: Context, map: ClassMap) -> Image:
        settings = self.metrics, self.connectivity == 8, self.depth, self.fill_lone_enn
        return context.keep("metrics", lambda: patch_metrics(map, *settings, context))
