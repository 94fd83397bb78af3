"""How much ground each class covers on a map."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from vereda.assess.legends import legend_of
from vereda.engine import Array, ClassMap, Context, Operation, Raster, Table, Window
from vereda.engine.ground import Ground
from vereda.engine.kernel import kernel
from vereda.engine.values import Cell


class ClassArea(BaseModel):
    code: int
    name: str
    colour: str
    pixels: int
    area_ha: float
    share: float


class Areas(Table):
    """Areas by counting pixels, not corrected for the map's errors."""

    type: Literal["areas"] = "areas"
    classes: list[ClassArea]
    total_ha: float

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Code", "Class", "Pixels", "Mapped area (ha)", "Share"]]
        rows += [[c.code, c.name, c.pixels, c.area_ha, c.share] for c in self.classes]
        return rows


def class_areas(class_map: Raster, context: Context | None = None) -> Areas:
    context = context or Context()
    return areas_of(class_map, count_by_window(class_map, context.windows(class_map), context))


def count_by_window(class_map: Raster, windows: list[Window], context: Context) -> Array:
    """(window, 2, class): the pixels and the square metres."""
    legend = legend_of(class_map)
    ground, size = Ground(class_map.grid), max(legend.codes) + 1
    codes_only = class_map.select([1])

    def count(window: Window) -> Array:
        block = codes_only.read(window)
        codes, valid = block.filled(0, np.uint16).ravel(), block.valid.ravel()
        pixels = _count(codes, valid, size)[legend.codes]
        if ground.uniform_area_m2 is not None:
            return np.stack([pixels, pixels * ground.uniform_area_m2])
        weights = ground.pixel_areas_m2(window).ravel() * valid
        return np.stack([pixels, np.bincount(codes, weights, minlength=size)[legend.codes]])

    return np.array(list(context.map(count, windows)))


def areas_of(class_map: Raster, counts: Array) -> Areas:
    pixels, square_metres = counts.sum(axis=0)
    hectares, total = square_metres / 1e4, square_metres.sum() / 1e4
    classes = [
        ClassArea(
            **entry.model_dump(exclude={"parent"}),
            pixels=int(pixels[index]),
            area_ha=hectares[index],
            share=hectares[index] / (total or 1),
        )
        for index, entry in enumerate(legend_of(class_map).classes)
    ]
    return Areas(classes=classes, total_ha=total)


@kernel
def _count(codes: Array, valid: Array, size: int) -> Array:
    # Four tallies, so that a run of one class does not wait on a single counter.
    tallies = np.zeros((4, size + 1), np.int64)
    for pixel in range(len(codes)):
        tallies[pixel & 3, min(np.uint64(codes[pixel]), np.uint64(size))] += valid[pixel]
    counts: Array = tallies.sum(axis=0)
    return counts


class MeasureAreas(Operation):
    """Count each class's pixels and the ground that they cover.

    Where the projection distorts area, as degrees and Web Mercator do, pixels are measured on the
    ellipsoid. The areas are the map's, with its errors in them.
    """

    name = "areas"
    title = "Measure class areas"

    def run(self, context: Context, map: ClassMap) -> Areas:
        return class_areas(map, context)
